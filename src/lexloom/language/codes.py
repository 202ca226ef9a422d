"""The names of languages."""

import re

from lexloom.core.messages.errors import InputError, suggestion
from lexloom.core.messages.spelling import Message

NAMES = {
    "ar": "arabic", "az": "azerbaijani", "bg": "bulgarian", "bn": "bengali", "ca": "catalan",
    "cs": "czech", "cy": "welsh", "da": "danish", "de": "german", "el": "greek", "en": "english",
    "eo": "esperanto", "es": "spanish", "et": "estonian", "eu": "basque", "fa": "persian",
    "fi": "finnish", "fr": "french", "ga": "irish", "he": "hebrew", "hi": "hindi",
    "hr": "croatian", "hu": "hungarian", "hy": "armenian", "id": "indonesian", "is": "icelandic",
    "it": "italian", "ja": "japanese", "ko": "korean", "la": "latin", "lt": "lithuanian",
    "lv": "latvian", "ms": "malay", "ne": "nepali", "nl": "dutch", "no": "norwegian",
    "pl": "polish", "pt": "portuguese", "ro": "romanian", "ru": "russian", "sk": "slovak",
    "sl": "slovenian", "sr": "serbian", "st": "sesotho", "sv": "swedish", "sw": "swahili",
    "ta": "tamil", "th": "thai", "tr": "turkish", "uk": "ukrainian", "ur": "urdu",
    "vi": "vietnamese", "yi": "yiddish", "zh": "chinese",
    "af": "afrikaans", "am": "amharic", "be": "belarusian", "bs": "bosnian", "gl": "galician",
    "gu": "gujarati", "ha": "hausa", "ka": "georgian", "kk": "kazakh", "km": "khmer",
    "kn": "kannada", "lg": "ganda", "lo": "lao", "mi": "maori", "mk": "macedonian",
    "ml": "malayalam", "mn": "mongolian", "mr": "marathi", "mt": "maltese", "my": "burmese",
    "nn": "nynorsk", "or": "odia", "pa": "punjabi", "ps": "pashto", "si": "sinhala",
    "sn": "shona", "so": "somali", "sq": "albanian", "te": "telugu", "tl": "tagalog",
    "tn": "tswana", "ts": "tsonga", "uz": "uzbek", "xh": "xhosa", "yo": "yoruba", "zu": "zulu",
}  # fmt: skip
_CODES = {name: code for code, name in NAMES.items()} | {
    "nb": "no",
    "eng": "en",
    "cn": "zh",
    "jp": "ja",
}


def language_code(language: object) -> str:
    """Give the code of a language that is given as "de", "de-AT" or "German"."""
    name = re.split("[-_]", language.strip().lower())[0] if isinstance(language, str) else ""
    if name in _CODES or re.fullmatch("[a-z]{2,3}", name):
        return _CODES.get(name, name)
    hint = suggestion(language, _CODES)
    raise InputError(f'{language!r} is not a language.{hint} Give a code such as "en" or "de".')


def language_name(code: str) -> str:
    """Name a language for a message."""
    code = _CODES.get(code, code)
    return NAMES[code].title() if code in NAMES else f'the language "{code}"'


def require_english(verb: str, language: str) -> None:
    """Refuse another language by name."""
    if language != "en":
        raise InputError(
            f"{verb}() works on English, not on {language_name(language)}. "
            "If the texts are English, say so with "
            + Message('lx.Corpus(corpus, language="en")', "--language en", "--language")
            + "."
        )


def check_assumed(verb: str, found: str | None) -> None:
    """Refuse English rules for texts whose language nobody gave, and that were `found` to be in another."""
    if found:
        raise InputError(
            f"These texts are in {language_name(found)}, and {verb}() would take them for English. "
            f'Say which they are where you make or read the corpus: language="{found}", "auto" or "en".'
        )

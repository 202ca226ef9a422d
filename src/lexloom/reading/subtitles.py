"""Reading the speech in subtitles and transcripts: a line a cue, and a paragraph a turn."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import pyarrow as pa

from lexloom.core.messages.errors import InputError, listing, missing_extra, warn
from lexloom.core.metadata.cells import spelled
from lexloom.reading.decoding import Decoder
from lexloom.reading.options import Options
from lexloom.reading.parts import Table, parsing
from lexloom.reading.units import cut

SUBTITLES = re.compile(r"\s*+(?:WEBVTT\b|\d++\s++\d++:\d\d:\d\d[,.]\d++ *+-->)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s([^<>]*+)>")
_UNSPOKEN = re.compile(r"<rt>[^<]*+|</?[a-zA-Z\d][^<>]*+>|\[[^\[\]]*+\]|[♪♫]")
_CHANGE = re.compile(r"(?:^|(?<=\s))>>+|^[-–](?![-\d])", re.MULTILINE)
_LABEL = re.compile(r"([^:!?]{1,60}):(?: |\Z)")
_MOST_ROLLED = 3


class _Speech(NamedTuple):
    """What one speaker says in one cue."""

    text: str
    speaker: str | None
    start: float
    end: float
    is_new: bool
    """Whether a sign shows that the speaker has changed."""


def read_subtitles(content: bytes, path: str, decoder: Decoder, options: Options) -> str | Table:
    """Read a .vtt or .srt file. Cut by `unit=`, each piece has its speaker and its times."""
    try:
        import webvtt
    except ImportError:
        raise missing_extra("documents", f"Subtitles such as {path}", "webvtt-py") from None

    source = decoder.lines(content, path)
    bare = source.lstrip()
    if bare and "-->" not in bare and not bare.startswith("WEBVTT"):
        raise InputError(f"{path} has no subtitles with times. If it is text, name it .txt.")
    with parsing(path, "a subtitle file"):
        format = "srt" if bare[:1].isdigit() else "vtt"
        parsed = webvtt.from_string(bare or "WEBVTT", format=format)
    cues = parsed.captions
    if issues := parsed.parse_issues:
        above = source.count("\n", 0, len(source) - len(bare))
        lines = listing([above + issue.line for issue in issues], 5)
        warn(f"Skipped what is not a cue with its times in {path}, at line {lines}.")
    shown = _unrolled([_lines(cue.raw_text) for cue in cues])
    times = [(cue.start_in_milliseconds / 1000, cue.end_in_milliseconds / 1000) for cue in cues]
    speech = [it for lines, span in zip(shown, times, strict=True) for it in _speech(lines, *span)]
    turns: list[list[_Speech]] = []
    for it in _labelled(speech):
        if not turns or it.speaker != turns[-1][0].speaker or (it.is_new and not it.speaker):
            turns.append([])
        turns[-1].append(it)
    text = "\n\n".join("\n".join(it.text for it in turn) for turn in turns)
    if options.unit not in ("line", "paragraph"):
        return text
    pieces = turns if options.unit == "paragraph" else [[it] for turn in turns for it in turn]
    table = cut(text, options.unit).columns
    table = table.append_column("speaker", spelled(piece[0].speaker for piece in pieces))
    table = table.append_column("start", pa.array([it[0].start for it in pieces], pa.float64()))
    table = table.append_column("end", pa.array([it[-1].end for it in pieces], pa.float64()))
    return Table(table, text="text")


def _lines(cue: str) -> list[str]:
    """Give a cue's filled lines, without sounds, and with no tags but the voices."""
    spoken = _UNSPOKEN.sub(lambda it: it[0] if _VOICE.match(it[0]) else "", cue)
    return list(filter(None, map(str.strip, spoken.split("\n"))))


def _unrolled(cues: list[list[str]]) -> list[list[str]]:
    """Where captions roll, each cue starts with the last lines of the one before. Drop those."""
    repeats = [
        max(
            size
            for size in range(min(len(now), _MOST_ROLLED) + 1)
            if not size or before[-size:] == now[:size]
        )
        for before, now in pairwise([[], *cues])
    ]
    moves_up = any(0 < size < len(cue) for size, cue in zip(repeats, cues, strict=True))
    if moves_up and 2 * sum(map(bool, repeats)) >= sum(map(bool, cues)):
        return [cue[size:] for size, cue in zip(repeats, cues, strict=True)]
    return cues


def _speech(lines: list[str], start: float, end: float) -> Iterator[_Speech]:
    """Cut a cue where its speaker changes."""
    parts = ["", *_VOICE.split("\n".join(lines))]
    for voice, said in zip(parts[::2], parts[1::2], strict=True):
        for place, words in enumerate(_CHANGE.split(html.unescape(said))):
            text = " ".join(words.split())
            if text and not re.fullmatch(r"\([^()]*\)", text):  # As in: (door slams)
                yield _Speech(text, html.unescape(voice).strip() or None, start, end, place > 0)


def _labelled(speech: list[_Speech]) -> Iterator[_Speech]:
    """Take "Ann: " for a speaker where the file names speakers that way, or it is in capitals."""
    labels = [(label := _LABEL.match(it.text)) and label[1] for it in speech]
    counts = Counter(filter(None, labels))
    has_voices = any(it.speaker for it in speech)
    is_usual = 2 * counts.total() > len(speech)
    is_transcript = is_usual or (len(speech) > 0 and counts[labels[0] or ""] > 1)
    speaker = None
    for it, name in zip(speech, labels, strict=True):
        words = (name or "").split()
        is_like_name = 0 < len(words) < 5 and not (words[0].islower() or words[-1].islower())
        if (
            name
            and not has_voices
            and (is_usual or (is_like_name and (is_transcript or name.isupper())))
        ):
            speaker, it = name.strip(), it._replace(text=it.text[len(name) + 2 :])
        elif it.is_new or not is_transcript:
            speaker = None
        if it.text:
            yield it._replace(speaker=it.speaker or speaker)

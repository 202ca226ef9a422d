"""Messages that name options, which Python spells `text="x"` and the command line `--text "x"`."""

from collections.abc import Iterable


class Message(str):
    """A message as Python users read it. It carries its `shell` wording, and the `flags` in that.

    Join messages and plain text with `+`: an f-string or a `str` method keeps only the Python.

    >>> from lexloom.core.messages.spelling import option
    >>> message = "Name one, as in " + option("text", '"body"') + "."
    >>> message, message.shell, message.flags
    ('Name one, as in text="body".', 'Name one, as in --text "body".', ('--text',))
    """

    shell: str
    flags: tuple[str, ...]

    def __new__(cls, python: str, shell: str | None = None, *flags: str) -> Message:
        message = super().__new__(cls, python)
        message.shell, message.flags = str(python if shell is None else shell), flags
        return message

    @classmethod
    def of(cls, text: str) -> Message:
        """Take plain text for a message that reads the same everywhere."""
        return text if isinstance(text, Message) else cls(text)

    def __add__(self, text: str) -> Message:
        other = Message.of(text)
        return Message(f"{self}{other}", self.shell + other.shell, *self.flags, *other.flags)

    def __radd__(self, text: str) -> Message:
        return Message.of(text) + self


def keyword(name: str) -> Message:
    """Name an option: `min_docs`, or `--min-docs`."""
    flag = ("-" if len(name) == 1 else "--") + name.replace("_", "-")
    return Message(name, flag, flag)


def option(name: str, value: object = "") -> Message:
    """Give an option a value as written, or none yet: `min_docs=2`, or `--min-docs 2`."""
    is_bare = value is True or value == ""
    return keyword(name) + Message(f"={value}", "" if is_bare else f" {value}")


def joined(parts: Iterable[str]) -> Message:
    """Put commas between messages."""
    message = Message("")
    for part in parts:
        message += ", " + part if message else part
    return message


def instead(python: str, shell: Message) -> Message:
    """Let the command line say `shell` where Python has something else, such as a whole call."""
    return Message(python, shell.shell, *shell.flags)

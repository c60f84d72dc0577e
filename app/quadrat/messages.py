"""Words for the user, kept as a template and its arguments so that they can be translated.

The first argument of `tr`, `Message` and `QuadratError` is always a string literal: that is how
the catalogue finds it.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Self

_translate: Callable[[str], str] = str


def set_translator(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


def tr(template: str, /, **arguments: object) -> str:
    """The text in the user's language, now."""
    return _translate(template).format(**arguments)


def paragraph(*sentences: object) -> str:
    """Chinese sentences follow each other without a space."""
    return " ".join(map(str, sentences)).replace("。 ", "。")


class Message:
    """A text that is translated when it is shown."""

    def __init__(self, template: str, /, **arguments: object) -> None:
        self.template = template
        self.arguments = arguments

    def __str__(self) -> str:
        return tr(self.template, **self.arguments)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"


class QuadratError(Message, Exception):
    """Something the user can put right. The text names the file, the cause and the cure."""

    choices: Sequence[str] = ()
    """Where the cure is to name one of several arrays: their names."""

    def offering(self, choices: Iterable[str]) -> Self:
        self.choices = list(choices)
        return self

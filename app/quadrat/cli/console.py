"""What all commands share: common options, progress bars and the printing of results."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

from quadrat.progress import Progress

AsJson = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace an output that exists.")]
Field = Annotated[str | None, typer.Option("--field", help="The field or column that holds the class.")]
Encoding = Annotated[
    str | None, typer.Option("--encoding", help="The encoding of text files, such as cp1251.")
]


def _console(stderr: bool = False) -> Console:
    # Names come from users' files, so nothing in them is markup.
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(text: object) -> None:
    _console().print(str(text), soft_wrap=True)


def remark(text: object) -> None:
    """A note or an error: on standard error, so that a JSON result stays clean."""
    _console(stderr=True).print(str(text), soft_wrap=True)


def print_json(result: Mapping[str, object]) -> None:
    print(json.dumps(result, allow_nan=False))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None)
    for position, heading in enumerate(headings):
        table.add_column(heading, justify="right" if position else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(str, row))
    _console().print(table)


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    from rich.progress import Progress as Bars

    console = _console(stderr=True)
    with Bars(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bars:
        task = bars.add_task(title, total=1)
        yield lambda done: bars.update(task, completed=done)

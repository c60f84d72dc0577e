"""The `quadrat` command. Commands import their heavy parts only when they run, so help is instant."""

import sys
from importlib import import_module

import typer

from quadrat.cli.console import remark
from quadrat.messages import QuadratError

# Each is a module of this package with a function `run`.
COMMANDS: tuple[str, ...] = ("info", "classify", "apply", "assess", "simulate", "stream", "export", "window")
BAD_INPUT = 2


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(lambda: None)
    app.command(arguments[0])(import_module(f"quadrat.cli.{arguments[0]}").run)
    try:
        app(arguments, prog_name="quadrat")
    except QuadratError as error:
        remark(error)
        sys.exit(BAD_INPUT)

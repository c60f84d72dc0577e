"""The `quadrat` command. Commands import their heavy parts only when they run, so help is instant."""

import glob
import io
import sys
from importlib import import_module
from itertools import takewhile
from pathlib import Path
from pkgutil import iter_modules
from typing import Annotated, Any

import typer

from quadrat import __version__
from quadrat.cli import commands
from quadrat.cli.console import remark, say
from quadrat.messages import QuadratError
from quadrat.out_of_memory import with_memory_explained
from quadrat.process import take_over_process, tune_for_one_job

_FIRST = ("window", "info", "classify", "apply", "assess", "export", "simulate")
# Each module of `commands` has a function `run`.
COMMANDS = tuple(dict.fromkeys([*_FIRST, *(module.name for module in iter_modules(commands.__path__))]))
BAD_INPUT = 2


def main(arguments: list[str] | None = None) -> None:
    take_over_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected on Windows, it has a code page that lacks most of the world's letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    is_whole_process, arguments = arguments is None, sys.argv[1:] if arguments is None else arguments
    if sys.platform == "win32":
        arguments = with_patterns_expanded(arguments)
    if not arguments or (arguments[0] not in COMMANDS and _may_be_file(arguments[0])):
        arguments = ["window", *arguments]
    if is_whole_process and arguments[0] != "window":
        tune_for_one_job()
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_quadrat)
    for name in arguments[:1] if arguments[0] in COMMANDS else COMMANDS:
        app.command(name)(import_module(f"quadrat.cli.commands.{name}").run)
    try:
        command: Any = typer.main.get_command(app)
        if arguments[0] in COMMANDS:
            _refuse_repeats(command.commands[arguments[0]].params, arguments[1:])
        command(arguments, prog_name="quadrat")
    except Exception as error:
        if not isinstance(problem := with_memory_explained(error), QuadratError):
            raise
        remark(problem)
        sys.exit(BAD_INPUT)


def with_patterns_expanded(words: list[str]) -> list[str]:
    """Windows' shells leave `B*.tif` to the program. Brackets are letters there, and make no pattern."""

    def matches(word: str) -> list[str]:
        is_pattern = not word.startswith("-") and ("*" in word or "?" in word)
        return sorted(glob.glob(word.replace("[", "[[]"))) if is_pattern else []  # noqa: PTH207

    return [each for word in words for each in matches(word) or [word]]


def _refuse_repeats(options: list[Any], words: list[str]) -> None:
    """The parser would keep the last value of an option that takes one, and drop the others in silence."""
    by_name = {name: option for option in options for name in (*option.opts, *option.secondary_opts)}
    given: dict[str, str] = {}
    remaining = iter(takewhile("--".__ne__, words))
    for word in remaining:
        name, has_value, value = word.partition("=")
        if name.startswith("-") and (option := by_name.get(name)):
            value = name if option.is_flag else value if has_value else next(remaining, "")
            if not option.multiple and given.setdefault(option.name, value) != value:
                raise QuadratError(
                    "{option} is given twice, as “{first}” and “{second}”, and takes one value. Remove one.",
                    option=option.opts[0],
                    first=given[option.name],
                    second=value,
                )


def _may_be_file(word: str) -> bool:
    """A bare word that names no file is a mistyped command, and must not open a window."""
    return not word.startswith("-") and (not word.isalpha() or Path(word).exists())


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"Quadrat {__version__}")
        raise typer.Exit


def _quadrat(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """From an unlabelled image to a map whose accuracy can be defended.

    With no command, opens the window, on FILE if one is given.
    """

"""Runs `quadrat` inside the test's process."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

from quadrat.cli.main import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def quadrat(*arguments):
    out, err = io.StringIO(), io.StringIO()
    status = 0
    with redirect_stdout(out), redirect_stderr(err):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code or 0
    return Outcome(status, out.getvalue(), err.getvalue())


def quadrat_json(*arguments):
    outcome = quadrat(*arguments, "--json")
    assert outcome.status == 0, outcome.err
    return json.loads(outcome.out)

"""`quadrat stream`: test, then train, on a table whose rows arrive in order."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from quadrat.cli.console import AsJson, Encoding, Field, print_json, print_table, progress_bar, remark
from quadrat.cli.learning_options import ClassifierName
from quadrat.messages import QuadratError, tr
from quadrat.progress import part


def run(
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="One sample a row, the oldest first.")],
    share: Annotated[float, typer.Option(help="The share of the rows that may be labelled.")] = 0.25,
    buffer: Annotated[
        int | None, typer.Option(help="Rows between two trainings: 100, or a tenth of a short table.")
    ] = None,
    classifier: ClassifierName = "svm",
    label_noise: Annotated[float, typer.Option(help="The chance that an answer is wrong.")] = 0,
    seed: Annotated[int, typer.Option(help="For the random draws.")] = 0,
    field: Field = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Follow a drifting stream by three-way decisions, beside the same learner given every label."""
    from quadrat.io.labels.formats import Format, format_of
    from quadrat.io.offline import local_file
    from quadrat.io.tables import read_table
    from quadrat.workflow.experiments.stream import StreamPlan, run_stream, stream_codes

    plan = StreamPlan(share, buffer, classifier, label_noise, seed)
    if format_of(local_file(table)) is not Format.DELIMITED:
        raise QuadratError(
            "{path} is not a table. Give a CSV file with one sample a row and a class column.", path=table
        )
    read = read_table(table, field, encoding)
    codes = stream_codes(table, read, plan)
    for note in read.notes:
        remark(note)
    with progress_bar(tr("Following the stream")) as progress:
        active = run_stream(read.features, codes, plan, progress=part(progress, 0, 0.5))
        supervised = run_stream(read.features, codes, replace(plan, share=1), progress=part(progress, 0.5, 1))
    if as_json:
        print_json({**active._asdict(), "supervised_accuracy": supervised.accuracy})
        return
    print_table(
        [tr("Labels"), tr("Labelled"), tr("Accuracy")],
        (
            [title, f"{result.labelled_share:.1%}", f"{result.accuracy:.1%}"]
            for title, result in ((tr("Three-way decisions"), active), (tr("Every label"), supervised))
        ),
    )

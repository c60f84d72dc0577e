"""A comparison as tables: in words for the window and the terminal, and in plain numbers for files."""

import math
from itertools import combinations
from typing import Any

from quadrat.arrays import Array
from quadrat.messages import tr
from quadrat.workflow.experiments.comparison import KAPPA, MEASURES, SIGNIFICANCE, Comparison, mean, spread
from quadrat.workflow.reporting.report_tables import UNDEFINED, Table, kappa_text, percent

Record = dict[str, Any]
"""Ready for JSON and CSV: a figure that is not defined is None."""


def curve_table(comparison: Comparison) -> Table:
    rows = []
    for name in comparison.runs:
        columns = {key: comparison.figures(name, key) for key in MEASURES}
        for position, asked in enumerate(comparison.asked.tolist()):
            cells = (
                _shown(float(mean(figures[:, position])), key == KAPPA) for key, figures in columns.items()
            )
            rows.append([name, f"{asked:,}", *cells])
    return Table([tr("Strategy"), tr("Asked"), *map(str, MEASURES.values())], rows)


def summary_table(comparison: Comparison) -> Table:
    rows = []
    for name in comparison.runs:
        used = comparison.utilisation(name)
        rows.append(
            [
                name,
                *(_with_spread(comparison.figures(name, key)[:, -1], key == KAPPA) for key in MEASURES),
                _with_spread(comparison.areas(name), True),
                *(
                    (UNDEFINED, UNDEFINED)
                    if used is None
                    else (f"{used.asked:,}", f"{used.training_size:,.0f}")
                ),
            ]
        )
    headings = [
        tr("Strategy"),
        *map(str, MEASURES.values()),
        tr("Area under curve"),
        tr("Asked"),
        tr("Trained on"),
    ]
    return Table(headings, rows, list(comparison.colours.values()))


def summary_caption(comparison: Comparison) -> str:
    return tr(
        "After {asked:,} questions, as mean ± standard deviation (seeds: {seeds:,}). The area is under the "
        "curve of overall accuracy, and is 1 at best. The last two columns are the questions asked and the "
        "labels trained on when overall accuracy first reached {target}.",
        asked=int(comparison.asked[-1]),
        seeds=comparison.seed_count,
        target=percent(comparison.target),
    )


def duel_table(comparison: Comparison) -> Table:
    rows = []
    for name, rival in combinations(comparison.runs, 2):
        *rounds, lead, p_value = comparison.duel(name, rival)
        chance = "<0.001" if p_value < 0.001 else kappa_text(p_value)
        rows.append(
            [name, rival, *map(str, rounds), UNDEFINED if math.isnan(lead) else f"{lead:+z.3f}", chance]
        )
    headings = [tr("Strategy"), tr("Against"), tr("Wins"), tr("Draws"), tr("Losses"), tr("Lead in area"), "p"]
    return Table(headings, rows, [comparison.colours[name] for name, *_ in rows])


def duel_caption(comparison: Comparison) -> str:
    if comparison.seed_count < 2:
        return tr("One seed cannot tell a lead from luck, so every round is a draw. Use more seeds.")
    return tr(
        "A round is won or lost where a paired t-test over the seeds finds a difference in overall accuracy "
        "at the {level:.0%} level. The last column is the same test on the areas.",
        level=SIGNIFICANCE,
    )


def summary_records(comparison: Comparison) -> list[Record]:
    records = []
    for name in comparison.runs:
        record: Record = {"strategy": name, "asked": int(comparison.asked[-1])}
        for key in MEASURES:
            record |= _both(key, comparison.figures(name, key)[:, -1])
            record |= _both(f"{key}_area", comparison.areas(name, key))
        size, asked = comparison.utilisation(name) or (None, None)
        target = _number(comparison.target)
        records.append(record | {"target": target, "asked_at_target": asked, "training_size_at_target": size})
    return records


def duel_records(comparison: Comparison) -> list[Record]:
    return [
        {"strategy": name, "against": rival}
        | {key: _number(value) for key, value in comparison.duel(name, rival)._asdict().items()}
        for name, rival in combinations(comparison.runs, 2)
    ]


def curve_records(comparison: Comparison) -> list[Record]:
    records = []
    for name in comparison.runs:
        columns = {key: comparison.figures(name, key) for key in MEASURES}
        columns["training_size"] = comparison.training_sizes(name)
        for position, asked in enumerate(comparison.asked.tolist()):
            records.append({"strategy": name, "asked": asked})
            for key, figures in columns.items():
                records[-1] |= _both(key, figures[:, position])
    return records


def run_records(comparison: Comparison) -> list[Record]:
    return [
        {"strategy": name, "seed": run.seed, "asked": point.asked, "training_size": point.training_size}
        | {key: _number(getattr(point.matrix, key)) for key in MEASURES}
        for name, runs in comparison.runs.items()
        for run in runs
        for point in run.checkpoints
    ]


def _both(key: str, figures: Array) -> Record:
    return {key: _number(float(mean(figures))), f"{key}_sd": _number(float(spread(figures)))}


def _number(value: float) -> float | None:
    return None if math.isnan(value) else value


def _shown(figure: float, as_fraction: bool) -> str:
    return kappa_text(figure) if as_fraction else percent(figure)


def _with_spread(figures: Array, as_fraction: bool) -> str:
    middle, deviation = float(mean(figures)), float(spread(figures))
    shown = _shown(middle, as_fraction)
    if len(figures) < 2 or math.isnan(middle):
        return shown
    return f"{shown} ± {deviation:.3f}" if as_fraction else f"{shown} ± {100 * deviation:.1f}"

"""A comparison's figures, and its export as one folder of CSV files and pictures."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from quadrat.arrays import Array
from quadrat.io.outputs import check_output, output_folder, staged
from quadrat.learning.strategies.registry import STRATEGIES
from quadrat.messages import QuadratError, tr
from quadrat.progress import Progress, no_progress
from quadrat.render.heat_map import HeatMap
from quadrat.render.line_chart import LineChart, Series
from quadrat.render.map_sheet import MapSheet
from quadrat.render.painting import Figure, picture, png_bytes
from quadrat.workflow.experiments import comparison_tables as tables
from quadrat.workflow.experiments.comparison import KAPPA, MEASURES, Comparison, mean, spread
from quadrat.workflow.reporting.csv_tables import write_matrix_csv

_RECORDS = {
    "summary.csv": tables.summary_records,
    "curves.csv": tables.curve_records,
    "runs.csv": tables.run_records,
    "win_draw_loss.csv": tables.duel_records,
}
_WIDTH, _MARGIN = 800, 16


def curve_chart(comparison: Comparison, measure: str) -> LineChart:
    """Means over the seeds, in bands of one standard deviation."""
    series = []
    for name, colour in comparison.colours.items():
        figures = comparison.figures(name, measure)
        series.append(Series(name, colour, comparison.asked, mean(figures), spread(figures)))
    return LineChart(series, tr("Questions asked"), str(MEASURES[measure]), percent=measure != KAPPA)


def comparison_files(folder: Path) -> list[Path]:
    """Every file that an export may write or remove. The first is always written."""
    matrices = (f"matrix_{name}.{suffix}" for name in STRATEGIES for suffix in ("csv", "png"))
    return [folder / name for name in (*_RECORDS, *(f"{key}.png" for key in MEASURES), "maps.png", *matrices)]


def check_comparison_folder(folder: Path, inputs: Sequence[Path], overwrite: bool) -> None:
    """Refuses before the long work what `write_comparison` would refuse after it."""
    missing = [level for level in (folder, *folder.parents) if not level.is_dir()]
    for path in missing[-1:] or comparison_files(folder):
        if missing and path.exists():
            raise QuadratError("{path} is a file. Give the name of a folder.", path=path)
        check_output(path, inputs, overwrite)


def write_comparison(
    folder: Path,
    comparison: Comparison,
    maps: Mapping[str, Array],
    inputs: Iterable[Path] = (),
    progress: Progress = no_progress,
) -> None:
    """All the files or none, so that a folder never mixes two comparisons."""
    first, *others = comparison_files(folder)
    figures: dict[str, Figure] = {measure: curve_chart(comparison, measure) for measure in MEASURES}
    if maps:
        figures["maps"] = MapSheet(maps, comparison.classes)
    with output_folder(folder), staged(first, sidecars=others, inputs=inputs) as [draft]:
        for name, records_of in _RECORDS.items():
            if records := records_of(comparison):
                _write_records(draft.with_name(name), records)
        for name in comparison.runs:
            matrix = comparison.matrix(name)
            write_matrix_csv(draft.with_name(f"matrix_{name}.csv"), matrix, comparison.classes)
            figures[f"matrix_{name}"] = HeatMap(matrix, comparison.classes)
        for done, (name, figure) in enumerate(figures.items()):
            progress(done / len(figures))
            draft.with_name(f"{name}.png").write_bytes(png_bytes(picture(figure, _WIDTH, margin=_MARGIN)))


def _write_records(path: Path, records: Sequence[tables.Record]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(records[0]))
        writer.writeheader()
        writer.writerows(records)

"""Writing a report, as one self-contained HTML file or as a PDF."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from quadrat.examples import RESOURCES
from quadrat.io.outputs import staged
from quadrat.messages import QuadratError, tr
from quadrat.progress import Progress, no_progress, part
from quadrat.render.heat_map import HeatMap
from quadrat.render.language import current_language
from quadrat.render.painting import PAPER, Figure, picture, png_bytes, start_qt
from quadrat.render.report_blocks import ACCENT, ReportBlock, colophon, report_blocks
from quadrat.render.report_pdf import report_pdf
from quadrat.workflow.reporting.report import REPORT_SUFFIXES, ReportContent

_FIGURE_WIDTH = 760
# A larger matrix is a picture: as a table it would not fit the page.
_MOST_CLASSES_IN_TABLE = 24


def check_report_names(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.suffix.lower() not in REPORT_SUFFIXES:
            raise QuadratError(
                "{path}: a report is written as .html or .pdf. End the name in one.", path=path
            )


def write_report(
    content: ReportContent, *paths: Path, inputs: Iterable[Path] = (), progress: Progress = no_progress
) -> None:
    """Each path's suffix picks its format. Any thread may call this while a window is open."""
    check_report_names(paths)
    start_qt()
    with staged(*paths, inputs=(content.map_path, *inputs)) as drafts:
        blocks = report_blocks(content, part(progress, 0, 0.6))
        for done, draft in enumerate(drafts, 1):
            layout = report_pdf if draft.suffix.lower() == ".pdf" else report_html
            draft.write_bytes(layout(content.title, blocks))
            progress(0.6 + 0.4 * done / len(drafts))


def report_html(title: str, blocks: Sequence[ReportBlock]) -> bytes:
    templates = Environment(
        loader=FileSystemLoader(RESOURCES / "report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["data_address"] = _data_address
    templates.tests["small_matrix"] = _is_small_matrix
    page = templates.get_template("report.html").render(
        title=title,
        language=current_language().replace("_", "-"),
        blocks=[(type(block).__name__, block) for block in blocks],
        theme=PAPER,
        accent=ACCENT,
        width=_FIGURE_WIDTH,
        map_axis=tr("Map"),
        reference_axis=tr("Reference"),
        colophon=colophon(),
    )
    return page.encode(errors="replace")


def _data_address(figure: Figure) -> str:
    return "data:image/png;base64," + b64encode(png_bytes(picture(figure, _FIGURE_WIDTH))).decode()


def _is_small_matrix(figure: Figure) -> bool:
    return isinstance(figure, HeatMap) and len(figure.matrix.codes) <= _MOST_CLASSES_IN_TABLE

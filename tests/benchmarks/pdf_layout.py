"""The report's own page layout beside Qt's printing of rich text, on an assessment of 16 classes.

    python tests/benchmarks/pdf_layout.py FOLDER

It leaves both files in FOLDER, since the difference that matters is in how the pages break.
"""

import sys
import time
from html import escape
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QMarginsF, QSizeF
from PySide6.QtGui import QPageLayout, QPageSize, QPdfWriter, QTextDocument

from quadrat.cli.main import main
from quadrat.examples import INDIAN_PINES
from quadrat.render import report_writer
from quadrat.render.painting import paper_font
from quadrat.render.report_blocks import KeyFigures, Picture, Text
from quadrat.render.report_pdf import report_pdf


def rich_text(block):
    """In the part of HTML that Qt reads."""

    def row(cells):
        return "<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in cells) + "</tr>"

    match block:
        case Text(style, text):
            tag = {"title": "h1", "heading": "h2", "subheading": "h3"}.get(style, "p")
            return f"<{tag}>{escape(text)}</{tag}>"
        case Picture(figure, _):
            return f'<p><img width=674 src="{report_writer._data_address(figure)}"></p>'
    headings, *rows = (
        zip(*block.entries, strict=True) if isinstance(block, KeyFigures) else (block.headings, *block.rows)
    )
    return f"<table width=100% cellpadding=4><thead>{row(headings)}</thead>{''.join(map(row, rows))}</table>"


def printed_by_qt(blocks, path):
    document, writer = QTextDocument(), QPdfWriter(str(path))
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(16, 15, 16, 15), QPageLayout.Unit.Millimeter)
    writer.setResolution(96)
    document.setDefaultFont(paper_font(12))
    document.setHtml("".join(map(rich_text, blocks)))
    document.setPageSize(QSizeF(writer.width(), writer.height()))
    document.print_(writer)


if __name__ == "__main__":
    folder, truth = Path(sys.argv[1]), str(INDIAN_PINES.truth)
    folder.mkdir(parents=True, exist_ok=True)
    own, qt = folder / "quadrat.pdf", folder / "qt.pdf"
    with patch.object(report_writer, "report_pdf", wraps=report_pdf) as layout:
        try:
            main(["assess", truth, "--reference", truth, "--report", str(own), "--overwrite"])
        except SystemExit as end:
            assert not end.code
    title, blocks = layout.call_args.args
    for path, work in ((own, lambda: report_pdf(title, blocks)), (qt, lambda: printed_by_qt(blocks, qt))):
        start = time.process_time()
        work()
        print(f"{path}: {time.process_time() - start:.2f} s, {path.stat().st_size / 1e3:.0f} kB")

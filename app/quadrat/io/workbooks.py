"""The cells of Excel and OpenDocument workbooks, as text."""

from pathlib import Path

from quadrat.io.offline import unreadable
from quadrat.messages import QuadratError

WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"})
_SIGNATURES = (b"PK", b"\xd0\xcf\x11\xe0")


def is_workbook(path: Path) -> bool:
    """Many programs write tab-separated text and call it `.xls`."""
    if path.suffix.lower() not in WORKBOOK_SUFFIXES:
        return False
    try:
        with path.open("rb") as file:
            return file.read(4).startswith(_SIGNATURES)
    except OSError as error:
        raise unreadable(path, error) from error


def workbook_cells(path: Path) -> dict[str, list[list[str]]]:
    """The rows of each visible sheet, from its first. A formula gives the value that was last shown."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sheets, tells_merges = {}, path.suffix.lower() != ".ods"
    try:
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=tells_merges)
                rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
                # A class is often written once, in a cell merged down over all its plots.
                for (top, left), (bottom, _) in (tells_merges and sheet.merged_cell_ranges) or ():
                    for row in rows[top + 1 : bottom + 1]:
                        row[left : left + 1] = rows[top][left : left + 1]
                sheets[about.name] = rows
    except CalamineError as error:
        raise QuadratError(
            "{path} cannot be read as a workbook: {cause}. Save it again as .xlsx, without a password.",
            path=path,
            cause=error,
        ) from error
    return sheets


def _text(cell: object) -> str:
    """A workbook keeps the code 3 as 3.0."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)

"""CSV and workbooks as people save them: any separator, decimal commas, title rows, empty rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from quadrat.arrays import Array
from quadrat.io.text import read_text
from quadrat.io.workbooks import is_workbook, workbook_cells
from quadrat.messages import QuadratError

MISSING = frozenset({"", "?", "na", "n/a", "#n/a", "nan", "-nan", "null", "-", "#div/0!", "#value!"})
_SEPARATORS = "\t;|, "
_SAMPLE_ROWS = 60
_SAMPLE_CHARACTERS = 1_000_000
_LONGEST_OUTLINE = 50_000_000
_NUMBER = re.compile(r"[-+−]?(\d[\d.,'’\s]*|[.,]\d+)([eE][-+]?\d+)?|[-+]?inf(inity)?", re.I)
_THOUSANDS_OR_DECIMAL = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_THOUSANDS_POINTS = re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+")
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|合计|总计)[:：]?", re.I)
# As a Chinese keyboard types them. Python reads the digits itself.
_FULL_WIDTH = str.maketrans("．－＋，", ".-+,")
_HEADING = re.compile(r"class(es|_?name)?|label|category|target|name|id", re.I)


@dataclass(frozen=True)
class Sheet:
    path: Path
    separator: str
    columns: dict[str, Array]
    """Cells as text, by heading. A file with no header has headings 1, 2, ..."""
    lines: Array
    """Each row's line in the file."""

    def is_numeric(self, name: str) -> bool:
        """True of a column that is mostly numbers, so that a slip in one cell is reported as such."""
        cells = self.columns[name]
        filled = [cell for cell in cells[:: len(cells) // 500 + 1] if not is_missing(cell)]
        return 2 * sum(map(_is_number, filled)) > len(filled) or not filled

    def numbers(self, name: str) -> Array:
        """NaN where a value is missing."""
        cells = self.columns[name]
        if self.separator == ";":
            self._refuse_thousands_points(name)
        try:
            return cells.astype(float)
        except ValueError:
            texts = [
                "nan" if is_missing(cell) else re.sub(r"[\s'’]", "", cell).translate(_FULL_WIDTH)
                for cell in cells
            ]
        decimal_comma = self._has_decimal_commas(name, texts)
        values = np.empty(len(texts))
        for row, text in enumerate(texts):
            plain = (
                text.replace(".", "").replace(",", ".")
                if decimal_comma and ("," in text or _THOUSANDS_POINTS.fullmatch(text))
                else text
            )
            try:
                values[row] = float(plain.replace(",", "").replace("−", "-"))
            except ValueError:
                raise QuadratError(
                    "{path}, line {line}: “{value}” in the column “{column}” is not a number. "
                    "Correct it, or leave the cell empty.",
                    path=self.path,
                    line=self.lines[row],
                    value=cells[row][:60],
                    column=name,
                ) from None
        return values

    def _refuse_thousands_points(self, name: str) -> None:
        """Among 128 and 930, 1.398 is more likely a thousand and more than one and a bit."""
        cells = [cell.strip() for cell in self.columns[name][:5_000]]
        dotted = [cell for cell in cells if "." in cell]
        if not dotted or "," in "".join(cells) or not all(map(_THOUSANDS_POINTS.fullmatch, dotted)):
            return
        highest = max(int(cell.partition(".")[0]) for cell in dotted)
        if any(cell.isdecimal() and float(cell) > 2 * (highest + 1) for cell in cells):
            raise QuadratError(
                "{path}, line {line}: the point in “{value}” (column “{column}”) may mark decimals or "
                "thousands. Save the file with commas between cells and no thousands separators.",
                path=self.path,
                line=self.lines[cells.index(dotted[0])],
                value=dotted[0],
                column=name,
            )

    def _has_decimal_commas(self, name: str, texts: list[str]) -> bool:
        with_comma = [text for text in texts if "," in text]
        for text in with_comma:
            if not _THOUSANDS_OR_DECIMAL.fullmatch(text):
                return text.count(",") == 1 and text.rfind(",") > text.rfind(".")
        if not with_comma or any("." in text for text in texts):
            return False
        others = (cell.strip() for cells in self.columns.values() for cell in cells[:_SAMPLE_ROWS])
        if self.separator == ";" or any(re.fullmatch(r"-?\d+,(\d\d?|\d{4,})", cell) for cell in others):
            return True
        raise QuadratError(
            "{path}, line {line}: the comma in “{value}” (column “{column}”) may mark decimals or thousands. "
            "Save the file with decimal points and no thousands separators.",
            path=self.path,
            line=self.lines[texts.index(with_comma[0])],
            value=with_comma[0],
            column=name,
        )


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def read_sheet(
    path: Path,
    encoding: str | None = None,
    name: str | None = None,
    is_wanted: Callable[[Sheet], bool] = bool,
) -> Sheet:
    """Of a workbook, the sheet of that name, or the only one with a table, or the only one that is wanted."""
    sheets = read_sheets(path, encoding)
    if name in sheets:
        return sheets[name]
    likely = [sheet for sheet in sheets.values() if len(sheets) == 1 or is_wanted(sheet)]
    if len(likely) == 1 and (name is None or "" in sheets):
        return likely[0]
    raise QuadratError(
        "{path} has tables on these sheets: {names}. Name one (--layer), or save it as a file of its own.",
        path=path,
        names=", ".join(sheets),
    ).offering(sheets)


def read_sheets(path: Path, encoding: str | None = None, rows: int | None = None) -> dict[str, Sheet]:
    """The first `rows` of each sheet that holds a table, by name. A text file's one sheet has none."""
    if not is_workbook(path):
        text = read_text(path, encoding)
        # Fixed-width exports pad their text with zero bytes.
        return {"": _parse(path, text[: rows and _SAMPLE_CHARACTERS].replace("\0", ""), rows)}
    sheets = {}
    for name, cells in workbook_cells(path).items():
        filled = [(line, row) for line, row in enumerate(cells, 1) if "".join(row).strip()]
        with suppress(QuadratError):
            sheets[name] = _tabulate(path, "\t", filled.__iter__, rows)
    if not sheets:
        raise QuadratError(
            "{path} has no sheet with a table of two columns or more. Check that it is the right file.",
            path=path,
        )
    return sheets


def _parse(path: Path, text: str, rows: int | None) -> Sheet:
    opening = text[:_SAMPLE_CHARACTERS]
    if re.search(r"coordinates|POLYGON", opening):
        # One outline can be longer than the cells that Python's reader expects.
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_OUTLINE))
    try:
        separator = max(_SEPARATORS, key=lambda candidate: _regularity(opening, candidate))
        return _tabulate(path, separator, lambda: _rows(text, separator), rows)
    except csv.Error as error:
        raise QuadratError(
            "{path} cannot be read as a table: {cause}. Look for a quotation mark that is never closed.",
            path=path,
            cause=error,
        ) from error


def _tabulate(
    path: Path, separator: str, numbered_rows: Callable[[], Iterator[tuple[int, list[str]]]], rows: int | None
) -> Sheet:
    sample = [row for _, row in islice(numbered_rows(), _SAMPLE_ROWS)]
    start = _first_row(path, sample)
    first = [cell.strip() for cell in sample[start]]
    has_header = _is_header(first, sample[start + 1 :])
    width = len(first)
    cells: list[str] = []
    lines: list[int] = []
    for line, row in islice(numbered_rows(), start + has_header, None):
        if len(row) != width:
            row = _fitted(path, line, row, first)
        if row and not (has_header and row == sample[start]):
            cells += row
            lines.append(line)
            if len(lines) == rows:
                break
    if len(lines) > 1 and _TOTAL.fullmatch(next(filter(None, map(str.strip, cells[-width:])), "")):
        del cells[-width:], lines[-1]
    if not lines:
        raise QuadratError("{path} has a header but no rows. Check that it is the right file.", path=path)
    table = np.array(cells, object).reshape(-1, width)
    columns: dict[str, Array] = {}
    for position, column in enumerate(table.T):
        name = first[position].lstrip("#").strip() if has_header else str(position + 1)
        if (has_header and name) or any(map(str.strip, column)):
            columns[f"{name} ({position + 1})" if name in columns else name] = column
    return Sheet(path, separator, columns, np.array(lines))


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(
        (line.strip() + "\n" for line in lines) if separator == " " else lines,
        delimiter=separator,
        skipinitialspace=True,
    )
    for row in reader:
        if row and (row[0].strip() or "".join(row).strip()):
            yield reader.line_num, row


def _regularity(text: str, separator: str) -> float:
    """How well a separator cuts the first rows into equal numbers of cells."""
    try:
        rows = [row for _, row in islice(_rows(text, separator), _SAMPLE_ROWS)]
    except csv.Error:
        return 0
    widths = Counter(len(row) for row in rows if len(row) > 1)
    # Spaces also stand in titles and names, so they must cut numbers apart to count.
    if separator == " " and not any(_is_number(cell) for row in rows[-2:] for cell in row[:-1]):
        return 0
    return max(widths.values(), default=0) / (2 if separator == " " else 1)


def _first_row(path: Path, sample: list[list[str]]) -> int:
    """Titles and comments fill fewer cells than the table below them does."""
    filled = [sum(bool(cell.strip()) for cell in row) + (not row[0].strip()) for row in sample]
    usual = Counter(reversed([count for count in filled if count > 1])).most_common(1)
    if not usual:
        raise QuadratError(
            "{path} is not a table, an ROI file or any other kind of labels that Quadrat reads. "
            "A table needs at least two columns, parted by commas, semicolons or tabs.",
            path=path,
        )
    start = next(position for position, count in enumerate(filled) if count >= usual[0][0])
    # A title with commas in it may be as wide as the table; then the header is the next row of words.
    while start + 2 < len(sample) and filled[start + 1] >= usual[0][0]:
        if any(map(_is_number, sample[start + 1])) or not any(map(_is_number, sample[-1])):
            break
        if not any(_HEADING.fullmatch(cell.strip()) for cell in sample[start + 1]):
            break
        start += 1
    return start


def _is_header(first: list[str], below: list[list[str]]) -> bool:
    if any(_HEADING.fullmatch(cell) for cell in first):
        return True
    columns = [[row[n].strip() for row in below if n < len(row)] for n in range(len(first))]
    over_numbers = [
        cell
        for cell, column in zip(first, columns, strict=True)
        if 2 * sum(map(_is_number, column)) > len(column)
    ]
    if over_numbers:
        if any(not _is_number(cell) and not is_missing(cell) for cell in over_numbers):
            return True
        # Wavelengths as headings: they rise steadily, beside a word that no row repeats.
        wavelengths = [float(cell) for cell in over_numbers if re.fullmatch(r"\d+(\.\d+)?", cell)]
        if len(wavelengths) < max(len(over_numbers), 4) or wavelengths != sorted(set(wavelengths)):
            return False
    return not any(cell in column for cell, column in zip(first, columns, strict=True))


def _fitted(path: Path, line: int, row: list[str], header: list[str]) -> list[str]:
    """A row without the empty cells at its end that the header lacks, or the reverse. Empty for a comment."""
    if row[0].startswith("#"):
        return []
    if "".join(row[len(header) :]).strip() or "".join(header[len(row) :]):
        raise QuadratError(
            "{path}, line {line}: this row has {found} cells, but the table has {expected} columns. "
            "Correct or delete the row, and put any text that holds the separator in quotation marks.",
            path=path,
            line=line,
            found=len(row),
            expected=len(header),
        )
    return (row + [""] * len(header))[: len(header)]


def _is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None

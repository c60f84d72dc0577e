"""Small label files, written as other programs write them."""

import zipfile
from xml.sax.saxutils import escape

import numpy as np
import pyogrio.raw
import rasterio
import shapely
from affine import Affine
from hypothesis import strategies as st
from rasterio.crs import CRS

from quadrat.io.grid import Grid

UTM = Grid(30, 20, Affine(10, 0, 400_000, 0, -10, 5_800_000), CRS.from_epsg(32633))
PLAIN = Grid(30, 20)


def placed(labels):
    """{pixel: class name}."""
    names = [labels.classes[index].name for index in labels.class_indices]
    return dict(zip(labels.pixels.tolist(), names, strict=True))


def write_text(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def write_raster(path, values, grid=None, **options):
    grid = grid or Grid(values.shape[1], values.shape[0])
    with rasterio.open(path, "w", "GTiff", count=1, dtype=values.dtype, **grid.profile, **options) as file:
        file.write(values, 1)
    return path


def write_vector(path, shapes, fields, crs="EPSG:32633", kind="Unknown", **options):
    columns = [np.array(values, object if isinstance(values[0], str) else None) for values in fields.values()]
    pyogrio.raw.write(
        path, shapely.to_wkb(shapes), columns, list(fields), geometry_type=kind, crs=crs, **options
    )
    return path


def write_workbook(path, sheets, merged=""):
    """`sheets` are rows by name, and `merged` is a range of the first, such as A2:A4."""

    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return "<c/>" if value is None else f"<c><v>{value}</v></c>"

    schema = "http://schemas.openxmlformats.org"
    kinds = f"{schema}/officeDocument/2006/relationships"
    numbers = range(len(sheets))
    with zipfile.ZipFile(path, "w") as archive:
        link = f'<Relationship Id="w" Type="{kinds}/officeDocument" Target="xl/workbook.xml"/>'
        archive.writestr("_rels/.rels", f"<Relationships>{link}</Relationships>")
        listed = "".join(f'<sheet name="{name}" r:id="s{n}"/>' for n, name in enumerate(sheets))
        archive.writestr(
            "xl/workbook.xml", f'<workbook xmlns:r="{kinds}"><sheets>{listed}</sheets></workbook>'
        )
        links = "".join(
            f'<Relationship Id="s{n}" Type="{kinds}/worksheet" Target="worksheets/{n}.xml"/>' for n in numbers
        )
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        for n, rows in enumerate(sheets.values()):
            body = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
            merges = f'<mergeCells><mergeCell ref="{merged}"/></mergeCells>' if merged and not n else ""
            archive.writestr(
                f"xl/worksheets/{n}.xml", f"<worksheet><sheetData>{body}</sheetData>{merges}</worksheet>"
            )
    return path


def box(row, column, height, width):
    """A rectangle of UTM's pixels, in its map coordinates."""
    (left, right), (top, bottom) = UTM.to_map([row, row + height], [column, column + width])
    return shapely.box(left, bottom, right, top)


def centre(row, column):
    return shapely.Point(*UTM.to_map(row + 0.5, column + 0.5))


@st.composite
def mangled(draw, content):
    """The bytes with a few stretches cut out, repeated or overwritten."""
    scraps = st.sampled_from(
        [
            b"",
            b"\n",
            b"\r",
            b",",
            b";",
            b'"',
            b" ",
            b"-",
            b"0",
            b"\0",
            b"\xff",
            b"nan",
            b"1e999",
            b"9" * 25,
            b"<",
        ]
    )
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(content)))
        end = start + draw(st.sampled_from([0, 1, 2, 5, 40, len(content)]))
        patch = draw(scraps | st.binary(max_size=3) | st.just(content[start:end] * 2))
        content = content[:start] + patch + content[end:]
    return content

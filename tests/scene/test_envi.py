from pathlib import Path

import numpy as np
import pytest
import rasterio
from hypothesis import given, settings
from hypothesis import strategies as st

from image_files import UTM, cube, opened, whole, write_envi, write_raster
from quadrat.io.rasters.datasets import open_raster
from quadrat.io.rasters.envi_header import parse_header, split_list
from quadrat.messages import QuadratError

VALUES = cube(3, 6, 7, "int16")
MAP_INFO = "map info = {UTM, 1, 1, 500000.5, 4000000.5, 30, 30, 33, South, WGS-84, units=Meters, rotation=20}"
LISTS = "wavelength = {0.45, 0.55,\n 0.65}\nbbl = {1, 1, 0}"
EXTRA = f"{MAP_INFO}\n{LISTS}\ndata ignore value = {VALUES[0, 0, 0]}"

keys = st.from_regex(r"[a-z]{1,8}( [a-z]{1,8})?", fullmatch=True)
items = st.text("abcXYZ019 =;.()/#[]-é水", min_size=1, max_size=12).map(str.strip).filter(bool)


@given(
    st.dictionaries(keys, st.lists(items, min_size=1, max_size=5), max_size=5),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([",", " , ", ",\n "]),
    st.sampled_from([str.lower, str.upper, str.title]),
    st.sampled_from(["{}", '"{}"']),
)
def test_headers_round_trip(entries, line_end, separator, case, quoting):
    text = "ENVI\n; a comment = {\n" + "".join(
        f"{case(key)}  = {{\n{separator.join(map(quoting.format, listed))} }}\n\n"
        for key, listed in entries.items()
    )
    header = parse_header(text.replace("\n", line_end), Path("scene.hdr"))
    assert {key: split_list(value) for key, value in header.items()} == entries


@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(
            st.integers(0, 290),
            st.integers(0, 6),
            st.sampled_from(
                ["", "{", "}", "=", ",", "\n", "\0", "-", "9" * 25, "nan", "1e999", "0", "水", "<&"]
            ),
        ),
        min_size=1,
        max_size=3,
    )
)
def test_mangled_headers_raise_only_our_error(tmp_path_factory, edits):
    path = write_envi(tmp_path_factory.getbasetemp() / "mangled.img", VALUES, extra=EXTRA)
    text = path.with_suffix(".hdr").read_text()
    for start, length, inserted in edits:
        text = text[:start] + inserted + text[start + length :]
    path.with_suffix(".hdr").write_text(text, "utf-8")
    try:
        scene = opened(path)
        assert whole(scene).valid.any()
    except QuadratError as error:
        assert "mangled" in str(error)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.upper().encode(),
        lambda text: text.lower().encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: ("My scene\n\n" + text.replace("\n", "  \n\n")).encode(),
        lambda text: text.replace(" = ", "\t=\t").encode(),
        lambda text: text.replace("= {", "=\n{").encode(),
        lambda text: text.replace("0.45, 0.55,\n 0.65", "0,45; 0,55; 0,65").encode(),
        lambda text: text.replace("0.45, 0.55,\n 0.65", "0,45, 0,55, 0,65").encode(),
    ],
)
def test_a_header_as_people_save_it_gives_the_clean_result(tmp_path, resave):
    path = write_envi(tmp_path / "scene.img", VALUES, "bil", 1, extra=EXTRA)
    clean = opened(path)
    path.with_suffix(".hdr").write_bytes(resave(path.with_suffix(".hdr").read_text()))
    scene = opened(path)
    assert (scene.grid, scene.used_bands) == (clean.grid, [0, 1])
    assert scene.grid.crs.to_epsg() == 32733 and scene.grid.transform.b != 0
    assert [band.wavelength for band in scene.bands] == [450, 550, 650]
    np.testing.assert_array_equal(whole(scene).values, VALUES[:2])
    assert not whole(scene).valid[0, 0]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("samples = 7", "", "lacks the entry “samples”"),
        ("lines = 6", "lines = 7", "294 bytes, but it holds 252"),
        ("lines = 6", "lines = 6\nlines = 3", "two values"),
        ("data type = 2", "data type = 6", "data type = 6"),
        ("interleave = bsq", "", "interleave"),
        ("bands = 3", "bands = 4097", "limit is 4,096"),
        ("lines = 6", "lines = 100000000000", "limit is 100,000,000,000"),
        ("500000.5, 4000000.5", "500000,5, 4000000,5", "map info"),
        ("1, 1, 0}", "1, 1, 0", "no closing brace"),
        ("0.65}", "0.65", "no closing brace"),
        pytest.param("ENVI", "ENVI" + " " * 2**24, "limit", id="huge"),
    ],
)
def test_a_bad_header_names_the_cause(tmp_path, old, new, cause):
    header = write_envi(tmp_path / "scene.img", VALUES, extra=EXTRA).with_suffix(".hdr")
    header.write_text(header.read_text().replace(old, new))
    with pytest.raises(QuadratError, match=cause):
        opened(header)


@pytest.mark.parametrize(
    ("data", "header"),
    [
        ("北京", "北京.hdr"),
        ("a.v2.bsq", "a.v2.bsq.hdr"),
        ("a.rfl", "a.hdr"),
        ("A.IMG", "a.Hdr"),
        ("a&b.dat", "a&b.HDR"),
    ],
)
def test_either_file_of_the_pair_opens_it(tmp_path, data, header):
    write_envi(tmp_path / "x.img", VALUES).rename(tmp_path / data)
    (tmp_path / "x.hdr").rename(tmp_path / header)
    (tmp_path / header).with_suffix(".sta").write_bytes(b"statistics")
    for name in (data, header):
        scene = opened(tmp_path / name)
        np.testing.assert_array_equal(whole(scene).values, VALUES)
        assert {file.name for file in scene.files} == {data, header}


def test_entries_after_a_very_long_line_count(tmp_path):
    extra = f"description = {{{'word = ' * 9000}}}\ndata ignore value = -5"
    path = write_envi(tmp_path / "scene.img", VALUES, byte_order=1, extra=extra)
    with open_raster(path) as dataset:
        np.testing.assert_array_equal(dataset.read(), VALUES)
        assert dataset.nodata == -5


def test_chinese_band_names_in_gbk(tmp_path):
    names = ["蓝色波段", "绿色波段", "近红外波段"]
    path = write_envi(
        tmp_path / "a.img", VALUES, extra=f"band names = {{{', '.join(names)}}}", encoding="gbk"
    )
    assert [band.name for band in opened(path).bands] == names


def test_a_header_beside_a_tiff_gives_its_wavelengths(tmp_path):
    write_envi(
        tmp_path / "scene.tif", VALUES, extra="wavelength units = Unknown\nwavelength = {0.5, 1.6, 11}"
    )
    write_raster(tmp_path / "pixels.tif", VALUES, compress="lzw").replace(tmp_path / "scene.tif")
    for name in ("scene.tif", "scene.hdr"):
        assert [band.wavelength for band in opened(tmp_path / name).bands] == [500, 1600, 11000]


def test_a_list_of_the_wrong_length_is_reported_and_not_used(tmp_path):
    scene = opened(write_envi(tmp_path / "scene.img", VALUES, extra="bbl = {0, 1}"))
    assert scene.used_bands == [0, 1, 2]
    assert "bbl" in str(scene.notes[0])


def test_georeferencing_agrees_with_gdal(tmp_path):
    path = write_envi(tmp_path / "scene.img", VALUES, extra=MAP_INFO)
    with rasterio.open(path) as dataset:
        grid = opened(path).grid
        assert (grid.transform, grid.crs) == (dataset.transform, dataset.crs)


@pytest.mark.parametrize("crs", [None, "EPSG:4326", "EPSG:32119", "EPSG:3035", "EPSG:2264", "EPSG:32733"])
def test_headers_that_gdal_wrote(tmp_path, crs):
    grid = opened(write_raster(tmp_path / "scene.img", VALUES, "ENVI", crs=crs)).grid
    assert grid.transform == UTM["transform"]
    assert (grid.crs and grid.crs.to_string()) == crs

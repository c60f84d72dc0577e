"""What must hold for any files, tried on real pixels: North Carolina's Landsat bands, in 16 bits."""

import tempfile
from dataclasses import replace
from datetime import date
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import rasterio
from affine import Affine
from hypothesis import given, settings
from hypothesis import strategies as st

from image_files import UTM, opened, whole, write_raster
from quadrat.examples import NORTH_CAROLINA
from quadrat.io.rasters.mask_codes import MaskCodes
from quadrat.io.rasters.units import Units
from quadrat.messages import QuadratError
from quadrat.project.model_bands import ModelBands
from quadrat.project.signatures import ground_signature
from quadrat.scene.finding import find_scenes
from quadrat.scene.recipe import FileRole
from quadrat.scene.spec import Correction, Doubt, Extra

SIDE = 48
COLOURS = ("blue", "green", "red", "nir")
DAYS = (date(2018, 4, 18), date(2018, 6, 27), date(2018, 8, 6))
BAND_NAMES = (
    COLOURS, ("B02", "B03", "B04", "B08"), ("B2_10m_clip", "B3_10m_clip", "B4_10m_clip", "B8_10m_clip"),
    ("Blue", "Green", "Red", "Near Infra Red"), ("alpha", "beta", "delta", "gamma"), None,
)  # fmt: skip
TILE_NAMES = (("west", "east"), ("m_4300301_ne", "m_4300301_nw"), ("r0c0", "r0c1"), ("Ålesund", "林地"))
DATE_FORMATS = ("%Y%m%d", "%Y-%m-%d", "%d-%m-%Y", "%m.%d.%Y", "%d%b%Y", "doy%Y%j")
# Each with a clear and a clouded value.
MASKS = {
    "SCL": (4, 9),
    "SCL_20m_clip": (5, 8),
    "Fmask": (64, 66),
    "QAI": (0, 4),
    "CLM_R1": (0, 3),
    "cloud": (0, 1),
}

layouts = st.fixed_dictionaries(
    {
        "bands": st.sampled_from(BAND_NAMES),
        "tiles": st.sampled_from([("",), *TILE_NAMES]),
        "dates": st.integers(1, 3),
        "date_format": st.sampled_from(DATE_FORMATS),
        "mask": st.sampled_from([None, *MASKS]),
        "template": st.sampled_from(
            ["{tile}_{day}_{band}", "S2_{band}_{tile}_{day}", "{day}/{tile}_{day}_{band}"]
        ),
    }
)


@cache
def ground(number=0):
    """Four bands. Each `number` is another season."""
    values = []
    for path in NORTH_CAROLINA.images[:4]:
        with rasterio.open(path) as dataset:
            values.append(dataset.read(1)[150 : 150 + SIDE, 150 : 150 + SIDE])
    season = np.array([1, 1, 1 - number / 10, 1 + number / 5])[:, None, None]
    return (np.array(values) * 12 * season).astype("uint16")


def write(path, values, column=0, names=None, units=None):
    write_raster(path, values, transform=UTM["transform"] @ Affine.translation(column, 0))
    with rasterio.open(path, "r+") as dataset:
        if names:
            dataset.descriptions = names
        if units:
            dataset.scales, dataset.offsets = ([each] * dataset.count for each in units)
    return path


def laid_out(folder, bands, tiles, dates, date_format, mask, template, first_column=0):
    """The files of one scene. Each date has a cloud over its own row."""
    files, width = [], SIDE // len(tiles)
    for number, day in enumerate(DAYS[:dates]):
        parts = (
            {name: ground(number)[[at]] for at, name in enumerate(bands)}
            if bands
            else {"bands": ground(number)}
        )
        if mask:
            parts[mask] = np.where(np.indices((1, SIDE, SIDE))[1] == number, *MASKS[mask][::-1]).astype(
                "uint8"
            )
        for at, tile in enumerate(tiles):
            for band, values in parts.items():
                path = folder / f"{template.format(tile=tile, day=day.strftime(date_format), band=band)}.tif"
                files.append(write(path, values[..., at * width :][..., :width], first_column + at * width))
    return files


def assert_alike(one, other, **tolerance):
    (values, valid), (other_values, other_valid) = whole(one), whole(other)
    np.testing.assert_array_equal(valid, other_valid)
    np.testing.assert_allclose(values[:, valid], other_values[:, valid], **tolerance)


@settings(max_examples=15)
@given(layouts)
def test_a_folder_gives_what_its_files_give_under_any_names(layout):
    with tempfile.TemporaryDirectory() as name:
        files = laid_out(folder := Path(name), **layout)
        (folder / "notes.txt").write_text("Downloaded in June")
        scene = opened(folder)
        assert_alike(scene, opened(*files))
        roles = dict(zip(scene.recipe_paths, (file.role for file in scene.recipe.files), strict=True))
    assert roles.pop(folder / "notes.txt") is FileRole.UNUSED
    assert set(roles) == set(files) and set(roles.values()) <= {FileRole.IMAGERY, FileRole.MASK}
    assert len(scene.used_bands) == 4 * layout["dates"] and scene.has_masks == bool(layout["mask"])


@settings(max_examples=10)
@given(layouts)
def test_the_values_and_the_clouds_are_those_of_the_ground(layout):
    with tempfile.TemporaryDirectory() as name:
        laid_out(Path(name), **layout)
        scene = opened(name, fill_gaps=False)
        values, valid = whole(scene)
    clouded = layout["dates"] if layout["mask"] else 0
    assert not valid[:clouded].any() and valid[clouded:].all()
    np.testing.assert_array_equal(values, np.concatenate([ground(at) for at in range(layout["dates"])]))


def cut_up(folder, cuts, orders, changes, declared=True):
    """Tiles, each with its bands in an order of its own and its values stored in other units."""
    edges = [0, *sorted(cuts), SIDE]
    for at, (start, stop, order, change) in enumerate(zip(edges, edges[1:], orders, changes, strict=False)):
        values = (ground()[order, :, start:stop] * change.scale + change.offset).astype("float32")
        units = change.inverse.then(Units(1e-4)) if declared else None
        write(folder / f"tile_{at}.tif", values, start, [COLOURS[band] for band in order], units)
    return folder


cuts = st.sets(st.sampled_from([12, 24, 36]), max_size=3)
orders = st.lists(st.permutations(range(4)), min_size=4, max_size=4)
CHANGES = (Units(), Units(1, 1000), Units(2), Units(1e-3), Units(1 / 0.275, 2000 / 0.275))


@pytest.fixture(scope="module")
def uncut(tmp_path_factory):
    folder = tmp_path_factory.mktemp("uncut")
    return {
        declared: opened(
            write(folder / f"{declared}.tif", ground(), 0, COLOURS, Units(1e-4) if declared else None),
            indices=("SAVI",),
        )
        for declared in (True, False)
    }


@settings(max_examples=20)
@given(cuts, orders, st.lists(st.sampled_from(CHANGES), min_size=4, max_size=4), st.booleans())
def test_tiles_band_order_and_declared_units_change_nothing(uncut, cuts, orders, changes, is_model_declared):
    """A model's map depends on nothing but the values that it is given."""
    with tempfile.TemporaryDirectory() as name:
        matched = ModelBands.of(uncut[is_model_declared]).matching(
            opened(cut_up(Path(name), cuts, orders, changes))
        )
        assert_alike(matched, uncut[is_model_declared], atol=1e-4, rtol=1e-4)


@settings(max_examples=15)
@given(cuts, orders, st.integers(0, 3), st.sampled_from([*CHANGES[1:], Units(1e-4)]))
def test_an_undeclared_change_is_reconciled_or_refused(uncut, cuts, orders, odd, change):
    changes = [change if at == odd % (len(cuts) + 1) else Units() for at in range(4)]
    with tempfile.TemporaryDirectory() as name:
        try:
            matched = ModelBands.of(uncut[False]).matching(
                opened(cut_up(Path(name), cuts, orders, changes, False))
            )
        except QuadratError as refusal:
            assert "same units" in str(refusal)
        else:
            assert_alike(matched, uncut[False], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("change", [Units(1, 1000), Units(1e-4)])
@pytest.mark.parametrize("names", [("west", "east"), ("2018-04-18", "2018-06-27")])
def test_the_answer_to_a_doubt_about_units_puts_them_right(tmp_path, change, names):
    parts = [ground()[..., :24], ground()[..., 24:]] if "west" in names else [ground(), ground(1)]
    plain = [
        write(tmp_path / "plain" / f"{name}.tif", own, 24 * (name == "east"))
        for name, own in zip(names, parts, strict=True)
    ]
    odd = write(
        tmp_path / f"{names[1]}.tif",
        (parts[1] * change.scale + change.offset).astype("f4"),
        24 * ("east" in names),
    )
    with pytest.raises(Doubt, match=rf"{names[1]}\.tif.*--units") as caught:
        opened(plain[0], odd)
    converted, as_it_is, _ = (
        opened(plain[0], odd, corrections=each.corrections) for each in caught.value.answers
    )
    assert_alike(converted, opened(*plain), rtol=1e-3)
    assert not np.allclose(whole(as_it_is).values, whole(converted).values) or change.scale == 1e-4


@settings(max_examples=10)
@given(layouts)
def test_batch_and_apply_read_a_scene_alike(layout):
    with tempfile.TemporaryDirectory() as name:
        folder, layout = Path(name), layout | {"tiles": ("",)}
        # Single images may lie side by side in one folder. A series has a folder of its own.
        template = ("{site}/" if layout["dates"] > 1 else "") + layout["template"].replace("{tile}", "{site}")
        sites = [
            laid_out(folder, **layout | {"template": template.replace("{site}", site)}, first_column=100 * at)
            for at, site in enumerate(("north", "south"))
        ]
        found = find_scenes([folder], dates=layout["dates"], bands=4)
        assert [set(scene.paths) for scene in found] == list(map(set, sites))
        assert_alike(opened(*found[1].paths), opened(*sites[1]))


EDITS = {
    "units": lambda spec: replace(spec, units=Units(1e-4, -0.01)),
    "a tile's units": lambda spec: spec.corrected(Correction("east_20180418_bands.tif", units=Units(1.1))),
    "a date": lambda spec: spec.corrected(Correction("*20180627*", date=date(2018, 5, 1))),
    "a role": lambda spec: spec.corrected(Correction("west_20180418_SCL.tif", FileRole.UNUSED)),
    "codes": lambda spec: replace(spec, mask_codes=MaskCodes((3,))),
    "wavelengths": lambda spec: replace(spec, wavelengths=(480, 660, 560, 840)),
    "an index": lambda spec: replace(spec, indices=("EVI",)),
    "a fill value": lambda spec: replace(spec, nodata=float(ground()[0, 9, 9])),
    "gaps": lambda spec: replace(spec, fill_gaps=False),
    "clouds": lambda spec: replace(spec, use_quality_band=False),
    "a band": lambda spec: replace(spec, left_out_bands=(1,)),
    "a layer's units": lambda spec: spec.corrected(Correction("dem.tif", units=Units(0.3048))),
    "a slope": lambda spec: replace(spec, extras=(replace(spec.extras[0], is_elevation=False),)),
}


@pytest.fixture(scope="module")
def series(tmp_path_factory):
    folder = tmp_path_factory.mktemp("series")
    laid_out(folder / "dates", None, ("west", "east"), 3, "%Y%m%d", "SCL", "{tile}_{day}_{band}")
    dem = write(folder / "dem.tif", ground()[3])
    return opened(folder / "dates", wavelengths=(480, 560, 660, 840), indices=("SAVI",), extras=(Extra(dem),))


@pytest.mark.parametrize("edit", EDITS)
def test_a_choice_that_changes_the_values_changes_the_signature(series, edit):
    other = series.with_spec(EDITS[edit](series.spec))
    with pytest.raises(AssertionError):
        assert_alike(other, series)
    assert ground_signature(other) != ground_signature(series)


@settings(max_examples=12)
@given(
    st.sampled_from(["pixel", "nodata", "scale", "name", "mask"]), st.integers(0, 3), st.integers(0, SIDE - 1)
)
def test_a_file_that_changes_the_values_changes_the_signature(change, band, row):
    with tempfile.TemporaryDirectory() as name:
        path = write(Path(name) / "image.tif", ground(), names=COLOURS)
        before = ground_signature(opened(path, indices=("SAVI",)))
        path = path.rename(path.with_stem("moved"))
        assert ground_signature(opened(path, indices=("SAVI",))) == before
        with rasterio.open(path, "r+") as dataset:
            if change == "pixel":
                dataset.write(ground()[band] + (np.arange(SIDE) == row).astype("uint16"), band + 1)
            elif change == "nodata":
                dataset.nodata = ground()[band, row, row]
            elif change == "scale":
                dataset.offsets = [-100] * 4
            elif change == "name":
                dataset.descriptions = COLOURS[::-1]
            else:
                dataset.write_mask(np.indices((SIDE, SIDE))[0] != row)
        assert ground_signature(opened(path, indices=("SAVI",))) != before

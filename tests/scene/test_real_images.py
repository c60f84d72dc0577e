"""Files written by real sensors and programs."""

import shutil

import numpy as np
import pytest
import rasterio

from image_files import opened, whole
from quadrat.io.rasters.datasets import open_raster
from quadrat.io.rasters.envi import describe_envi
from quadrat.io.rasters.envi_header import read_header, split_list
from quadrat.messages import QuadratError


def left_out(scene):
    return [number for number, band in enumerate(scene.bands, 1) if band.left_out]


def test_indian_pines(pines):
    scene = opened(pines / "image.tif")
    assert (len(scene.used_bands), scene.bands[0].wavelength) == (200, 400.02)
    assert scene.area_counts() == (145 * 145, 0, 0, 0)
    assert scene.grid.profile == {"width": 145, "height": 145}


def test_north_carolina_from_files_in_any_order_or_their_folder(carolina):
    files = sorted(carolina.glob("lsat7*"), reverse=True)
    scene = opened(*files)
    assert [band.wavelength for band in scene.bands] == [485, 560, 660, 835, 1650, 2220]
    assert scene.fingerprint == opened(carolina).fingerprint
    assert scene.grid.crs.to_epsg() == 32119
    has_data = []
    for file in files:
        with rasterio.open(file) as dataset:
            has_data.append(dataset.read_masks(1) > 0)
    np.testing.assert_array_equal(whole(scene).valid, np.all(has_data, axis=0))
    [(band, share)] = scene.costly_bands
    assert (band, round(share, 2)) == (5, 0.26)
    without = opened(*files, left_out_bands=(5,))
    assert without.area_counts().valid == np.all(has_data[1:], axis=0).sum()
    assert (without.costly_bands, without.fingerprint) == ((), scene.fingerprint)


@pytest.mark.parametrize(
    ("name", "valid"),
    [("data/enmap_potsdam/image.tif", 18 * 32 * 32), ("formats/geotiff/enmap_potsdam_16x16.tif", 256)],
)
def test_enmap_keeps_its_pixels_despite_empty_bands(shared, name, valid):
    scene = opened(shared / name)
    assert left_out(scene) == list(range(130, 136))
    assert (scene.area_counts().valid, scene.bands[0].wavelength) == (valid, 418.24)


def test_chiapas(shared):
    early, late = sorted((shared / "data/chiapas_landsat7").glob("*stack.gtif"))
    assert left_out(opened(early)) == [8]
    scene = opened(late, mask_bands=(7,))
    assert scene.area_counts() == (45_696, 16_804, 0, 0)
    assert [band.wavelength for band in scene.bands] == [485, 560, 660, 835, 1650, 2220, 11450, None]


def test_aviris_ng(shared):
    scene = opened(*(shared / "formats/envi_raster").glob("ang*"))
    assert (len(scene.bands), len(left_out(scene)), scene.grid.crs.to_epsg()) == (432, 59, 32612)
    assert scene.area_counts() == (40, 0, 0, 60)
    assert np.degrees(np.arctan2(scene.grid.transform.b, scene.grid.transform.a)) == pytest.approx(-66)


def test_one_aviris_pixel(shared):
    scene = opened(*(shared / "formats/envi_raster").glob("f08*.hdr"))
    assert (len(scene.used_bands), scene.bands[0].wavelength) == (224, 365.9298)
    assert scene.read_pixels([0]).values[0, :3].tolist() == [1072, 1163, 1148]


@pytest.mark.parametrize(
    ("pattern", "valid"),
    [
        ("formats/envi_classification/classmap.hdr", 146 * 84),
        ("formats/envi_classification/ang20150422*.img", 40),
        ("formats/legend_example/classified.tif", 1_100_000),
        ("data/indian_pines/truth.tif", 10_249),
        ("data/enmap_potsdam/truth.tif", 5672),
        ("data/chiapas_landsat7/training_data.gtif", 718),
    ],
)
def test_class_rasters_open_as_images_too(shared, pattern, valid):
    assert opened(*shared.glob(pattern)).area_counts().valid == valid


def test_a_header_line_of_fifty_thousand_characters(shared):
    with open_raster(*(shared / "formats/envi_classification").glob("ang20150420*.hdr")) as dataset:
        assert dataset.nodata == 0
        assert len(split_list(dataset.tags(ns="ENVI")["class_names"])) == 1366


@pytest.mark.parametrize(
    ("name", "bands", "bad", "epsg"),
    [
        ("LC8_beijing_ref_90m", 7, 0, 32650),
        ("LasVegasMay2010", 6, 0, 32611),
        ("ag_08_quac", 6, 0, 32611),
        ("boulevard_monplaisir", 420, 172, 32631),
        ("can_tmr", 6, 0, None),
        ("july_00_quac", 6, 0, 32720),
        ("rit_radiance_subset", 372, 0, 4326),
        ("spectir_146x84", 360, 106, 32618),
        ("北京市密云区", 7, 0, 32650),
    ],
)
def test_real_headers_over_made_up_data(shared, tmp_path, name, bands, bad, epsg):
    header = tmp_path / f"{name}.hdr"
    shutil.copy(shared / "formats/envi_headers" / header.name, header)
    with pytest.raises(QuadratError, match="only a header"):
        opened(header)
    entries = read_header(header)
    for key in ("samples", "lines"):
        header.write_bytes(header.read_bytes().replace(f"= {entries[key]}".encode(), b"= 8", 1))
    data = header.with_suffix(".dat")
    np.random.default_rng(0).integers(1, 60, 8 * 8 * bands * 4, np.uint8).tofile(data)
    assert describe_envi(data, header, read_header(header)).shape == (bands, 8, 8)
    scene = opened(header)
    assert len(left_out(scene)) == bad
    assert all(350 < band.wavelength < 2600 for band in scene.bands)
    assert (scene.grid.crs and scene.grid.crs.to_epsg()) == epsg
    assert bool(scene.grid.control_points) == (name == "rit_radiance_subset")
    with rasterio.open(data) as dataset:
        assert [(p.row, p.col, p.x, p.y) for p in scene.grid.control_points] == [
            (p.row, p.col, p.x, p.y) for p in dataset.gcps[0]
        ]

"""The shared cases of pictures, unusable products and labels, each run as its README gives it."""

import pytest
import rasterio

from command_line import quadrat, quadrat_json

FOUR = ("water", "forest", "crop", "urban")


def classified(image, labels, truth):
    """The share of the truth that the map has right, and of the other ground that it gives a class."""
    quadrat_json("classify", image, "--labels", labels, "--out", "out.tif")
    with rasterio.open("out.tif") as mapped, rasterio.open(truth) as known:
        values, right, tags = mapped.read(1), known.read(1), mapped.tags(1)
    numbers = {int(key.rpartition("_")[2]): name for key, name in tags.items() if "CLASS_NAME" in key}
    numbers = {value: FOUR.index(name) + 1 if name in FOUR else int(name) for value, name in numbers.items()}
    agreeing = sum(((values == value) & (right == number)).sum() for value, number in numbers.items())
    return agreeing / (right > 0).sum(), (values[right == 0] > 0).sum() / max((right == 0).sum(), 1)


@pytest.mark.parametrize(
    ("case", "image", "labels", "least"),
    [
        ("paletted-ortho", "ortho.tif", "labels.geojson", 0.97),
        ("jpeg-collar", "ortho.tif", "labels.geojson", 0.97),
        ("exif-turned", "DJI_0001.JPG", "label.png", 0.9),
        ("samples-of-two-years", "image_2021-06-14.tif", "samples.csv", 0.97),
    ],
)
def test_the_map_is_right(cases, case, image, labels, least):
    right, beyond = classified(*(cases / case / name for name in (image, labels, "truth.tif")))
    assert right > least and beyond <= 0.02


@pytest.mark.parametrize(
    ("case", "image", "labels", "pixels"),
    [
        ("colour-mask", "photo.png", "mask.png", 192),
        ("labelme-json", "photo.png", "photo.json", 64),
        ("samples-of-two-years", "image_2021-06-14.tif", "samples.csv", 6),
    ],
)
def test_the_labels_are_read(cases, case, image, labels, pixels):
    found = quadrat_json("info", cases / case / image, "--labels", cases / case / labels)
    assert found["classes"] == dict.fromkeys(FOUR, pixels)


@pytest.mark.parametrize("name", ["cf.nc", "plain.nc"])
def test_xee_axis_order(cases, name):
    folder = cases / "xee-axis-order"
    found = quadrat_json("info", folder / name, "--labels", folder / "labels.geojson")
    assert (found["width"], found["height"], found["outside"]) == (80, 60, 0)
    assert found["transform"] == pytest.approx([1e-4, 0, 3.0, 0, -1e-4, 43.5])


def test_netcdf_julian(cases):
    found = quadrat_json("info", *(cases / "netcdf-julian").glob("*.nc"))
    assert (found["dates"], found["bands"]) == (["2020-01-01", "2020-01-09", "2020-01-17"], 9)


def test_binary_mask(cases):
    folder = cases / "binary-mask"
    found = quadrat_json("assess", folder / "prediction.tif", "--reference", folder / "mask.tif")
    assert found["overall_accuracy"] == pytest.approx(1 - 500 / 4800)


def test_rpc_only(cases):
    image = next((cases / "rpc-only").glob("*.tiff"))
    quadrat_json("classify", image, "--labels", cases / "rpc-only/labels.tif", "--out", "out.tif")
    with rasterio.open(image) as given, rasterio.open("out.tif") as mapped:
        assert mapped.rpcs.samp_num_coeff == pytest.approx(given.rpcs.samp_num_coeff)


def test_sentinel1_grd(cases):
    outcome = quadrat("info", *(cases / "sentinel1-grd").glob("*.SAFE"))
    assert outcome.status == 2 and "terrain correction" in outcome.err and "HyP3" in outcome.err

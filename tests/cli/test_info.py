import numpy as np
import pytest

from command_line import quadrat, quadrat_json
from image_files import write_raster
from label_files import write_text
from quadrat.io.rasters import chunked_source
from quadrat.scene import sampling


def test_an_image(pines):
    result = quadrat_json("info", pines / "image.tif")
    keys = ("width", "height", "bands", "bands_used", "valid_pixels", "crs")
    assert [result[key] for key in keys] == [145, 145, 200, 200, 145 * 145, None]
    assert "classes" not in result


def test_band_files_are_one_image(carolina):
    result = quadrat_json("info", *sorted(carolina.glob("lsat7*.tif")))
    assert (result["width"], result["bands"], result["crs"]) == (489, 6, "EPSG:32119")
    assert result["valid_pixels"] + result["nodata_pixels"] == 489 * 443
    assert "26%" in result["notes"][0]


def test_a_raster_of_classes_gets_both_and_a_band_does_not(pines, carolina):
    result = quadrat_json("info", pines / "truth.tif")
    assert (result["bands"], result["classes"]["9"], sum(result["classes"].values())) == (1, 20, 10_249)
    assert "classes" not in quadrat_json("info", carolina / "lsat7_2000_10.tif")


def test_an_roi_file_with_spectra_gets_both(pines):
    result = quadrat_json("info", pines / "test_rois.txt")
    assert (result["bands"], result["valid_pixels"], sum(result["classes"].values())) == (200, 1041, 1041)


def test_a_vector_alone_counts_shapes(carolina):
    result = quadrat_json("info", carolina / "landsat96_polygons.shp", "--field", "id")
    assert (result["unit"], result["classes"]["5"]) == ("shapes", 7)


@pytest.mark.parametrize("name", ["truth.tif", "train_rois.txt"])
def test_labels_beside_an_image_are_laid_on_it(pines, name):
    result = quadrat_json("info", pines / name, pines / "image.tif")
    assert (result["bands"], len(result["classes"]), result["outside"]) == (200, 16, 0)


def test_the_report_in_words(carolina):
    bands = sorted(carolina.glob("lsat7*.tif"))
    outcome = quadrat("info", *bands, carolina / "landsat96_points.shp", "--leave-out-bands", "1,2,6")
    for text in ("489 columns x 443 rows", "left out: 1-2, 6", "forest", "outside the image: 115"):
        assert text in outcome.out


def test_names_stay_text(tmp_path):
    outcome = quadrat("info", write_text(tmp_path / "t.csv", "a,class\n1,[bold]x\n2,:smile:\n"))
    assert "[bold]x" in outcome.out and ":smile:" in outcome.out


def test_bad_input_exits_with_one_message(pines, carolina, tmp_path):
    cut = tmp_path / "cut.txt"
    cut.write_bytes((pines / "train_rois.txt").read_bytes()[:50_000])
    for files, cause in (
        ([cut], "do not add up"),
        ([tmp_path / "gone.tif"], "does not exist"),
        ([write_text(tmp_path / "noise.tif", "noise")], "cannot be read"),
        ([carolina / "lsat7_2000_10.tif", pines / "train_rois.txt"], "another image"),
        ([carolina / "landsat96_points.shp", carolina / "landsat96_polygons.shp"], "one at a time"),
    ):
        outcome = quadrat("info", *files, "--json")
        assert (outcome.status, outcome.out) == (2, "")
        assert cause in outcome.err and files[-1].name in outcome.err


@pytest.mark.parametrize("layout", [{"tiled": True, "blockxsize": 16, "blockysize": 16}, {"blockysize": 2}])
def test_a_large_images_counts_are_estimated_unless_they_must_be_exact(tmp_path, monkeypatch, layout):
    monkeypatch.setattr(sampling, "_MOST_BYTES_COUNTED", 1000)
    for name in ("_SMALLEST_CHUNK_BYTES", "_SMALLEST_BAND_BYTES"):
        monkeypatch.setattr(chunked_source, name, 1)
    rows, columns = np.indices((500, 500))
    inside = abs(rows - 250) + abs(columns - 230) < 290
    values = np.random.default_rng(0).integers(1, 999, (3, 500, 500), "u2") * inside
    path = write_raster(tmp_path / "image.tif", values, nodata=0, compress="deflate", **layout)
    exact, estimated = quadrat_json("info", path, "--exact"), quadrat_json("info", path)
    assert (exact["valid_pixels"], exact["pixel_intervals"]) == (inside.sum(), None)
    low, high = estimated["pixel_intervals"]["valid_pixels"]
    assert low < inside.sum() < high and f"({low:,} – {high:,})" in quadrat("info", path).out
    assert estimated["valid_pixels"] == pytest.approx(inside.sum(), abs=0.05 * inside.size)

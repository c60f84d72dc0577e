"""Labels from annotation tools: colour masks, LabelMe and COCO."""

import base64
import io
import json
from itertools import groupby

import numpy as np
import pytest
import rasterio
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from image_files import cube, opened, write_raster
from quadrat.examples import NORTH_CAROLINA
from quadrat.io.grid import Grid
from quadrat.io.labels.formats import FileKind, file_kind
from quadrat.io.labels.label_set import LabelOptions, PictureNeeded
from quadrat.messages import QuadratError
from quadrat.scene.label_reading import read_labels, survey_labels

GRID = Grid(50, 40)
COLOURS = np.array([(0, 0, 0), (0, 0, 255), (0, 128, 0), (255, 255, 255)], np.uint8)
TRUTH = np.zeros((40, 50), np.uint8)
TRUTH[2:12, 3:13], TRUTH[20:36, 30:40], TRUTH[30, 5], TRUTH[16, 10:20] = 1, 2, 3, 3
NAMED = {"water": 100, "forest": 160, "snow": 11}


@pytest.fixture(scope="module")
def land_cover():
    with rasterio.open(NORTH_CAROLINA.truth) as dataset:
        return dataset.read(1)


def painted(labels, name):
    mask = np.zeros(GRID.window[2:], bool)
    mask.flat[labels.pixels[labels.class_indices == list(labels.counts).index(name)]] = True
    return mask


def write_json(path, content):
    path.write_text(json.dumps(content))
    return path


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("labelmap.txt", "# label\nbackground:0,0,0::\n{0}:0,0,255::\n{1}:0,128,0::\n{2}:255,255,255::"),
        ("class_dict.csv", "name, r, g, b\n{2}, 255, 255, 255\n{0}, 0, 0, 255\n{1}, 0, 128, 0\nother,9,9,9"),
        ("label_colors.txt", "0 0 0\tVoid\n0 0 255\t{0}\n0 128 0\t{1}\n255 255 255\t{2}\n"),
    ],
)
def test_a_colour_mask_is_named_by_the_list_above_its_folder(tmp_path, mode, name, text):
    (tmp_path / name).write_text(text.format(*NAMED))
    (tmp_path / "masks").mkdir()
    picture = Image.fromarray(COLOURS[TRUTH])
    (picture.quantize(4) if mode == "P" else picture.convert(mode)).save(tmp_path / "masks/a.png")
    assert read_labels(tmp_path / "masks/a.png", GRID).counts == NAMED


def test_colours_name_themselves_and_greys_are_numbers(tmp_path):
    Image.fromarray(COLOURS[TRUTH]).save(tmp_path / "colours.png")
    labels = read_labels(tmp_path / "colours.png", GRID)
    assert labels.counts == {"#0000ff": 100, "#008000": 160, "#ffffff": 11}
    assert all(entry.value is None and entry.colour == entry.name for entry in labels.classes)
    assert file_kind(tmp_path / "colours.png") is FileKind.CLASS_RASTER
    Image.fromarray(TRUTH).convert("RGB").save(tmp_path / "greys.png")
    assert read_labels(tmp_path / "greys.png", GRID).counts == {"1": 100, "2": 160, "3": 11}
    (tmp_path / "label_names.txt").write_text("\n".join(["_background_", *NAMED]))
    assert read_labels(tmp_path / "greys.png", GRID).counts == NAMED


def test_black_is_a_class_on_a_transparent_ground(tmp_path):
    Image.fromarray(np.dstack([COLOURS[TRUTH % 3], (TRUTH > 0) * np.uint8(255)])).save(tmp_path / "a.png")
    assert read_labels(tmp_path / "a.png", GRID).counts == {"#000000": 11, "#0000ff": 100, "#008000": 160}


def test_smoothed_edges_make_no_classes_and_a_photograph_is_refused(tmp_path):
    large = Image.fromarray(COLOURS[TRUTH % 3]).resize((200, 160), Image.Resampling.NEAREST)
    large.rotate(17, Image.Resampling.BILINEAR).save(tmp_path / "smooth.png")
    marks = survey_labels(tmp_path / "smooth.png")
    assert set(marks.counts) == {"#0000ff", "#008000"} and "blends" in str(marks.notes[-1])
    Image.fromarray(np.dstack(cube(3, 40, 50, "u1"))).save(tmp_path / "photo.png")
    assert file_kind(tmp_path / "photo.png") is FileKind.IMAGE
    with pytest.raises(QuadratError, match="too many colours"):
        read_labels(tmp_path / "photo.png", GRID)


@pytest.mark.parametrize("quality", [75, 95])
def test_a_mask_that_was_saved_as_a_jpeg_keeps_its_classes(tmp_path, quality):
    truth = (TRUTH % 3).repeat(8, 0).repeat(8, 1)[3:, 5:]
    Image.fromarray(COLOURS[truth]).save(tmp_path / "mask.jpg", quality=quality)
    labels = read_labels(tmp_path / "mask.jpg", Grid(*truth.shape[::-1]))
    assert len(labels.classes) == 2 and len(labels.pixels) > 0.85 * np.count_nonzero(truth)
    assert len(set(zip(labels.class_indices, truth.flat[labels.pixels], strict=True))) == 2


def test_every_shape_of_labelme_and_later_ones_cover_earlier(tmp_path):
    stamp = io.BytesIO()
    Image.fromarray(np.tri(4, dtype=np.uint8)).save(stamp, "PNG")
    crown = base64.b64encode(stamp.getvalue()).decode()
    shapes = [
        {"label": "road", "points": [[10, 10], [0, 0]], "shape_type": "rectangle"},
        {"label": "car", "points": [[2, 2], [4, 2], [4, 5], [2, 5]]},
        {"label": "__ignore__", "points": [[0, 9], [10, 10]], "shape_type": "rectangle"},
        {"label": "tank", "points": [[30, 20], [36, 28]], "shape_type": "circle"},
        {"label": "pole", "points": [[45.2, 3.7]], "shape_type": "point"},
        {"label": "fence", "points": [[0.5, 35.5], [7.5, 35.5]], "shape_type": "linestrip"},
        {"label": "tree", "points": [[12, 20], [15, 23]], "shape_type": "mask", "mask": crown},
    ]
    path = write_json(tmp_path / "a.json", {"shapes": shapes, "imageWidth": 50, "imageHeight": 40})
    labels = read_labels(path, GRID)
    assert labels.counts == {"road": 84, "car": 6, "tank": 316, "pole": 1, "fence": 8, "tree": 10}
    assert np.array_equal(painted(labels, "tree")[20:24, 12:16], np.tri(4))
    with pytest.raises(QuadratError, match="drawn on a picture of 50 x 40"):
        read_labels(path, Grid(40, 50))


def packed(lengths):
    text = ""
    for position, length in enumerate(lengths):
        number = length - lengths[position - 2] if position > 2 else length
        while not -16 <= number < 16:
            number, group = divmod(number, 32)
            text += chr(80 + group)
        text += chr(48 + number % 32)
    return text


def coco(annotations, names=("photo.jpg",)):
    return {
        "images": [{"id": at, "file_name": name, "width": 50, "height": 40} for at, name in enumerate(names)],
        "annotations": [{"image_id": 0, "category_id": 7} | each for each in annotations],
        "categories": [{"id": 7, "name": "roof"}, {"id": 8, "name": "pool"}],
    }


@given(st.integers(50, 350), st.integers(50, 350), st.booleans())
def test_run_lengths_give_exactly_their_pixels(tmp_path_factory, land_cover, row, column, is_packed):
    crop = land_cover[row : row + 40, column : column + 50]
    mask = crop == crop[20, 25]
    lengths = [0] * int(mask[0, 0]) + [len(list(run)) for _, run in groupby(mask.T.ravel())]
    runs = {"size": [40, 50], "counts": packed(lengths) if is_packed else lengths}
    path = write_json(tmp_path_factory.mktemp("coco") / "a.json", coco([{"segmentation": runs}]))
    assert np.array_equal(painted(read_labels(path, GRID), "roof"), mask)


def test_coco_polygons_and_boxes_of_the_picture_with_the_image_s_name(tmp_path):
    content = coco(
        [
            {"segmentation": [[1, 1, 5, 1, 5, 4, 1, 4], [10, 10, 12, 10, 12, 12, 10, 12]]},
            {"segmentation": [], "bbox": [20, 20, 5, 3], "category_id": 8},
            {"bbox": [0, 0, 2, 2], "image_id": 1},
        ],
        ["train/photo_tif.rf.0a1b.jpg", "other.jpg"],
    )
    path = write_json(tmp_path / "a.json", content)
    labels = read_labels(path, opened(write_raster(tmp_path / "photo.tif", cube(3, 40, 50))))
    assert labels.counts == {"roof": 16, "pool": 15} and labels.classes[1].value == 8
    with pytest.raises(PictureNeeded, match=r"other\.jpg"):
        read_labels(path, GRID)
    assert read_labels(path, GRID, LabelOptions(layer="other")).counts == {"roof": 4}
    assert survey_labels(path).counts == {"roof": 2, "pool": 1}


@pytest.mark.parametrize(
    "content",
    [
        coco([{"segmentation": {"size": [40, 50], "counts": [5, 5]}}]),
        coco([{"segmentation": [[1, 2, 3]]}]),
        coco([{}]),
        {"images": []},
        {"shapes": [{"label": "a", "points": [[1, 1]], "shape_type": "circle"}]},
        {"shapes": [{"label": "a", "points": [[1, 1]], "shape_type": "mask", "mask": "AAAA"}]},
    ],
)
def test_a_malformed_file_is_a_message(tmp_path, content):
    with pytest.raises(QuadratError, match="Export it again"):
        read_labels(write_json(tmp_path / "a.json", content), GRID)

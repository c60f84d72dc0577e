import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quadrat.scene.finding import find_scenes
from trained_models import write_image


def made(folder, *names, bands=1):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_image(folder / name, np.ones((bands, 2, 2), np.uint8))
    return [folder / name for name in names]


def found(*places, **options):
    return {name: sorted(path.name for path in paths) for name, paths in find_scenes(places, **options)}


def test_a_folder_of_mixed_downloads(tmp_path):
    made(tmp_path, "plot_B1.tif", "plot_B2.tif", "2023/a.tif", "2024/a.tif", "image_2024-06-30.tif", bands=3)
    made(tmp_path, "scl_2024-06-30.tif", "x_red.tif", "x_nir.tif", "y_red.tif", "y_nir.tif", "y_thumb.tif")
    made(
        tmp_path,
        "site/B02.tif",
        "site/B03.tif",
        "site/SCL.tif",
        "S2A.SAFE/GRANULE/a/B02.tif",
        ".hidden/a.tif",
    )
    made(tmp_path, "maps/a.tif", "maps/.quadrat-batch/a.json", "cube", "cube.hdr", "notes.txt", "mask.tif")
    assert found(tmp_path, passed_over=[tmp_path / "mask.tif"]) == {
        "plot_B1": ["plot_B1.tif"],
        "plot_B2": ["plot_B2.tif"],
        "2023_a": ["a.tif"],
        "2024_a": ["a.tif"],
        "image_2024-06-30": ["image_2024-06-30.tif", "scl_2024-06-30.tif"],
        "x": ["x_nir.tif", "x_red.tif"],
        "y": ["y_nir.tif", "y_red.tif"],
        "site": ["B02.tif", "B03.tif", "SCL.tif"],
        "S2A": ["S2A.SAFE"],
        "cube": ["cube"],
    }


def test_a_model_of_two_dates_takes_a_folder_a_site(tmp_path):
    made(tmp_path, "a/may.tif", "a/june.tif", "b/may.tif", "b/june.tif", bands=3)
    assert found(tmp_path, dates=2) == {name: ["june.tif", "may.tif"] for name in "ab"}


def test_real_products_are_one_scene_each_with_their_cloud_masks(shared):
    landsat = shared / "products/landsat"
    scenes = found(landsat)
    assert set(scenes) == {path.name.split(".")[0] for path in landsat.iterdir()}
    product = "LC08_L2SP_098084_20210503_20210508_02_T1"
    assert f"{product}_QA_PIXEL.TIF" in scenes[product] and f"{product}_ST_B10.TIF" in scenes[product]
    assert found(*(landsat / product).glob("*.TIF")) == {product: scenes[product]}
    assert found(shared / "cases/snap-dimap") == {"subset": ["subset.dim"]}


@given(
    st.sets(
        st.tuples(*map(st.sampled_from, (["a", "b", "c/a"], ["x", "X", "a_x", "x_tif"], [".tif", ".img"]))),
        min_size=1,
    )
)
def test_no_two_maps_share_a_name(tmp_path_factory, files):
    base = tmp_path_factory.getbasetemp() / "nowhere"
    paths = {base / folder / (stem + suffix) for folder, stem, suffix in files}
    scenes = find_scenes(sorted(paths))
    assert len({scene.name.casefold() for scene in scenes}) == len(scenes) == len(paths)


@pytest.mark.parametrize("days", [("20180806", "20180826"), ("180806", "180826")])
def test_the_tiles_of_two_dates_are_one_series_however_the_dates_are_written(days, tmp_path):
    files = made(tmp_path, *(f"{tile}_{day}.tif" for tile in ("north", "south") for day in days), bands=3)
    assert list(found(tmp_path, dates=2).values()) == [[file.name for file in files]]

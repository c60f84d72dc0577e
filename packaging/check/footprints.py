"""The footprint job: from a map to outlines, a count and a table by zone."""

import zipfile
from pathlib import Path

import pyogrio
from installing import Installation


def check_footprints(quadrat: Installation, aerial: Path | None) -> None:
    """It draws objects and sums zones. Given footprints, it maps at fine detail and snaps to the roofs."""
    found = quadrat.run("objects", "map.tif", "--class", "water", "--out", "objects.shp")
    assert found["count"] == pyogrio.read_info(quadrat.folder / "objects.shp")["features"] > 0
    table = quadrat.run("zonal", "map.tif", "--zones", "objects.shp", "--out", "zones.xlsx")
    assert table["zones"] == found["count"] and zipfile.is_zipfile(quadrat.folder / "zones.xlsx")
    if not (aerial and quadrat.is_bundle and (footprints := aerial / "footprints.gpkg").exists()):
        return
    image = aerial / "image.tif"
    trained = quadrat.run("classify", image, "--labels", "few.tif", "--detail", "fine", "--out", "fine.tif")
    assert "dino-outlines" in trained["features"]
    # Buildings are the class that covers less ground.
    buildings = min(trained["pixels"], key=trained["pixels"].get)
    for name, options in (("squared", ("--outline", "square")), ("snapped", ("--snap-to", image))):
        quadrat.run("objects", "fine.tif", "--class", buildings, *options, "--out", f"{name}.gpkg")
        scores = quadrat.run("assess", f"{name}.gpkg", "--reference", footprints)["objects"]
        print(f"{name}: {scores['mapped']} objects for {scores['reference']}, F1 {scores['f1']:.2f}")
        assert scores["f1"] > 0.5

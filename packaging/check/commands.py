"""What an installation holds, and its command line. Between them they reach every library it needs."""

import json
import re
import shutil
from pathlib import Path

import h5py
import numpy as np
import pyogrio.raw
import rasterio
import scipy.io
import shapely
from installing import Installation
from rasterio.warp import transform_geom

_CHECKOUT = Path(__file__).resolve().parents[2]
_POLYGONS = "landsat96_polygons.shp"
_WITH_NOTICES = (
    *("dask", "distributed", "libsvm-official", "msgspec", "onnx", "python?calamine", "safetensors"),
    "spyndex",
)
_ONLY_IN_A_BUNDLE = (
    "resources/weights/*.safetensors",
    "licences/LGPL-3.txt",
    *(f"licences/packages/{name}/*" for name in _WITH_NOTICES),
    "licences/packages/onnxruntime/ThirdPartyNotices.txt",
)


def check_contents(quadrat: Installation) -> None:
    """It holds the examples, the manual and the translations, and a bundle its weights and licences."""
    resources = quadrat.resources
    assert (resources / "examples/indian_pines/image.tif").exists()
    pages = list((resources / "manual").rglob("*.md"))
    assert pages, "The manual is missing."
    for page in pages:
        for picture in re.findall(r"!\[[^]]*]\(([^)\s]+)", page.read_text("utf-8")):
            assert (page.parent / picture).exists(), f"{page.name} lacks {picture}."
    for translation in _CHECKOUT.glob("resources/translations/*.qm"):
        assert (resources / "translations" / translation.name).exists(), f"{translation.name} is missing."
    for pattern in ("qtbase_zh_CN.qm", *(_ONLY_IN_A_BUNDLE if quadrat.is_bundle else ())):
        assert any(quadrat.root.rglob(pattern)), f"{pattern} is missing."


def check_commands(quadrat: Installation) -> None:
    """It maps a georeferenced scene from vectors in another CRS, reports on it and exports the model."""
    _map_and_report(quadrat)
    _use_the_model(quadrat)
    _map_many(quadrat)
    _read_a_field_sheet(quadrat)
    _read_arrays(quadrat)


def check_map(path: Path, quadrat: Installation) -> None:
    with rasterio.open(path) as made, rasterio.open(quadrat.bands[0]) as scene:
        assert (made.crs, made.transform, made.shape) == (scene.crs, scene.transform, scene.shape)
        assert len(np.unique(made.read(1))) > 2, f"{path} holds no two classes."


def check_pdf(path: Path) -> None:
    content = path.read_bytes()
    assert content.startswith(b"%PDF") and b"/FontFile" in content, f"{path} has no text."


def _map_and_report(quadrat: Installation) -> None:
    folder = quadrat.folder
    _write_in_degrees(quadrat.scene / _POLYGONS, folder / "degrees.geojson")
    trained = quadrat.run(
        "classify",
        *quadrat.bands,
        *("--labels", "degrees.geojson", "--context", "off"),
        *("--out", "map.tif", "--save-model", "model.qmodel"),
        **_another_programs_settings(folder),
    )
    check_map(folder / "map.tif", quadrat)
    # Only labels that landed in the right place give a map that agrees with the original polygons.
    scored = quadrat.run(
        "assess", "map.tif", "--reference", quadrat.scene / _POLYGONS, "--report", "report.pdf"
    )
    assert scored["overall_accuracy"] > 0.7, (trained, scored)
    check_pdf(folder / "report.pdf")


def _use_the_model(quadrat: Installation) -> None:
    folder = quadrat.folder
    quadrat.run("apply", "model.qmodel", *quadrat.bands, "--out", "patches.gpkg", "--minimum-pixels", "20")
    assert pyogrio.read_info(folder / "patches.gpkg", layer=0)["features"] > 100
    # Where it has no wheel, libsvm-official needs a compiler, and so pip leaves it out.
    if quadrat.is_bundle:
        quadrat.run("libsvm", "model.qmodel", "--out", "svm.model")
        assert (folder / "svm.model").read_text().startswith("svm_type c_svc")


def _map_many(quadrat: Installation) -> None:
    """An index takes a catalogue that no import leads to."""
    labels = ("--labels", quadrat.scene / _POLYGONS, "--context", "off")
    indices = ("--index", "NDVI")
    for band, name in zip(quadrat.bands, ("blue", "green", "red", "nir", "swir16", "swir22"), strict=True):
        (quadrat.folder / "scenes/site").mkdir(parents=True, exist_ok=True)
        shutil.copy(band, quadrat.folder / f"scenes/site/{name}.tif")
    quadrat.run(
        "classify", "scenes/site", *labels, *indices, "--out", "site.tif", "--save-model", "site.qmodel"
    )
    assert quadrat.run("batch", "site.qmodel", "scenes", "--out", "maps")["done"] == ["site"]
    check_map(quadrat.folder / "maps/site.tif", quadrat)
    # An empty address is refused once Dask has loaded, with no attempt to connect.
    refused = quadrat.start(quadrat.command, "batch", "site.qmodel", "scenes", "--out=maps", "--scheduler=")
    remarks = refused.communicate()[1]
    assert ("address is empty" if quadrat.is_bundle else "needs Dask") in remarks, remarks


def _read_a_field_sheet(quadrat: Installation) -> None:
    """Excel's formats take calamine."""
    _, _, shapes, [names] = pyogrio.raw.read(quadrat.scene / _POLYGONS, columns=["label"])
    x, y = shapely.get_coordinates(shapely.point_on_surface(shapely.from_wkb(shapes))).T
    pyogrio.raw.write(quadrat.folder / "plots.xlsx", None, [x, y, names], ["x", "y", "class"], driver="XLSX")
    found = quadrat.run("info", *quadrat.bands, "--labels", "plots.xlsx")
    assert sum(found["classes"].values()) > len(names) / 2, found


def _read_arrays(quadrat: Installation) -> None:
    """MATLAB's two formats take SciPy and h5py."""
    folder, layers = quadrat.folder, []
    for path in (*quadrat.bands, quadrat.scene / "strata.tif"):
        with rasterio.open(path) as layer:
            layers.append(layer.read(1)[200:260, 200:280].astype(np.int16))
    cube = np.dstack(layers[:-1])
    scipy.io.savemat(folder / "truth.mat", {"truth": layers[-1]})
    with h5py.File(folder / "cube.mat", "w", userblock_size=512) as file:
        file.create_dataset("cube", data=cube.T, compression="gzip").attrs["MATLAB_class"] = b"int16"
    with (folder / "cube.mat").open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
    for classifier in ("logistic", "forest"):
        mapped = quadrat.run(
            *("classify", "cube.mat", "--labels", "truth.mat", "--classifier", classifier),
            *("--context", "on", "--out", f"{classifier}.img"),
        )
        assert sum(mapped["pixels"].values()) == cube[..., 0].size


def _write_in_degrees(source: Path, target: Path) -> None:
    about, _, shapes, [names] = pyogrio.raw.read(source, columns=["label"])
    features = [
        {
            "type": "Feature",
            "properties": {"label": name},
            "geometry": transform_geom(about["crs"], "EPSG:4326", shapely.from_wkb(shape)),
        }
        for shape, name in zip(shapes, names, strict=True)
    ]
    target.write_text(json.dumps({"type": "FeatureCollection", "features": features}))


def _another_programs_settings(folder: Path) -> dict[str, str]:
    """Like those that PostGIS or QGIS leave: data that our PROJ cannot read."""
    (folder / "proj.db").touch()
    return dict.fromkeys(("PROJ_LIB", "PROJ_DATA", "GDAL_DATA"), str(folder))

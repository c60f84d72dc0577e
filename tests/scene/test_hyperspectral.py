"""Files built to the layouts of the hyperspectral missions."""

from datetime import date

import h5py
import numpy as np
import pytest
import rasterio
from affine import Affine

from image_files import UTM, assert_valid, cube, opened, whole, write_raster
from quadrat.messages import QuadratError

CENTRES = [450, 550, 650, 850, 1400]
CLOUD = np.eye(37, 53, dtype="u1")


def write_hdf5(path, datasets, attributes):
    with h5py.File(path, "w") as file:
        for name, values in datasets.items():
            file.create_dataset(name, data=values, compression="gzip" if np.ndim(values) == 3 else None)
        for name, own in attributes.items():
            file[name].attrs.update(own)
    return path


def slanting_places():
    rows, columns = np.indices((37, 53)) * 3e-4
    return 0.6 * columns - 0.8 * rows, 179.99 + 0.8 * columns + 0.6 * rows


def assert_placed(scene, values):
    """Each cell holds a pixel whose centre is within a pixel of its own, and the swath has no holes."""
    found, valid = whole(scene)
    x, y = scene.grid.to_map(*np.add(np.nonzero(valid), 0.5))
    rows, columns = (0.6 * (x - 179.99) - 0.8 * y) / 3e-4, (0.8 * (x - 179.99) + 0.6 * y) / 3e-4
    nearest = np.rint(rows).astype(int).clip(0, 36), np.rint(columns).astype(int).clip(0, 52)
    assert (found[:, valid] == values[:, *nearest]).all(axis=0).mean() > 0.99
    assert valid.sum() == pytest.approx(37 * 53, rel=0.04)


@pytest.mark.parametrize(
    ("product", "band", "gain"),
    [
        (
            "ENMAP01-____L2A-DT0000001867_20220724T104526Z_008_V010302_20230628T165614Z",
            "bandID",
            "GainOfBand",
        ),
        ("DESIS-HSI-L2A-DT0700655132_010-20220724T104526-V0215", "band", "gainOfBand"),
    ],
)
def test_enmap_and_desis(tmp_path, product, band, gain):
    values = cube(dtype="i2")
    values[:, 0, 1] = -32768
    write_raster(tmp_path / f"{product}-SPECTRAL_IMAGE.TIF", values)
    for name, flags in {"QL_QUALITY_CLOUD": CLOUD, "QL_QUALITY_SNOW": 1 - CLOUD, "QL_VNIR": cube(3)}.items():
        write_raster(tmp_path / f"{product}-{name}.TIF", flags)
    described = "".join(
        f"<{band}><wavelengthCenterOfBand>{nm}</wavelengthCenterOfBand><{gain}>0.0001</{gain}></{band}>"
        for nm in CENTRES
    )
    means = "".join(f"<{band}><mean>{mean}</mean></{band}>" for mean in (1, 1, 1, 1, -1000000))
    (metadata := tmp_path / f"{product}-METADATA.XML").write_text(
        f"<level_X><specific><bandCharacterisation>{described}</bandCharacterisation></specific>"
        f"<product><bandStatistics>{means}</bandStatistics></product></level_X>"
    )
    for path in (tmp_path, metadata):
        scene = opened(path)
        assert [(band.wavelength, band.units.scale) for band in scene.bands] == [(nm, 1e-4) for nm in CENTRES]
        assert (scene.used_bands, scene.dates) == ([0, 1, 2, 3], [date(2022, 7, 24)])
        assert scene.area_counts()[1::2] == (37 if "ENMAP" in product else 0, 1)
    metadata.write_text("<level_X>")
    with pytest.raises(QuadratError, match="XML is damaged"):
        opened(tmp_path)


def write_prisma(path, level, values):
    swath = f"HDFEOS/SWATHS/PRS_{level}_HCO"
    datasets = {
        f"{swath}/Data Fields/VNIR_Cube": values[[0, 2, 1, 0]].transpose(1, 0, 2),
        f"{swath}/Data Fields/SWIR_Cube": values[[4, 3]].transpose(1, 0, 2),
        f"{swath}/Geolocation Fields/Latitude": slanting_places()[0],
        f"{swath}/Geolocation Fields/Longitude": (slanting_places()[1] + 180) % 360 - 180,
    }
    root = {
        "List_Cw_Vnir": [0, 650, 550, 450], "L2ScaleVnirMin": 0, "L2ScaleVnirMax": 1,
        "List_Cw_Swir": [1400, 850], "L2ScaleSwirMin": 0.1, "L2ScaleSwirMax": 0.6,
        "Epsg_Code": 32633, "Product_StartTime": b"2021-05-04T10:00",
        "Product_ULcorner_easting": 500_005, "Product_ULcorner_northing": 3_999_995,
        "Product_LRcorner_easting": 500_525, "Product_LRcorner_northing": 3_999_635,
    }  # fmt: skip
    return write_hdf5(path, datasets, {"/": root})


def test_prisma(tmp_path):
    values = cube()
    assert_placed(opened(write_prisma(tmp_path / "swath.he5", "L2C", values)), values)
    values[:, CLOUD > 0], values[4, 0] = 0, 0
    scene = opened(write_prisma(tmp_path / "grid.he5", "L2D", values))
    np.testing.assert_array_equal(whole(scene).values, values)
    assert_valid(scene, CLOUD == 0)
    assert [band.wavelength for band in scene.bands] == CENTRES and scene.dates == [date(2021, 5, 4)]
    assert (scene.grid.transform, scene.bands[3].units) == (UTM["transform"], (0.5 / 65535, 0.1))


def test_emit_is_put_on_its_grid_with_the_mask_beside_it(tmp_path):
    values, flags = cube(dtype="f4"), np.zeros((37, 53, 2), "f4")
    flags[..., 0], flags[..., 1] = CLOUD, 1
    across, down = np.pad(np.indices((53, 37)) + 1, ((0, 0), (2, 0), (0, 0)))
    lookup = {"location/glt_x": across, "location/glt_y": down}
    root = {
        "/": {"geotransform": [61, 0.001, 0, 36, 0, -0.001], "spatial_ref": rasterio.CRS.from_epsg(4326).wkt}
    }
    bands = {
        "sensor_band_parameters/wavelengths": CENTRES,
        "sensor_band_parameters/good_wavelengths": [1] * 4 + [0],
    }
    name = "EMIT_L2A_{}_001_20220827T060753_2223904_013.nc"
    write_hdf5(
        tmp_path / name.format("RFL"), {"reflectance": values.transpose(1, 2, 0)} | lookup | bands, root
    )
    titles = {"sensor_band_parameters/mask_bands": ["Cloud flag", "Water flag"]}
    write_hdf5(
        tmp_path / name.format("MASK").replace("_001_", "_002_"), {"mask": flags} | lookup | titles, root
    )
    scene = opened(tmp_path)
    np.testing.assert_array_equal(whole(scene).values[:, 2:], values[:4].transpose(0, 2, 1))
    assert_valid(scene, np.pad(CLOUD.T == 0, ((2, 0), (0, 0))))
    assert scene.grid.transform == Affine(0.001, 0, 61, 0, -0.001, 36)


@pytest.mark.parametrize("kind", ["GRIDS", "SWATHS"])
def test_tanager(tmp_path, kind):
    values, fields = cube(dtype="f4"), f"HDFEOS/{kind}/HYP/Data Fields"
    datasets = {
        f"{fields}/surface_reflectance": values,
        f"{fields}/beta_cloud_mask": CLOUD,
        f"HDFEOS/{kind}/HYP/Geolocation Fields/Latitude": slanting_places()[0],
        f"HDFEOS/{kind}/HYP/Geolocation Fields/Longitude": slanting_places()[1],
        "HDFEOS INFORMATION/StructMetadata.0": "XDim=53\n\tUpperLeftPointMtrs=(500000.00,4000000.00)\n"
        "\tLowerRightMtrs=(500530.00,3999630.00)\n\tZoneCode=-33\n",
    }
    described = {f"{fields}/surface_reflectance": {"wavelengths": CENTRES, "_FillValue": -9999}}
    scene = opened(write_hdf5(tmp_path / "20250501_143138_87_4001_sr_hdf5.h5", datasets, described))
    assert [band.wavelength for band in scene.bands] == CENTRES and scene.dates == [date(2025, 5, 1)]
    if kind == "GRIDS":
        assert (scene.grid.transform, scene.grid.crs.to_epsg()) == (UTM["transform"], 32733)
        assert_valid(scene, CLOUD == 0)
    else:
        assert scene.area_counts().masked == pytest.approx(37, abs=6)
        assert_placed(opened(*scene.spec.paths, use_quality_band=False), values)


def test_pace(tmp_path):
    values = cube(dtype="i2")
    datasets = {
        "geophysical_data/Rrs": values.transpose(1, 2, 0),
        "sensor_band_parameters/wavelength_3d": CENTRES,
        "navigation_data/latitude": slanting_places()[0],
        "navigation_data/longitude": slanting_places()[1],
    }
    scaled = {"geophysical_data/Rrs": {"scale_factor": 2e-6, "add_offset": 0.05, "_FillValue": -32767}}
    assert_placed(scene := opened(write_hdf5(tmp_path / "PACE_OCI.nc", datasets, scaled)), values)
    assert scene.bands[0].units == (2e-6, 0.05)
    datasets["navigation_data/latitude"][:] = -999
    with pytest.raises(QuadratError, match="do not make a map"):
        opened(write_hdf5(tmp_path / "lost.nc", datasets, scaled))


def test_wyvern(tmp_path):
    with rasterio.open(write_raster(tmp_path / "cube.tif", cube(3)), "r+") as dataset:
        dataset.descriptions = ["Band_503", "Band_510", "Band_799"]
    assert [band.wavelength for band in opened(tmp_path / "cube.tif").bands] == [503, 510, 799]

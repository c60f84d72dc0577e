import h5py
import numpy as np
import pytest
import rasterio
from affine import Affine
from scipy.io import netcdf_file, savemat

from image_files import cube, opened, whole
from quadrat.io.rasters.array_files import stored_arrays
from quadrat.messages import QuadratError


@pytest.mark.parametrize("axes", [(0, 1, 2), (1, 2, 0)])
@pytest.mark.parametrize("size", [(145, 145), (83, 86), (145, 40)])
def test_bands_first_or_last_whichever_axis_is_longest(pines, tmp_path, axes, size):
    with rasterio.open(pines / "image.tif") as dataset:
        values = dataset.read()[::2, : size[0], : size[1]]
    np.save(tmp_path / "cube.npy", values.transpose(axes))
    np.testing.assert_array_equal(whole(opened(tmp_path / "cube.npy")).values, values)


def test_a_matlab_file_with_labels_wavelengths_and_two_cubes(tmp_path):
    values, path = cube().transpose(1, 2, 0), tmp_path / "scene.mat"
    savemat(path, {"raw": values, "corrected": values[..., :3], "gt": values[..., 0], "wl": [0.4, 0.5, 0.6]})
    with pytest.raises(QuadratError, match=r"raw \(37 x 53 x 5\), corrected"):
        opened(path)
    assert [band.wavelength for band in opened(path, variable="corrected").bands] == [400, 500, 600]
    [labels] = [array for array in stored_arrays(path) if array.name == "gt"]
    np.testing.assert_array_equal(labels.load(), values[..., 0])


def test_pickled_arrays_are_never_loaded(tmp_path):
    np.save(tmp_path / "objects.npy", np.full((4, 4, 4), None))
    with pytest.raises(QuadratError, match="no numeric array"):
        opened(tmp_path / "objects.npy")


def test_the_layout_of_neon(tmp_path):
    values = cube(dtype="int16")
    values[:, 4, 4] = -9999
    with h5py.File(tmp_path / "neon.h5", "w") as file:
        site = file.create_group("SJER/Reflectance")
        data = site.create_dataset("Reflectance_Data", data=values.transpose(1, 2, 0), compression="gzip")
        data.attrs["Data_Ignore_Value"] = -9999.0
        site["Metadata/Spectral_Data/Wavelength"] = [400.0, 500, 600, 700, 800]
        site["Metadata/Coordinate_System/Map_Info"] = (
            b"UTM, 1.0, 1.0, 257000.0, 4112000.0, 1.0, 1.0, 11, North"
        )
        site["Metadata/Coordinate_System/EPSG Code"] = b"32611"
    scene = opened(tmp_path / "neon.h5")
    np.testing.assert_array_equal(whole(scene).values, values)
    assert (scene.grid.transform, scene.grid.crs) == (Affine(1, 0, 257000, 0, -1, 4112000), "EPSG:32611")
    assert (scene.bands[4].wavelength, scene.area_counts().nodata) == (800, 1)


def test_an_hdf5_cube_with_unnamed_axes_gets_a_message(tmp_path):
    with h5py.File(tmp_path / "cube.h5", "w") as file:
        file["cube"] = cube()
    with pytest.raises(QuadratError, match="which of its axes"):
        opened(tmp_path / "cube.h5")


def write_netcdf(path, axes, names):
    with netcdf_file(path, "w") as file:
        for axis, size, units in (
            ("band", 5, "1"),
            ("lat", 37, "degrees_north"),
            ("lon", 53, "degrees_east"),
        ):
            file.createDimension(axis, size)
            variable = file.createVariable(axis, "d", (axis,))
            variable[:], variable.units = np.arange(size) * (-1 if axis == "lat" else 1), units
        for name in names:
            order = [("band", "lat", "lon").index(axis) for axis in axes]
            file.createVariable(name, "h", axes)[:] = cube().transpose(order)
    return path


def test_netcdf_opens_only_where_its_axes_are_certain(tmp_path):
    path = write_netcdf(tmp_path / "two.nc", ("band", "lat", "lon"), ["radiance", "error"])
    with pytest.raises(QuadratError, match="radiance"):
        opened(path)
    np.testing.assert_array_equal(whole(opened(path, variable="radiance")).values, cube())
    bands_last = opened(write_netcdf(tmp_path / "last.nc", ("lat", "lon", "band"), ["radiance"]))
    np.testing.assert_array_equal(whole(bands_last).values, cube())
    with netcdf_file(tmp_path / "bare.nc", "w") as file:
        for axis, size in zip("abc", cube().shape, strict=True):
            file.createDimension(axis, size)
        file.createVariable("cube", "h", tuple("abc"))[:] = cube()
    with pytest.raises(QuadratError, match="which of its axes"):
        opened(tmp_path / "bare.nc")

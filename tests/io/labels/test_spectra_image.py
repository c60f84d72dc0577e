import numpy as np
import pytest

from array_scene import ArrayScene
from label_files import write_text
from quadrat.messages import QuadratError
from quadrat.scene.label_reading import read_labels
from quadrat.scene.opening import open_scene
from quadrat.scene.spec import SceneSpec
from quadrat.scene.spectra_table import open_labelled_spectra
from quadrat.tiles import Window

ROI = "; ROI name: a\n; ROI npts: 3\n"


def test_an_roi_file_alone_is_a_sparse_raster_of_its_image(pines):
    sparse = open_labelled_spectra(SceneSpec((pines / "train_rois.txt",)))
    full = open_scene(SceneSpec((pines / "image.tif",)))
    assert (sparse.grid, sparse.is_table, sparse.area_counts().valid) == (full.grid, True, 517)
    window = Window(20, 30, 50, 70)
    block = sparse.read(window)
    assert block.valid.sum() > 50
    np.testing.assert_array_equal(block.values[:, block.valid], full.read(window).values[:, block.valid])
    assert sparse.read(window, 10).valid.tolist() == block.valid.reshape(5, 10, 7, 10).any((1, 3)).tolist()
    sample = sparse.sample(100)
    np.testing.assert_array_equal(sample.values, full.read_pixels(sample.pixels).values)
    assert sparse.read_pixels(np.arange(145 * 145)).valid.sum() == len(
        read_labels(pines / "train_rois.txt", sparse).pixels
    )
    full.close()


def test_a_second_roi_file_is_a_test_set_with_the_same_bands(pines):
    sparse = open_labelled_spectra(SceneSpec((pines / "train_rois.txt",), left_out_bands=(0, 5)))
    test = read_labels(pines / "test_rois.txt", sparse)
    assert test.pixels is None and test.spectra.shape == (1041, 198)


def test_an_empty_band_does_not_empty_the_training_set(tmp_path):
    path = write_text(tmp_path / "rois.txt", ROI + "; B1 B2 B3\n1 NaN 5\n2 NaN 6\n-NaN NaN 7\n")
    scene = open_labelled_spectra(SceneSpec((path,)))
    labels = read_labels(path, scene)
    assert (scene.used_bands, labels.on_nodata, labels.groups.tolist()) == ([0, 2], 1, [0, 1])
    assert scene.read_pixels(labels.pixels).values.tolist() == [[1, 5], [2, 6]]


def test_positions_alone_need_their_image(tmp_path):
    with pytest.raises(QuadratError, match="Open its image first"):
        open_labelled_spectra(SceneSpec((write_text(tmp_path / "rois.txt", ROI + "; X Y\n1 1\n2 2\n3 3"),)))


def test_a_table_is_laid_on_a_grid_row_by_row(tmp_path):
    path = write_text(tmp_path / "library.csv", "class,450,550.5\noak,1,2\nash,3,4\noak,5,6\n")
    scene = open_labelled_spectra(SceneSpec((path,)))
    labels = read_labels(path, scene)
    assert [band.wavelength for band in scene.bands] == [450, 550.5]
    assert scene.read_pixels(labels.pixels).values.tolist() == [[1, 2], [3, 4], [5, 6]]
    assert (labels.class_indices.tolist(), labels.groups.tolist()) == ([1, 0, 1], [0, 1, 2])


def test_a_csv_of_spectra_labels_an_image_with_those_bands(tmp_path):
    path = write_text(tmp_path / "library.csv", "b1,b2,class\n1,2,oak\n3,4,ash\n")
    values = 5 * np.random.default_rng(0).random((3, 4, 4))
    labels = read_labels(path, ArrayScene(values[:2]))
    assert labels.pixels is None and labels.spectra.tolist() == [[1, 2], [3, 4]]
    with pytest.raises(QuadratError, match="3 bands"):
        read_labels(path, ArrayScene(values))


def test_envi_5_spectra(shared):
    scene = open_labelled_spectra(
        SceneSpec((shared / "formats/roi_text/modis_Reflectance_ROI_first2000.csv",))
    )
    assert scene.read_pixels(np.array([1677 * 2400 + 91])).values.tolist() == [[pytest.approx(0.092057)]]

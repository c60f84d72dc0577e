import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from label_files import write_text
from quadrat.io.labels.label_set import FieldNeeded, LabelOptions
from quadrat.io.labels.spectral_resampling import resampled
from quadrat.messages import QuadratError
from quadrat.scene.label_reading import read_labels, survey_labels
from quadrat.scene.opening import array_scene, open_scene
from quadrat.scene.spec import SceneSpec

FINE = np.arange(400.0, 2401)
CENTRES = np.array([490.0, 665, 842, 1610])
NAMES = ["Soil_01", "Soil_02", "Leaf 1.asd", "Leaf 2.asd"]


def slopes(wavelengths):
    """Reflectance that rises in a straight line, whose mean over any band is its value at the centre."""
    return np.array([0.1, 0.11, 0.3, 0.31])[:, None] + np.asarray(wavelengths) / 10_000


def write_library(path, spectra, wavelengths, names=NAMES, extra=""):
    spectra.astype(">f8").tofile(path)
    write_text(
        path.with_suffix(".hdr"),
        f"ENVI\nsamples = {spectra.shape[1]}\nlines = {len(spectra)}\nbands = 1\ndata type = 5\n"
        f"byte order = 1\nfile type = ENVI Spectral Library\nspectra names = {{{', '.join(names)}}}\n"
        f"wavelength = {{{', '.join(str(each / 1000) for each in wavelengths)}}}\n{extra}",
    )
    return path


def image(wavelengths=CENTRES):
    values = 10_000 * slopes(CENTRES).T[:, :, None] + np.random.default_rng(0).normal(0, 5, (4, 4, 30))
    return array_scene(values, SceneSpec((), wavelengths=() if wavelengths is None else tuple(wavelengths)))


def test_a_spectrometers_library_comes_in_the_images_bands_and_units(tmp_path):
    spectra = slopes(FINE)
    spectra[:, 1500:1600] = 99
    spectra[0, 88:93] = -1.23e34
    bad = ", ".join("0" if value == 99 else "1" for value in spectra[0])
    labels = read_labels(write_library(tmp_path / "a.sli", spectra, FINE, extra=f"bbl = {{{bad}}}"), image())
    assert labels.counts == {"Leaf": 2, "Soil": 2}
    np.testing.assert_allclose(labels.spectra, 10_000 * slopes(CENTRES), atol=1)
    assert "resampled" in str(labels.notes)


def test_a_table_headed_with_wavelengths_is_resampled_too(tmp_path):
    spectra = slopes(FINE) + 0.02 * (-1) ** np.arange(len(FINE))
    rows = [["class", *FINE], *([name, *values] for name, values in zip("aabb", spectra, strict=True))]
    path = write_text(tmp_path / "a.csv", "\n".join(",".join(map(str, row)) for row in rows))
    np.testing.assert_allclose(read_labels(path, image()).spectra, 10_000 * slopes(CENTRES), atol=1)


def test_bands_beyond_the_library_and_images_without_wavelengths_are_refused(tmp_path):
    path = write_library(tmp_path / "a.sli", slopes(FINE[:350]), FINE[:350])
    with pytest.raises(QuadratError, match="bands 3-4"):
        read_labels(path, image())
    with pytest.raises(QuadratError, match="gives no wavelengths"):
        read_labels(path, image(None))


def test_classes_come_from_the_table_beside_a_library(tmp_path):
    path = write_library(tmp_path / "a.lib", slopes(CENTRES), CENTRES)
    assert len(survey_labels(path, LabelOptions("spectra names")).classes) == 4
    rows = zip(NAMES[::-1], "xxxy", "ppqq", strict=True)
    write_text(tmp_path / "a.csv", "spectra names,level_1,level_2\n" + "\n".join(map(",".join, rows)))
    with pytest.raises(FieldNeeded, match="level_1, level_2"):
        survey_labels(path)
    assert survey_labels(path, LabelOptions("level_1")).class_indices.tolist() == [1, 0, 0, 0]


def test_a_library_with_parts_missing_says_which(tmp_path):
    path = write_library(tmp_path / "a.sli", slopes(CENTRES), CENTRES, NAMES[:3])
    with pytest.raises(QuadratError, match="4 spectra and 3 names"):
        survey_labels(path)
    path.with_suffix(".hdr").unlink()
    with pytest.raises(QuadratError, match="has no header"):
        survey_labels(path)


@given(st.floats(0.5, 12), st.lists(st.integers(500, 2200), min_size=1, max_size=30))
def test_resampling_keeps_a_straight_spectrum(step, centres):
    wavelengths = np.arange(2600, 350, -step)
    found = resampled(slopes(wavelengths), wavelengths, np.array(centres, float))
    np.testing.assert_allclose(found, slopes(centres), atol=1e-5)


def test_real_spectra_resampled_to_every_third_band_stay_close_to_it(shared):
    scene = open_scene(SceneSpec((shared / "data/enmap_potsdam/image.tif",)))
    wavelengths = np.array([scene.bands[band].wavelength for band in scene.used_bands])
    spectra = scene.sample(50).values
    found = resampled(spectra, wavelengths, wavelengths[1::3])
    assert np.median(np.abs(found - spectra[:, 1::3])) < 0.02 * np.median(spectra)

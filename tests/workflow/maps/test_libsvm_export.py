import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from array_scene import ArrayScene
from quadrat.features.samples import Samples
from quadrat.learning.classifiers.svm import train_svm
from quadrat.learning.model import Model
from quadrat.legend import MapClass
from quadrat.messages import QuadratError
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.maps.libsvm_export import export_libsvm
from trained_models import CLASSES, pines_arrays, train_model

svmutil = pytest.importorskip("libsvm.svmutil")


def predicted_by_libsvm(path, spectra):
    """From all the bands as stored, scaled by the table or by the rule of `svm-scale -r`."""
    from scipy.sparse import csr_matrix

    if (table := path.with_name(path.name + ".projection.csv")).exists():
        rows = np.loadtxt(table, delimiter=",", skiprows=1, encoding="utf-8-sig")
        scaled = (spectra[:, rows[:, 0].astype(int) - 1] - rows[:, 1]) @ rows[:, 2:]
    else:
        _, limits, *ranges = path.with_name(path.name + ".range").read_text().splitlines()
        lower, upper = map(float, limits.split())
        scaled = np.zeros(spectra.shape)
        for number, least, most in np.loadtxt(ranges, ndmin=2):
            band = int(number) - 1
            scaled[:, band] = lower + (upper - lower) * (spectra[:, band] - least) / (most - least)
    # LIBSVM's threads wait for each other at every pixel, which crawls on a busy machine.
    with threadpool_limits(1, "openmp"):
        return svmutil.svm_predict([], csr_matrix(scaled), svmutil.svm_load_model(str(path)), "-q")[0]


@pytest.mark.parametrize(
    ("band_step", "pixel_step", "projected"), [(1, 5, False), (20, 1, False), (1, 2, True)]
)
def test_libsvm_predicts_our_labels_from_the_files(band_step, pixel_step, projected, tmp_path):
    cube = pines_arrays()[0][::band_step]
    scene = ArrayScene(cube, spec=SceneSpec((), left_out_bands=(0, 4)))
    model, path = train_model(scene, count=400, projected=projected), tmp_path / "pines.model"
    (tmp_path / "pines.model.projection.csv").write_text("of an earlier model")
    export_libsvm(path, model, CLASSES, scene.used_bands)
    spectra = cube.reshape(len(cube), -1).T[::pixel_step]
    ours = model.predict(Samples(spectra[:, scene.used_bands]), confidence=False).codes
    assert np.mean(predicted_by_libsvm(path, spectra) == ours) >= 0.9999


@pytest.mark.parametrize("codes", [[9, 9, 9], [9, 4, 4]])
def test_one_class_and_two(codes, tmp_path):
    spectra = pines_arrays()[0][::20, 0, ::50].T
    space = train_model(ArrayScene(pines_arrays()[0][::20])).space
    model = Model(space, train_svm(space.features(Samples(spectra)), np.array(codes), 100, 2))
    classes = [MapClass(4, "=1+1", "#000000"), MapClass(9, "水体", "#0000ff")]
    path, _, names = export_libsvm(tmp_path / "two.model", model, classes, range(10))
    assert predicted_by_libsvm(path, spectra) == codes
    assert names.read_text("utf-8-sig").splitlines() == ["label,name", "4,'=1+1", "9,水体"]


def test_a_model_with_context_is_refused(tmp_path):
    scene = ArrayScene(pines_arrays()[0][::20])
    with pytest.raises(QuadratError, match="context off"):
        export_libsvm(tmp_path / "model", train_model(scene, with_context=True), CLASSES, scene.used_bands)
    assert not list(tmp_path.iterdir())

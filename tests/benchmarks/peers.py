"""Other SVM tools, each given Quadrat's own SVM or, where it cannot read one, the same labels and parameters.

A predictor is a function from scaled features to codes; one that is not installed is None.
"""

import ctypes
import shutil
from importlib.util import find_spec

import numpy as np
from models import GAMMA, C


def scikit_learn(trained):
    from sklearn.svm import SVC

    return SVC(C=C, gamma=GAMMA).fit(trained.features, trained.codes).predict


def intelex(trained):
    if find_spec("sklearnex") is None:
        return None
    from sklearnex.svm import SVC

    return SVC(C=C, gamma=GAMMA).fit(trained.features, trained.codes).predict


def libsvm(model_file):
    """Its C function is called directly, because `svmutil.svm_predict` spends more time in Python."""
    from libsvm.svm import libsvm as library
    from libsvm.svm import svm_node
    from libsvm.svmutil import svm_load_model

    model = svm_load_model(str(model_file))

    def predict(features):
        count, width = features.shape
        nodes = np.zeros((count, width + 1), np.dtype([("index", np.intc), ("value", np.double)], align=True))
        nodes["index"], nodes["value"][:, :-1] = [*range(1, width + 1), -1], features
        first, stride, pointer = nodes.ctypes.data, nodes.strides[0], ctypes.POINTER(svm_node)
        rows = (ctypes.cast(first + row * stride, pointer) for row in range(count))
        return np.array([library.svm_predict(model, row) for row in rows])

    return predict


def orfeo_command(model_file, scaling, scene, out):
    program = shutil.which("otbcli_ImageClassifier")
    if program is None:
        return None
    statistics = model_file.with_suffix(".xml")
    parts = [
        f'<Statistic name="{name}">'
        + "".join(f'<StatisticVector value="{value!r}"/>' for value in values.tolist())
        + "</Statistic>"
        for name, values in (("mean", scaling.offset), ("stddev", 1 / scaling.factor.astype(float)))
    ]
    statistics.write_text(f"<FeatureStatistics>{''.join(parts)}</FeatureStatistics>")
    return [program, "-in", scene, "-model", model_file, "-imstat", statistics, "-out", out, "uint8"]

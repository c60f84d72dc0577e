"""An SVM as LIBSVM's own tools read it: a model for `svm-predict`, and its scaling for `svm-scale -r`."""

import csv
import ctypes
import os
import sys
import tempfile
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from quadrat.arrays import Array, ClassCodes, FeatureRows
from quadrat.features.scaling import Scaling
from quadrat.io.outputs import spreadsheet_text, staged
from quadrat.legend import MapClass, value_table
from quadrat.messages import Message, QuadratError

_CHECKED_VECTORS = 50
_NODE = np.dtype([("index", np.intc), ("value", np.double)], align=True)


class SupportVectorMachine(Protocol):
    """In LIBSVM's layout."""

    @property
    def codes(self) -> ClassCodes: ...
    @property
    def gamma(self) -> float: ...
    @property
    def vectors(self) -> Array: ...
    @property
    def counts(self) -> Array: ...
    @property
    def coefficients(self) -> Array: ...
    @property
    def intercepts(self) -> Array: ...
    def decisions(self, features: FeatureRows) -> Array: ...


def write_libsvm(
    path: Path,
    svm: SupportVectorMachine,
    scaling: Scaling,
    band_positions: Sequence[int],
    classes: Sequence[MapClass],
    inputs: Iterable[Path] = (),
) -> list[Path]:
    """Returns the files written: the model, whose labels are map codes, its scaling and its class names.

    Scaled band by band, a feature's index is its band's number in the image. `svm-scale` cannot mix bands,
    so a projection goes into a table: feature `n` is the sum over bands of `(value - offset) * column n`.
    """
    if find_spec("libsvm") is None:
        raise QuadratError(
            "{path} cannot be written without the package libsvm-official. Install it with pip; "
            "outside Windows, that needs a C++ compiler.",
            path=path,
        )
    _, names_path, range_path, projection_path = libsvm_files(path)
    band_numbers = [position + 1 for position in band_positions]
    numbers = range(1, scaling.feature_count + 1) if scaling.is_projection else band_numbers
    used, unused = (projection_path, range_path) if scaling.is_projection else (range_path, projection_path)
    with staged(path, used, names_path, sidecars=[unused], inputs=inputs) as [
        draft,
        scaling_draft,
        names_draft,
    ]:
        # LIBSVM cannot open every name on Windows, so it never sees the user's.
        with tempfile.TemporaryDirectory() as folder:
            plain = Path(folder) / "model"
            _save(plain, svm, numbers, value_table(classes))
            _check(plain, svm, numbers)
            draft.write_bytes(plain.read_bytes())
        if scaling.is_projection:
            bands = zip(band_numbers, scaling.offset.tolist(), scaling.factor.tolist(), strict=True)
            rows = [(number, offset, *factors) for number, offset, factors in bands]
            _write_csv(scaling_draft, [("band", "offset", *numbers), *rows])
        else:
            scaling_draft.write_text(_ranges(scaling, numbers), "ascii")
        names = [(entry.value, spreadsheet_text(entry.name)) for entry in classes]
        _write_csv(names_draft, [("label", "name"), *names])
    return [path, used, names_path]


def libsvm_files(path: Path) -> list[Path]:
    """All that an export to `path` may replace."""
    return [
        path.with_name(path.name + ending) for ending in ("", ".classes.csv", ".range", ".projection.csv")
    ]


def _write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)


def _ranges(scaling: Scaling, numbers: Sequence[int]) -> str:
    """`svm-scale` takes each range to -1..1, and drops a feature whose range is empty."""
    lines = ["x", "-1 1"]
    for number, offset, factor in zip(numbers, scaling.offset.tolist(), scaling.factor.tolist(), strict=True):
        reach = 1 / factor if factor else 0
        lines.append(f"{number} {offset - reach!r} {offset + reach!r}")
    return "\n".join(lines) + "\n"


def _save(path: Path, svm: SupportVectorMachine, numbers: Sequence[int], values: Array) -> None:
    from libsvm.svm import libsvm, svm_model, svm_node, svm_parameter

    def pointer(array: Array, kind: Any) -> Any:
        return array.ctypes.data_as(ctypes.POINTER(kind))

    def row_pointers(rows: Array, kind: Any) -> Any:
        return (ctypes.POINTER(kind) * len(rows))(*(pointer(row, kind) for row in rows))

    nodes = np.zeros((len(svm.vectors), len(numbers) + 1), _NODE)
    nodes["index"], nodes["value"][:, :-1] = [*numbers, -1], svm.vectors
    coefficients, offsets = (
        np.ascontiguousarray(svm.coefficients, np.double),
        -svm.intercepts.astype(np.double),
    )
    labels, counts = values[svm.codes].astype(np.intc), svm.counts.astype(np.intc)
    if len(labels) == 1:
        # LIBSVM's own model of one class has no support vectors, and it crashes on one that has.
        nodes, counts = nodes[:0], 0 * counts
    model = svm_model()
    model.param = svm_parameter(f"-s 0 -t 2 -g {svm.gamma!r}")
    model.nr_class, model.l = len(labels), len(nodes)
    model.SV, model.sv_coef = row_pointers(nodes, svm_node), row_pointers(coefficients, ctypes.c_double)
    model.rho = pointer(offsets, ctypes.c_double)
    model.label, model.nSV = pointer(labels, ctypes.c_int), pointer(counts, ctypes.c_int)
    if libsvm.svm_save_model(_c_name(path), model):
        raise OSError(Message("LIBSVM could not write it"))


def _check(path: Path, svm: SupportVectorMachine, numbers: Sequence[int]) -> None:
    """LIBSVM must read the file back and decide as we do."""
    from libsvm.svm import gen_svm_nodearray, libsvm, toPyModel

    model = toPyModel(libsvm.svm_load_model(_c_name(path)))
    features = svm.vectors[:: -(-len(svm.vectors) // _CHECKED_VECTORS)]
    decisions = np.empty((len(features), len(svm.intercepts)))
    for row, found in zip(features.tolist(), decisions, strict=True):
        nodes, _ = gen_svm_nodearray(dict(zip(numbers, row, strict=True)))
        libsvm.svm_predict_values(model, nodes, found.ctypes.data_as(ctypes.POINTER(ctypes.c_double)))
    rounding = 1e-3 * (1 + np.abs(svm.coefficients).max(initial=0))
    if not np.allclose(decisions, svm.decisions(features), atol=rounding):
        raise OSError(Message("LIBSVM does not predict the same with it"))


def _c_name(path: Path) -> bytes:
    return str(path).encode("mbcs", "replace") if sys.platform == "win32" else os.fsencode(path)

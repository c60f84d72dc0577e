"""The model file: plain NumPy arrays and a JSON description in one zip archive, with no pickle."""

import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Annotated, Any

import msgspec
import numpy as np

from quadrat.arrays import Array
from quadrat.decision import BY_VOTE, Decision
from quadrat.features.cleanup import Cleanup
from quadrat.features.space import FeatureSpace
from quadrat.io.exports.map_writer import NO_CLEANUP
from quadrat.io.offline import local_file
from quadrat.io.outputs import staged
from quadrat.learning.familiar_ground import FamiliarGround
from quadrat.learning.model import Model
from quadrat.legend import MAX_CLASSES, MapClass
from quadrat.messages import QuadratError, tr
from quadrat.project.migrate_model import upgrade_model
from quadrat.project.model_bands import ModelBands

FORMAT_VERSION = 3
MODEL_SUFFIX = ".qmodel"
_DESCRIPTION = "quadrat-model.json"
_GROUND = "ground/"
_MOST_BYTES = 2**30
_Positive = Annotated[float, msgspec.Meta(gt=0)]


@dataclass(frozen=True)
class TrainingGround:
    """What a model remembers of the scene that it was trained on, to tell whether it suits another."""

    pixel_size: tuple[float, float] | None
    """Width and height in metres; None if the scene had no coordinate system."""
    space: FeatureSpace
    """That of the landmarks, which need not be the model's."""
    familiar: FamiliarGround

    def to_arrays(self) -> dict[str, Array]:
        return {
            "landmarks": self.familiar.landmarks,
            "blocks": self.familiar.blocks,
            **self.space.to_arrays(),
        }

    @staticmethod
    def from_arrays(pixel_size: tuple[float, float] | None, arrays: Mapping[str, Array]) -> "TrainingGround":
        """Raises KeyError or ValueError if the arrays do not fit together."""
        space, familiar = (
            FeatureSpace.from_arrays(arrays),
            FamiliarGround(arrays["landmarks"], arrays["blocks"]),
        )
        familiar.check(space.feature_count)
        return TrainingGround(pixel_size, space, familiar)


@dataclass(frozen=True)
class _Description:
    classes: tuple[MapClass, ...]
    bands: ModelBands
    decision: Decision = BY_VOTE
    cleanup: Cleanup = NO_CLEANUP
    pixel_size: tuple[_Positive, _Positive] | None = None


@dataclass(frozen=True)
class SavedModel:
    model: Model
    classes: tuple[MapClass, ...]
    bands: ModelBands
    decision: Decision = BY_VOTE
    cleanup: Cleanup = NO_CLEANUP
    """With the decision, how its map was finished. Other maps are finished alike unless told otherwise."""
    ground: TrainingGround | None = None
    """None in a model from before format 3."""

    def save(self, path: Path, inputs: Iterable[Path] = ()) -> None:
        arrays, ground = self.model.to_arrays(), self.ground
        if ground:
            arrays |= {_GROUND + name: array for name, array in ground.to_arrays().items()}
        description = _Description(
            self.classes, self.bands, self.decision, self.cleanup, ground.pixel_size if ground else None
        )
        with staged(path, inputs=inputs) as [draft]:
            draft.write_bytes(_packed(msgspec.to_builtins(description), arrays))


def load_model(path: Path) -> SavedModel:
    with _explained(path), local_file(path).open("rb") as file:
        description, arrays = _unpacked(file, path)
        known = {
            name.removeprefix(_GROUND): arrays.pop(name) for name in list(arrays) if name.startswith(_GROUND)
        }
        model = Model.from_arrays(arrays)
        described = msgspec.convert(description, _Description)
        classes, bands = described.classes, described.bands
        model.check(len(bands.used))
        codes = {entry.code for entry in classes}
        positions = [band.position for band in bands.used]
        if not (
            set(model.classifier.codes.tolist()) <= codes <= set(range(1, MAX_CLASSES + 1))
            and len(codes) == len(classes)
            and all(re.fullmatch("#[0-9a-fA-F]{6}", entry.colour) for entry in classes)
            and len({len(band.levels) for band in bands.used} & {1, 3}) == 1
            and positions == sorted({at for at in positions if 0 <= at < bands.total})
        ):
            raise ValueError("The description does not fit the model")
        ground = TrainingGround.from_arrays(described.pixel_size, known) if known else None
        return SavedModel(model, classes, bands, described.decision, described.cleanup, ground)


def model_to_bytes(model: Model) -> bytes:
    """For the project file, which keeps the classes and the image itself."""
    return _packed({}, model.to_arrays())


def model_from_bytes(content: bytes) -> Model:
    source = tr("The project's model")
    with _explained(source):
        return Model.from_arrays(_unpacked(io.BytesIO(content), source)[1])


def _packed(description: Mapping[str, object], arrays: Mapping[str, Array]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(
            zipfile.ZipInfo(_DESCRIPTION), json.dumps({"version": FORMAT_VERSION, **description})
        )
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)
    return content.getvalue()


def _unpacked(file: IO[bytes], source: object) -> tuple[Any, dict[str, Array]]:
    with zipfile.ZipFile(file) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
            raise ValueError("No model is this large")
        description = json.loads(archive.read(_DESCRIPTION))
        if description["version"] > FORMAT_VERSION:
            raise QuadratError("{path} was saved by a newer Quadrat. Update Quadrat to use it.", path=source)
        # Read whole, so that each member's checksum is tested.
        arrays = {
            name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
            for name in archive.namelist()
            if name != _DESCRIPTION
        }
    return upgrade_model(description, arrays)


@contextmanager
def _explained(source: object) -> Iterator[None]:
    try:
        yield
    except QuadratError:
        raise
    except PermissionError as error:
        raise QuadratError(
            "{path} cannot be read: {cause}. Check its name and permissions.",
            path=source,
            cause=error.strerror,
        ) from error
    # Between them, the readers of zip, JSON and NumPy files raise a dozen kinds of error on damaged bytes.
    except Exception as error:
        raise QuadratError(
            "{path} is damaged, or is not a Quadrat model. Save the model again from its project or labels.",
            path=source,
        ) from error

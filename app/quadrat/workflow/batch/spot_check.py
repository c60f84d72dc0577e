"""A few blind answers on a scene's map. Doubt ranks the scenes, but only answers can judge one."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from quadrat.arrays import Array
from quadrat.io.class_map import ClassMap
from quadrat.io.outputs import staged
from quadrat.legend import MapClass
from quadrat.messages import QuadratError, tr
from quadrat.workflow.batch.records import RECORDS_FOLDER, read_record

DEFAULT_TARGET = 0.8
MOST_ANSWERS = 200
_TAIL = 0.025


class SpotAnswer(msgspec.Struct, frozen=True):
    map_digest: str
    pixel: int
    """A flat index on the map's grid."""
    mapped: str
    given: str | None
    """These two are names of classes. An empty one is none of the classes, and None is "can't tell"."""


class Verdict(StrEnum):
    FAILS = "fails"
    UNDECIDED = "undecided"
    PASSES = "passes"

    @property
    def caption(self) -> str:
        return {"fails": tr("Fails"), "undecided": tr("Undecided"), "passes": tr("Passes")}[self]


class SpotCheck(NamedTuple):
    agreed: int
    differed: int
    untold: int
    target: float

    @property
    def asked(self) -> int:
        return self.agreed + self.differed + self.untold

    @property
    def bounds(self) -> tuple[float, float]:
        """Clopper and Pearson's 95% interval for the share of the map that is right, which holds at any size.

        A "can't tell" counts as wrong for the lower bound, and as right for the upper.
        """
        from scipy.special import betaincinv

        low = betaincinv(self.agreed, self.asked - self.agreed + 1, _TAIL) if self.agreed else 0
        high = betaincinv(self.asked - self.differed + 1, self.differed, 1 - _TAIL) if self.differed else 1
        return float(low), float(high)

    @property
    def verdict(self) -> Verdict:
        low, high = self.bounds
        return (
            Verdict.FAILS
            if high < self.target
            else Verdict.PASSES
            if low >= self.target
            else Verdict.UNDECIDED
        )


class _Stored(msgspec.Struct, frozen=True):
    answers: tuple[SpotAnswer, ...] = ()
    """Also those about earlier maps of the scene, which no longer count."""
    target: float = DEFAULT_TARGET


def next_questions(folder: Path, name: str, classes: Sequence[MapClass], count: int) -> list[SpotAnswer]:
    """Of a simple random sample of the map's classified pixels, the next that have no answer.

    The sample follows from the map's content. So a check can be taken up again, and a new map gets a new one.
    """
    digest, class_map = _map_digest(folder, name), ClassMap(folder / f"{name}.tif", known=classes)
    total, random = sum(class_map.counts.values()), np.random.default_rng(int(digest[:16] or "0", 16))
    ranks = random.choice(total, min(total, MOST_ANSWERS), replace=False)
    pixels, codes = _at_ranks(class_map, ranks)
    answered = {each.pixel for each in _stored(folder, name).answers if each.map_digest == digest}
    names = {entry.code: entry.name for entry in classes}
    places = zip(pixels.tolist(), codes.tolist(), strict=True)
    return [SpotAnswer(digest, pixel, names[code], None) for pixel, code in places if pixel not in answered][
        :count
    ]


def record_answer(folder: Path, name: str, answer: SpotAnswer, target: float) -> None:
    """It is on disk when this returns, and replaces any earlier answer to the same question."""
    question = answer.map_digest, answer.pixel
    others = [each for each in _stored(folder, name).answers if (each.map_digest, each.pixel) != question]
    with staged(_path(folder, name)) as [draft]:
        draft.write_bytes(msgspec.json.encode(_Stored((*others, answer), target)))


def spot_check_of(folder: Path, name: str) -> SpotCheck | None:
    """What the answers say of the scene's present map; None if there are none."""
    stored = _stored(folder, name)
    digest = _map_digest(folder, name) if stored.answers else ""
    if not (answers := [each for each in stored.answers if each.map_digest == digest]):
        return None
    agreed, untold = (
        sum(each.given == each.mapped for each in answers),
        sum(each.given is None for each in answers),
    )
    return SpotCheck(agreed, len(answers) - agreed - untold, untold, stored.target)


def _at_ranks(class_map: ClassMap, ranks: Array) -> tuple[Array, Array]:
    """The flat indices and codes of the classified pixels that have these places in the order of reading."""
    pixels, codes, passed = np.zeros_like(ranks), np.zeros_like(ranks), 0
    for window, tile, _ in class_map.tiles():
        filled = np.flatnonzero(tile)
        here = (ranks >= passed) & (ranks < passed + len(filled))
        rows, columns = np.divmod(filled[ranks[here] - passed], window.width)
        pixels[here] = (rows + window.row) * class_map.grid.width + columns + window.column
        codes[here], passed = tile[rows, columns], passed + len(filled)
    return pixels, codes


def _map_digest(folder: Path, name: str) -> str:
    record = read_record(folder, name)
    return record.digests.get(f"{name}.tif", "") if record else ""


def _path(folder: Path, name: str) -> Path:
    return folder / RECORDS_FOLDER / f"{name}.answers"


def _stored(folder: Path, name: str) -> _Stored:
    try:
        return msgspec.json.decode(_path(folder, name).read_bytes(), type=_Stored)
    except FileNotFoundError:
        return _Stored()
    except (OSError, msgspec.DecodeError) as error:
        raise QuadratError(
            "The spot check in {path} cannot be read: {cause}. Restore the file, or delete it.",
            path=_path(folder, name),
            cause=error,
        ) from error

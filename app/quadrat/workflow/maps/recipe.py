"""How a map is to be made from a model: the decision, the clean-up and the files to write."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path

from quadrat.decision import BY_VOTE, Decision
from quadrat.features.cleanup import Cleanup
from quadrat.io.exports.map_writer import NO_CLEANUP, check_map_output, check_outline
from quadrat.io.exports.outline_style import Outline
from quadrat.io.grid import Grid
from quadrat.legend import name_key
from quadrat.messages import QuadratError
from quadrat.project.model_file import SavedModel

Threshold = str | tuple[str | int, int]
"""A class and a percentage, as ("water", 70) or "water=70"; or "none" for the model's own vote."""


@dataclass(frozen=True)
class MapOutputs:
    map: Path
    """A GeoTIFF (.tif), an ENVI classification (.img) or polygons (.gpkg, .shp or .geojson)."""
    confidence: Path | None = None
    probabilities: Path | None = None
    show_left_out: bool = False
    """Write the ground of the left-out classes as one more class, where it would be nodata."""
    outline: Outline = Outline.PIXELS
    """That of polygons: along the pixels, or smooth."""

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.map, self.confidence, self.probabilities) if path]

    def check(
        self, grid: Grid, inputs: Iterable[Path], overwrite: bool = True, others: Sequence[Path] = ()
    ) -> None:
        """Refuses, before any long work, files that cannot be written. `others` are further outputs."""
        check_outline(self.map, self.outline)
        check_map_output(
            self.map,
            self.confidence,
            inputs,
            overwrite,
            grid=grid,
            others=others,
            probabilities_path=self.probabilities,
        )


@dataclass(frozen=True)
class MapRecipe:
    decision: Decision = BY_VOTE
    cleanup: Cleanup = NO_CLEANUP
    outputs: MapOutputs | None = None
    """None for a map that stays in memory, or whose files are not named yet."""

    @staticmethod
    def of(saved: SavedModel) -> "MapRecipe":
        """The recipe of the map that was made when the model was saved."""
        return MapRecipe(saved.decision, saved.cleanup)

    def to(self, outputs: MapOutputs) -> "MapRecipe":
        return replace(self, outputs=outputs)

    @property
    def needs_confidence(self) -> bool:
        return bool(self.outputs and self.outputs.confidence)

    @property
    def needs_probabilities(self) -> bool:
        return bool(self.outputs and self.outputs.probabilities)


@dataclass(frozen=True)
class MapOptions:
    """What a user asks to change in a model's own recipe. Whatever is None stays as it was saved."""

    threshold: Threshold | None = None
    min_confidence: int | None = None
    """In percent. Less certain pixels stay unclassified."""
    majority: int | None = None
    """The odd width of a majority filter; 0 for none."""
    minimum_pixels: int | None = None
    """Smaller patches go to the patches around them; 0 for no minimum."""

    def __post_init__(self) -> None:
        """Everything that can be checked without the model is, so that no training is wasted."""
        _parse_threshold(self.threshold)
        self._cleanup(NO_CLEANUP)
        self._floor(BY_VOTE)

    def recipe(self, saved: SavedModel) -> MapRecipe:
        decision = saved.decision
        if self.threshold is not None:
            asked = _parse_threshold(self.threshold)
            decision = Decision(_code_of(asked[0], saved), asked[1]) if asked else BY_VOTE
        return MapRecipe(replace(decision, floor=self._floor(saved.decision)), self._cleanup(saved.cleanup))

    def _floor(self, saved: Decision) -> int:
        return saved.floor if self.min_confidence is None else _percentage(self.min_confidence, least=0)

    def _cleanup(self, saved: Cleanup) -> Cleanup:
        return Cleanup(
            saved.majority_size if self.majority is None else _pixel_count(self.majority),
            saved.minimum_pixels if self.minimum_pixels is None else _pixel_count(self.minimum_pixels),
        )


def _parse_threshold(threshold: object) -> tuple[str, int] | None:
    """The class's name or value and the percentage; None for no threshold."""
    match threshold:
        case None:
            return None
        case str() if name_key(threshold) == "none":
            return None
        case str() if found := re.fullmatch(r"(.+)=\s*0*(100|[1-9]\d?)\s*%?", threshold):
            return found[1], int(found[2])
        case (target, percent):
            return str(target), _percentage(percent, least=1)
    raise QuadratError(
        "“{text}” is no threshold. Write a class and a percentage from 1 to 100, as in water=70.",
        text=threshold,
    )


def _whole_number(value: object) -> int | None:
    is_whole = isinstance(value, Real) and not isinstance(value, bool) and float(value).is_integer()
    return int(float(str(value))) if is_whole else None


def _percentage(value: object, least: int) -> int:
    # A float of 1.0 is more likely to mean "all" than one percent.
    percent = None if isinstance(value, float) and value == 1 else _whole_number(value)
    if percent is None or not least <= percent <= 100:
        raise QuadratError(
            "A threshold or a least confidence is a whole percentage from {least} to 100, and {value} is "
            "not. For four fifths, give 80.",
            least=least,
            value=repr(value),
        )
    return percent


def _pixel_count(value: object) -> int:
    if (count := _whole_number(value)) is None:
        raise QuadratError(
            "A majority filter or a minimum mapping unit is a whole number of pixels, and {value} is not.",
            value=repr(value),
        )
    return count


def _code_of(target: str, saved: SavedModel) -> int:
    """The target is a class's name or, failing that, its value."""
    known = [entry for entry in saved.classes if entry.code in saved.model.classifier.codes]
    codes = {str(entry.value): entry.code for entry in known}
    codes |= {name_key(entry.name): entry.code for entry in known}
    if (code := codes.get(name_key(target))) is None:
        raise QuadratError(
            "The model has no class “{name}”. Its classes are: {names}.",
            name=target,
            names=", ".join(entry.name for entry in known),
        )
    return code


AS_SAVED = MapOptions()

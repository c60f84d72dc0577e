"""Groups of keywords that several calls share. Each is declared here once, with its type."""

import datetime
import inspect
import typing
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from functools import wraps
from os import PathLike
from typing import Any, Literal, ParamSpec, Protocol, TypedDict, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from quadrat.messages import QuadratError
from quadrat.workflow.maps.recipe import Threshold

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")
File = str | PathLike[str]
Day = datetime.date | str


class Shapes(Protocol):
    """A GeoDataFrame, or anything else that describes itself as GeoJSON."""

    @property
    def __geo_interface__(self) -> Mapping[str, Any]: ...


class SceneKeywords(TypedDict, total=False):
    """The image options of the commands. Bands are counted from 0."""

    add: File | Sequence[File]
    add_dem: File | Sequence[File]
    indices: str | Sequence[str]
    dates: Day | Sequence[Day] | Mapping[File, Day]
    date_order: Literal["dmy", "mdy", "ymd"]
    roles: Mapping[File, Literal["imagery", "mask", "layer", "unused"]]
    mask_codes: str | Sequence[int] | Mapping[File, str | Sequence[int]]
    units: Mapping[File, float | tuple[float, float]]
    combine: Literal["auto", "bands", "dates", "mosaic", "collection"]
    fill_gaps: bool
    left_out_bands: int | Sequence[int]
    kept_bands: int | Sequence[int]
    mask_bands: int | Sequence[int]
    masks: File | Shapes | Sequence[File | Shapes]
    area_file: File | Shapes
    nodata: float
    find_fill: bool
    scale: float
    offset: float
    use_quality_band: bool
    pixel_size: float
    variable: str
    encoding: str


class LearningKeywords(TypedDict, total=False):
    """The fields of `LoopSettings` that decide how a model is trained."""

    classifier: str
    detail: str
    context: str
    features: str | Sequence[str]
    c: float
    gamma: float
    per_band: bool
    seed: int
    strategy: str


class AskingKeywords(LearningKeywords, total=False):
    batch: int


class MapKeywords(TypedDict, total=False):
    """The fields of `MapOptions`."""

    threshold: Threshold
    min_confidence: int
    majority: int
    minimum_pixels: int


class BatchKeywords(SceneKeywords, MapKeywords, total=False):
    pass


class UnknownKeyword(QuadratError, TypeError):
    pass


_PLAIN_TYPES: dict[object, tuple[tuple[type, ...], str]] = {
    bool: ((bool,), "True or False"),
    int: ((int,), "a whole number"),
    float: ((int, float), "a number"),
    str: ((str,), "a string"),
}


def public(call: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """For every call of the API that takes a group of keywords, or that computes.

    It spells out the keywords of `**group: Unpack[...]` in the signature, for `help` and notebooks, and
    checks them: a misspelt or mistyped one is refused, and None leaves one at its default. It also gives the
    cores to our own threads, since BLAS's would get in their way. The host gets its setting back.
    """
    signature = inspect.signature(call)
    own, types = dict(signature.parameters), dict[str, Any]()
    for name, parameter in signature.parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            types = typing.get_type_hints(*typing.get_args(own.pop(name).annotation))

    @wraps(call)
    def run(*arguments: Any, **keywords: Any) -> Returned:
        checked = {name: value for name, value in keywords.items() if name in own}
        for name, value in keywords.items():
            if name not in own and name not in types:
                raise _unknown(name, [*own, *types])
            if name in types and value is not None:
                checked[name] = _checked(name, value, types[name])
        with threadpool_limits(1, "blas"):
            return call(*arguments, **checked)

    spelt = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind | None)
        for name, kind in types.items()
    ]
    run.__signature__ = signature.replace(parameters=[*own.values(), *spelt])  # type: ignore[attr-defined]
    return run


def _unknown(name: str, known: list[str]) -> UnknownKeyword:
    known = [each for each in known if each != "self"]
    return UnknownKeyword(
        "There is no keyword “{name}”. Use one of: {known}.",
        name=name,
        known=", ".join(get_close_matches(name, known) or known),
    )


def _checked(name: str, value: object, kind: object) -> object:
    value = value.item() if isinstance(value, np.generic) else value
    # `MapOptions` checks its own, and can say more about a percentage.
    if kind in _PLAIN_TYPES and name not in MapKeywords.__annotations__:
        allowed, description = _PLAIN_TYPES[kind]
        if not isinstance(value, allowed) or (isinstance(value, bool) and kind is not bool):
            raise QuadratError(
                "{name} must be {kind}, and {value} is not.", name=name, kind=description, value=repr(value)
            )
    return value


def names_in(given: str | Sequence[str]) -> tuple[str, ...]:
    """Of features or indices: a list, or one string with commas between them."""
    return tuple(name.strip() for part in listed(given) for name in str(part).split(",") if name.strip())


def listed(given: Any) -> list[Any]:
    """One thing stands for a list of it. A string, a path, a table and an image are each one thing."""
    is_one = isinstance(given, str | bytes | PathLike | Mapping) or hasattr(given, "__geo_interface__")
    is_one = is_one or getattr(given, "ndim", 1) != 1 or not hasattr(given, "__iter__")
    return [] if given is None else [given] if is_one else list(given)

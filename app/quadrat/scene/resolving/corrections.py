"""Finding the files that the analyst's corrections are about."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path

from quadrat.messages import QuadratError
from quadrat.scene.recipe import Reason, shown_path
from quadrat.scene.resolving.listing import Entry
from quadrat.scene.spec import Correction, SceneSpec


def apply_corrections(entries: Sequence[Entry], spec: SceneSpec) -> set[Correction]:
    """Gives each entry all that is stated about it; the last word holds. Returns those that found no file."""
    dates = [Correction(str(path.resolve()), date=day, must_match=True) for path, day in spec.dates]
    corrections = [each for each in (*dates, *spec.corrections) if each.file]
    by_ending: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for number, correction in enumerate(corrections):
        by_ending[Path(correction.file).parts].append(number)
    patterns = [number for number, correction in enumerate(corrections) if correction.is_pattern]
    unmatched = set(corrections)
    for entry in entries if corrections else ():
        given = spec.inputs[entry.origin].absolute()
        path = shown_path(given, entry.inner)
        places = [path, *(folder for folder in path.parents if folder.is_relative_to(given)), given]
        endings = [place.parts[at:] for place in places for at in range(len(place.parts))]
        resolved = shown_path(given.resolve(), entry.inner), entry.path.resolve(), given.resolve()
        endings += [place.parts for file in resolved for place in (file, *file.parents)]
        numbers = {number for ending in endings for number in by_ending.get(ending, ())}
        numbers |= {at for at in patterns if any(place.match(corrections[at].file) for place in places)}
        for correction in (corrections[number] for number in sorted(numbers)):
            unmatched.discard(correction)
            said = {
                each.name: value for each in fields(correction) if (value := getattr(correction, each.name))
            }
            entry.stated = replace(entry.stated, **said)
        if entry.stated.role and (entry.reason is not Reason.NO_RASTER or not entry.stated.is_pattern):
            entry.role, entry.reason = entry.stated.role, Reason.STATED
    return unmatched


def refuse_unmatched(corrections: set[Correction]) -> None:
    for correction in sorted(corrections, key=lambda each: each.file):
        if correction.must_match:
            raise QuadratError(
                "Something is stated about {path}, but it is none of the image's files. Check its name.",
                path=correction.file,
            )

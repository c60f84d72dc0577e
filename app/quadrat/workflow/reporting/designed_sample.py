"""Reading back a sample that carries its design, and laying it on the map that is assessed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import numpy as np

from quadrat.accuracy.design import Design
from quadrat.accuracy.kinds import ReferenceSource
from quadrat.accuracy.strata import Frame, Stratum
from quadrat.arrays import Array, ClassCodes, PixelIndices
from quadrat.io.areas import PixelAreas
from quadrat.io.class_map import ClassMap
from quadrat.io.class_scheme import read_legend_classes
from quadrat.io.grid import Grid
from quadrat.io.labels.fields import UNLABELLED, read_classes
from quadrat.io.labels.label_set import LabelClass, LabelOptions, under_legend
from quadrat.io.labels.placing import OUTSIDE
from quadrat.legend import MAX_CLASSES, NO_CLASS
from quadrat.messages import Message, QuadratError
from quadrat.workflow.reporting.assessment import Sampling
from quadrat.workflow.reporting.design_record import ALLOCATIONS, SOURCES, DesignRecord, Ground, is_record
from quadrat.workflow.reporting.validation_file import SampleFile, no_answers

# Resampling a map to another grid changes its area by about this much.
_SAME_EXTENT = 0.005


@dataclass(frozen=True)
class DesignedSample:
    """Each array has an entry for each point, answered or not."""

    classes: tuple[LabelClass, ...]
    class_indices: Array
    """Positions in `classes`; UNLABELLED where there is no answer yet."""
    pixels: PixelIndices
    """On the grid of the map that is assessed; OUTSIDE beyond it."""
    unsure: Array
    records: Sequence[DesignRecord]
    drawn_from: str
    notes: tuple[Message, ...]

    def column(self, name: str) -> Array:
        """One field of the points' records."""
        return np.array([getattr(record, name) for record in self.records])

    @property
    def source(self) -> ReferenceSource:
        """If any class was judged on the image that made the map, the whole reference is called so."""
        stated = {SOURCES[place] for place in self.column("source")[self.class_indices != UNLABELLED]}
        if ReferenceSource.SAME_IMAGE in stated:
            return ReferenceSource.SAME_IMAGE
        return stated.pop() if len(stated) == 1 else ReferenceSource.UNSTATED

    def codes_in(self, class_map: ClassMap) -> Array:
        """The map's code at each point, and 0 for a point beyond it."""
        codes, inside = np.zeros(len(self.pixels), np.uint8), self.pixels != OUTSIDE
        codes[inside] = class_map.values_at(self.pixels[inside])
        return codes

    def sampling(self, class_map: ClassMap, codes: ClassCodes, assessed: Array, mapped: Frame) -> Sampling:
        """The design, as it bears on this map.

        `codes` are the map's own at the points, and `assessed` those that they count as. `mapped` holds the
        areas of the map's classes.
        """
        first = self.records[0]
        frame = self._frame(assessed, class_map.grid, mapped.in_hectares)
        size = int(self.column("size").max())
        shown = sum(own.area for code, own in mapped.strata.items() if code in class_map.counts)
        is_same = self._is_drawn_from(class_map, codes)
        return Sampling(
            frame,
            size,
            design=Design(size, ALLOCATIONS[first.allocation], first.minimum, first.seed),
            map_changed=not is_same,
            extent_changed=not is_same and shown > self._most_covered(frame, codes) * (1 + _SAME_EXTENT),
            mapped=mapped,
            drawn_from=self.drawn_from,
        )

    def _is_drawn_from(self, class_map: ClassMap, codes: ClassCodes) -> bool:
        """Whether each point lies in a class of the very size that its class had, on a grid of that size."""
        first, grid = self.records[0], class_map.grid
        sizes = np.array([class_map.counts.get(code, 0) for code in codes.tolist()])
        expected = self.column("class_pixels") * (self.column("ground") == Ground.CLASSIFIED)
        is_on_grid = (first.width, first.height) == (grid.width, grid.height)
        pairs = set(zip(self.column("code").tolist(), codes.tolist(), strict=True))
        if first.of_parcels:
            # The record counts parcels, which a raster does not show.
            return is_on_grid and len(pairs) == len({code for code, _ in pairs}) == len(
                {code for _, code in pairs}
            )
        classified = sum(class_map.counts.values())
        return (
            is_on_grid
            and np.array_equal(sizes, expected)
            and len(pairs) == len({code for code, _ in pairs})
            and classified <= first.frame_pixels
        )

    def _frame(self, assessed: Array, grid: Grid, in_hectares: bool) -> Frame:
        """The strata of one sampled class stay together, under the class that most of their points have."""
        first, sampled = self.records[0], self.column("code")
        # A map that has gained or lost its coordinate system measures the same ground in other units.
        factor = 1.0
        if first.of_parcels:
            in_hectares = first.in_hectares
        elif in_hectares != first.in_hectares:
            factor = float(PixelAreas(grid).at(self.pixels.clip(0)).sum() / self.column("pixel_area").sum())
        commonest = {code: int(np.bincount(assessed[sampled == code]).argmax()) for code in set(sampled)}
        strata = {
            record.stratum: Stratum(
                record.stratum_pixels,
                record.stratum_area * factor,
                commonest[record.code],
                record.doubt or None,
            )
            for record in sorted(self.records, key=lambda record: record.stratum)
        }
        # The strata whose points were all deleted from the file count as one that has no answer.
        if missing := first.frame_pixels - sum(own.pixels for own in strata.values()):
            area = first.frame_area * factor - sum(own.area for own in strata.values())
            strata[next(number for number in count(1) if number not in strata)] = Stratum(missing, area)
        return Frame(strata, in_hectares, first.of_parcels)

    def _most_covered(self, frame: Frame, codes: ClassCodes) -> float:
        """An upper bound, of three standard errors, on the sampled area that the map gives a class."""
        strata = self.column("stratum")
        points, blank = (np.bincount(strata, each, MAX_CLASSES + 1) for each in (None, codes == NO_CLASS))
        numbers = np.flatnonzero(points)
        areas = np.array([frame.strata[number].area for number in numbers.tolist()])
        shares = blank[numbers] / points[numbers]
        # Half an imagined point of each kind keeps a small stratum that is all blank from being certain.
        softened = (blank[numbers] + 0.5) / (points[numbers] + 1)
        error = np.sqrt((areas**2 * softened * (1 - softened) / points[numbers]).sum())
        return frame.area - max(float(areas @ shares - 3 * error), 0)


def read_designed_sample(files: Sequence[SampleFile], grid: Grid, options: LabelOptions) -> DesignedSample:
    """Several files may share one sample out, as between two field teams."""
    path = files[0].path
    records = [_record(file, row, text) for file in files for row, text in enumerate(file.designs, 1)]
    known = [record for record in records if record]
    _check_one_sample(path, known, grid)
    names = dict.fromkeys(name for file in files for name in file.fields)
    fields = files[0].fields if len(files) == 1 else {name: _joined(files, name) for name in names}
    if options.field is None and not any(file.has_answers for file in files):
        raise no_answers(path)
    column = read_classes(path, fields, options.field)
    classes, indices = column.classes, column.class_indices
    if options.legend:
        classes, positions = under_legend(path, classes, read_legend_classes(options.legend))
        indices = np.append(positions, UNLABELLED)[indices]
    rows: dict[int, int] = {}
    for row, record in enumerate(records):
        if record is None:
            continue
        earlier = rows.setdefault(record.number, row)
        if indices[earlier] == UNLABELLED:
            rows[record.number] = row
        elif indices[row] not in (UNLABELLED, indices[earlier]):
            raise QuadratError(
                "Point number {number} of the sample is in {path} twice, with different classes. Delete one "
                "of them.",
                number=record.number,
                path=", ".join(str(file.path) for file in files),
            )
    notes = []
    if added := sum(
        not record and index != UNLABELLED for record, index in zip(records, indices, strict=True)
    ):
        notes.append(
            Message("Points that were added to the sample, and so are in no figure: {count:,}.", count=added)
        )
    kept = [rows[number] for number in sorted(rows)]
    sample = DesignedSample(
        classes,
        indices[kept],
        np.concatenate([file.pixels for file in files])[kept],
        np.concatenate([file.unsure for file in files])[kept],
        [record for row in kept if (record := records[row])],
        files[0].drawn_from or "?",
        tuple(notes),
    )
    if outside := int(np.count_nonzero(sample.pixels == OUTSIDE)):
        note = Message("Points of the sample that lie beyond this map: {count:,}.", count=outside)
        sample = replace(sample, notes=(*notes, note))
    return sample


def _joined(files: Sequence[SampleFile], name: str) -> Array:
    columns = (file.fields.get(name, np.full(len(file.pixels), None)) for file in files)
    return np.concatenate([column.astype(object) for column in columns])


def _record(file: SampleFile, row: int, text: str) -> DesignRecord | None:
    """None for a point that somebody added to the file."""
    record = DesignRecord.decode(text) if is_record(text) else None
    if text and record is None:
        raise QuadratError(
            "The field “design” of point {number} in {path} has been changed or cut short, so the point "
            "cannot be weighed. Copy that field back from the sample as it was drawn.",
            number=row,
            path=file.path,
        )
    return record


def _check_one_sample(path: Path, records: Sequence[DesignRecord], grid: Grid) -> None:
    first = records[0]
    strata = {(record.stratum, record.stratum_pixels) for record in records}
    points = {(record.number, record.stratum) for record in records}
    is_consistent = all(len(pairs) == len(dict(pairs)) for pairs in (strata, points))
    if len({record.sample for record in records}) > 1 or not is_consistent:
        raise QuadratError(
            "The reference holds points of different samples, which cannot be weighed together. Assess "
            "each sample by itself, starting with that of {path}.",
            path=path,
        )
    is_placed = first.in_hectares and grid.is_georeferenced
    if not is_placed and (first.width, first.height) != (grid.width, grid.height):
        raise QuadratError(
            "{path} was drawn from a map of {width} x {height} pixels. This map has another size, and "
            "without a coordinate system in both they cannot be aligned. Draw a sample of this map.",
            path=path,
            width=first.width,
            height=first.height,
        )

"""How well mapped objects match reference footprints, one to one."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from quadrat.arrays import Array

USUAL_IOU = 0.5


@dataclass(frozen=True)
class ObjectAccuracy:
    mapped: int
    reference: int
    matched: int
    mean_iou: float
    """Of the matched pairs; NaN if there are none."""
    threshold: float = USUAL_IOU

    @property
    def precision(self) -> float:
        return self.matched / self.mapped if self.mapped else math.nan

    @property
    def recall(self) -> float:
        return self.matched / self.reference if self.reference else math.nan

    @property
    def f1(self) -> float:
        total = self.mapped + self.reference
        return 2 * self.matched / total if total else math.nan

    @property
    def count_error(self) -> float:
        """By what share of the reference's count the mapped count is too high, or if negative too low."""
        return self.mapped / self.reference - 1 if self.reference else math.nan


def match_objects(mapped: Array, reference: Array, threshold: float = USUAL_IOU) -> ObjectAccuracy:
    """Pairs valid Shapely polygons of one coordinate system whose IoU reaches `threshold`, best first."""
    ours, theirs = shapely.STRtree(reference).query(mapped)
    our_areas, their_areas = shapely.area(mapped)[ours], shapely.area(reference)[theirs]
    # The IoU cannot exceed the ratio of the areas, which spares most intersections with a very large shape.
    possible = np.minimum(our_areas, their_areas) >= 0.999 * threshold * np.maximum(our_areas, their_areas)
    ours, theirs = ours[possible], theirs[possible]
    shared = shapely.area(shapely.intersection(mapped[ours], reference[theirs]))
    ious = shared / ((our_areas + their_areas)[possible] - shared)
    paired_ours, paired_theirs, matches = set(), set(), []
    for pair in np.argsort(-ious, kind="stable")[: np.count_nonzero(ious >= threshold - 1e-9)].tolist():
        if ours[pair] not in paired_ours and theirs[pair] not in paired_theirs:
            paired_ours.add(ours[pair])
            paired_theirs.add(theirs[pair])
            matches.append(ious[pair])
    mean_iou = float(np.mean(matches)) if matches else math.nan
    return ObjectAccuracy(len(mapped), len(reference), len(matches), mean_iou, threshold)

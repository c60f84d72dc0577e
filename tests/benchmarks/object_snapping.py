"""What `quadrat objects --snap-to` does to the buildings of a map.

    python tests/benchmarks/object_snapping.py IMAGE TRUTH MAP

Buildings have the value 2 in TRUTH and in MAP. Give TRUTH as MAP to see what it does to exact outlines.
It needs the weights.
"""

import sys
import time
import warnings

import shapely

import quadrat
from quadrat.accuracy.objects import match_objects

BUILDING = 2

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    image, truth, class_map = sys.argv[1:]
    true = quadrat.objects(truth, BUILDING, outline="pixels", min_area=0).shapes
    true_ground = shapely.union_all(true)
    print(
        f"| Of {len(true)} buildings | Count | F1 at an IoU of 0.5 | At 0.75 | IoU of the ground | Seconds |"
    )
    print("| --- | --- | --- | --- | --- | --- |")
    for name, snap_to in (("As mapped", None), ("Snapped", image)):
        start = time.process_time()
        shapes = quadrat.objects(class_map, BUILDING, snap_to=snap_to).shapes
        seconds, ground = time.process_time() - start, shapely.union_all(shapes)
        scores = [match_objects(shapes, true, threshold).f1 for threshold in (0.5, 0.75)]
        scores.append(ground.intersection(true_ground).area / ground.union(true_ground).area)
        figures = " | ".join(f"{100 * score:.1f}" for score in scores)
        print(f"| {name} | {len(shapes)} | {figures} | {seconds:.0f} |")

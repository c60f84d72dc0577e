"""What `quadrat assess` prints for a layer of objects."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from quadrat.cli.console import print_json, print_table, remark, say
from quadrat.messages import tr

if TYPE_CHECKING:
    from quadrat.io.labels.label_set import LabelOptions


def score_objects(
    path: Path, references: Sequence[Path], options: "LabelOptions", within: Path | None, as_json: bool
) -> None:
    from quadrat.workflow.objects.assessing import assess_objects

    assessment = assess_objects(path, references, options, within)
    scores = assessment.objects
    for note in assessment.notes:
        remark(note)
    if as_json:
        keys = "precision", "recall", "f1", "mapped", "reference", "matched", "count_error", "mean_iou"
        figures = {key: None if math.isnan(value := getattr(scores, key)) else value for key in keys}
        notes = [str(note) for note in assessment.notes]
        print_json({"objects": figures | {"iou_threshold": scores.threshold}, "notes": notes})
        return
    say(tr("Objects are matched one to one, at an IoU of {threshold}.", threshold=scores.threshold))
    shares = {
        tr("Precision"): scores.precision,
        tr("Recall"): scores.recall,
        tr("F1"): scores.f1,
        tr("Mean IoU of the matches"): scores.mean_iou,
    }
    rows = [
        (tr("Footprints"), f"{scores.reference:,}"),
        (tr("Matched"), f"{scores.matched:,}"),
        (tr("Error of the count"), f"{scores.count_error:+.1%}"),
        *((name, "–" if math.isnan(share) else f"{share:.1%}") for name, share in shares.items()),
    ]
    print_table([tr("Objects"), f"{scores.mapped:,}"], rows)

"""Every figure of an accuracy beside its interval, under the keys that the JSON uses.

The tables, the CSV files and the JSON all read these, so none can show an estimate without its interval.
"""

from typing import NamedTuple

from quadrat.accuracy.intervals import Interval
from quadrat.workflow.reporting.assessment import Accuracy


class Statistic(NamedTuple):
    value: float
    """A fraction; NaN where it is undefined."""
    interval: Interval | None
    """None unless the figure is estimated from a probability sample."""


def overall_figures(accuracy: Accuracy) -> dict[str, Statistic]:
    matrix, estimates = accuracy.figures, accuracy.estimates
    quantity, allocation = estimates.disagreements if estimates else (None, None)
    return {
        "overall_accuracy": Statistic(matrix.overall_accuracy, estimates.overall if estimates else None),
        "average_accuracy": Statistic(
            matrix.average_accuracy, estimates.average_accuracy if estimates else None
        ),
        "mean_iou": Statistic(matrix.mean_iou, estimates.mean_iou if estimates else None),
        "kappa": Statistic(matrix.kappa, estimates.kappa if estimates else None),
        "quantity_disagreement": Statistic(matrix.quantity_disagreement, quantity),
        "allocation_disagreement": Statistic(matrix.allocation_disagreement, allocation),
    }


def class_figures(accuracy: Accuracy) -> dict[str, list[Statistic]]:
    """Each list has an entry for each class, in the order of the matrix."""
    matrix, estimates = accuracy.figures, accuracy.estimates
    columns = {
        "users_accuracy": (matrix.users, estimates.users if estimates else {}),
        "producers_accuracy": (matrix.producers, estimates.producers if estimates else {}),
        "iou": (matrix.iou, estimates.iou if estimates else {}),
        "f1": (matrix.f1, estimates.f1 if estimates else {}),
    }
    codes = matrix.codes.tolist()
    return {
        key: [
            Statistic(value, intervals.get(code)) for code, value in zip(codes, values.tolist(), strict=True)
        ]
        for key, (values, intervals) in columns.items()
    }

"""Quadrat: from an unlabelled image to a map whose accuracy can be defended."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from quadrat.api.active_learner import ActiveLearner
    from quadrat.api.assessing import assess, change, sample
    from quadrat.api.models import TrainedModel, load_model, train
    from quadrat.api.objects import assess_objects, objects
    from quadrat.api.scenes import open_scene
    from quadrat.messages import QuadratError

__version__ = "0.2.0"
__all__ = [
    "ActiveLearner",
    "QuadratError",
    "TrainedModel",
    "assess",
    "assess_objects",
    "change",
    "load_model",
    "objects",
    "open_scene",
    "sample",
    "train",
]

_MODULES = ("messages", "api.scenes", "api.models", "api.assessing", "api.active_learner", "api.objects")


def __getattr__(name: str) -> Any:
    """The API is loaded when it is first used, so that `quadrat --help` is instant."""
    if name not in __all__:
        raise AttributeError(f"module 'quadrat' has no attribute {name!r}")
    modules = (vars(import_module(f"quadrat.{module}")) for module in _MODULES)
    return next(names[name] for names in modules if name in names)

"""Quadrat: from an unlabelled image to a map whose accuracy can be defended."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from quadrat.api.active_learner import ActiveLearner
    from quadrat.api.assessing import assess, change, sample
    from quadrat.api.batches import batch
    from quadrat.api.handing_over import merge, pack
    from quadrat.api.models import TrainedModel, load_model
    from quadrat.api.objects import assess_objects, objects
    from quadrat.api.projects import open_project
    from quadrat.api.scenes import open_scene
    from quadrat.api.training import train
    from quadrat.api.zonal import zonal
    from quadrat.messages import QuadratError

__version__ = "0.3.0"
__all__ = [
    "ActiveLearner",
    "QuadratError",
    "TrainedModel",
    "assess",
    "assess_objects",
    "batch",
    "change",
    "load_model",
    "merge",
    "objects",
    "open_project",
    "open_scene",
    "pack",
    "sample",
    "train",
    "zonal",
]

_MODULES = {
    "messages": ("QuadratError",),
    "api.active_learner": ("ActiveLearner",),
    "api.assessing": ("assess", "change", "sample"),
    "api.batches": ("batch",),
    "api.handing_over": ("merge", "pack"),
    "api.models": ("TrainedModel", "load_model"),
    "api.training": ("train",),
    "api.objects": ("assess_objects", "objects"),
    "api.projects": ("open_project",),
    "api.scenes": ("open_scene",),
    "api.zonal": ("zonal",),
}


def __getattr__(name: str) -> Any:
    """Each part of the API is loaded when it is first used, so that `quadrat --help` is instant."""
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"quadrat.{module}"), name)
    raise AttributeError(f"module 'quadrat' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

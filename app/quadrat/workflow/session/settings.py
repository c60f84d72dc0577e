"""The analyst's choices for a project."""

from dataclasses import dataclass, field
from typing import Any

from quadrat.features.cleanup import Cleanup
from quadrat.workflow.loop.loop import LoopSettings


@dataclass(frozen=True)
class Settings:
    loop: LoopSettings = field(default_factory=LoopSettings)
    cleanup: Cleanup = field(default_factory=Cleanup)
    budget: int | None = None
    """Rounds stop after this many questions."""
    target: float | None = None
    """Rounds stop at this overall accuracy."""

    @staticmethod
    def from_json(stored: dict[str, Any]) -> "Settings":
        return Settings(
            LoopSettings(**stored.get("loop", {})),
            Cleanup(**stored.get("cleanup", {})),
            stored.get("budget"),
            stored.get("target"),
        )

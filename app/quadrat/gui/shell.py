"""What the window is to the flows and the workspace within it, so that they need not import it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from PySide6.QtWidgets import QWidget

from quadrat.labels import Role
from quadrat.workflow.session.session import Session


class OpenWork(Protocol):
    session: Session

    def import_labels(self, paths: Sequence[Path], role: Role | None = None) -> None: ...

    def add_backdrop(self, path: Path) -> None: ...

    def finish_drawing(self) -> None: ...


class Shell(Protocol):
    @property
    def workspace(self) -> OpenWork | None: ...

    @property
    def widget(self) -> QWidget:
        """The parent of its dialogs."""

    def show_session(self, session: Session) -> OpenWork: ...

    def unless_exporting(self, then: Callable[[], object]) -> None: ...

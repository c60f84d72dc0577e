"""The append-only log of steps: autosave, undo and audit trail in one."""

import json
import zlib
from collections import defaultdict
from dataclasses import asdict
from datetime import UTC, datetime

import numpy as np

from quadrat.labels import Labels, Role
from quadrat.legend import MapClass
from quadrat.project.database import Database
from quadrat.project.history import Change, Recode, SetClasses, SetLabels, State, Step, StepSource

_DO, _UNDO, _REDO = "do", "undo", "redo"


class Log:
    """`state` moves only after the disk has the step, so a failed write changes nothing."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self._done: list[Step] = []
        self._undone: list[Step] = []
        changes: dict[int, list[Change]] = defaultdict(list)
        for step, *stored in database.rows("SELECT step, kind, detail, labels FROM changes ORDER BY id"):
            changes[step].append(_decoded(*stored))
        for step, action, source in database.rows("SELECT id, action, source FROM steps ORDER BY id"):
            self._follow(action, Step(StepSource(source), tuple(changes[step])))
        self.state = State().after(self._done)

    @property
    def last(self) -> Step | None:
        """What an undo would take back."""
        return (
            self._done[-1]
            if self._done and self._done[-1].source not in (StepSource.SETUP, StepSource.SAMPLE)
            else None
        )

    @property
    def next(self) -> Step | None:
        """What a redo would bring back."""
        return self._undone[-1] if self._undone else None

    @property
    def holds_work(self) -> bool:
        return any(step.source is not StepSource.SETUP for step in (*self._done, *self._undone))

    def record(self, source: StepSource, *changes: Change) -> None:
        step = Step(source, changes)
        state = self.state.after([step])
        self._append(_DO, step)
        self.state = state

    def undo(self) -> None:
        if self.last:
            self._append(_UNDO, Step(self.last.source, ()))
            self.state = State().after(self._done)

    def redo(self) -> None:
        if self.next:
            self._append(_REDO, Step(self.next.source, ()))
            self.state = self.state.after(self._done[-1:])

    def _append(self, action: str, step: Step) -> None:
        with self.database.transaction() as connection:
            number = connection.execute(
                "INSERT INTO steps (action, source, time) VALUES (?, ?, ?)",
                (action, step.source, datetime.now(UTC).isoformat(timespec="seconds")),
            ).lastrowid
            connection.executemany(
                "INSERT INTO changes (step, kind, detail, labels) VALUES (?, ?, ?, ?)",
                [(number, *_encoded(change)) for change in step.changes],
            )
        self._follow(action, step)

    def _follow(self, action: str, step: Step) -> None:
        if action == _UNDO:
            self._undone.append(self._done.pop())
        elif action == _REDO:
            self._done.append(self._undone.pop())
        else:
            self._done.append(step)
            self._undone.clear()


def _encoded(change: Change) -> tuple[str, str, bytes | None]:
    match change:
        case SetLabels(scene_id, role, labels):
            # A region's rows differ by a constant, so its differences deflate to almost nothing.
            differences = np.diff(np.stack(labels.columns), prepend=0).astype("<i8")
            return (
                "labels",
                json.dumps({"scene": scene_id, "role": role}),
                zlib.compress(differences.tobytes(), 1),
            )
        case SetClasses():
            return "classes", json.dumps(asdict(change)), None
        case Recode():
            return "recode", json.dumps(asdict(change)), None


def _decoded(kind: str, detail_text: str, packed: bytes) -> Change:
    detail = json.loads(detail_text)
    if kind == "labels":
        columns = np.frombuffer(zlib.decompress(packed), "<i8").reshape(4, -1).cumsum(axis=1)
        return SetLabels(detail["scene"], Role(detail["role"]), Labels(*columns))
    if kind == "classes":
        return SetClasses(tuple(MapClass(**entry) for entry in detail["classes"]), Role(detail["role"]))
    return Recode(**detail)

"""The append-only log of steps: autosave, undo and audit trail in one."""

import json
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from sqlite3 import Connection

import numpy as np

from quadrat.arrays import Array
from quadrat.edits import EditTool, MapEdit, PixelRuns
from quadrat.labels import Labels, Role
from quadrat.legend import MapClass
from quadrat.project.credits import current_author
from quadrat.project.database import Database
from quadrat.project.history import (
    AddEdit,
    Change,
    Credit,
    GivenMap,
    Recode,
    RemoveEdits,
    SetClasses,
    SetGivenMap,
    SetLabels,
    SetOutline,
    State,
    Step,
    StepSource,
)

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
        for step, action, source, time in database.rows("SELECT * FROM steps ORDER BY id"):
            self._follow(action, Step(StepSource(source), _credited(changes[step], Credit("", time, source))))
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

    def label_history(self, scene_id: int, role: Role) -> list[SetLabels]:
        """Every change to one table of labels that has not been undone, the oldest first."""
        changes = (change for step in self._done for change in step.changes if isinstance(change, SetLabels))
        return [change for change in changes if (change.scene_id, change.role) == (scene_id, role)]

    def record(self, source: StepSource, *changes: Change) -> None:
        credit = Credit(current_author(), datetime.now(UTC).isoformat(timespec="microseconds"), source.value)
        step = Step(source, _credited(changes, credit))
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

    def rewrite(self, connection: Connection, scene_id: int, moved: Callable[[Change], Change]) -> None:
        """Stores a scene's changes anew, the undone ones too, within the caller's transaction.

        The steps stay what they were. Only a `Log` that is read afterwards has the new changes.
        """
        for number, *stored in connection.execute("SELECT id, kind, detail, labels FROM changes").fetchall():
            if getattr(change := _decoded(*stored), "scene_id", None) == scene_id:
                update = "UPDATE changes SET kind = ?, detail = ?, labels = ? WHERE id = ?"
                connection.execute(update, (*_encoded(moved(change)), number))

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


def _credited(changes: Sequence[Change], credit: Credit) -> tuple[Change, ...]:
    return tuple(
        replace(change, credit=credit) if isinstance(change, SetLabels) and not change.credit else change
        for change in changes
    )


def _encoded(change: Change) -> tuple[str, str, bytes | None]:
    match change:
        case SetLabels(scene_id, role, labels, credit):
            whose = {"scene": scene_id, "role": role, "credit": credit and asdict(credit)}
            return "labels", json.dumps(whose), _packed(np.stack(labels.columns))
        case SetClasses():
            return "classes", json.dumps(asdict(change)), None
        case Recode():
            return "recode", json.dumps(asdict(change)), None
        case SetOutline(scene_id, group, wkb):
            return "outline", json.dumps({"scene": scene_id, "group": group}), wkb
        case AddEdit(scene_id, MapEdit(number, tool, ground, to, only)):
            detail = {
                "scene": scene_id,
                "number": number,
                "tool": tool,
                "to": to,
                "only": only,
                "width": ground.width,
            }
            return "edit", json.dumps(detail), _packed(ground.ends)
        case RemoveEdits(scene_id, numbers):
            return "remove edits", json.dumps({"scene": scene_id, "numbers": numbers}), None
        case SetGivenMap(scene_id, given):
            about = given and (given.name, given.codes, given.resampled)
            return (
                "given map",
                json.dumps({"scene": scene_id, "about": about}),
                given.geotiff if given else None,
            )


def _decoded(kind: str, detail_text: str, packed: bytes) -> Change:
    detail = json.loads(detail_text)
    match kind:
        case "labels":
            credit = Credit(**detail["credit"]) if detail.get("credit") else None
            return SetLabels(detail["scene"], Role(detail["role"]), Labels(*_unpacked(packed, 4)), credit)
        case "classes":
            return SetClasses(tuple(MapClass(**entry) for entry in detail["classes"]), Role(detail["role"]))
        case "outline":
            return SetOutline(detail["scene"], detail["group"], packed)
        case "edit":
            ground = PixelRuns(_unpacked(packed, 1)[0], detail["width"])
            edit = MapEdit(detail["number"], EditTool(detail["tool"]), ground, detail["to"], detail["only"])
            return AddEdit(detail["scene"], edit)
        case "remove edits":
            return RemoveEdits(detail["scene"], tuple(detail["numbers"]))
        case "given map":
            about = detail["about"]
            return SetGivenMap(
                detail["scene"], about and GivenMap(about[0], tuple(about[1]), about[2], packed)
            )
    return Recode(**detail)


def _packed(rows: Array) -> bytes:
    # A region's pixels differ by a constant, so their differences deflate to almost nothing.
    return zlib.compress(np.diff(rows, prepend=0).astype("<i8").tobytes(), 1)


def _unpacked(packed: bytes, rows: int) -> Array:
    return np.frombuffer(zlib.decompress(packed), "<i8").reshape(rows, -1).cumsum(axis=1)

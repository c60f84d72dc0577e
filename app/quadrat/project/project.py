"""A project: its scenes, its log of labels, and what the workflow keeps about each scene."""

import json
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from quadrat.io.outputs import staged
from quadrat.project.database import Database, damaged
from quadrat.project.log import Log
from quadrat.project.scene import Scene
from quadrat.project.stored_spectra import StoredSpectra

WHOLE_PROJECT = 0
"""In place of a scene's number, for a document that belongs to no one scene."""


class Project:
    def __init__(self, path: Path, *, create: bool = False, read_only: bool = False) -> None:
        self.read_only = read_only
        self._database = Database(path, create=create, read_only=read_only)
        try:
            self.log = Log(self._database)
            self.scenes = {
                number: Scene.from_json(text, self.path.parent)
                for number, text in self._database.rows("SELECT id, description FROM scenes")
            }
            self._documents = {
                (scene, name): json.loads(content)
                for scene, name, content in self._database.rows("SELECT * FROM documents")
            }
            if not create and self.current_scene not in self.scenes:
                raise LookupError("no image")
        except BaseException as error:
            self.close()
            if isinstance(error, ValueError | LookupError | TypeError | zlib.error):
                raise damaged(path, error) from error
            raise

    @property
    def path(self) -> Path:
        return self._database.path

    @property
    def current_scene(self) -> int:
        return int(self.document(WHOLE_PROJECT, "current scene", 1))

    def switch_to(self, scene: int) -> None:
        self.store(WHOLE_PROJECT, {"current scene": scene})

    @property
    def inputs(self) -> list[Path]:
        """The project itself, its scenes' files and the files that were imported."""
        imported = map(Path, self.document(WHOLE_PROJECT, "imported", []))
        return [self.path, *imported, *(path for scene in self.scenes.values() for path in scene.spec.paths)]

    def add_input(self, path: Path) -> None:
        imported = {*self.document(WHOLE_PROJECT, "imported", []), str(path.absolute())}
        self.store(WHOLE_PROJECT, {"imported": sorted(imported)})

    def stored_spectra(self) -> dict[int, StoredSpectra]:
        """By scene, for all but the current one."""
        found = {
            scene: self.attachment(scene, "spectra") for scene in self.scenes if scene != self.current_scene
        }
        return {scene: StoredSpectra.from_bytes(content) for scene, content in found.items() if content}

    def store_spectra(self, scene: int, spectra: StoredSpectra) -> None:
        self.store(scene, {}, {"spectra": spectra.to_bytes()})

    def put_scene(self, scene: Scene, number: int | None = None) -> int:
        """Adds a scene, or with a number replaces that one."""
        number = number or len(self.scenes) + 1
        self._database.rows("REPLACE INTO scenes VALUES (?, ?)", (number, scene.to_json(self.path.parent)))
        self.scenes[number] = scene
        return number

    def document(self, scene: int, name: str, default: Any = None) -> Any:
        return self._documents.get((scene, name), default)

    def attachment(self, scene: int, name: str) -> bytes | None:
        found = self._database.rows(
            "SELECT content FROM attachments WHERE scene = ? AND name = ?", (scene, name)
        )
        return found[0][0] if found else None

    def store(self, scene: int, documents: Mapping[str, Any], attachments: Mapping[str, bytes] = {}) -> None:
        """All or nothing. A document is any JSON value."""
        texts = {name: json.dumps(content) for name, content in documents.items()}
        with self._database.transaction() as connection:
            connection.executemany(
                "REPLACE INTO documents VALUES (?, ?, ?)", [(scene, *entry) for entry in texts.items()]
            )
            connection.executemany(
                "REPLACE INTO attachments VALUES (?, ?, ?)",
                [(scene, *entry) for entry in attachments.items()],
            )
        self._documents.update({(scene, name): json.loads(text) for name, text in texts.items()})

    def save_as(self, path: Path, inputs: Iterable[Path] = ()) -> None:
        """Goes on in a copy at `path`, and leaves the old file as it is."""
        if path.resolve() == self.path:
            return
        if path.exists():
            # Only a project that nobody has open may be replaced.
            Database(path).close()
        with staged(path, inputs=inputs) as [draft]:
            self._database.copy_to(draft)
        copy = Database(path)
        self._database.close()
        self._database = self.log.database = copy
        for number, scene in list(self.scenes.items()):
            self.put_scene(scene, number)

    def close(self) -> None:
        self._database.close()

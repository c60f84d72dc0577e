"""A project: its scenes, its log of labels, and what the workflow keeps about each scene."""

import json
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from sqlite3 import Connection
from typing import Any, TypeVar

import msgspec

from quadrat.io.outputs import staged
from quadrat.project import drafts
from quadrat.project.database import Database, damaged
from quadrat.project.documents import DOCUMENTS, Attachment, Index
from quadrat.project.history import Change
from quadrat.project.links import Links, paths_in, with_paths
from quadrat.project.log import Log
from quadrat.project.migrate_project import upgrade_project
from quadrat.project.scene_record import SceneRecord
from quadrat.project.stored_spectra import StoredSpectra

Document = TypeVar("Document")
_WHOLE_PROJECT = 0


class Project:
    def __init__(self, path: Path, *, create: bool = False, read_only: bool = False) -> None:
        self.read_only = read_only
        self._database = Database(path, create=create, read_only=read_only)
        try:
            upgrade_project(self._database)
            self.log = Log(self._database)
            self.scenes = {
                number: SceneRecord.from_json(text, self.path.parent)
                for number, text in self._database.rows("SELECT id, description FROM scenes")
            }
            kinds, links = {name: kind for kind, name in DOCUMENTS.items()}, self._links_as_stored()
            self._documents: dict[tuple[int, type], Any] = {
                (scene_id, kinds[name]): links.from_json(content, kinds[name])
                for scene_id, name, content in self._database.rows("SELECT * FROM documents")
            }
            if not create and self.current_scene not in self.scenes:
                raise LookupError("no image")
            if not read_only:
                self.relink({})
        except BaseException as error:
            self.close()
            if isinstance(error, ValueError | LookupError | TypeError | zlib.error | msgspec.MsgspecError):
                raise damaged(path, error) from error
            raise

    @property
    def path(self) -> Path:
        return self._database.path

    @property
    def current_scene(self) -> int:
        return self.document(Index).current_scene

    def switch_to(self, scene_id: int) -> None:
        self.store(replace(self.document(Index), current_scene=scene_id))

    @property
    def inputs(self) -> list[Path]:
        """The project itself, its scenes' files and the files that were imported."""
        imported = map(Path, self.document(Index).imported)
        return [
            self.path,
            *imported,
            *self.linked_files,
            *(path for scene_id in self.scenes.values() for path in scene_id.spec.paths),
        ]

    @property
    def linked_files(self) -> list[Path]:
        """Those that its documents name: overlays, zones and a sharper image."""
        return paths_in(list(self._documents.values()))

    def relink(self, new_places: Mapping[Path, Path]) -> None:
        """Stores where the linked files are now: in their `new_places`, or else where they were found."""
        for (scene_id, _), document in list(self._documents.items()):
            if paths_in([document]):
                self.store(with_paths(document, lambda path: new_places.get(path, path)), scene_id=scene_id)

    def forget(self, path: Path) -> None:
        """Takes a linked file out of every document that names it."""
        for (scene_id, _), document in list(self._documents.items()):
            changes = {
                name: tuple(each for each in value if each != path) if isinstance(value, tuple) else None
                for name, value in vars(document).items()
                if path in paths_in([value])
            }
            if changes:
                self.store(replace(document, **changes), scene_id=scene_id)

    def _links_as_stored(self) -> Links:
        for (text,) in self._database.rows("SELECT description FROM scenes WHERE id = 1"):
            was, now = Path(json.loads(text)["spec"]["paths"][0]["absolute"]), self.scenes[1].spec.paths[0]
            if was != now:
                return Links(self.path.parent, (was.parent, now.parent))
        return Links(self.path.parent)

    @property
    def title(self) -> str:
        """The project's name, or the open image's once the project has moved on from its first."""
        own, record = drafts.title_of(self.path), self.scenes[self.current_scene]
        if self.current_scene == 1:
            return own
        return record.title if drafts.is_draft(self.path) else f"{own} ({record.title})"

    def add_input(self, path: Path) -> None:
        index = self.document(Index)
        self.store(replace(index, imported=tuple(sorted({*index.imported, str(path.absolute())}))))

    def stored_spectra(self) -> dict[int, StoredSpectra]:
        """By scene, for all but the current one."""
        found = {
            scene_id: self.attachment(Attachment.SPECTRA, scene_id)
            for scene_id in self.scenes
            if scene_id != self.current_scene
        }
        return {scene_id: StoredSpectra.from_bytes(content) for scene_id, content in found.items() if content}

    def store_spectra(self, scene_id: int, spectra: StoredSpectra) -> None:
        self.store(attachments={Attachment.SPECTRA: spectra.to_bytes()}, scene_id=scene_id)

    def put_scene(self, scene_id: SceneRecord, number: int | None = None) -> int:
        """Adds a scene, or with a number replaces that one."""
        number = number or len(self.scenes) + 1
        self._database.rows("REPLACE INTO scenes VALUES (?, ?)", (number, scene_id.to_json(self.path.parent)))
        self.scenes[number] = scene_id
        return number

    def regrid(
        self, record: SceneRecord, moved: Callable[[Change], Change] | None, *documents: object
    ) -> None:
        """Gives the current scene a larger grid, with its log `moved` and these documents. All or nothing."""
        scene_id, folder = self.current_scene, self.path.parent
        with self._database.transaction() as connection:
            if moved:
                self.log.rewrite(connection, scene_id, moved)
            connection.execute("REPLACE INTO scenes VALUES (?, ?)", (scene_id, record.to_json(folder)))
            self._write(connection, {(scene_id, type(each)): each for each in documents})
        self.scenes[scene_id], self.log = record, Log(self._database)
        self._documents |= {(scene_id, type(each)): each for each in documents}

    def document(self, kind: type[Document], scene_id: int | None = None) -> Document:
        """By default the current scene's. One that was never stored has its defaults."""
        found: Document | None = self._documents.get((self._owner(kind, scene_id), kind))
        return found or kind()

    def attachment(self, name: Attachment, scene_id: int | None = None) -> bytes | None:
        query = "SELECT content FROM attachments WHERE scene = ? AND name = ?"
        found = self._database.rows(query, (scene_id or self.current_scene, name))
        return found[0][0] if found else None

    def store(
        self, *documents: object, attachments: Mapping[Attachment, bytes] = {}, scene_id: int | None = None
    ) -> None:
        """All or nothing."""
        keyed = {(self._owner(type(each), scene_id), type(each)): each for each in documents}
        with self._database.transaction() as connection:
            self._write(connection, keyed)
            connection.executemany(
                "REPLACE INTO attachments VALUES (?, ?, ?)",
                [(scene_id or self.current_scene, *entry) for entry in attachments.items()],
            )
        self._documents |= keyed

    def _write(self, connection: Connection, keyed: Mapping[tuple[int, type], object]) -> None:
        connection.executemany(
            "REPLACE INTO documents VALUES (?, ?, ?)",
            [
                (owner, DOCUMENTS[kind], Links(self.path.parent).to_json(each))
                for (owner, kind), each in keyed.items()
            ],
        )

    def _owner(self, kind: type, scene_id: int | None) -> int:
        return _WHOLE_PROJECT if kind is Index else scene_id or self.current_scene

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
        for number, scene_id in list(self.scenes.items()):
            self.put_scene(scene_id, number)
        self.relink({})

    def copy_with_links(self, path: Path, link: Callable[[Path], dict[str, str]]) -> None:
        """Writes a copy for another computer, in which `link` says how each file is stored."""

        def encoded(stored: object) -> str:
            return json.dumps(msgspec.to_builtins(stored, enc_hook=link))

        # The files that were imported are not needed again, and their names are nobody else's business.
        documents = self._documents | {(_WHOLE_PROJECT, Index): replace(self.document(Index), imported=())}
        self._database.copy_to(path)
        with closing(Database(path)) as copy:
            for number, record in self.scenes.items():
                copy.rows("REPLACE INTO scenes VALUES (?, ?)", (number, encoded(record)))
            for (owner, kind), each in documents.items():
                copy.rows("REPLACE INTO documents VALUES (?, ?, ?)", (owner, DOCUMENTS[kind], encoded(each)))
            # What was replaced would otherwise stay in the file's free pages.
            copy.rows("VACUUM")

    def close(self) -> None:
        self._database.close()

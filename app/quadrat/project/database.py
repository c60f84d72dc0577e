"""The SQLite file under a project: its tables, its version and its lock.

`user_version` is the format's version, and a newer one is refused untouched. The tables are:

- `scenes`: for each image, as JSON, its files by relative and absolute path, the analyst's choices and
  corrections, its recipe, its fingerprint and its grid.
- `steps`: the append-only log of each do, undo and redo, with its source and time.
- `changes`: what each step did to the classes, the labels, the drawn outlines or the map.
- `documents`: JSON by scene and name, as typed in `documents.py`.
- `attachments`: bytes by scene and name, such as the current model and the frozen map.

A change's labels are four rows of little-endian 64-bit integers: pixel (`row * width + column`), class code,
group and round. Each row is stored as differences, and deflated. Code 0 is "can't tell" and -1 erases a
label. Group and round are -1 where there is none.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from quadrat.io.offline import local_file
from quadrat.io.outputs import refuse_if_without_locks
from quadrat.messages import QuadratError

FORMAT_VERSION = 3
_APPLICATION_ID = int.from_bytes(b"QDRT")
_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE scenes (id INTEGER PRIMARY KEY, description TEXT NOT NULL);
CREATE TABLE steps (id INTEGER PRIMARY KEY, action TEXT NOT NULL, source TEXT, time TEXT NOT NULL);
CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    step INTEGER NOT NULL REFERENCES steps,
    kind TEXT NOT NULL,
    detail TEXT NOT NULL,
    labels BLOB
);
CREATE TABLE documents (scene INTEGER, name TEXT, content TEXT NOT NULL, PRIMARY KEY (scene, name));
CREATE TABLE attachments (scene INTEGER, name TEXT, content BLOB NOT NULL, PRIMARY KEY (scene, name));
COMMIT;
"""


class Database:
    """One writer at a time; a transaction is on disk when it returns. A reader gets a copy in memory."""

    def __init__(self, path: Path, *, create: bool = False, read_only: bool = False) -> None:
        self.path = (path if create else local_file(path)).resolve()
        self._lock = FileLock(f"{self.path}.lock", blocking=False, thread_local=False)
        self._connection: sqlite3.Connection | None = None
        try:
            with self._explained():
                if not read_only:
                    self._lock.acquire()
                # Opened by a worker, then used by the window's thread alone.
                self._connection = sqlite3.connect(self.path, check_same_thread=False)
                self._connection.execute("PRAGMA synchronous = FULL")
                if read_only:
                    with closing(self._connection) as stored:
                        self._connection = sqlite3.connect(":memory:", check_same_thread=False)
                        stored.backup(self._connection)
                if create:
                    self._connection.executescript(_SCHEMA)
            self._check_format()
        except QuadratError:
            self.close()
            raise

    @property
    def version(self) -> int:
        return int(self.rows("PRAGMA user_version")[0][0])

    def rows(self, query: str, arguments: Sequence[object] = ()) -> list[Any]:
        with self.transaction() as connection:
            return connection.execute(query, arguments).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        assert self._connection is not None, "the project is closed"
        with self._explained(), self._connection:
            yield self._connection

    def copy_to(self, path: Path) -> None:
        with self.transaction() as connection, closing(sqlite3.connect(path)) as copy:
            connection.backup(copy)

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None
        if self._lock.is_locked:
            # No litter beside the project. Windows refuses, but there the lock tidies up after itself.
            with suppress(OSError):
                Path(self._lock.lock_file).unlink()
            self._lock.release()

    def _check_format(self) -> None:
        if self.rows("PRAGMA application_id") != [(_APPLICATION_ID,)]:
            raise QuadratError(
                "{path} is not a Quadrat project. Choose a file that Quadrat saved.", path=self.path
            )
        if self.version > FORMAT_VERSION:
            raise QuadratError(
                "{path} was saved by a newer Quadrat. Update Quadrat to open it.", path=self.path
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Timeout as error:
            raise QuadratError(
                "{path} is open in another Quadrat window. Work there, or close that window first.",
                path=self.path,
            ) from error
        except (OSError, sqlite3.OperationalError, sqlite3.DataError) as error:
            refuse_if_without_locks(self.path, error)
            raise QuadratError(
                "{path} cannot be written: {cause}. All earlier work is safe in it. Free some disk space "
                "or save the project in a folder that you can write to, then try again.",
                path=self.path,
                cause=getattr(error, "strerror", None) or error,
            ) from error
        except sqlite3.DatabaseError as error:
            raise damaged(self.path, error) from error


def damaged(path: Path, cause: Exception) -> QuadratError:
    return QuadratError(
        "{path} is damaged, or is not a Quadrat project: {cause}. Open a backup copy of it.",
        path=path,
        cause=cause,
    )

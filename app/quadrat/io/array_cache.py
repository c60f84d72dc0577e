"""Costly arrays kept on disk under the hash of what they were made from. Losing one only costs time."""

import os
import threading
from contextlib import suppress
from pathlib import Path

import numpy as np

from quadrat.arrays import Array

MOST_BYTES = 2 * 2**30


class ArrayCache:
    """Any thread or process may use it. The least recently used arrays go first."""

    def __init__(self, folder: Path, most_bytes: int = MOST_BYTES) -> None:
        self._folder, self._most_bytes = folder, most_bytes
        self._until_pruning = 0

    def get(self, key: str) -> Array | None:
        """The array that was put under this key, or None if it is gone or damaged."""
        path = self._folder / f"{key}.npz"
        # An archive, for its checksum. Its readers raise a dozen kinds of error on damaged bytes.
        with suppress(Exception), path.open("rb") as file:
            array: Array = np.load(file, allow_pickle=False)["array"]
            path.touch()
            return array
        return None

    def put(self, key: str, array: Array) -> None:
        """Stores an array if the disk allows it, and now and then deletes the least recently used."""
        draft = self._folder / f"{key}-{os.getpid()}-{threading.get_ident()}.npz"
        with suppress(OSError):
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            np.savez(draft, array=array)
            draft.replace(self._folder / f"{key}.npz")
            self._until_pruning -= array.nbytes
            if self._until_pruning < 0:
                self._until_pruning = self._most_bytes // 20
                self._prune()

    def _prune(self) -> None:
        entries = sorted(
            ((path.stat(), path) for path in self._folder.glob("*.npz")), key=lambda each: -each[0].st_mtime
        )
        room = self._most_bytes - self._until_pruning
        for status, path in entries:
            if (room := room - status.st_size) < 0:
                path.unlink(missing_ok=True)

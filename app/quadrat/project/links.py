"""How a project remembers files, so that it finds them again after it has moved with them or without them."""

import json
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec

Stored = TypeVar("Stored")


@dataclass(frozen=True)
class Links:
    """Writes and reads a document or a scene's record as JSON, with each `Path` as a link."""

    folder: Path
    """The project's."""
    image_move: tuple[Path, Path] | None = None
    """Where the folder of its first image was, and where it is."""

    def to_json(self, stored: object) -> str:
        return json.dumps(msgspec.to_builtins(stored, enc_hook=self._link))

    def from_json(self, text: str, kind: type[Stored]) -> Stored:
        # Not with msgspec's own parser, which refuses the NaN that a nodata value may be.
        plain = json.loads(text)
        return msgspec.convert(plain, kind, dec_hook=lambda _kind, link: self._follow(link), str_keys=True)

    def _follow(self, link: dict[str, str] | str) -> Path:
        """The file near the project if it is there, else the one where it was."""
        if isinstance(link, dict):
            nearby = Path(os.path.normpath(self.folder / link["relative"]))
            return nearby if nearby.exists() else Path(link["absolute"])
        # Format 2 kept overlays and the sharper image by their absolute paths alone.
        path = Path(link)
        old, new = self.image_move or (self.folder, self.folder)
        with_image = Path(os.path.normpath(new / _relative(path, old)))
        return next(filter(Path.exists, (with_image, path, self.folder / path.name)), path)

    def _link(self, path: Path) -> dict[str, str]:
        """Relative, for a folder that moves whole, and absolute, for a project that moves alone."""
        return {"relative": _relative(path, self.folder).as_posix(), "absolute": path.as_posix()}


def with_paths(stored: Stored, new_place: Callable[[Path], Path]) -> Stored:
    """A copy of a document or a record in which every file is where `new_place` says."""
    plain = msgspec.to_builtins(stored, enc_hook=lambda path: str(new_place(path)))
    return msgspec.convert(plain, type(stored), dec_hook=lambda _kind, text: Path(text), str_keys=True)


def paths_in(stored: Sequence[Any]) -> list[Path]:
    """Every file that these documents or records name, once."""
    found: dict[Path, None] = {}
    msgspec.to_builtins(stored, enc_hook=found.setdefault)
    return list(found)


def _relative(path: Path, folder: Path) -> Path:
    return Path(os.path.relpath(path, folder)) if path.drive == folder.drive else path

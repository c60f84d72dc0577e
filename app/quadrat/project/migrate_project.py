"""Brings a project in format 1 or 2 up to the current format, one format at a time.

Their signatures can be checked only against the image, so `migrate_signatures` renews those on opening.
"""

import json
from collections import defaultdict
from typing import Any

from quadrat.examples import RESOURCES
from quadrat.project.database import Database

UNCONFIRMED = "format 1: "
"""Stands before a fingerprint that was made the old way."""


def upgrade_project(database: Database) -> None:
    if database.version == 1:
        _from_format_1(database)
    if database.version == 2:
        _from_format_2(database)


def _from_format_2(database: Database) -> None:
    """Every field that format 3 adds has a default, so the stored documents stay as they are."""
    database.rows("PRAGMA user_version = 3")


def _from_format_1(database: Database) -> None:
    """Its loose JSON documents become typed ones."""
    documents: dict[int, dict[str, Any]] = defaultdict(dict)
    for scene_id, name, content in database.rows("SELECT * FROM documents"):
        documents[scene_id][name] = json.loads(content)
    scenes = [
        (json.dumps(_scene(json.loads(text), documents[number])), number)
        for number, text in database.rows("SELECT id, description FROM scenes")
    ]
    whole = documents.pop(0, {})
    rows = [
        (0, "index", {"current_scene": whole.get("current scene", 1), "imported": whole.get("imported", [])})
    ]
    rows += [(number, *entry) for number, own in documents.items() for entry in _documents(own).items()]
    with database.transaction() as connection:
        connection.execute("DELETE FROM documents")
        connection.executemany("UPDATE scenes SET description = ? WHERE id = ?", scenes)
        connection.executemany(
            "INSERT INTO documents VALUES (?, ?, ?)", [(*row[:2], json.dumps(row[2])) for row in rows]
        )
        connection.execute("PRAGMA user_version = 2")


def _scene(old: dict[str, Any], documents: dict[str, Any]) -> dict[str, Any]:
    spec, fingerprint = old.pop("spec"), old.pop("fingerprint")
    # Its files were stacked as bands, whatever their dates and places.
    spec["combine"] = "bands"
    spec["used_bands"] = documents.get("used bands")
    if spec["paths"][0]["absolute"].lower().endswith(".h5"):
        # Its model was trained with NEON's water-vapour bands.
        spec["kept_bands"] = list(range(426))
    for path in spec["paths"]:
        # A checkout kept the examples inside the package.
        if example := path["absolute"].partition("quadrat/resources/examples/")[2]:
            path["absolute"] = (RESOURCES / "examples" / example).as_posix()
    return {"spec": spec, "fingerprint": fingerprint and UNCONFIRMED + fingerprint, "stored_grid": old}


def _documents(old: dict[str, Any]) -> dict[str, Any]:
    display, model = old.get("display", {}), old.get("model", {})
    new = {
        "settings": old.get("settings", {}),
        "rounds": {
            "rounds": list(zip(old.get("rounds", []), old.get("strategies", []), strict=True)),
            "first_open": old.get("first open round", 0),
            "state": _state(old.get("memory", {})),
        },
        "model": {"digest": model.get("digest", ""), "state": _state(model.get("memory", {}))},
        "curves": {"points": old.get("curves", {})},
        "view": {
            "step": "validate" if old.get("validating") else "label",
            "bands": display.get("bands"),
            "clip": display.get("clip"),
            "backdrop": old.get("reference image"),
            "notes_seen": old.get("notes seen", ""),
        },
    }
    if validation := old.get("validation"):
        sample = validation["sample"]
        strata = {code: [*stratum, code] for code, *stratum in sample["frame"]}
        sample["frame"] = {"strata": strata, "in_hectares": sample.pop("in_hectares")}
        new["validation"] = {
            "sample": sample,
            "map_signature": validation["map"],
            "ground_signature": validation["extent"],
        }
    return new


def _state(memory: dict[str, Any]) -> dict[str, Any]:
    # The watched pixels are others now, so only how much each round changed carries over.
    state: dict[str, Any] = {"history": [[*entry[:4], ""] for entry in memory.get("watch", [])]}
    return state | {
        "strategies": {name: own for name, own in memory.items() if name not in ("watch", "choice", "pool")}
    }

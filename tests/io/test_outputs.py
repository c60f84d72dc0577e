import errno
import os
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from maps import contents
from quadrat.io.outputs import (
    Inputs,
    check_output,
    from_spreadsheet_text,
    output_folder,
    spreadsheet_text,
    staged,
)
from quadrat.messages import QuadratError


@pytest.fixture
def earlier(tmp_path):
    paths = [tmp_path / name for name in ("map", "confidence", "legend", "style")]
    for path in paths:
        path.write_text("old")
    return paths


def replace_all_but_the_style(paths):
    with staged(*paths[:2], sidecars=paths[2:]) as drafts:
        for draft in (*drafts, drafts[0].with_name("legend"), drafts[0].with_name("scratch")):
            draft.write_text("new")


def test_files_and_sidecars_are_replaced_together(tmp_path, earlier):
    replace_all_but_the_style(earlier)
    assert contents(tmp_path) == dict.fromkeys(("map", "confidence", "legend"), b"new")


@pytest.mark.parametrize("locked", ["map", "confidence", "legend", "style"])
def test_one_locked_file_keeps_all_as_they_were(tmp_path, earlier, monkeypatch, locked):
    move = Path.replace

    def move_unless_locked(source, target):
        if tmp_path / locked in (source, target):
            raise PermissionError(errno.EACCES, "In use")
        return move(source, target)

    before = contents(tmp_path)
    monkeypatch.setattr(Path, "replace", move_unless_locked)
    with pytest.raises(QuadratError, match="In use"):
        replace_all_but_the_style(earlier)
    assert contents(tmp_path) == before


def test_a_draft_that_was_never_written_removes_nothing(tmp_path, earlier):
    before = contents(tmp_path)
    with pytest.raises(QuadratError), staged(*earlier[:2]) as [draft, _]:
        draft.write_text("new")
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("scene.tif", "scene.tif"),
        ("scene.tif", "SCENE.TIF"),
        ("scene.tif", "folder/../scene.tif"),
        ("scene.tif", "scene.tif.aux.xml"),
        ("scene.bsq", "scene.hdr"),
        ("scene.hdr", "scene.img"),
        ("plots.SHP", "plots.dbf"),
    ],
)
def test_an_input_and_its_parts_are_never_written(tmp_path, source, output):
    (tmp_path / "folder").mkdir()
    (tmp_path / source).touch()
    with pytest.raises(QuadratError, match="damage the input"):
        check_output(tmp_path / output, [tmp_path / source])


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_a_link_to_an_input_is_that_input(tmp_path, link):
    ground, alias = tmp_path / "scene.tif", tmp_path / "alias.tif"
    ground.touch()
    with suppress(OSError):
        link(alias, ground)
    if not alias.exists():
        pytest.skip("This system does not let its user make links")
    for output, source in ((alias, ground), (ground, alias)):
        with pytest.raises(QuadratError, match="damage the input"):
            check_output(output, [source])


def test_inputs_that_are_passed_on_are_not_looked_at_again(tmp_path, monkeypatch):
    many, looks, realpath = Inputs(tmp_path / f"{number}.tif" for number in range(100)), [], os.path.realpath
    monkeypatch.setattr(os.path, "realpath", lambda path, **how: looks.append(path) or realpath(path, **how))
    inputs = Inputs([tmp_path / "own.tif"], many)
    check_output(tmp_path / "map.tif", inputs)
    assert len(looks) < 100
    assert len(list(inputs)) == 101
    for name in ("own.tif", "57.TFW"):
        with pytest.raises(QuadratError, match="damage the input"):
            check_output(tmp_path / name, inputs)


def test_an_input_is_not_removed_as_a_stale_sidecar(earlier):
    with (
        pytest.raises(QuadratError, match="damage"),
        staged(earlier[0], sidecars=earlier[2:], inputs=earlier[3:]),
    ):
        pass


def test_a_product_folder_takes_new_files_but_keeps_its_own(tmp_path, earlier):
    check_output(tmp_path / "new.tif", [tmp_path])
    with pytest.raises(QuadratError, match="damage the input"):
        check_output(earlier[0], [tmp_path])


@pytest.mark.parametrize(
    ("name", "cause"),
    [("missing/map", "does not exist"), (".", "folder"), ("map", "already exists"), ("x" * 300, "cannot be")],
)
def test_refusals_name_the_cause(tmp_path, earlier, name, cause):
    with pytest.raises(QuadratError, match=cause):
        check_output(tmp_path / name, overwrite=False)


def test_a_new_folder_stays_only_if_the_job_succeeds(tmp_path):
    with pytest.raises(KeyError), output_folder(tmp_path / "maps/2026"):
        raise KeyError
    assert not contents(tmp_path)
    with output_folder(tmp_path / "maps/2026"):
        (tmp_path / "maps/2026/file").touch()
    with pytest.raises(QuadratError, match="exists"), output_folder(tmp_path / "maps/2026/file"):
        pass


@given(st.text("'=+-@ \t\ra1水"))
def test_spreadsheet_text_is_no_formula_and_reads_back(text):
    cell = spreadsheet_text(text)
    assert not cell.lstrip().startswith(tuple("=+-@"))
    assert from_spreadsheet_text(cell) == text

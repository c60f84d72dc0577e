"""Two analysts: a project is packed, opened elsewhere, worked on, and merged back."""

import csv
import shutil
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import shapely
from affine import Affine
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import quadrat as api
from command_line import quadrat, quadrat_json
from image_files import cube, opened, write_envi, write_raster
from label_files import write_vector
from quadrat.io.labels.label_set import LabelOptions
from quadrat.labels import ERASED, Role
from quadrat.project.documents import Overlays, ZoneChoice
from quadrat.project.history import StepSource
from quadrat.project.project import Project
from quadrat.scene.label_reading import read_labels
from quadrat.scene.spec import Combine, SceneSpec
from quadrat.workflow.collection_opening import open_imagery
from quadrat.workflow.handover.disagreements import open_disagreements, settle
from quadrat.workflow.handover.merging import plan_merge
from quadrat.workflow.handover.packing import unpack
from quadrat.workflow.handover.pairing import ProjectPairing
from quadrat.workflow.handover.work import Work
from quadrat.workflow.session.results import LabelExport
from quadrat.workflow.session.starting import ImageMoved, open_project, start_project

PLACING = {"crs": "EPSG:32633", "transform": Affine(10, 0, 500_000, 0, -10, 6_000_000)}
CORNER = shapely.box(500_400, 5_999_630, 500_530, 5_999_700)


def shapes(path):
    path.parent.mkdir(exist_ok=True, parents=True)
    return write_vector(path, [CORNER], {"id": np.array([1])}, kind="Polygon")


def names_at(project):
    state = project.log.state
    labels, names = (
        state.labels(project.current_scene, Role.TRAINING),
        {c.code: c.name for c in state.classes},
    )
    return {
        pixel: names.get(code)
        for pixel, code in zip(labels.pixels.tolist(), labels.codes.tolist(), strict=True)
    }


def merged(ours, theirs):
    sides = Work.of(ours.project), Work.of(theirs.project)
    plan = plan_merge(*sides, ProjectPairing.proposed(*sides))
    plan.record(ours.project)
    return plan


@pytest.fixture
def first(tmp_path, monkeypatch):
    """A saved project whose image, mask and overlay lie in different folders."""
    monkeypatch.setenv("QUADRAT_AUTHOR", "first")
    (job := tmp_path / "office" / "job").mkdir(parents=True)
    image = write_raster(job / "image.tif", cube(), **PLACING)
    (job / "image.docx").write_text("an invoice")
    mask, roads = shapes(tmp_path / "office" / "masks" / "cloud.shp"), shapes(job / "gis" / "roads.shp")
    with closing(start_project(opened(image, masks=(mask,)))) as session:
        water, forest = (session.add_class(name).code for name in ("water", "forest"))
        session.label([1, 2, 3], [water, water, forest], StepSource.CLICK)
        session.label([60, 61, 62], forest, StepSource.REGION)
        session.project.store(Overlays((roads,)), ZoneChoice(roads))
        session.save_as(job / "site.quadrat")
        yield session


@pytest.fixture
def second(first, tmp_path, monkeypatch):
    api.pack(first.project.path, tmp_path / "site.zip", imagery=True)
    monkeypatch.setenv("QUADRAT_AUTHOR", "second")
    with closing(open_project(unpack(tmp_path / "site.zip", tmp_path))) as session:
        yield session


def test_a_pack_opens_with_nothing_else_left_and_holds_nothing_else(first, tmp_path):
    result = quadrat_json("pack", first.project.path, "--out", tmp_path / "site.zip", "--imagery")
    assert not [name for name in result["files"] if name.endswith(".docx")]
    with zipfile.ZipFile(tmp_path / "site.zip") as archive:
        assert str(tmp_path).encode() not in archive.read("site.quadrat")
    labels, counts = names_at(first.project), first.scene.area_counts()
    first.close()
    shutil.rmtree(tmp_path / "office")
    assert len(api.open_project(tmp_path / "site.zip").labels[1]) == len(labels)
    with closing(open_project(unpack(tmp_path / "site.zip", tmp_path))) as there:
        assert names_at(there.project) == labels and there.scene.area_counts() == counts
        [roads] = there.project.linked_files
        assert roads.with_suffix(".dbf").exists()
    assert unpack(tmp_path / "site.zip", tmp_path).parent.name == "site (2)"


def test_without_imagery_the_colleague_is_asked_for_it(first, tmp_path):
    (tmp_path / "office/job/gis/roads.shp").unlink()
    pack = api.pack(first.project.path, tmp_path / "site.zip")
    assert "roads.shp" in str(pack.notes[0]) and not any(name.endswith(".tif") for name in pack.files)
    first.close()
    own = (tmp_path / "office/job/image.tif").rename(tmp_path / "their copy.tif")
    with pytest.raises(ImageMoved) as asked:
        open_project(path := unpack(pack.path, tmp_path))
    with closing(open_project(path, {asked.value.missing: own})) as there:
        assert there.scene.has_masks


def test_an_envi_image_in_an_archive_is_packed_as_it_came(tmp_path):
    (tmp_path / "in").mkdir()
    write_envi(tmp_path / "in" / "cube.img", cube())
    archive = Path(shutil.make_archive(tmp_path / "download", "zip", tmp_path / "in"))
    with closing(start_project(opened(archive))) as session:
        pack = api.pack(session.project.path, tmp_path / "out.zip", imagery=True)
    assert [Path(name).suffix for name in pack.files] == [".quadrat", ".zip"]
    archive.unlink()
    open_project(unpack(pack.path, tmp_path)).close()


@pytest.mark.parametrize("as_format_2", [False, True])
def test_an_overlay_that_moved_with_the_project_is_found(first, tmp_path, as_format_2):
    if as_format_2:
        text = f'{{"paths": ["{first.project.linked_files[0].as_posix()}"]}}'
        first.project.log.database.rows("UPDATE documents SET content = ? WHERE name = 'overlays'", [text])
    first.close()
    new = (tmp_path / "office").rename(tmp_path / "home")
    open_project(new / "job/site.quadrat").close()
    alone = (new / "job/site.quadrat").rename(tmp_path / "site.quadrat")
    with closing(Project(alone)) as project:
        assert project.linked_files == [new / "job/gis/roads.shp"]


def test_a_merge_adds_lists_and_loses_nothing(first, second, tmp_path):
    water, forest = second.classes
    second.edit_class(replace(forest, name="woodland"))
    sand = second.add_class("sand")
    second.label([1, 2, 5, 6, 7], [forest.code, ERASED, sand.code, water.code, water.code], StepSource.CLICK)
    road = first.add_class("road")
    assert road.code == sand.code
    first.label([3, 6, 7], [ERASED, water.code, road.code], StepSource.CLICK)
    before, classes = names_at(first.project), first.classes

    plan = merged(first, second)
    assert plan.names == {"water": "water", "woodland": "forest", "sand": "sand"}
    assert names_at(first.project) == before | {5: "sand"}
    places = open_disagreements(first.project)
    assert [(each.pixel, each.theirs, each.their_author) for each in places] == [
        (1, forest.code, "second"), (2, 0, "second"), (7, water.code, "second")
    ]  # fmt: skip
    first.project.log.undo()
    assert (names_at(first.project), first.classes, open_disagreements(first.project)) == (
        before,
        classes,
        [],
    )
    first.project.log.redo()

    settle(first.project, places[:2], take_theirs=True)
    settle(first.project, places[2:], take_theirs=False)
    assert [names_at(first.project).get(pixel) for pixel in (1, 2, 7)] == ["forest", None, "road"]
    assert not merged(first, second).changes and not open_disagreements(first.project)

    for suffix in ("csv", "gpkg"):
        LabelExport.of(first.project).write(path := tmp_path / f"labels.{suffix}")
        assert sorted(read_labels(path, first.scene, LabelOptions()).pixels) == list(names_at(first.project))
    with (tmp_path / "labels.csv").open(encoding="utf-8-sig") as file:
        rows = {(row["row"], row["column"]): row for row in csv.DictReader(file)}
    assert [rows[at]["labelled_by"] for at in (("0", "1"), ("0", "5"), ("1", "7"))] == [
        "second",
        "second",
        "first",
    ]
    assert rows["1", "7"]["labelled_how"] == "region" and rows["1", "7"]["labelled_at"].endswith("Z")


STROKES = st.lists(st.tuples(st.integers(0, 8), st.sampled_from([ERASED, 0, 1, 2])), max_size=6)


@settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(STROKES, STROKES)
def test_our_labels_stay_and_each_new_one_of_theirs_is_taken_or_listed(first, second, ours, theirs):
    shared = names_at(second.project)
    for session, strokes in ((first, ours), (second, theirs)):
        for pixel, code in strokes:
            session.label(pixel, code, StepSource.CLICK)
    before = names_at(first.project)
    merged(first, second)
    after, listed = names_at(first.project), {each.pixel for each in open_disagreements(first.project)}
    assert all(after[pixel] == name for pixel, name in before.items() if name)
    for pixel, name in names_at(second.project).items():
        assert not name or name == shared.get(pixel) or after[pixel] == name or pixel in listed
    assert not merged(first, second).changes
    settle(first.project, open_disagreements(first.project), take_theirs=False)


def test_the_command_asks_about_another_image_and_changes_neither_project(first, tmp_path):
    other = write_raster(tmp_path / "later.tif", cube(seed=1), **PLACING)
    with closing(start_project(opened(other))) as theirs:
        theirs.label([1, 9], theirs.add_class("Trees").code, StepSource.CLICK)
        theirs.save_as(tmp_path / "theirs.quadrat")
    command = "merge", first.project.path, theirs.project.path, "--out", tmp_path / "both.quadrat"
    content = first.project.path.read_bytes()
    assert "--pair-image" in quadrat(*command).err
    pairs = (
        "--pair-image",
        "later=image",
        "--pair",
        "trees=forest",
        "--disagreements",
        tmp_path / "places.csv",
    )
    result = quadrat_json(*command, *pairs)
    assert (result["added"], result["disputed"], result["classes"]) == (1, 1, {"Trees": "forest"})
    assert "training,water,first,forest,first,1,0,1" in (tmp_path / "places.csv").read_text()
    assert first.project.path.read_bytes() == content
    with closing(open_project(tmp_path / "both.quadrat")) as both:
        assert names_at(both.project)[9] == "forest"


def test_labels_of_a_released_project_name_no_author(tmp_path):
    path = next((Path(__file__).parents[1] / "project" / "format_2").rglob("*.quadrat"))
    api.open_project(path).write_labels(tmp_path / "labels.csv")
    with (tmp_path / "labels.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert rows and all(row["labelled_at"] and not row["labelled_by"] for row in rows)


def test_collections_pack_and_merge_image_by_image_whatever_their_order(tmp_path):
    narrow, wide = (write_raster(tmp_path / f"{n}.tif", cube(width=n, seed=n)) for n in (40, 60))
    specs = (SceneSpec(paths, combine=Combine.COLLECTION) for paths in ((narrow, wide), (wide, narrow)))
    ours, theirs = (start_project(open_imagery(spec)) for spec in specs)
    with closing(ours), closing(theirs):
        pixels = [theirs.scene.grid.from_image(image, np.array([125]))[0] for image in (0, 1)]
        theirs.label(
            pixels, [theirs.add_class(name).code for name in theirs.scene.grid.names], StepSource.CLICK
        )
        pack = api.pack(theirs.project.path, tmp_path / "theirs.zip", imagery=True)
        open_project(unpack(pack.path, tmp_path)).close()
        merged(ours, theirs)
        found = {name: ours.scene.grid.place_of(pixel) for pixel, name in names_at(ours.project).items()}
    assert {name: (at[0], *at[2:]) for name, at in found.items()} == {"40": ("40", 3, 5), "60": ("60", 2, 5)}

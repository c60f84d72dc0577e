from contextlib import closing

import numpy as np
import shapely

from label_files import write_vector
from quadrat.project.history import StepSource
from quadrat.workflow.handover.packing import unpack
from quadrat.workflow.session.starting import open_project


def test_a_pack_goes_out_and_comes_back_with_a_disagreement(on_pines, tmp_path, monkeypatch):
    analyst, pack = on_pines, tmp_path / "pines.zip"
    analyst.choose_menu("pack")
    analyst.click_button("With the imagery")
    analyst.choose_file(pack)
    before = analyst.session.labels()
    monkeypatch.setenv("QUADRAT_AUTHOR", "<b>second")
    with closing(open_project(unpack(pack, tmp_path))) as theirs:
        theirs.label([before.pixels[0], 1], code := theirs.add_class("Pond").code, StepSource.CLICK)

    analyst.choose_menu("merge")
    analyst.choose_file(theirs.project.path)
    assert "New labels: 1." in analyst.dialog.summary.text()
    analyst.click_button("Merge")
    panel = analyst.workspace.drawer.page.widget
    assert [panel.table.item(0, column).text() for column in (1, 2)] == ["Pond", "<b>second"]
    panel.table.selectRow(0)
    assert analyst.state.question.focus == before.pixels[0]
    analyst.click_button("Take theirs")
    assert analyst.session.labels().counts[code] == 2 and not panel.isVisible()
    analyst.press("Ctrl+Z", "Ctrl+Z")
    assert np.array_equal(analyst.session.labels().columns, before.columns)

    analyst.open(pack)
    analyst.click_button("Unpack it here")
    assert analyst.session.project.path.parent.name == "pines (2)"


def test_a_missing_overlay_is_announced_until_it_is_found_or_given_up(on_carolina, tmp_path):
    analyst, grid, project = on_carolina, on_carolina.session.scene.grid, on_carolina.session.project.path
    line = shapely.LineString(np.transpose(grid.to_map(np.array([50, 200]), np.array([50, 200]))))
    paths = [
        write_vector(tmp_path / name, [line], {"id": np.array([1])}, grid.crs.to_wkt())
        for name in ("a.gpkg", "b.gpkg")
    ]
    analyst.choose_menu("add_overlay")
    analyst.choose_file(*paths)
    analyst.choose_menu("close")
    moved = paths[0].rename(tmp_path / "roads.gpkg")
    paths[1].unlink()
    analyst.open(project)
    banner = analyst.workspace.banner
    assert "a.gpkg, b.gpkg" in banner.text.text()
    analyst.click_button("Find it…")
    analyst.choose_file(moved)
    assert "a.gpkg" not in banner.text.text()
    analyst.click_button("Go on without it")
    assert analyst.session.project.linked_files == [moved] and not banner.isVisible()

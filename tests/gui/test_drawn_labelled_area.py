import numpy as np
import shapely

from label_files import write_vector
from quadrat.legend import the_rest


def test_the_rest_of_an_area_is_one_undo_step_and_changes_no_label(on_carolina, tmp_path):
    analyst, session = on_carolina, on_carolina.session
    before, classes, grid = session.labels(), session.classes, session.scene.grid
    corners = [(100, 100), (100, 300), (300, 300), (300, 100)]
    analyst.press("Home")
    analyst.choose_menu("labelled_area")
    for corner in (*corners, corners[0]):
        analyst.click_pixel(*corner)
    drawn = session.labels()
    assert np.array_equal(drawn.codes_at(before.pixels), before.codes)
    assert abs(drawn.counts[the_rest(session.classes).code] - 200**2) < 1500
    analyst.press("Ctrl+Z")
    assert session.classes == classes and len(session.labels()) == len(before)

    whole = shapely.Polygon(np.transpose(grid.to_map(*np.transpose(corners) * 10 - 1500)))
    analyst.choose_menu("import_labelled_area")
    analyst.choose_file(
        write_vector(tmp_path / "all.gpkg", [whole], {"id": np.array([1])}, grid.crs.to_wkt())
    )
    assert 25_000 < len(session.labels()) < 100_000
    assert np.array_equal(session.labels().codes_at(before.pixels), before.codes)

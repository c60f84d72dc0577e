import numpy as np
import shapely

from quadrat.progress import no_progress
from quadrat.tiles import Window
from quadrat.workflow.objects import drawing


def test_neighbours_give_way_to_the_pieces_of_a_vast_object_as_to_the_whole(monkeypatch):
    centres = shapely.points(np.mgrid[5:120:10, 5:120:10].reshape(2, -1).T)
    forest = shapely.box(0, 0, 120, 120).difference(shapely.union_all(shapely.buffer(centres, 3)))
    shapes = np.array([forest, *shapely.buffer(centres, 2.5)])

    def shifted(polygons):
        return np.array([polygons[0], *shapely.transform(polygons[1:], lambda xy: xy + 0.6)])

    def drawn():
        return drawing.redrawn(shapes, shifted, np.eye(2), Window(0, 0, 120, 120), no_progress)

    whole = drawn()
    monkeypatch.setattr(drawing, "_MOST_POINTS_A_PIECE", 300)
    assert (shapely.area(whole[1:]) < shapely.area(shapes[1:]) - 0.1).all()
    assert shapely.area(shapely.symmetric_difference(whole, drawn())).max() < 1e-9
    assert shapely.get_num_coordinates(drawing._Piece(forest).around(shapes[1])) <= 300

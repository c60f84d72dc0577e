"""How much ground each class has on the map, as the work goes on."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from quadrat.arrays import Array
from quadrat.gui.jobs import JobQueue
from quadrat.gui.state.learner import LearnerModel
from quadrat.gui.state.step import StepModel, WorkStep
from quadrat.io.areas import SQUARE_METRES_A_HECTARE
from quadrat.messages import tr
from quadrat.workflow.maps.census import MOST_POINTS, Census
from quadrat.workflow.maps.live_map import LiveMap
from quadrat.workflow.maps.live_parcel_map import LiveParcelMap
from quadrat.workflow.session.given_map import TiledGivenMap

_POINTS_WHILE_ASKING = 20_000
"""Few enough that the next question does not wait."""
_HECTARES_A_SQUARE_KILOMETRE = 100


class AreasModel(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, learner: LearnerModel, step: StepModel) -> None:
        super().__init__(parent)
        self._learner, self._step, self._counting = learner, step, JobQueue(self)
        self.census: Census | None = None
        self.by_code: Array | None = None
        """After the decision and the edits, but before clean-up."""
        self._counted: object = None
        learner.map_changed.connect(self.update)
        learner.map_changed.connect(self._sum_up)

    def update(self) -> None:
        shown = self._learner.live_map
        source: object
        if isinstance(shown, LiveParcelMap):
            source, count = shown, partial(shown.census)
        elif isinstance(shown, LiveMap) and shown.lattice.share_done:
            points = _POINTS_WHILE_ASKING if self._step.current is WorkStep.LABEL else MOST_POINTS
            source = shown.lattice, shown.lattice.share_done, shown.model.digest, points
            count = partial(Census.of, shown.lattice, shown.model, points)
        elif isinstance(shown, TiledGivenMap):
            source, count = shown.given, partial(Census.of_map, shown)
        else:
            self._counting.cancel()
            self._counted = None
            self._take(None)
            return
        if source != self._counted:
            self._counted = source
            self._counting.replace("", lambda _progress: count(), self._take)

    def text(self, area: float) -> str:
        """To three figures, in a unit that suits it and the whole map; as a share, if that has no units."""
        assert self.census is not None
        whole = float(self.census.weights.sum())
        if not self.census.in_hectares:
            return f"{area / whole:.1%}"
        if whole > 100_000 and not 0 < area < 1:
            return tr("{area} km²", area=_rounded(area / _HECTARES_A_SQUARE_KILOMETRE))
        return area_text(area) if area or whole < 1 else tr("{area} ha", area=0)

    def _take(self, census: Census | None) -> None:
        self.census = census if census and len(census.pixels) else None
        self._sum_up()

    def _sum_up(self) -> None:
        shown, census = self._learner.live_map, self.census
        self.by_code = census.areas(shown.decision, shown.edits) if shown and census else None
        self.changed.emit()


def area_text(hectares: float) -> str:
    """To three figures, and in square metres if it is under a hectare."""
    if hectares < 1:
        return tr("{area} m²", area=_rounded(hectares * SQUARE_METRES_A_HECTARE))
    return tr("{area} ha", area=_rounded(hectares))


def _rounded(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.10g}"

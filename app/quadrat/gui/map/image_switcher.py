"""At the foot of the map: which image of a collection is on show, and the way to its neighbours."""

from PySide6.QtCore import Qt

from quadrat.gui.actions import Actions
from quadrat.gui.map.view import MapView
from quadrat.gui.widgets import action_button, framed, label, row
from quadrat.io.collection_grid import CollectionGrid
from quadrat.messages import tr

_WIDEST_NAME = 200


def add_image_switcher(view: MapView, grid: CollectionGrid, actions: Actions) -> None:
    count, title = len(grid.names), label()
    title.setAccessibleName(tr("The image on show"))

    def follow() -> None:
        name = title.fontMetrics().elidedText(
            grid.names[view.image], Qt.TextElideMode.ElideMiddle, _WIDEST_NAME
        )
        title.setText(tr("{name} ({number} of {count})", name=name, number=view.image + 1, count=count))
        view.place_floating()

    actions.bind(
        earlier_image=lambda: view.show_image((view.image - 1) % count),
        later_image=lambda: view.show_image((view.image + 1) % count),
    )
    earlier, later = (action_button(actions[name], text=False) for name in ("earlier_image", "later_image"))
    view.float_over(framed("floating", row(earlier, title, later, margin=1, spacing=2)), None)
    view.image_changed.connect(follow)
    follow()

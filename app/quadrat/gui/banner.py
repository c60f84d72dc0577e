"""A line of news over the map, which takes no keys and waits to be dismissed."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QFrame, QPushButton

from quadrat.gui.widgets import GAP, MARGIN, TIGHT, button, label, row, styled
from quadrat.messages import tr


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        styled(self, "banner")
        self.text = label(wrap=True)
        self.offers: list[QPushButton] = []
        self._row = row(self.text, button(tr("Dismiss"), self.hide), margin=TIGHT)
        self._row.setContentsMargins(MARGIN, TIGHT, GAP, TIGHT)
        self._row.setStretch(0, 1)
        self.setLayout(self._row)
        self.hide()

    def announce(self, text: str, offers: Mapping[str, Callable[[], object]]) -> None:
        for old in self.offers:
            old.hide()
            old.deleteLater()
        self.offers = [button(name, partial(self._take, then)) for name, then in offers.items()]
        for offer in reversed(self.offers):
            self._row.insertWidget(1, offer)
        self.text.setText(text)
        self.show()

    def _take(self, then: Callable[[], object]) -> None:
        self.hide()
        then()

"""Says how to get the pretrained networks, where the imagery would gain from them and they are missing."""

from PySide6.QtCore import QObject

from quadrat.gui.banner import Banner
from quadrat.gui.dialogs.dialog import tell
from quadrat.gui.preferences import remember, remembered
from quadrat.gui.state.project_state import ProjectState
from quadrat.io.weights import WEIGHTS
from quadrat.messages import tr


class WeightsNotice(QObject):
    """Once each time that a project is opened, and never over other news."""

    def __init__(self, state: ProjectState, banner: Banner) -> None:
        super().__init__(state)
        self._state, self._banner, self._is_due = state, banner, not remembered("weights declined")
        state.learner.trained.connect(self._consider)

    def _consider(self) -> None:
        result = self._state.rounds.result
        if self._is_due and result and not self._banner.isVisible():
            self._is_due = False
            if result.inputs.loop.features.lacks_weights:
                self._banner.announce(
                    tr("This imagery maps better with the pretrained networks, which are not installed."),
                    {
                        tr("How to get them"): self._explain,
                        tr("Don't tell me again"): lambda: remember("weights declined", "yes"),
                    },
                )

    def _explain(self) -> None:
        text = tr(
            "In a terminal, run “quadrat weights”. It downloads 291 MB, once, into {folder}.\n\n"
            "With no network here, run it on another computer, bring that folder over, and run "
            "“quadrat weights --from FOLDER”.\n\n"
            "Then open this project again. Your labels stay, and the map uses the networks if they help.",
            folder=WEIGHTS.folder,
        )
        tell(self._banner, text)

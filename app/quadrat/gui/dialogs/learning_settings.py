"""How the rounds run and when they stop; and the clean-up of the map."""

from dataclasses import replace

from PySide6.QtWidgets import QDoubleSpinBox, QGroupBox, QWidget

from quadrat.features.cleanup import MAX_MAJORITY_SIZE, MAX_MINIMUM_PIXELS, Cleanup
from quadrat.gui.dialogs.dialog import Dialog, form
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import choice, label, number
from quadrat.io.areas import pixel_size
from quadrat.learning.classifiers.trainers import TRAINERS
from quadrat.learning.settings import LoopSettings
from quadrat.learning.strategies.registry import STRATEGIES
from quadrat.messages import tr


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, state: ProjectState) -> None:
        super().__init__(parent, tr("Learning settings"))
        self._state = state
        settings = state.session.settings
        loop = settings.loop
        self.batch = number(tr("Questions a round"), loop.batch, 1, 100)
        self.budget = number(
            tr("Stop after"),
            settings.budget or 0,
            0,
            100_000,
            lowest_means=tr("No limit"),
            suffix=tr(" questions"),
        )
        self.target = number(
            tr("Stop at an accuracy of"),
            round(100 * (settings.target or 0)),
            0,
            100,
            lowest_means=tr("No target"),
            suffix="%",
        )
        self.strategy = choice(
            tr("Strategy"), [(entry.title, name) for name, entry in STRATEGIES.items()], loop.strategy
        )
        self._description = label(wrap=True, muted=True)
        self._description.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.classifier = choice(
            tr("Classifier"), [(entry.title, name) for name, entry in TRAINERS.items()], loop.classifier
        )
        modes = [(tr("Chosen from the labels"), "auto"), (tr("Off: spectra alone"), "off"), (tr("On"), "on")]
        self.context = choice(tr("Spatial context"), modes, loop.context)
        self._c, self._gamma = _parameter("C", loop.c), _parameter(tr("Gamma"), loop.gamma)
        self._seed = number(tr("Seed"), loop.seed, 0, 999_999)
        advanced = QGroupBox(tr("Advanced"))
        advanced.setLayout(
            form(
                self.strategy,
                self._description,
                self.classifier,
                self.context,
                self._c,
                self._gamma,
                self._seed,
            )
        )
        self.strategy.currentIndexChanged.connect(self._describe)
        self._describe()
        note = tr(
            "The target is agreement with the reference set if there is one, and cross-validation if not."
        )
        self.present(
            form(self.batch, self.budget, self.target),
            label(note, wrap=True, muted=True),
            advanced,
            confirm_text=tr("OK"),
            width=480,
        )

    def _describe(self) -> None:
        self._description.setText(str(STRATEGIES[self.strategy.currentData()].description))

    def confirm(self) -> None:
        loop = LoopSettings(
            self.strategy.currentData(),
            self.classifier.currentData(),
            self.context.currentData(),
            self.batch.value(),
            self._seed.value(),
            self._c.value() or None,
            self._gamma.value() or None,
        )
        budget, target = self.budget.value() or None, self.target.value() / 100 or None
        self._state.set_settings(
            replace(self._state.session.settings, loop=loop, budget=budget, target=target)
        )


class CleanupDialog(Dialog):
    """The map behind it shows each choice at once, and can still be panned."""

    def __init__(self, parent: QWidget, state: ProjectState) -> None:
        super().__init__(parent, tr("Clean up the map"))
        self._state = state
        self._before = cleanup = state.session.settings.cleanup
        sizes = [(tr("Off"), 0), *((f"{size} × {size}", size) for size in range(3, MAX_MAJORITY_SIZE + 1, 2))]
        self.majority = choice(tr("Majority filter"), sizes, cleanup.majority_size)
        self.minimum = number(
            tr("Minimum mapping unit"),
            cleanup.minimum_pixels,
            1,
            MAX_MINIMUM_PIXELS,
            lowest_means=tr("Off"),
            suffix=tr(" px"),
        )
        self._area = label(muted=True)
        self._pixel_size = pixel_size(state.session.scene.grid)
        self.majority.currentIndexChanged.connect(self._preview)
        self.minimum.valueChanged.connect(self._preview)
        self.rejected.connect(self._restore)
        self._show_area()
        note = tr("The map shows the result as you choose. On a large scene, zoom to 1:1 to see it.")
        self.present(
            form(self.majority, self.minimum, self._area),
            label(note, wrap=True),
            confirm_text=tr("OK"),
            width=340,
            modal=False,
        )
        self.move(parent.mapToGlobal(parent.rect().topRight()).x() - self.width() - 16, self.y())

    def _show_area(self) -> None:
        if self._pixel_size and self.minimum.value() > 1:
            hectares = self.minimum.value() * self._pixel_size[0] * self._pixel_size[1] / 10_000
            self._area.setText(tr("Patches under {hectares:,.3g} ha are merged.", hectares=hectares))
        else:
            self._area.clear()

    def _preview(self) -> None:
        self._show_area()
        self._apply(
            Cleanup(self.majority.currentData(), self.minimum.value() if self.minimum.value() > 1 else 0)
        )

    def _restore(self) -> None:
        self._apply(self._before)

    def _apply(self, cleanup: Cleanup) -> None:
        self._state.set_settings(replace(self._state.session.settings, cleanup=cleanup))


def _parameter(name: str, value: float | None) -> QDoubleSpinBox:
    widget = QDoubleSpinBox(decimals=4, minimum=0, maximum=1e6, value=value or 0)
    widget.setAccessibleName(name)
    widget.setSpecialValueText(tr("Chosen from the labels"))
    return widget

"""How the rounds run and when they stop; and under Advanced, how the model learns and what it sees."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDoubleSpinBox, QTabWidget, QWidget

from quadrat.features.networks.network import NetworkExtractor
from quadrat.features.registry import FAMILIES
from quadrat.gui.dialogs.dialog import Dialog, form
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import (
    APART,
    GAP,
    STRETCH,
    TIGHT,
    check_box,
    choice,
    column,
    note,
    number,
    panel,
    row,
    section,
    sentence_case,
)
from quadrat.io.weights import WEIGHTS
from quadrat.learning.classifiers.trainers import TRAINERS
from quadrat.learning.strategies.registry import STRATEGIES
from quadrat.messages import QuadratError, tr


class FeatureChooser(QWidget):
    """Until the choice is fixed, the ticks show the families that are in use."""

    def __init__(self, state: ProjectState) -> None:
        super().__init__()
        loop, training = state.session.settings.loop, state.learner.training
        modes = [(tr("Automatic"), "auto"), (tr("Off: spectra alone"), "off"), (tr("On"), "on")]
        self.context = choice(tr("Spatial context"), modes, loop.context)
        self.is_fixed = check_box(tr("Use these features and no others"), bool(loop.features))
        in_use = loop.features or [each.name for each in (training.space.extractors if training else ())]
        self.boxes = {
            name: check_box(sentence_case(family.title), name in in_use) for name, family in FAMILIES.items()
        }
        unweighted = {
            name
            for name, family in FAMILIES.items()
            if issubclass(family, NetworkExtractor) and not WEIGHTS.has(family.checkpoint)
        }
        spatial = {name for name, family in FAMILIES.items() if family.halo}
        self._impossible = spatial if state.session.scene.is_table else unweighted
        families = column(*self.boxes.values(), spacing=TIGHT)
        families.setContentsMargins(APART + 2, 0, 0, 0)
        layout = column(form(self.context), self.is_fixed, families, spacing=GAP)
        if unweighted:
            layout.addWidget(note(tr("The networks need their weights. Run “quadrat weights” to get them.")))
        self.setLayout(layout)
        self.is_fixed.toggled.connect(self._enable)
        self._enable()

    def chosen(self) -> tuple[str, tuple[str, ...]]:
        """The context, and the families if they are fixed."""
        if not self.is_fixed.isChecked():
            return self.context.currentData(), ()
        ticked = tuple(name for name, box in self.boxes.items() if box.isChecked() and box.isEnabled())
        if not ticked:
            raise QuadratError("No feature is ticked under Advanced. Tick one, or let the labels choose.")
        return "auto", ticked

    def _enable(self) -> None:
        self.context.setEnabled(not self.is_fixed.isChecked())
        for name, box in self.boxes.items():
            box.setEnabled(self.is_fixed.isChecked() and name not in self._impossible)


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, state: ProjectState, *, advanced: bool = False) -> None:
        super().__init__(parent, tr("Learning settings"))
        self._state, self.tabs = state, QTabWidget()
        self.tabs.setAccessibleName(self.windowTitle())
        self.tabs.addTab(self._rounds_page(), tr("Rounds"))
        self.tabs.addTab(self._advanced_page(), tr("Advanced"))
        self.tabs.setCurrentIndex(advanced)
        self.present(self.tabs, confirm_text=tr("OK"), width=self.tabs.minimumSizeHint().width() + 4 * APART)

    def confirm(self) -> None:
        settings, (context, features) = self._state.session.settings, self.features.chosen()
        loop = replace(
            settings.loop,
            strategy=self.strategy.currentData(),
            classifier=self.classifier.currentData(),
            context=context,
            features=features,
            detail="quick" if features or context == "off" else settings.loop.detail,
            batch=self.batch.value(),
            seed=self._seed.value(),
            c=self._c.value() or None,
            gamma=self._gamma.value() or None,
        )
        budget, target = self.budget.value() or None, self.target.value() / 100 or None
        self._state.set_settings(replace(settings, loop=loop, budget=budget, target=target))

    def _rounds_page(self) -> QWidget:
        settings = self._state.session.settings
        self.batch = number(tr("Questions a round"), settings.loop.batch, 1, max(100, settings.loop.batch))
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
        fields = form(
            self.batch,
            note(tr("The next questions are chosen when a round ends. The gallery shows a whole round.")),
            self.budget,
            note(tr("“Can't tell” counts as an answer. You can go on after the stop.")),
            self.target,
            note(
                tr(
                    "The target is agreement with the reference set if there is one, "
                    "and cross-validation if not."
                )
            ),
        )
        fields.setVerticalSpacing(GAP)
        for field in (self.batch, self.budget, self.target):
            field.setFixedWidth(12 * self.fontMetrics().height())
        return panel(column(fields, STRETCH, margin=APART))

    def _advanced_page(self) -> QWidget:
        loop = self._state.session.settings.loop
        self.strategy = choice(
            tr("Strategy"), [(entry.title, name) for name, entry in STRATEGIES.items()], loop.strategy
        )
        self._description = note()
        self._description.setFixedHeight(3 * self.fontMetrics().lineSpacing())
        self._description.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.classifier = choice(
            tr("Classifier"), [(entry.title, name) for name, entry in TRAINERS.items()], loop.classifier
        )
        self._c, self._gamma = _parameter("C", loop.c), _parameter(tr("Gamma"), loop.gamma)
        self._seed = number(tr("Seed"), loop.seed, 0, 999_999)
        self.features = FeatureChooser(self._state)
        for box in (self.strategy, self.classifier):
            box.currentIndexChanged.connect(self._follow_choices)
        self._follow_choices()
        fields = form(self.strategy, self._description, self.classifier, self._c, self._gamma, self._seed)
        return panel(
            row(
                section(tr("How the model learns"), fields, STRETCH),
                section(tr("What the model sees"), self.features, STRETCH),
                margin=APART,
                spacing=2 * APART,
            )
        )

    def _follow_choices(self) -> None:
        self._description.setText(str(STRATEGIES[self.strategy.currentData()].description))
        self._gamma.setEnabled(self.classifier.currentData() == "svm")


def _parameter(name: str, value: float | None) -> QDoubleSpinBox:
    widget = QDoubleSpinBox(decimals=4, minimum=0, maximum=1e6, value=value or 0)
    widget.setAccessibleName(name)
    widget.setSpecialValueText(tr("Chosen from the labels"))
    return widget

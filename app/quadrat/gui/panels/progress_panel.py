"""How the map is coming on: a few figures, the curve, the balance, and what to do next."""

from PySide6.QtCore import Qt

from quadrat.accuracy.kinds import AccuracyKind
from quadrat.gui.dialogs.learning_settings import SettingsDialog
from quadrat.gui.figure_view import FigureView
from quadrat.gui.panels.balance_chart import BalanceChart
from quadrat.gui.panels.feature_chart import FeatureChart
from quadrat.gui.panels.lazy_panel import LazyPanel
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.strip import Readout
from quadrat.gui.theme import colours
from quadrat.gui.widgets import (
    GAP,
    MARGIN,
    STRETCH,
    TIGHT,
    button,
    check_box,
    column,
    heading,
    note,
    panel,
    row,
    scrolling,
    sentence_case,
    tooltip,
)
from quadrat.labels import Role
from quadrat.learning.classifiers.trainers import TRAINERS
from quadrat.learning.strategies.registry import STRATEGIES
from quadrat.legend import NO_CLASS
from quadrat.messages import Message, paragraph, tr
from quadrat.project.documents import Curves
from quadrat.render.line_chart import LineChart, Series
from quadrat.workflow.reporting.report_tables import headline, overall_text

_ROUNDS_TOLD = 3
_NAMES_TOLD = 2
_OTHER_CURVE = "#e69f00"


def progress_figures(state: ProjectState) -> list[Readout]:
    accuracy, training = state.learner.accuracy, state.learner.training
    count = state.session.label_counts[NO_CLASS + 1 :].sum()
    readings = [Readout(f"{count:,}", tr("label") if count == 1 else tr("labels"))]
    # Of a handful of labels, cross-validation says 100% or 0% by luck.
    if accuracy and state.learner.score and state.learner.score.toward_target is not None:
        kind = tr("agreement") if accuracy.kind is AccuracyKind.REFERENCE else tr("cross-validated")
        kind = tr("{figure}, by area", figure=kind) if accuracy.parcels else kind
        readings.append(Readout(overall_text(accuracy), kind, headline(accuracy)))
    if training and (share := training.changed_share) is not None:
        meaning = tr("The share of the map that the last round changed")
        readings.append(Readout(f"{share:.1%}", tr("changed"), meaning))
    return readings


def progress_curve(state: ProjectState) -> list[float]:
    accuracy, stored = state.learner.accuracy, state.session.project.document(Curves).points
    is_told = accuracy and state.learner.score and state.learner.score.toward_target is not None
    return [value for _, value in stored.get(accuracy.kind, [])] if accuracy and is_told else []


def next_move(state: ProjectState) -> str:
    """One sentence."""
    training, counts = state.learner.training, state.session.label_counts
    if training is None or training.model is None:
        return tr("Answer the questions on the right, and the map appears.")
    if state.learner.stop_reason or state.learner.is_dry:
        return tr("The questions are over, so go on to Finish.")
    if (
        len(state.session.labels(Role.DECLARED))
        and state.session.labels(Role.DECLARED).holds(state.question.waiting).any()
    ):
        return tr(
            "These parcels differ from their declarations. Give each its true class, or go on to Export."
        )
    if len(training.class_counts) == 1:
        return tr("The map appears as soon as a second class has a label.")
    if training.settled:
        return tr("The map has settled, so go on to Finish.")
    missing = [
        entry.name
        for entry in state.session.classes
        if entry.code in training.missing and not counts[entry.code]
    ]
    if 0 < len(missing) <= _NAMES_TOLD:
        return tr("Keep answering, and label {names} if you see any.", names=", ".join(missing))
    return tr("Keep answering: more labels are likely to help.")


class ProgressPanel(LazyPanel):
    def __init__(self, state: ProjectState) -> None:
        super().__init__(state)
        self.headline, self._remarks, self._about_balance, self.details = note(), note(), note(), note()
        self.chart, self.balance = FigureView(tr("Learning curve")), FigureView(tr("Balance"))
        self.features = FigureView(tr("What the model sees"))
        self.chart.setMinimumHeight(130)
        self.balance.setMaximumHeight(190)
        self.show_details = check_box(tr("Show the parameters"))
        for each in (self.headline, self._remarks, self.details):
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        settings = button(tr("Advanced…"), lambda: SettingsDialog(self, state, advanced=True))
        layout = column(spacing=TIGHT)
        for figure, stretch, title, words in (
            (self.chart, 5, tr("Learning curve"), [self.headline]),
            (self.balance, 2, tr("Labels by class"), [self._about_balance]),
            (self.features, 0, tr("What the model sees"), []),
        ):
            layout.addLayout(column(heading(title), *words, spacing=2))
            layout.addWidget(figure, stretch)
            layout.addSpacing(MARGIN if stretch else 0)
        layout.addLayout(
            column(self._remarks, row(self.show_details, STRETCH, settings), self.details, spacing=GAP)
        )
        self.setLayout(column(scrolling(panel(layout))))
        for signal in (state.changed, state.learner.trained, state.learner.scored, self.show_details.toggled):
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        state, accuracy, training = self.state, self.state.learner.accuracy, self.state.learner.training
        self.headline.setText(str(accuracy.title) if accuracy else tr("No accuracy yet"))
        self.headline.setToolTip(tooltip(headline(accuracy)) if accuracy else "")
        self.chart.show_figure(self._curves(), tr("The learning curve starts after the first round."))
        counts = state.session.label_counts
        bars = [(entry, int(counts[entry.code])) for entry in state.session.classes]
        self.balance.show_figure(
            BalanceChart(bars) if any(count for _, count in bars) else None, tr("No labels yet")
        )
        self._about_balance.setText(
            tr("The more uneven the bars, the more Ba-AL asks about the small classes.")
        )
        self._about_balance.setVisible(state.session.settings.loop.strategy.startswith("ba-al"))
        self.features.show_figure(self._features(), tr("There is no model until a pixel has a label."))
        self.features.fit_height()
        self.features.setAccessibleDescription(training.choice if training else "")
        remarks = [*training.notes] if training else []
        if suspects := state.learner.score and len(state.learner.score.suspects):
            remarks.append(
                Message("Labels worth a second look: {count}. See the Labels tab.", count=suspects)
            )
        self._remarks.setText(paragraph(*remarks))
        self._remarks.setVisible(bool(remarks))
        self.details.setText("\n".join(self._parameters()))
        self.details.setVisible(self.show_details.isChecked())

    def _features(self) -> FeatureChart | None:
        training = self.state.learner.training
        if training is None or training.model is None:
            return None
        space = training.model.space
        return FeatureChart(
            [(sentence_case(each.title), space.weights[each.name]) for each in space.extractors]
        )

    def _curves(self) -> LineChart | None:
        accuracy, stored = self.state.learner.accuracy, self.state.session.project.document(Curves).points
        if not (accuracy and stored):
            return None
        # With one curve, the headline over it says its kind.
        series = [
            Series(
                str(kind.title) if len(stored) > 1 else "",
                colours().accent if kind is accuracy.kind else _OTHER_CURVE,
                *zip(*points, strict=True),
            )
            for kind, points in stored.items()
        ]
        return LineChart(series, tr("Labels"), tr("Accuracy"), percent=True)

    def _parameters(self) -> list[str]:
        state, training, loop = self.state, self.state.learner.training, self.state.session.settings.loop
        lines = [tr("Questions answered: {count:,}.", count=state.rounds.asked)]
        if training is None or training.model is None:
            return lines
        if shares := training.changed_shares[-_ROUNDS_TOLD:]:
            told = ", ".join(f"{share:.1%}" for share in shares)
            lines.append(tr("Share of the map that the last rounds changed: {shares}.", shares=told))
        lines.append(
            tr(
                "Balance b = {balance:.2f}: the smallest class's labels over the largest's.",
                balance=training.balance,
            )
        )
        lines.append(f"{STRATEGIES[loop.strategy].title} · {TRAINERS[loop.classifier].title}")
        if loop.classifier == "svm" and not training.has_earlier_model:
            chosen = training.parameters
            lines[-1] += " " + tr("(C = {c:g}, gamma = {gamma:.2g})", c=chosen.c, gamma=chosen.gamma)
        return lines

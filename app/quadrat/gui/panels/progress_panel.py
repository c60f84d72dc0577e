"""How the map is coming on: the learning curve, how much it still changes, and what to do next."""

from PySide6.QtCore import Qt

from quadrat.accuracy.kinds import AccuracyKind
from quadrat.gui.figure_view import FigureView
from quadrat.gui.panels.lazy_panel import LazyPanel
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import STRETCH, column, heading, label, panel, row, scrolling
from quadrat.messages import paragraph, tr
from quadrat.project.documents import Curves
from quadrat.render.line_chart import LineChart, Series
from quadrat.workflow.reporting.report_tables import headline

_ROUNDS_TOLD = 3
_NAMES_TOLD = 4


class ProgressPanel(LazyPanel):
    def __init__(self, state: ProjectState) -> None:
        super().__init__(state)
        self.headline, self.words = heading(), label(wrap=True)
        self.headline.setWordWrap(True)
        self.words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.words.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.chart = FigureView(tr("Learning curve"))
        layout = row(
            scrolling(panel(column(self.headline, self.words, STRETCH, margin=2))), self.chart, margin=6
        )
        layout.setStretch(0, 3)
        layout.setStretch(1, 2)
        self.setLayout(layout)
        for signal in (state.changed, state.learner.scored):
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        accuracy = self.state.learner.accuracy
        self.headline.setText(headline(accuracy) if accuracy else tr("No accuracy yet"))
        self.words.setText("\n".join(self._sentences()))
        styles = {AccuracyKind.REFERENCE: "#2f8fd0", AccuracyKind.CROSS_VALIDATION: "#e69f00"}
        # With one curve, the headline beside it says its kind.
        stored = self.state.session.project.document(Curves).points
        series = [
            Series(str(kind.title) if len(stored) > 1 else "", styles[kind], *zip(*points, strict=True))
            for kind, points in stored.items()
        ]
        chart = LineChart(series, tr("Labels"), tr("Accuracy"), percent=True) if series and accuracy else None
        self.chart.show_figure(chart, tr("The learning curve starts after the first round."))

    def _sentences(self) -> list[str]:
        state, training = self.state, self.state.learner.training
        if training is None or training.model is None:
            return [
                tr(
                    "The first questions are spread over the kinds of pixel in the image. The map appears "
                    "when the round ends."
                )
            ]
        sentences = [tr("Questions answered: {count:,}.", count=state.rounds.asked)]
        if shares := training.changed_shares[-_ROUNDS_TOLD:]:
            told = ", ".join(f"{share:.1%}" for share in shares)
            changed = tr("Share of the map that the last rounds changed: {shares}.", shares=told)
            sentences[0] = paragraph(sentences[0], changed)
            sentences.append(
                tr("The map has settled: more labels are unlikely to help. Validate it next.")
                if training.settled
                else tr("More labels are likely to help.")
            )
        counts = state.session.labels().counts
        missing = [
            entry.name
            for entry in state.session.classes
            if entry.code in training.missing and not counts[entry.code]
        ]
        if missing:
            names = ", ".join(missing[:_NAMES_TOLD]) + ("…" if len(missing) > _NAMES_TOLD else "")
            sentences.append(
                tr("No label yet: {names}. If you know where one lies, click it on the map.", names=names)
            )
        if state.learner.score and state.learner.score.suspects:
            sentences.append(
                tr(
                    "Labels worth a second look: {count}. See the Labels tab.",
                    count=len(state.learner.score.suspects),
                )
            )
        sentences.append(str(training.choice))
        if state.session.settings.loop.classifier == "svm":
            chosen = training.parameters
            values = tr("(C = {c:g}, gamma = {gamma:.2g})", c=chosen.c, gamma=chosen.gamma)
            sentences[-1] = paragraph(sentences[-1], values.replace(" ", "\N{NO-BREAK SPACE}"))
        return [*sentences, *map(str, training.notes)]

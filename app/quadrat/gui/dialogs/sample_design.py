"""Designing a validation sample."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from quadrat.accuracy.allocation import allocate, expected_margin, proposed_size, suited
from quadrat.accuracy.design import MAX_SAMPLE_SIZE, USUAL_MINIMUM, Allocation, Design
from quadrat.accuracy.kinds import ReferenceSource
from quadrat.accuracy.strata import Frame
from quadrat.gui.dialogs.dialog import Dialog, form
from quadrat.gui.dialogs.reference_source import source_choice
from quadrat.gui.figure_view import TextTable
from quadrat.gui.widgets import choice, label, note, number
from quadrat.legend import MapClass, unclassified_ground
from quadrat.messages import tr


class DesignDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        frame: Frame,
        classes: Sequence[MapClass],
        seed: int,
        then: Callable[[Design, ReferenceSource], object],
    ) -> None:
        super().__init__(parent, tr("Validate the map"))
        self._frame, self._then = frame, then
        self._classes = [entry for entry in (*classes, unclassified_ground()) if entry.code in frame.members]
        self.margin = QDoubleSpinBox(minimum=0.5, maximum=25, value=5, decimals=1, prefix="± ", suffix="%")
        self.margin.setAccessibleName(tr("Precision wanted"))
        self.margin.setKeyboardTracking(False)
        kinds = [
            (tr("Most where the map is unsure, with a minimum a class"), Allocation.MINIMUM),
            (tr("In proportion to area"), Allocation.PROPORTIONAL),
            (tr("Equally"), Allocation.EQUAL),
        ]
        self.allocation = choice(tr("Shared among classes"), kinds)
        self.minimum = number(tr("Minimum a class"), USUAL_MINIMUM, 2, 1000)
        to_answer = tr("Parcels to answer") if frame.of_parcels else tr("Pixels to answer")
        self.sample_size = number(to_answer, 2, 2, MAX_SAMPLE_SIZE)
        self._seed = number(tr("Seed"), seed, 0, 999_999)
        self.source = source_choice(tr("You will find the classes"), ReferenceSource.SAME_IMAGE)
        self._table, self._expected = TextTable(tr("The sample by class")), label(wrap=True)
        self._table.setMinimumHeight(170)
        for signal in (
            self.margin.valueChanged,
            self.allocation.currentIndexChanged,
            self.minimum.valueChanged,
        ):
            signal.connect(self._propose)
        self.sample_size.valueChanged.connect(self._show_allocation)
        self._propose()
        introduction = tr(
            "The map is frozen as it would be exported. You then name a random sample of its pixels without "
            "seeing the map, and that gives its accuracy and each class's area, with 95% intervals."
        )
        if frame.of_parcels:
            introduction = tr(
                "The map is frozen as it would be exported. You then name a random sample of whole parcels "
                "without seeing the map, and that gives its accuracy by count and by area, with 95% "
                "intervals."
            )
        fields = form(self.source, self.margin, self.allocation, self.minimum, self.sample_size, self._seed)
        self.present(
            label(introduction, wrap=True),
            fields,
            self._table,
            self._expected,
            confirm_text=tr("Draw the sample"),
            width=500,
        )

    def _design(self) -> Design:
        return Design(
            self.sample_size.value(),
            Allocation(self.allocation.currentData()),
            self.minimum.value(),
            self._seed.value(),
        )

    def _propose(self) -> None:
        design = self._design()
        self.minimum.setEnabled(design.allocation is Allocation.MINIMUM)
        self.sample_size.setValue(
            proposed_size(self._frame, self.margin.value() / 100, design.allocation, design.minimum)
        )
        self._show_allocation()

    def _show_allocation(self) -> None:
        design, sizes = self._design(), self._frame.by_class().sizes
        frame, total = suited(self._frame, design), sum(sizes.values())
        counts = allocate(frame, design)
        shares = {code: sum(counts[each] for each in own) for code, own in frame.members.items()}
        self._table.show_rows(
            [
                tr("Class"),
                tr("Share of the parcels") if frame.of_parcels else tr("Share of the map"),
                tr("In the sample"),
            ],
            [
                [entry.name, f"{sizes[entry.code] / total:.1%}", f"{shares[entry.code]:,}"]
                for entry in self._classes
            ],
            [entry.colour for entry in self._classes],
        )
        figures = {"size": sum(shares.values()), "margin": expected_margin(self._frame, design)}
        self._expected.setText(
            tr(
                "With {size:,} parcels, expect the accuracy by count to within ± {margin:.1%}. The sample "
                "can be enlarged later.",
                **figures,
            )
            if frame.of_parcels
            else tr(
                "With {size:,} pixels, expect overall accuracy to within ± {margin:.1%}. The sample can be "
                "enlarged later.",
                **figures,
            )
        )

    def confirm(self) -> None:
        self._then(self._design(), ReferenceSource(self.source.currentData()))


class EnlargeDialog(Dialog):
    def __init__(self, parent: QWidget, size: int, then: Callable[[int], object]) -> None:
        super().__init__(parent, tr("Enlarge the sample"))
        self._then = then
        self.sample_size = number(tr("Pixels in all"), size + max(size // 2, 1), size + 1, MAX_SAMPLE_SIZE)
        text = tr("The {size:,} pixels that are in the sample stay, with their answers.", size=size)
        self.present(label(text, wrap=True), form(self.sample_size), confirm_text=tr("Enlarge"), width=360)

    def confirm(self) -> None:
        self._then(self.sample_size.value())


class SourceDialog(Dialog):
    """For answers that come back in a file."""

    def __init__(self, parent: QWidget, then: Callable[[ReferenceSource], object]) -> None:
        super().__init__(parent, tr("How were the reference classes found?"))
        self._then = then
        self.source = source_choice(tr("The classes were found"), ReferenceSource.UNSTATED)
        about = tr(
            "The report says how. Classes judged on the image that was mapped share its errors, so they "
            "give agreement with the interpreter, and not accuracy."
        )
        self.present(note(about), form(self.source), confirm_text=tr("OK"), width=460)

    def confirm(self) -> None:
        self._then(ReferenceSource(self.source.currentData()))

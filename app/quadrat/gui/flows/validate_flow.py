"""The Validate step: from freezing the map to the first blind question, and the sample's later life."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMessageBox, QWidget

from quadrat.accuracy.design import Design
from quadrat.accuracy.kinds import AccuracyKind, ReferenceSource
from quadrat.accuracy.sample import ValidationSample
from quadrat.gui.actions import Actions
from quadrat.gui.dialogs.dialog import choose_files, choose_output, tell
from quadrat.gui.dialogs.reference_source import state_source
from quadrat.gui.dialogs.sample_design import DesignDialog, EnlargeDialog, SourceDialog
from quadrat.gui.dialogs.zero_question import ask_about_zero
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.state.step import WorkStep
from quadrat.io.backgrounds import ZeroInDoubt
from quadrat.messages import QuadratError, paragraph, tr
from quadrat.progress import Progress
from quadrat.project.documents import ReferenceSources
from quadrat.workflow.reporting.validation_file import SampleOrigin, read_answers, read_unsure, write_sample
from quadrat.workflow.session import given_map, validating
from quadrat.workflow.session.rounds import RoundResult
from quadrat.workflow.session.validating import FrozenMap


class ValidateFlow:
    def __init__(self, parent: QWidget, state: ProjectState, actions: Actions) -> None:
        self._parent, self._state = parent, state
        self._session = session = state.session
        actions.bind(
            lambda: (
                state.learner.live_map
                and not (session.sample or session.scene.is_table or state.unfinished_task)
            ),
            design_sample=lambda: state.learner.when_trained(self._freeze),
        )
        actions.bind(
            lambda: session.sample,
            enlarge_sample=lambda: EnlargeDialog(parent, len(session.validation_pixels), self._enlarge),
            send_sample=lambda: choose_output(
                parent, tr("Send the sample to the field"), "validation sample", _kinds(), self._send
            ),
            read_sample=lambda: choose_files(
                parent, tr("Read answers from the field"), _kinds(), lambda paths: self._read(paths[0])
            ),
            new_sample=self._confirm_new_sample,
        )
        actions.bind(
            lambda: session.scene.is_one_image and not (state.step.is_blind or state.unfinished_task),
            open_map=lambda: choose_files(
                parent, tr("Open a map made elsewhere"), [], lambda paths: self._place_map(paths[0])
            ),
        )
        actions.bind(lambda: session.given_map and not state.step.is_blind, close_map=self._close_map)

    def _place_map(self, path: Path, zero_is_class: bool | None = None) -> None:
        scene = self._session.scene

        def place(progress: Progress) -> given_map.PlacedMap | ZeroInDoubt:
            try:
                return given_map.place_map(path, scene, progress, zero_is_class)
            except ZeroInDoubt as doubt:
                return doubt

        def then(found: given_map.PlacedMap | ZeroInDoubt) -> None:
            if isinstance(found, ZeroInDoubt):
                ask_about_zero(self._parent, found, partial(self._place_map, path))
            else:
                self._adopt_map(found)

        self._state.tasks.add(tr("Opening"), place, then)

    def _adopt_map(self, placed: given_map.PlacedMap) -> None:
        given_map.adopt_map(self._session, placed)
        self._state.go_to_step(WorkStep.VALIDATE)
        sentences = [tr("{name} is now the map that you edit, validate and export.", name=placed.path.name)]
        if placed.resampled:
            sentences.append(tr("Its grid differs, so each pixel of the image took the class at its centre."))
        if self._session.settings.cleanup.halo:
            sentences.append(tr("The clean-up that is set in Finish applies to it too."))
        self._state.announced.emit(paragraph(*sentences, *placed.notes), {})

    def _close_map(self) -> None:
        given_map.close_map(self._session)
        self._state.edited()

    def _confirm_new_sample(self) -> None:
        text = tr(
            "A new sample is stratified by the present map, and has to be answered anew. "
            "Unless the map's extent has changed, the one you have still gives a valid estimate."
        )
        start = partial(self._state.learner.when_trained, self._freeze)
        tell(self._parent, text, {tr("Draw a new sample"): start}, QMessageBox.Icon.Question)

    def _freeze(self, result: RoundResult) -> None:
        self._state.tasks.add(
            tr("Freezing the map"), validating.freezing_job(self._session, result), self._design
        )

    def _design(self, frozen: FrozenMap) -> None:
        if all(entry.left_out for entry in self._session.classes):
            raise QuadratError(
                "Every class is left out of the map, so there is nothing to validate. Put one back."
            )

        def draw(design: Design, source: ReferenceSource) -> None:
            def keep(sample: ValidationSample) -> None:
                self._keep(frozen, sample)
                self._state_source(source)

            self._state.tasks.add(tr("Drawing the sample"), partial(frozen.draw, design), keep)

        earlier = self._session.sample
        DesignDialog(
            self._parent,
            frozen.frame,
            frozen.description.classes,
            earlier.design.seed + 1 if earlier else 0,
            draw,
        )

    def _enlarge(self, size: int) -> None:
        frozen, sample = validating.frozen_map(self._session), self._session.sample
        assert sample is not None
        self._state.tasks.add(
            tr("Drawing the sample"), partial(frozen.enlarge, sample, size), partial(self._keep, frozen)
        )

    def _keep(self, frozen: FrozenMap, sample: ValidationSample) -> None:
        validating.keep_sample(self._session, frozen, sample)
        self._state.go_to_step(WorkStep.VALIDATE)

    def _state_source(self, source: ReferenceSource) -> None:
        state_source(self._state, AccuracyKind.DESIGN_BASED, source)

    def _send(self, path: Path) -> None:
        session = self._session
        assert session.sample is not None
        write_sample(
            path,
            session.sample,
            session.scene.grid,
            session.classes,
            SampleOrigin(session.project.title, session.project.document(ReferenceSources).sample),
            validating.answers(session),
            session.inputs,
            validating.unsure_pixels(session),
        )
        self._state.announced.emit(tr("Exported to {path}", path=path), {})

    def _read(self, path: Path) -> None:
        session = self._session
        assert session.sample is not None
        found = read_answers(path, session.sample, session.scene.grid, session.classes)
        changed = validating.take_field_answers(session, path, found, read_unsure(path, session.scene.grid))
        self._state.go_to_step(WorkStep.VALIDATE)
        text = tr("Answers read from {name}: {count:,}.", name=path.name, count=len(found))
        if changed:
            text = paragraph(
                text, tr("Earlier answers that they changed: {count:,}. Undo restores them.", count=changed)
            )
        self._state.announced.emit(text, {})
        stated = session.project.document(ReferenceSources).sample
        if stated in (ReferenceSource.SAME_IMAGE, ReferenceSource.UNSTATED):
            SourceDialog(self._parent, self._state_source)


def _kinds() -> list[str]:
    return [tr("GeoPackage (*.gpkg)"), tr("CSV (*.csv)")]

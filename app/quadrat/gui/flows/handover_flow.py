"""Packing the project, merging a colleague's, the name on labels, and linked files that have gone missing."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMessageBox, QWidget

from quadrat.gui.actions import Actions
from quadrat.gui.dialogs.dialog import NameDialog, choose_files, choose_output, tell
from quadrat.gui.dialogs.merge import MergeDialog
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.state.step import WorkStep
from quadrat.messages import paragraph, tr
from quadrat.progress import Progress
from quadrat.project import drafts
from quadrat.project.credits import current_author, set_author
from quadrat.workflow.handover.merging import Merge
from quadrat.workflow.handover.packing import Pack, pack_project
from quadrat.workflow.handover.pairing import ProjectPairing
from quadrat.workflow.handover.work import Work


class HandoverFlow:
    def __init__(self, parent: QWidget, state: ProjectState, actions: Actions) -> None:
        self._parent, self._state, self._project = parent, state, state.session.project
        prompt = tr("From now on, the labels that you give carry this name in exports and merges.")
        actions.bind(
            pack=self._ask_about_imagery,
            author=lambda: NameDialog(parent, tr("Your name"), prompt, set_author, current_author()),
        )
        actions.bind(
            lambda: not state.step.is_validating,
            merge=lambda: choose_files(
                parent,
                tr("Merge a colleague's project"),
                [tr("Project or pack (*.quadrat *.zip)")],
                lambda paths: self.merge(paths[0]),
            ),
        )

    def report_missing_files(self) -> None:
        """A lost overlay is no reason to interrupt the work, so this is a banner."""
        if missing := [path for path in self._project.linked_files if not path.exists()]:
            text = tr(
                "These files of the project are missing, so they are not shown or used: {names}.",
                names=", ".join(path.name for path in missing),
            )
            title = tr("Where is {name}?", name=missing[0].name)
            find = partial(
                choose_files, self._parent, title, [], lambda found: self._relink(missing, found[0])
            )
            self._state.announced.emit(
                text, {tr("Find it…"): find, tr("Go on without it"): partial(self._forget, missing[0])}
            )

    def merge(self, path: Path) -> None:
        ours = Work.of(self._project)

        def read(_progress: Progress) -> tuple[Work, ProjectPairing]:
            theirs = Work.read(path)
            return theirs, ProjectPairing.proposed(ours, theirs)

        self._state.drawing.add(
            tr("Opening"), read, lambda found: MergeDialog(self._parent, ours, *found, self._record)
        )

    def _record(self, merge: Merge) -> None:
        state = self._state
        merge.record(self._project)
        state.session.stored_spectra = self._project.stored_spectra()
        state.rounds.drop_open_questions()
        state.go_to_step(WorkStep.LABEL)
        state.announced.emit(paragraph(*merge.summary), {})

    def _relink(self, missing: list[Path], found: Path) -> None:
        """Its neighbours are looked for beside it."""
        beside = {path: found.with_name(path.name) for path in missing}
        self._project.relink({old: new for old, new in beside.items() if new.exists()} | {missing[0]: found})
        self._state.relinked.emit()
        self._state.edited()
        self.report_missing_files()

    def _forget(self, path: Path) -> None:
        self._project.forget(path)
        self._state.edited()
        self.report_missing_files()

    def _ask_about_imagery(self) -> None:
        text = tr(
            "The pack holds the project with its labels, masks, overlays and zones. Is the imagery to go in "
            "too? Leave it out if your colleague has it."
        )
        choices = {
            tr("With the imagery"): partial(self._choose_pack, True),
            tr("Without it"): partial(self._choose_pack, False),
        }
        tell(self._parent, text, choices, QMessageBox.Icon.Question)

    def _choose_pack(self, with_imagery: bool) -> None:
        def start(out: Path) -> None:
            work = partial(pack_project, self._project.path, out, with_imagery)
            self._state.tasks.add(tr("Packing"), work, self._announce)

        name = drafts.title_of(self._project.path)
        choose_output(self._parent, tr("Pack the project"), name, [tr("ZIP archive (*.zip)")], start)

    def _announce(self, pack: Pack) -> None:
        news = tr("Packed into {path} ({size:,.1f} MB).", path=pack.path, size=pack.path.stat().st_size / 1e6)
        show = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(pack.path.parent))
        self._state.announced.emit(paragraph(news, *pack.notes), {tr("Show the folder"): show})

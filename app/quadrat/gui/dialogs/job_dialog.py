"""A dialog that runs a long job from some choices, and can stop it."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialogButtonBox, QProgressBar, QPushButton, QWidget

from quadrat.gui.dialogs.dialog import Dialog
from quadrat.gui.jobs import Job, JobQueue
from quadrat.gui.widgets import APART, Item, button, row
from quadrat.messages import tr

_WIDTH = 1240
_POLL_MS = 200


class JobDialog(Dialog):
    """It changes nothing in the project, and needs none."""

    def __init__(self, parent: QWidget, title: str, start_text: str) -> None:
        super().__init__(parent, title)
        self.queue, self.bar = JobQueue(self), QProgressBar(maximum=1000)
        self.bar.setAccessibleName(tr("Progress"))
        self.start_button, self.stop_button = button(start_text, self.start), button(tr("Stop"), self.stop)
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._follow_job)

    def present_job(self, choices: QWidget, results: Item, afterwards: QPushButton, height: int = 0) -> None:
        self._choices = choices
        for each in (self.start_button, self.stop_button, afterwards):
            self.buttons.addButton(each, QDialogButtonBox.ButtonRole.ActionRole)
        self.queue.changed.connect(self.refresh)
        self.present(row(choices, results, spacing=APART), confirm_text=None, width=_WIDTH, height=height)
        self.start_button.setDefault(True)
        self.refresh()

    def start(self) -> None:
        raise NotImplementedError

    def stop(self) -> None:
        self.queue.cancel()

    def show_progress(self, job: Job) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        busy = self.queue.busy
        self._choices.setEnabled(not busy)
        self.start_button.setEnabled(not busy)
        self.stop_button.setEnabled(busy)
        self.bar.setVisible(busy)
        if busy:
            self._timer.start()
            self._follow_job()
        else:
            self._timer.stop()

    def done(self, result: int) -> None:
        self.queue.close()
        super().done(result)

    def _follow_job(self) -> None:
        job = self.queue.jobs[0]
        self.bar.setValue(round(self.bar.maximum() * job.done))
        self.show_progress(job)


def time_left(job: Job) -> str:
    if (seconds := job.seconds_left) is None:
        return ""
    if seconds < 90:
        return tr("About {seconds:,.0f} s left.", seconds=seconds)
    return tr("About {minutes:,.0f} min left.", minutes=seconds / 60)

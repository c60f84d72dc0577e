"""What is running in the background, how far it is, and a way to stop it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QToolButton, QWidget

from quadrat.gui.jobs import JobQueue
from quadrat.gui.widgets import TIGHT, label, row
from quadrat.messages import tr

_POLL_MS = 200


class JobBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._queues: Sequence[JobQueue] = ()
        self.title, self._bar = label(), QProgressBar(maximum=1000, textVisible=False)
        self._bar.setAccessibleName(tr("Progress"))
        self._bar.setFixedSize(140, 6)
        self.cancel = QToolButton()
        self.cancel.setText(tr("Cancel"))
        self.cancel.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.cancel.clicked.connect(self._cancel)
        self.cancel.setStyleSheet("padding: 0 4px")
        self.setLayout(row(self.title, self._bar, self.cancel))
        self.setContentsMargins(0, 0, TIGHT, 0)
        # The room stays taken, so that the window does not jump with every job.
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._show_job)
        self.hide()

    def watch(self, queues: Sequence[JobQueue]) -> None:
        """The first busy lane is the one shown."""
        for queue in self._queues:
            queue.changed.disconnect(self._wake)
        self._queues = queues
        for queue in queues:
            queue.changed.connect(self._wake)
        self._wake()

    @property
    def _shown(self) -> JobQueue | None:
        return next((queue for queue in self._queues if queue.busy), None)

    def _wake(self) -> None:
        if self.isVisible():
            self._show_job()
        elif not self._timer.isActive():
            self._timer.start()

    def _show_job(self) -> None:
        queue = self._shown
        self.setVisible(queue is not None)
        if queue is None:
            self._timer.stop()
            self.title.clear()
            return
        job = queue.jobs[0]
        self._bar.setValue(round(1000 * job.done))
        if (seconds := job.seconds_left) is None:
            self.title.setText(job.title)
        elif seconds < 90:
            self.title.setText(tr("{job}: {seconds:.0f} s left", job=job.title, seconds=seconds))
        else:
            self.title.setText(tr("{job}: {minutes:.0f} min left", job=job.title, minutes=seconds / 60))
        # Qt would take several turns to make room for a longer title, and paint it clipped meanwhile.
        for widget in (self, self.parentWidget(), self):
            if widget and (layout := widget.layout()):
                layout.activate()

    def _cancel(self) -> None:
        if queue := self._shown:
            queue.cancel()

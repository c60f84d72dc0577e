"""How much work the window does for one key press, by count."""

import threading
from collections import Counter

from quadrat.project.project import Project


def test_an_answer_refreshes_the_workspace_once_and_reads_few_documents(on_pines, monkeypatch):
    analyst, state, counts = on_pines, on_pines.state, Counter()
    analyst.press("1")
    document, side = Project.document, analyst.workspace.step.side

    def counted_document(*arguments):
        counts["documents"] += threading.current_thread() is threading.main_thread()
        return document(*arguments)

    monkeypatch.setattr(Project, "document", counted_document)
    monkeypatch.setattr(analyst.workspace.step, "side", lambda: counts.update(["workspace"]) or side())
    signals = {"step": state.step_changed, "classes": state.classes_changed, "scores": state.learner.scored}
    for name, signal in {**signals, "map": state.learner.map_changed}.items():
        signal.connect(lambda name=name: counts.update([name]))

    analyst.press("2")
    assert counts.pop("documents") <= 150
    assert counts == {"workspace": 1, "map": 1}

    counts.clear()
    analyst.press("Alt+3")
    assert (counts["step"], counts["classes"], counts["map"]) == (1, 0, 0)

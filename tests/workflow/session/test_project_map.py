"""Validation and export classify a project's scene once between them."""

from dataclasses import replace

from projects import exported, trained
from quadrat.decision import Decision
from quadrat.features.cleanup import Cleanup
from quadrat.progress import no_progress
from quadrat.project.history import StepSource
from quadrat.workflow.maps import mapping
from quadrat.workflow.session import validating


def test_the_scene_is_classified_again_only_for_another_model_or_decision(session, tmp_path, monkeypatch):
    calls, classify = [], mapping._planes
    monkeypatch.setattr(mapping, "_planes", lambda *arguments: calls.append(1) or classify(*arguments))
    result = trained(session)
    validating.freezing_job(session, result)(no_progress)
    once = len(calls)
    session.project.store(replace(session.settings, cleanup=Cleanup(3)))
    exported(session, result, tmp_path)
    assert len(calls) == once > 0
    session.project.store(replace(session.settings, decision=Decision(floor=70)))
    exported(session, result, tmp_path)
    session.label([100_000], [1], StepSource.CLICK)
    exported(session, trained(session), tmp_path)
    assert len(calls) == 3 * once

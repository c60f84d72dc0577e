from contextlib import closing

import numpy as np
import pytest

from class_maps import all_codes
from quadrat.examples import NORTH_CAROLINA
from quadrat.io.class_map import ClassMap
from quadrat.learning.settings import LoopSettings
from quadrat.legend import MapClass
from quadrat.project.documents import Settings
from quadrat.project.history import StepSource
from quadrat.scene.opening import open_scene
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.session.starting import start_project


@pytest.fixture(scope="session")
def truth():
    return all_codes(ClassMap(NORTH_CAROLINA.truth))


@pytest.fixture
def session(truth):
    """North Carolina with 30 labels each of developed ground, herbs, forest and water."""
    scene = open_scene(SceneSpec(NORTH_CAROLINA.images))
    with closing(start_project(scene)) as session:
        session.project.store(Settings(LoopSettings(context="off", c=10, gamma=0.5)))
        session.set_classes(
            [MapClass(code, name, f"#{code:06x}") for code, name in enumerate(NORTH_CAROLINA.class_names, 1)]
        )
        known, random = truth * scene.read(scene.grid.window).valid, np.random.default_rng(0)
        pixels = np.concatenate(
            [random.choice(np.flatnonzero(known == code), 30, False) for code in (1, 3, 5, 6)]
        )
        session.label(pixels, truth.flat[pixels], StepSource.CLICK)
        yield session

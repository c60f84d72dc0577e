"""The list of a scene's extra layers, from which one is removed or said to be elevation."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLayout

from quadrat.gui.widgets import button, check_box, label, row, tooltip, yielding
from quadrat.messages import tr
from quadrat.scene.extra_layer import SLOPE, names_elevation
from quadrat.scene.scene import Scene
from quadrat.scene.spec import Extra, SceneSpec


def layer_rows(scene: Scene, are_fixed: bool, then: Callable[[SceneSpec], object]) -> Iterator[QLayout]:
    spec, names = scene.spec, {band.name for band in scene.bands}

    def change(old: Extra, new: Extra | None, _checked: bool = False) -> None:
        extras = (new if extra is old else extra for extra in spec.extras)
        then(replace(spec, extras=tuple(filter(None, extras))))

    for extra in spec.extras:
        name, stem = yielding(label(extra.path.name)), extra.path.stem
        name.setToolTip(tooltip(extra.path))
        is_said = names_elevation(extra.path.name) if extra.is_elevation is None else extra.is_elevation
        has_slope = f"{stem}: {SLOPE}" in names or (is_said and not extra.path.is_file())
        slope = check_box(tr("Slope"), has_slope)
        slope.setToolTip(tooltip(tr("The layer is elevation in metres, and its slope is used too.")))
        slope.clicked.connect(partial(change, extra, Extra(extra.path, not has_slope)))
        remove = button(tr("Remove"), partial(change, extra, None))
        remove.setAccessibleName(tr("Remove {name}", name=extra.path.name))
        for control in (slope, remove):
            control.setEnabled(not are_fixed)
        layout = row(name, slope, remove)
        layout.setStretch(0, 1)
        yield layout

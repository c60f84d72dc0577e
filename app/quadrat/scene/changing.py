"""Other choices for an open scene. Bands are chosen by position, which shifts with dates and layers."""

from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace

from quadrat.scene.collection import Collection
from quadrat.scene.label_pairing import check_masks
from quadrat.scene.opening import open_scene
from quadrat.scene.scene import Scene
from quadrat.scene.spec import SceneSpec


def reopened(scene: Scene, spec: SceneSpec) -> Scene:
    """`spec` counts bands as `scene` does. Each choice stays with its band, wherever that comes to lie."""
    if isinstance(scene, Collection):
        return check_masks(scene.with_spec(spec))
    chosen = spec.left_out_bands or spec.mask_bands or spec.kept_bands
    if spec.resolves_like(scene.spec) and spec.indices == scene.spec.indices:
        return open_scene(spec, replace(scene.recipe, reflectance_scale=None))
    as_named = replace(spec, band_names=scene.spec.band_names, wavelengths=scene.spec.wavelengths)
    if not chosen or (as_named.resolves_like(scene.spec) and spec.indices == scene.spec.indices):
        return open_scene(spec)
    with ExitStack() as on_failure:
        plain = replace(spec, left_out_bands=(), mask_bands=(), kept_bands=())
        other = on_failure.enter_context(closing(open_scene(plain)))
        before, places = _identities(scene), {each: at for at, each in enumerate(_identities(other))}

        def followed(bands: Sequence[int]) -> tuple[int, ...]:
            return tuple(sorted(places[before[at]] for at in bands if before[at] in places))

        other = other.with_spec(
            replace(
                spec,
                left_out_bands=followed(spec.left_out_bands),
                mask_bands=followed(spec.mask_bands),
                kept_bands=followed(spec.kept_bands),
            )
        )
        on_failure.pop_all()
    return other


def _identities(scene: Scene) -> list[Hashable]:
    """A band is known by its file and its name, since its date may be what was corrected."""
    files = {image.date: image.files[:1] for image in scene.images}
    seen: Counter[Hashable] = Counter()
    found: list[Hashable] = []
    for band in scene.bands:
        key = band.role, files.get(band.date), band.channel if band.date and band.channel else band.name
        found.append((key, seen[key]))
        seen[key] += 1
    return found

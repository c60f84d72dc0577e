"""From files and folders to a collection, without opening every image."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from quadrat.io.areas import pixel_size
from quadrat.io.collection_grid import CollectionGrid
from quadrat.io.grid import Grid
from quadrat.io.rasters.band_file import raster_file
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.project.model_bands import ModelBands
from quadrat.scene.collection import SAMPLED_IMAGES, Collection, CollectionImage
from quadrat.scene.finding import FoundScene, find_scenes
from quadrat.scene.label_pairing import check_masks
from quadrat.scene.opening import open_scene
from quadrat.scene.resampling import Axis, coarsening, nominal_pixel_size, resampled_grid
from quadrat.scene.scene import Scene
from quadrat.scene.spec import Combine, SceneSpec

# The header of such a file gives the grid that its scene will have.
_PLAIN_SUFFIXES = frozenset({".tif", ".tiff", ".vrt", ".jp2", ".png", ".jpg", ".jpeg"})


def open_imagery(spec: SceneSpec, progress: Progress = no_progress) -> Scene:
    """One scene, or a collection if the spec says that its files are separate images."""
    if spec.combine is not Combine.COLLECTION:
        return open_scene(spec)
    members, notes = images_in(spec, progress=progress)
    return check_masks(collection_of(members, notes=notes))


def holds_several_images(spec: SceneSpec) -> bool:
    """Whether files that do not make one scene might be opened as a collection."""
    with suppress(QuadratError):
        return spec.combine is Combine.AUTO and len(find_scenes(spec.paths)) > 1
    return False


def collection_of(
    members: Sequence[CollectionImage], opened: Mapping[int, Scene] = {}, notes: Sequence[Message] = ()
) -> Collection:
    """The images that its samples come from are checked at once: in a small collection, all of them."""
    collection = Collection(members, ModelBands.of, opened)
    collection.notes += (*notes, *_pixel_size_notes(collection.grid))
    collection.open_images(collection.sampled_images)
    return collection


def members_of(scene: Scene) -> list[CollectionImage]:
    """A single image counts as a collection of one."""
    if isinstance(scene, Collection):
        return scene.members
    first = scene.spec.paths[0] if scene.spec.paths else Path("image_0")
    return [image_of(scene, first.parent.name if len(scene.spec.paths) > 1 else first.stem)]


def enlarged(
    scene: Scene, added: Sequence[CollectionImage], opened: Mapping[int, Scene] = {}, are_new: bool = True
) -> Collection:
    """The scene's image or images, and these after them. Some of those are checked at once."""
    earlier = members_of(scene)
    members = [
        *(replace(each, is_new=False) for each in earlier),
        *(replace(each, is_new=are_new) for each in added),
    ]
    if isinstance(scene, Collection):
        collection = scene.with_members(members, opened)
    else:
        collection = Collection(
            members, ModelBands.of, {**opened} if scene.spec.paths else {0: scene, **opened}
        )
    collection.notes += _pixel_size_notes(collection.grid)
    collection.open_images(range(len(earlier), len(members))[:SAMPLED_IMAGES])
    return collection


def image_of(scene: Scene, name: str) -> CollectionImage:
    if scene.is_table or isinstance(scene, Collection):
        raise QuadratError(
            "{path} is no single image, so it cannot be part of a collection.", path=scene.name
        )
    return CollectionImage(name, scene.spec, scene.grid, scene.fingerprint, scene.recipe)


def images_in(
    spec: SceneSpec, earlier: Sequence[CollectionImage] = (), progress: Progress = no_progress
) -> tuple[list[CollectionImage], list[Message]]:
    """The images among the spec's files and folders, each with the spec's choices; and notes on the rest.

    They come in the order given. The `earlier` images are passed over, and their names are not reused.
    """
    places = [path.absolute() for path in spec.paths]
    known = {path.resolve() for each in earlier for path in each.spec.paths}
    if missing := [path for path in places if not path.exists()]:
        raise QuadratError("{path} does not exist. Check its name and its folder.", path=missing[0])

    def origin(scene: FoundScene) -> int:
        own = scene.paths[0]
        return next((turn for turn, place in enumerate(places) if own.is_relative_to(place)), len(places))

    found = [each for each in find_scenes(places) if each.paths[0].resolve() not in known]
    found = sorted(found, key=origin)
    if not found:
        raise QuadratError("{path} is in the project already. Choose another image.", path=places[0])
    metres = spec.pixel_size or next((each.spec.pixel_size for each in earlier if each.spec.pixel_size), None)
    specs = [_own_spec(spec, each.paths) for each in found]
    headers = []
    for done, own in enumerate(specs):
        progress(done / len(specs))
        headers.append(_header(own))
    # Masks and maps often lie beside the images in a folder, and have one band where those have several.
    has_colour = any(count > 1 for _, count in headers)
    strays = [
        each for each, (_, count) in zip(found, headers, strict=True)
        if has_colour and count == 1 and each.paths[0] not in places
    ]  # fmt: skip
    names = distinct_names([each.name for each in found], [each.name for each in earlier])
    members = [
        _at_pixel_size(CollectionImage(name, own, grid), metres)
        for name, each, own, (grid, _) in zip(names, found, specs, headers, strict=True)
        if each not in strays
    ]
    note = Message(
        "These files have one band where the images have several, and were left out: {names}.",
        names=", ".join(
            [each.name for each in strays[:SAMPLED_IMAGES]] + ["…"] * (len(strays) > SAMPLED_IMAGES)
        ),
    )
    return members, [note] * bool(strays)


def distinct_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Maps are named after their images, and letter case does not part file names on Windows."""
    used, distinct = {name.casefold() for name in taken}, []
    for name in names:
        candidates = (name, *(f"{name}_{number}" for number in range(2, len(used) + 3)))
        distinct.append(next(each for each in candidates if each.casefold() not in used))
        used.add(distinct[-1].casefold())
    return distinct


def _own_spec(spec: SceneSpec, paths: tuple[Path, ...]) -> SceneSpec:
    """What was said of one file is no mistake for fitting none of the others."""
    return replace(
        spec,
        paths=paths,
        combine=Combine.AUTO,
        pixel_size=None,
        dates=tuple(
            entry for entry in spec.dates if any(own.is_relative_to(entry[0].absolute()) for own in paths)
        ),
        corrections=tuple(replace(each, must_match=False) for each in spec.corrections),
    )


def _header(spec: SceneSpec) -> tuple[Grid, int]:
    """An image's grid and its number of bands."""
    if len(spec.paths) > 1 or spec.paths[0].suffix.lower() not in _PLAIN_SUFFIXES:
        with closing(open_scene(replace(spec, is_one_of_many=True))) as scene:
            return scene.grid, len(scene.bands)
    file = raster_file(spec.paths[0], spec.variable, spec.encoding)
    file.source.close()
    return file.grid, len(file.bands)


def _at_pixel_size(image: CollectionImage, metres: float | None) -> CollectionImage:
    """An image whose pixels are that large already, or of no known size, stays as it is."""
    grid = image.grid
    if not metres or min(nominal_pixel_size(grid) or [metres]) >= metres:
        return image
    across, down = coarsening(grid, metres, image.spec.paths[0])
    coarser = resampled_grid(grid, Axis(grid.height, down), Axis(grid.width, across))
    return replace(image, spec=replace(image.spec, pixel_size=metres), grid=coarser)


def _pixel_size_notes(grid: CollectionGrid) -> tuple[Message, ...]:
    if pixel_size(grid) or not any(each.crs for each in grid.grids):
        return ()
    return (
        Message(
            "The images differ in pixel size, or some have none. The model sees each at its own, so label "
            "some of every size."
        ),
    )

"""Separate images with the same bands as one scene, so that they share labels, features and a model."""

import hashlib
import threading
import zlib
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from copy import copy
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np

from quadrat.arrays import Mask, PixelIndices
from quadrat.io.collection_grid import CollectionGrid
from quadrat.io.grid import Grid
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.scene.masks import LiesElsewhere
from quadrat.scene.opening import open_scene
from quadrat.scene.raster_scene import NoValidPixels
from quadrat.scene.recipe import SceneRecipe
from quadrat.scene.scene import AreaCounts, Block, Scene, Spectra
from quadrat.scene.spec import Combine, SceneSpec
from quadrat.threads import core_count, in_parallel
from quadrat.tiles import Window

SAMPLED_IMAGES = 12
"""A sample of a larger collection comes from this many of its images, so that none waits for all of them."""
_MOST_OPEN = 4
_OVERVIEW_STEP = 16
_SAMPLED_PIXELS, _FEWEST_AN_IMAGE = 20_000, 200


@dataclass(frozen=True)
class CollectionImage:
    """All that is known of an image without opening it."""

    name: str
    spec: SceneSpec
    grid: Grid
    fingerprint: str = ""
    recipe: SceneRecipe | None = None
    """These two are empty until the image is first opened."""
    is_new: bool = False
    """It was added to a project that had labels, so it gets the next questions."""
    is_left_out: bool = False
    """It is read as nodata. It keeps its place, and so its labels."""

    @property
    def names(self) -> tuple[str, ...]:
        """What a file of labels may call it."""
        return self.name, *(path.name for path in self.spec.paths)


class ImageMisfit(QuadratError):
    """One image of a collection cannot be used. Offer to leave it out."""

    number: int


class BandMatcher(Protocol):
    """Brings other images to the bands and units of one, or refuses them."""

    def inherited(self, spec: SceneSpec) -> SceneSpec: ...

    def matching(self, scene: Scene) -> Scene: ...


class Collection(Scene):
    """Its first image sets the bands. Each other one is opened when it is first read, and few stay open."""

    grid: CollectionGrid

    def __init__(
        self,
        members: Sequence[CollectionImage],
        matcher_of: Callable[[Scene], BandMatcher],
        opened: Mapping[int, Scene] = {},
    ) -> None:
        """`opened` holds, by their numbers, the images that are open already or that have no files."""
        if any(each.spec.parcels for each in members):
            raise QuadratError("Parcels are classified on one image or one mosaic, and not on a collection.")
        self.members, self._matcher_of, self.given = list(members), matcher_of, dict(opened)
        self.grid = CollectionGrid.of([each.grid for each in members], [each.name for each in members])
        self.extent, self._shows_beyond_area = self.grid.window, False
        self.misfits: dict[int, QuadratError] = {}
        """What was wrong with each image that could not be opened."""
        self._scenes: dict[int, Scene | None] = {}
        self._open: OrderedDict[int, Scene] = OrderedDict()
        self._turns: dict[int, threading.Lock] = defaultdict(threading.Lock)
        self._samples: dict[tuple[int, int], Spectra] = {}
        self._lock, self._sampling = threading.Lock(), threading.Lock()
        self._first_number, first = self._open_first()
        self.first = first
        self._scenes[self._first_number] = first
        paths = tuple(path for each in members for path in each.spec.paths)
        self.spec = replace(first.spec, paths=paths, combine=Combine.COLLECTION, area_outline=())
        self.bands, self.recipe, self.stored_type = first.bands, first.recipe, first.stored_type
        self.images, self.fill_values, self.has_masks = (
            first.images,
            first.fill_values,
            first.has_masks or bool(self.spec.masks),
        )
        self.notes = first.notes

    @property
    def name(self) -> object:
        return Message("the collection")

    @property
    def is_one_image(self) -> bool:
        return False

    @property
    def recipe_paths(self) -> list[Path]:
        return self.first.recipe_paths

    @property
    def in_use(self) -> list[int]:
        return [number for number, each in enumerate(self.members) if not each.is_left_out]

    @property
    def new_images(self) -> list[int]:
        return [number for number in self.in_use if self.members[number].is_new]

    @property
    def sampled_images(self) -> list[int]:
        numbers = self.in_use
        return [numbers[at] for at in np.unique(np.linspace(0, len(numbers) - 1, SAMPLED_IMAGES, dtype=int))]

    @property
    def files(self) -> tuple[Path, ...]:
        named = (path.absolute() for each in self.members for path in each.spec.inputs if path.is_file())
        read = [path for scene in list(self._scenes.values()) if scene for path in scene.files]
        return tuple(dict.fromkeys([*named, *read]))

    @cached_property
    def fingerprint(self) -> str:
        """Each image's own pixels are checked when it is opened."""
        shapes = [(each.grid.width, each.grid.height, each.is_left_out) for each in self.members]
        return hashlib.sha256(f"{self.first.fingerprint} {shapes}".encode()).hexdigest()

    @cached_property
    def limits_digest(self) -> str:
        """A mask or an area may miss the first image, so their files count too."""
        files = (path for path in (*self.spec.masks, self.spec.area_file) if path and path.is_file())
        sums = [zlib.crc32(path.read_bytes()) for path in files]
        return f"{self.first.limits_digest} {self.fingerprint} {sums}"

    @property
    def extras_digest(self) -> str:
        return self.first.extras_digest

    @property
    def validity_digest(self) -> str:
        return self.first.validity_digest

    def image(self, number: int) -> Scene | None:
        """One image on its own grid, in the collection's bands; None if it is left out or has no data."""
        with self._lock:
            turn = self._turns[number]
        with turn:
            if number not in self._scenes:
                with self._blaming(number):
                    scene = self._opened(number, self._matcher)
                    self._scenes[number] = scene and self._matched(number, scene)
                if scene:
                    # Opening may have decoded all of it, of which little will be needed again.
                    scene.close()
        if scene := self._scenes[number]:
            self._keep_open(number, scene)
        return scene

    def open_images(self, numbers: Sequence[int]) -> None:
        """Raises now what would else be raised when one of these is first read."""
        list(in_parallel(self.image, numbers, core_count()))

    def with_members(
        self, members: Sequence[CollectionImage], opened: Mapping[int, Scene] = {}
    ) -> "Collection":
        """The same images with other flags, or with more after them."""
        return Collection(members, self._matcher_of, {**self.given, **opened})

    def with_spec(self, spec: SceneSpec) -> "Collection":
        """Whatever `spec` changes is changed for every image."""
        changes = {
            each.name: value
            for each in fields(spec)
            if (value := getattr(spec, each.name)) != getattr(self.spec, each.name)
        }
        if changes.keys() & {"paths", "combine", "area_outline", "pixel_size", "dates", "variable"}:
            raise QuadratError(
                "The files, dates, pixel size and drawn area of a collection cannot be changed. "
                "Choose them when you open the images."
            )
        members = [replace(each, spec=replace(each.spec, **changes), recipe=None) for each in self.members]
        given = {number: scene.with_spec(members[number].spec) for number, scene in self.given.items()}
        return Collection(members, self._matcher_of, given)

    def read(self, window: Window, step: int = 1, bands: Sequence[int] | None = None) -> Block:
        return self._read(window, step, bands, as_observed=False)

    def read_observed(self, window: Window, step: int, bands: Sequence[int]) -> Block:
        return self._read(window, step, bands, as_observed=True)

    @property
    def without_area(self) -> Scene:
        if self.spec.area_file is None:
            return self
        whole = copy(self)
        whole._shows_beyond_area = True
        return whole

    def read_pixels(self, pixels: PixelIndices) -> Spectra:
        pixels = np.asarray(pixels, np.int64)
        values, valid = np.zeros((len(pixels), len(self.used_bands)), np.float32), np.zeros(len(pixels), bool)
        for number, members, own in self.grid.by_image(pixels):
            with self._reading(number) as scene:
                if scene:
                    _, values[members], valid[members] = scene.read_pixels(own)
        return Spectra(pixels, values, valid)

    def clear_dates(self, pixels: PixelIndices) -> Mask:
        clear = np.ones((len(self.dates), len(pixels)), bool)
        for number, members, own in self.grid.by_image(pixels) if len(self.dates) > 1 else ():
            with self._reading(number) as scene:
                if scene:
                    clear[:, members] = scene.clear_dates(own)
        return clear

    def sample(self, count: int, seed: int = 0) -> Spectra:
        """Each of `sampled_images` gives pixels in proportion to its size."""
        key = max(count, _SAMPLED_PIXELS), seed
        with self._sampling:
            if key not in self._samples:
                self._samples[key] = self._sample(*key)
        return Spectra(*(column[:count].copy() for column in self._samples[key]))

    def area_counts(self, progress: Progress = no_progress) -> AreaCounts:
        """Of the images alone, without the rows between them."""
        totals, count = np.zeros(4, np.int64), len(self.members)
        for number, member in enumerate(self.members):
            with self._reading(number) as scene:
                share = part(progress, number / count, (number + 1) / count)
                totals += scene.area_counts(share) if scene else AreaCounts(0, 0, member.grid.window.size, 0)
        return AreaCounts(*totals.tolist())

    def close(self) -> None:
        for scene in filter(None, list(self._scenes.values())):
            scene.close()

    def _open_first(self) -> tuple[int, Scene]:
        for number in self.in_use:
            with self._blaming(number):
                if scene := self._opened(number, None):
                    return number, scene
        raise QuadratError(
            "No image of the collection has a valid pixel. Check their nodata value, the masks and the area."
        )

    @cached_property
    def _matcher(self) -> BandMatcher:
        return self._matcher_of(self.first)

    def _opened(self, number: int, matcher: BandMatcher | None) -> Scene | None:
        """As its own files give it."""
        member = self.members[number]
        if member.is_left_out:
            return None
        spec = replace(matcher.inherited(member.spec) if matcher else member.spec, is_one_of_many=True)
        try:
            scene = self.given.get(number) or open_scene(spec, member.recipe)
        except NoValidPixels:
            return None
        except LiesElsewhere as error:
            if error.arguments["path"] == spec.area_file:
                return None
            raise
        if member.fingerprint not in ("", scene.fingerprint):
            raise QuadratError(
                "{path} is not the image that was added: its pixels differ. Put the original back.",
                path=scene.name,
            )
        self.members[number] = replace(member, fingerprint=scene.fingerprint, recipe=scene.recipe)
        return scene

    def _matched(self, number: int, scene: Scene) -> Scene:
        scene = self._matcher.matching(scene)
        if scene.grid.window != self.members[number].grid.window:
            raise QuadratError(
                "{path} no longer has the size that it had when it was added. Put the original back.",
                path=scene.name,
            )
        return scene

    @contextmanager
    def _blaming(self, number: int) -> Iterator[None]:
        try:
            yield
        except QuadratError as error:
            misfit = ImageMisfit(
                "“{name}” does not fit the collection, whose first image sets the bands. {cause}",
                name=self.members[number].name,
                cause=error,
            )
            misfit.number, self.misfits[number] = number, misfit
            raise misfit from error

    @contextmanager
    def _reading(self, number: int) -> Iterator[Scene | None]:
        scene = self.image(number)
        yield scene
        # Another thread may have closed it meanwhile, and the read then opened it again.
        if scene:
            self._keep_open(number, scene)

    def _keep_open(self, number: int, scene: Scene) -> None:
        """Closing a scene frees its handles and its cache. It opens its files again when it is read."""
        with self._lock:
            self._open[number] = scene
            self._open.move_to_end(number)
            oldest = self._open.popitem(last=False)[1] if len(self._open) > _MOST_OPEN else None
        if oldest:
            oldest.close()

    def _read(self, window: Window, step: int, bands: Sequence[int] | None, as_observed: bool) -> Block:
        shape = -(-window.height // step), -(-window.width // step)
        values = np.zeros((len(self.used_bands if bands is None else bands), *shape), np.float32)
        valid = np.zeros(shape, bool)
        for number, frame in enumerate(self.grid.frames):
            # The first row that is wanted of this image. Every image starts at column 0.
            skipped = max(-((window.row - frame.row) // step), 0)
            rest = window._replace(row=window.row + skipped * step, height=window.height - skipped * step)
            if not (own := rest.clipped(frame).relative_to(frame)).size:
                continue
            with self._reading(number) as scene:
                if scene:
                    theirs = self._bands_in(scene, bands)
                    block = (
                        (scene.without_area if self._shows_beyond_area else scene).read_observed(
                            own, step, theirs
                        )
                        if as_observed
                        else scene.read(own, step, theirs)
                    )
                    target = Window(skipped, 0, *block.valid.shape).slices
                    values[:, *target], valid[target] = block
                    if step >= _OVERVIEW_STEP:
                        # An overview decodes the whole image, which would then fill that image's cache.
                        scene.close()
        return Block(values, valid)

    def _bands_in(self, scene: Scene, bands: Sequence[int] | None) -> list[int]:
        """A band that the model does not use is only looked at, and is taken by its position."""
        paired = dict(zip(self.used_bands, scene.used_bands, strict=True))
        wanted = self.used_bands if bands is None else bands
        return [paired.get(band, min(band, len(scene.bands) - 1)) for band in wanted]

    def _sample(self, count: int, seed: int) -> Spectra:
        numbers = self.sampled_images
        total = sum(self.grid.frames[number].size for number in numbers)

        def sample(number: int) -> Spectra:
            with self._reading(number) as scene:
                if scene is None:
                    return self.read_pixels(np.empty(0, np.int64))
                found = scene.sample(max(count * scene.grid.window.size // total, _FEWEST_AN_IMAGE), seed)
            return found._replace(pixels=self.grid.from_image(number, found.pixels))

        with closing(
            in_parallel(sample, dict.fromkeys([self._first_number, *numbers]), core_count())
        ) as parts:
            columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
        order = np.random.default_rng(seed).permutation(len(columns[0]))
        return Spectra(*(column[order] for column in columns))

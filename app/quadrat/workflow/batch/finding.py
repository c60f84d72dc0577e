"""Which scenes some files and folders hold, and what each one's map is called."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from quadrat.io.offline import is_remote, local_file, unreadable
from quadrat.io.rasters.datasets import open_raster
from quadrat.io.rasters.envi_header import header_beside
from quadrat.io.sensors.band_names import band_code, colour_wavelength, is_ancillary, quality_rule
from quadrat.messages import QuadratError
from quadrat.workflow.batch.records import RECORDS_FOLDER

_IMAGE_SUFFIXES = frozenset({
    ".tif", ".tiff", ".gtif", ".jp2", ".img", ".dat", ".bsq", ".bil", ".bip", ".vrt", ".nc", ".h5", ".he5",
    ".hdf", ".png", ".jpg", ".jpeg", ".ntf", ".pix", ".mat", ".npy", ".npz", ".dim", ".zip", ".tar", ".tgz",
})  # fmt: skip
_PRODUCT_MARKS = frozenset({"manifest.safe", "granule", "img_data", "r10m", "r20m", "hdr.adf"})
# What tells a scene's files from each other, and so is no part of the scene's name.
_BAND_WORDS = re.compile(
    r"(?<![a-z\d])(b(and)?[ _]?\d\d?a?(_vcid_\d)?|sr|st|toa|\d\dm|qa_pixel|pixel_qa|bqa|scl|c?fmask"
    r"|qa60|udm2?|coastal|blue|green|red(_?edge\d?)?|nir(0\d)?|swir\d\d?)(?![a-z\d])",
    re.IGNORECASE,
)


class FoundScene(NamedTuple):
    name: str
    paths: tuple[Path, ...]


def find_scenes(
    places: Sequence[Path], passed_over: Collection[Path] = (), dates: int = 1
) -> list[FoundScene]:
    """Folders are searched to any depth. With several `dates`, that many images in a folder are one."""
    for place in places:
        if is_remote(str(place)):
            local_file(place)
    places = list(dict.fromkeys(place.absolute() for place in places))
    seen = {path.resolve() for path in passed_over}
    loose: dict[Path, list[Path]] = defaultdict(list)
    found = []
    for place in places:
        if place.is_dir():
            found += _in_folder(place, (), seen, dates)
        elif place.resolve() not in seen:
            loose[place.parent].append(place)
    for folder, files in loose.items():
        own = [scene._replace(name=scene.name or folder.name) for scene in _among_files(files)]
        found += [_joined(folder.name, own)] if len(own) == dates > 1 else own
    if not found:
        raise QuadratError(
            "No image was found in {path}. Choose images, product folders, or a folder that holds them.",
            path=", ".join(map(str, places[:3])),
        )
    return _named_apart(list({scene.paths: scene for scene in found}.values()))


def _in_folder(folder: Path, trail: tuple[str, ...], seen: set[Path], dates: int) -> list[FoundScene]:
    """`trail` has the names of the folders on the way down, which keep like-named files apart."""
    if folder.resolve() in seen or (folder / RECORDS_FOLDER).exists():
        return []
    seen.add(folder.resolve())
    title = "_".join(trail) or _stem(folder.resolve())
    try:
        entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith((".", "__MACOSX")))
    except OSError as error:
        if not trail:
            raise unreadable(folder, error) from error
        # Opening it will fail, and be reported among the others.
        return [FoundScene(title, (folder,))]
    if any(entry.name.lower() in _PRODUCT_MARKS for entry in entries):
        return [FoundScene(title, (folder,))]
    own = _among_files([entry for entry in entries if _is_image(entry) and entry.resolve() not in seen])
    is_product = len(own) == 1 and (not own[0].name or own[0].name.startswith(folder.name))
    found = [
        scene._replace(name=title if is_product or not scene.name else "_".join([*trail, scene.name]))
        for scene in own
    ]
    for entry in entries:
        if entry.is_dir() and not entry.with_suffix(".dim").is_file():
            found += _in_folder(entry, (*trail, _stem(entry)), seen, dates)
    return [_joined(title, found)] if len(found) == dates > 1 and _are_dates(found) else found


def _among_files(files: Sequence[Path]) -> list[FoundScene]:
    """Band files whose names agree are one scene, and a cloud mask goes with the image that it names."""
    masks = [file for file in files if _is_quality(file)]
    files = [file for file in files if file not in masks and not is_ancillary(file.stem)]
    files = [file for file in files if file.suffix.lower() != ".hdr" or not _describes_one(file, files)]
    bands: dict[str, list[Path]] = defaultdict(list)
    for file in files:
        if band_code(file.stem) or colour_wavelength(file.stem):
            bands["_".join(_words(file))].append(file)
    scenes = [
        FoundScene(name, tuple(own)) for name, own in bands.items() if len(own) > 1 and _has_one_band(own[0])
    ]
    grouped = {path for scene in scenes for path in scene.paths}
    scenes += [FoundScene(_stem(file), (file,)) for file in files if file not in grouped]
    for mask in masks:
        owners = [at for at, scene in enumerate(scenes) if _is_mask_of(mask, scene.paths[0])]
        if len(owners) == 1:
            scene = scenes[owners[0]]
            scenes[owners[0]] = scene._replace(paths=(*scene.paths, mask))
    return sorted(scenes)


def _is_image(path: Path) -> bool:
    is_known = path.suffix.lower() in _IMAGE_SUFFIXES or path.name.lower().endswith(".tar.gz")
    return path.is_file() and (
        is_known or (path.suffix.lower() in ("", ".raw") and bool(header_beside(path)))
    )


def _is_quality(file: Path) -> bool:
    return bool(quality_rule(file.stem) or quality_rule(re.sub(r"[\d_ -]+$", "", file.stem)))


def _is_mask_of(mask: Path, image: Path) -> bool:
    """As scl_2024-06-30 is of image_2024-06-30."""
    return f"_{'_'.join(_words(mask))}_".replace("__", "_") in f"_{'_'.join(_words(image))}_"


def _describes_one(header: Path, files: Sequence[Path]) -> bool:
    return any(file != header and header.stem in (file.name, file.stem) for file in files)


def _words(file: Path) -> list[str]:
    return re.findall(r"[^\s_.]+", _BAND_WORDS.sub("", file.stem).strip("-"))


def _has_one_band(file: Path) -> bool:
    """plot_B1 and plot_B2 may as well be two whole images."""
    with suppress(QuadratError), open_raster(file) as dataset:
        return bool(dataset.count == 1)
    return True


def _are_dates(scenes: Sequence[FoundScene]) -> bool:
    """Sites that were each joined from their dates are not joined again."""
    return not any(isinstance(scene, _Series) for scene in scenes)


class _Series(FoundScene):
    """A scene that was joined from its dates."""


def _joined(name: str, scenes: Sequence[FoundScene]) -> FoundScene:
    return _Series(name, tuple(path for scene in scenes for path in scene.paths))


def _stem(path: Path) -> str:
    if path.is_dir():
        return re.sub(r"(?i)\.(safe|data)$", "", path.name)
    return re.sub(r"(?i)(\.safe|\.tar|_mtl)$", "", path.stem)


def _named_apart(scenes: list[FoundScene]) -> list[FoundScene]:
    """Letter case does not part names on Windows."""

    def longer_names(scene: FoundScene) -> Iterator[str]:
        path = scene.paths[0]
        yield f"{path.parent.name}_{scene.name}"
        yield f"{scene.name}_{path.suffix[1:]}"

    def taken(names: Iterator[str]) -> Counter[str]:
        return Counter(name.casefold() for name in names)

    plain = taken(scene.name for scene in scenes)
    rivals = [scene for scene in scenes if plain[scene.name.casefold()] > 1]
    longer = plain + taken(name for scene in rivals for name in longer_names(scene))
    names = {
        scene: next((name for name in longer_names(scene) if longer[name.casefold()] == 1), None)
        or f"{scene.name}_{zlib.crc32(bytes(scene.paths[0])):08x}"
        for scene in rivals
    }
    return [FoundScene(names.get(scene, scene.name), scene.paths) for scene in scenes]

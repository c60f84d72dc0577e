"""`quadrat info`: what was understood of an image, of labels, or of labels on an image."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from quadrat.cli.console import AsJson, print_json, print_table, progress_bar, remark, say
from quadrat.cli.label_options import SceneLabelArguments
from quadrat.cli.option_groups import with_option_groups
from quadrat.cli.scene_options import SceneOptions
from quadrat.messages import Message, QuadratError, tr

if TYPE_CHECKING:
    from quadrat.io.labels.label_set import LabelOptions
    from quadrat.scene.collection import Collection
    from quadrat.scene.scene import Scene

Result = dict[str, Any]
_INDICES_SHOWN = 8


@with_option_groups
def run(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="An image, labels, or both.")],
    labels: Annotated[
        list[Path] | None, typer.Option("--labels", help="Labels to lay on the image. May be repeated.")
    ] = None,
    *,
    label_choices: SceneLabelArguments,
    scene_options: SceneOptions,
    exact: Annotated[
        bool, typer.Option("--exact", help="Count every pixel of an image of over 512 MB, and not a sample.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Say what was understood of an image, of a label file, or of labels on an image."""
    from quadrat.io.labels.formats import FileKind, file_kind
    from quadrat.scene.collection import Collection
    from quadrat.scene.spectra_table import open_labelled_spectra
    from quadrat.workflow.collection_opening import open_imagery

    options = label_choices.options()
    if len(files) == 1 and labels is None:
        options = replace(options, variable=options.variable or scene_options.variable)
    kinds = {path: file_kind(path, options.encoding) for path in files}
    labels = labels or list(filter(None, [_label_file(files, kinds)]))
    images = [path for path in files if path not in labels]
    result: Result = {}
    notes: list[Message] = []
    spec = scene_options.spec(images or files)
    if images:
        with closing(open_imagery(spec)) as scene:
            result |= (
                _about_collection(scene, notes)
                if isinstance(scene, Collection)
                else _about_image(scene, notes, exact)
            )
            if labels:
                result |= _about_labels_on(scene, labels, options, notes)
    if labels and not images:
        result |= _about_labels(labels[0], options, notes)
        if "width" in result and "bands" in result:
            result |= _about_image(open_labelled_spectra(spec), notes, exact)
    elif not labels and [kinds[path] for path in images] == [FileKind.CLASS_RASTER]:
        try:
            result |= _about_labels(images[0], options, notes)
        except QuadratError as error:
            notes.append(Message("It cannot serve as labels. {reason}", reason=error))
    about_labels = [{"path": str(path), "role": "labels", "reason": tr("Holds labels")} for path in labels]
    known = {str(path.absolute()) for path in labels}
    result["files"] = [
        each for each in result.get("files", []) if str(Path(each["path"]).absolute()) not in known
    ]
    result["files"] += about_labels
    if as_json:
        print_json(result | {"notes": [str(note) for note in notes]})
    else:
        _print(result)
    for note in notes:
        (remark if as_json else say)(note)


def _label_file(files: Sequence[Path], kinds: dict[Path, Any]) -> Path | None:
    """A raster of classes counts as labels beside one image; among several band files it is a band."""
    from quadrat.io.labels.formats import FileKind
    from quadrat.scene.resolving.mask_files import is_mask_file

    found = [path for path in files if kinds[path] is FileKind.LABELS]
    found += [path for path in files if kinds[path] is FileKind.LABELLED_SPECTRA]
    if len(found) == len(files) == 2 and kinds[found[1]] is FileKind.LABELLED_SPECTRA:
        return found[0] if kinds[found[0]] is FileKind.LABELS else found[1]
    if len(found) > 1:
        raise QuadratError(
            "{first} and {second} are both label files. Give one at a time.", first=found[0], second=found[1]
        )
    rasters = [path for path in files if kinds[path] is FileKind.CLASS_RASTER and not is_mask_file(path)]
    if not found and len(files) == 2 and len(rasters) == 1:
        return rasters[0]
    return found[0] if found else None


def _about_collection(collection: "Collection", notes: list[Message]) -> Result:
    """From the images' headers. `info` on any one of them says the rest."""
    notes += collection.notes
    return {
        "files": [
            {"path": str(path), "role": "imagery", "reason": tr("Holds the image “{name}”", name=each.name)}
            for each in collection.members
            for path in each.spec.paths
        ],
        "images": [
            {
                "name": name,
                "width": grid.width,
                "height": grid.height,
                "crs": grid.crs.to_string() if grid.crs else None,
            }
            for name, grid in zip(collection.grid.names, collection.grid.grids, strict=True)
        ],
        "band_names": [collection.bands[band].name for band in collection.used_bands],
    }


def _about_image(scene: "Scene", notes: list[Message], exact: bool) -> Result:
    from quadrat.scene.indices import possible_indices

    grid = scene.grid
    notes += scene.notes
    wavelengths = [band.wavelength for band in scene.bands]
    return {
        "files": [
            {
                "path": str(path),
                "role": file.role,
                "reason": str(file.reason.description),
                "date": file.date and file.date.isoformat(),
                "mask_codes": file.codes and str(file.codes),
            }
            for path, file in zip(scene.recipe_paths, scene.recipe.files, strict=True)
        ]
        or [
            {"path": str(path), "role": "imagery", "reason": tr("Holds labelled spectra")}
            for path in scene.files
        ],
        "width": grid.width,
        "height": grid.height,
        "bands": len(scene.bands),
        "bands_used": len(scene.used_bands),
        **_about_pixels(scene, notes, exact),
        "crs": grid.crs.to_string() if grid.crs else None,
        "transform": None if grid.transform is None else list(grid.transform[:6]),
        "control_points": len(grid.control_points),
        "dates": [day.isoformat() for day in scene.dates],
        "band_dates": [band.date and band.date.isoformat() for band in scene.bands],
        "band_roles": [band.role for band in scene.bands],
        "possible_indices": possible_indices(scene.bands),
        "band_names": [band.name for band in scene.bands],
        "wavelengths_nm": wavelengths if any(wavelengths) else None,
        "scales": [band.units and band.units.scale for band in scene.bands],
        "offsets": [band.units and band.units.offset for band in scene.bands],
        "bands_left_out": {
            str(number): str(band.left_out) for number, band in enumerate(scene.bands, 1) if band.left_out
        },
    }


def _about_pixels(scene: "Scene", notes: list[Message], exact: bool) -> Result:
    keys = "valid_pixels", "masked_pixels", "pixels_outside_area", "nodata_pixels"
    if exact or (estimate := scene.area_estimate()) is None:
        with progress_bar(tr("Counting valid pixels")) as progress:
            return dict(zip(keys, scene.area_counts(progress), strict=True)) | {"pixel_intervals": None}
    notes.append(
        Message(
            "The pixel counts are estimates from {count} blocks of the image, with 95% intervals. Add "
            "--exact to count them all.",
            count=estimate.blocks,
        )
    )
    intervals = dict(zip(keys, zip(estimate.low, estimate.high, strict=True), strict=True))
    return dict(zip(keys, estimate.counts, strict=True)) | {"pixel_intervals": intervals}


def _about_labels_on(
    scene: "Scene", paths: Sequence[Path], options: "LabelOptions", notes: list[Message]
) -> Result:
    from quadrat.workflow.label_files import read_label_files

    with progress_bar(tr("Reading labels")) as progress:
        sets = read_label_files(paths, scene, options, progress)
    notes += [line for labels in sets for line in labels.summary()]
    dropped = ("outside", "on_nodata", "in_conflict", "unanswered")
    return {
        "classes": {name: sum(labels.counts[name] for labels in sets) for name in sets[0].counts},
        "unit": "rows" if sets[0].pixels is None else "pixels",
        **{name: sum(getattr(labels, name) for labels in sets) for name in dropped},
    }


def _about_labels(path: Path, options: "LabelOptions", notes: list[Message]) -> Result:
    from quadrat.scene.label_reading import survey_labels

    with progress_bar(tr("Reading labels")) as progress:
        marks = survey_labels(path, options, progress)
    notes += marks.notes
    result: Result = {"classes": marks.counts, "unit": marks.unit}
    if marks.made_for:
        result["width"], result["height"] = marks.made_for
    if marks.spectra is not None:
        result["bands"] = marks.spectra.shape[1]
    return result


def _print(result: Result) -> None:
    if len(files := result["files"]) > 1:
        _print_files(files)
    if "images" in result:
        rows = (
            (each["name"], f"{each['width']:,} x {each['height']:,}", each["crs"] or "")
            for each in result["images"]
        )
        print_table((tr("Image"), tr("Size"), tr("Coordinate system")), rows)
    if "width" in result:
        say(tr("Size: {width:,} columns x {height:,} rows", width=result["width"], height=result["height"]))
    if "bands_used" in result:
        _print_image(result)
    elif "bands" in result:
        say(tr("Values for each label: {bands}", bands=result["bands"]))
    if "classes" in result:
        unit = {"pixels": tr("Pixels"), "shapes": tr("Shapes"), "rows": tr("Rows")}[result["unit"]]
        print_table((tr("Class"), unit), ((name, f"{count:,}") for name, count in result["classes"].items()))


def _print_files(files: Sequence[Result]) -> None:
    from quadrat.scene.recipe import file_keys

    rows = (
        (
            name,
            file["role"],
            file.get("date") or "",
            file["reason"] + f" ({file.get('mask_codes')})" * bool(file.get("mask_codes")),
        )
        for name, file in zip(file_keys([Path(file["path"]) for file in files]), files, strict=True)
    )
    print_table((tr("File"), tr("Role"), tr("Date"), tr("Why")), rows)


def _print_image(result: Result) -> None:
    say(tr("Bands: {bands}, of which {used} are used", bands=result["bands"], used=result["bands_used"]))
    by_reason: dict[str, list[int]] = {}
    for number, reason in result["bands_left_out"].items():
        by_reason.setdefault(reason, []).append(int(number))
    for reason, numbers in by_reason.items():
        say(tr("Bands left out: {numbers} ({reason})", numbers=_ranges(numbers), reason=reason))
    if known := [wavelength for wavelength in result["wavelengths_nm"] or () if wavelength]:
        say(tr("Wavelengths: {shortest:.0f} to {longest:.0f} nm", shortest=min(known), longest=max(known)))
    if result["dates"]:
        say(tr("Dates: {dates}", dates=", ".join(result["dates"])))
    roles = zip(result["band_names"], result["band_roles"], strict=True)
    if extras := [name for name, role in roles if role == "extra"]:
        say(tr("Extra layers: {names}", names=", ".join(extras)))
    if indices := result["possible_indices"]:
        shown = ", ".join(indices[:_INDICES_SHOWN])
        say(tr("Possible indices: {names} ({count} in all)", names=shown, count=len(indices)))
    say(tr("Coordinate system: {crs}", crs=result["crs"] or tr("none")))
    if result["control_points"]:
        say(tr("Control points: {count}", count=result["control_points"]))
    for key, line in (
        ("valid_pixels", tr("Valid pixels: {count:,}", count=result["valid_pixels"])),
        ("nodata_pixels", tr("Nodata pixels: {count:,}", count=result["nodata_pixels"])),
        ("masked_pixels", tr("Masked pixels: {count:,}", count=result["masked_pixels"])),
        (
            "pixels_outside_area",
            tr("Pixels outside the area of interest: {count:,}", count=result["pixels_outside_area"]),
        ),
    ):
        if result[key] or key == "valid_pixels":
            bounds = result["pixel_intervals"]
            say(line + " ({:,} – {:,})".format(*bounds[key]) if bounds else line)


def _ranges(numbers: list[int]) -> str:
    members = set(numbers)
    starts = [number for number in numbers if number - 1 not in members]
    ends = [number for number in numbers if number + 1 not in members]
    return ", ".join(
        f"{start}-{end}" if end > start else str(start) for start, end in zip(starts, ends, strict=True)
    )

"""A scene in a few words."""

from pyproj import CRS

from quadrat.io.areas import metres_per_pixel
from quadrat.io.collection_grid import CollectionGrid
from quadrat.messages import tr
from quadrat.scene.resampled_scene import at_own_pixel_size
from quadrat.scene.scene import BandRole, Scene
from quadrat.scene.series import clearest_date, imagery_bands

_MOST_FILL_VALUES = 3


def breakable(text: object) -> str:
    """A product's name is one long word, which would widen the panel."""
    return str(text).replace("_", "_\N{ZERO WIDTH SPACE}")


def scene_facts(scene: Scene) -> dict[str, str]:
    grid, spec, dates = scene.grid, scene.spec, scene.dates
    day = clearest_date(scene)
    used = imagery_bands(scene, day)
    total = sum(band.role is BandRole.IMAGERY and day in (None, band.date) for band in scene.bands)
    first = breakable(spec.paths[0].name)
    found = {
        tr("Files"): first
        if len(spec.paths) == 1
        else tr("{name} and {count} more", name=first, count=len(spec.paths) - 1),
        tr("Size"): tr("{width:,} × {height:,} pixels", width=grid.width, height=grid.height),
    }
    if isinstance(grid, CollectionGrid):
        found[tr("Size")] = tr(
            "{count:,} images, {pixels:,} pixels in all", count=len(grid.grids), pixels=grid.pixel_count
        )
    if day:
        found[tr("Dates")] = tr(
            "{count}, from {first} to {last}", count=len(dates), first=dates[0], last=dates[-1]
        )
    elif dates:
        found[tr("Date")] = str(dates[0])
    found[tr("Bands")] = tr("{used} of {total} in use", used=len(used), total=total)
    if wavelengths := [wavelength for index in used if (wavelength := scene.bands[index].wavelength)]:
        found[tr("Wavelengths")] = tr(
            "{low:,.0f} to {high:,.0f} nm", low=min(wavelengths), high=max(wavelengths)
        )
    if indices := dict.fromkeys(band.channel for band in scene.bands if band.role is BandRole.INDEX):
        found[tr("Indices")] = ", ".join(indices)
    found[tr("Units")] = _units(scene, used[0])
    fill = [f"{value:g}" for value in scene.fill_values]
    found[tr("No data")] = ", ".join(
        fill[:_MOST_FILL_VALUES] + ["…"] * (len(fill) > _MOST_FILL_VALUES)
    ) or tr("No fill value")
    if metres := metres_per_pixel(grid):
        found[tr("Pixel")] = tr("{length:g} m", length=float(f"{metres:.3g}"))
        if (native := at_own_pixel_size(scene)) is not scene:
            own = metres_per_pixel(native.grid)
            found[tr("Pixel")] = tr("{length:.3g} m, from the image's {own:.3g} m", length=metres, own=own)
    system = CRS.from_user_input(grid.crs).name if grid.crs else tr("None")
    if isinstance(grid, CollectionGrid) and any(each.crs for each in grid.grids):
        system = tr("Each image's own")
    found[tr("Coordinates")] = tr("Custom") if system in ("unnamed", "unknown") else system
    if masks := len(spec.masks) + len(spec.mask_bands):
        found[tr("Masks")] = str(masks)
    if parcels := scene.parcels:
        found[tr("Parcels")] = tr(
            "{count:,}, from {name}", count=len(parcels), name=breakable(parcels.layer.path.name)
        )
        if parcels.declared:
            found[tr("Declared classes")] = parcels.declared.field
    drawn = tr("Drawn on the map") if spec.area_outline else tr("The whole image")
    return found | {tr("Area of interest"): spec.area_file.name if spec.area_file else drawn}


def _units(scene: Scene, position: int) -> str:
    band = scene.bands[position]
    if band.units is None:
        return tr("Not declared")
    scale, offset = band.units
    text = tr("Value × {scale:.6g}", scale=scale) + (
        f" {'+−'[offset < 0]} {abs(offset):.6g}" if offset else ""
    )
    return f"{text}, {band.quantity.description}" if band.quantity else text

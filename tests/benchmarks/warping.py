"""Quadrat's own warping and mosaics beside GDAL's, on the same files, windows and pixels.

python tests/benchmarks/warping.py [--side 3072]

Times are the processor's, the best of three, each from newly opened files. GDAL has a cache of 256 MB.
"""

import argparse
import time
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import rasterio
from affine import Affine
from rasterio.crs import CRS
from rasterio.enums import Resampling
from rasterio.vrt import WarpedVRT
from rasterio.warp import transform as project

from quadrat.examples import NORTH_CAROLINA
from quadrat.io.grid import Grid
from quadrat.io.labels.resampling import nearest_tiles
from quadrat.io.rasters.band_file import raster_file
from quadrat.io.rasters.chunked_source import CACHE_BYTES
from quadrat.io.rasters.resampled_source import Resampled, scale_and_shift
from quadrat.io.rasters.warped_source import Warped
from quadrat.process import take_over_process, tune_for_one_job
from quadrat.progress import no_progress
from quadrat.scene.opening import open_scene
from quadrat.scene.spec import SceneSpec

UTM, NEXT_ZONE = CRS.from_epsg(32633), CRS.from_epsg(32634)
WEST, NORTH, TILE, SCATTERED = 700_000, 5_000_000, 512, 5000


def ground(side):
    """(4, side, side) of real Landsat values, none of them 0."""
    bands = [raster_file(path) for path in NORTH_CAROLINA.images[:4]]
    crop = np.concatenate([each.source.read(each.grid.window, 1, [0])[:, 60:380, 60:380] for each in bands])
    return np.tile(crop.clip(1, 255).astype("u2"), (1, side // 320 + 1, side // 320 + 1))[:, :side, :side]


def write(path, values, transform, crs=UTM):
    count, height, width = values.shape
    layout = {"tiled": True, "compress": "deflate", "zlevel": 1, "nodata": 0}
    with rasterio.open(
        path, "w", "GTiff", width, height, count, crs, transform, values.dtype, **layout
    ) as out:
        out.write(values)
    return path


def by_tiles(grid, read):
    return np.stack([np.asarray(read(tile)) for tile in grid.window.tiles(TILE, TILE)])


def gdal_tiles(grid, dataset, masked=False):
    def read(tile):
        return dataset.read(window=rasterio.windows.Window.from_slices(*tile.slices), masked=masked)

    return by_tiles(grid, read)


def scene_tiles(scene):
    return by_tiles(scene.grid, lambda tile: scene.read(tile).values)


def gdal_pixels(dataset, rows, columns):
    """In the order of their blocks, which spares GDAL's cache."""
    values = np.zeros((dataset.count, len(rows)), dataset.dtypes[0])
    for at in np.lexsort((columns // TILE, rows // TILE)):
        values[:, at] = dataset.read(window=((rows[at], rows[at] + 1), (columns[at], columns[at] + 1)))[
            :, 0, 0
        ]
    return values


def compare(title, ours, theirs):
    seconds, results = [], []
    for job in (ours, theirs):
        times = []
        for _ in range(3):
            with ExitStack() as files, rasterio.Env(GDAL_CACHEMAX=256 * 2**20 if job is theirs else 2**24):
                start = time.process_time()
                result = job(files)
                times.append(time.process_time() - start)
        seconds.append(min(times))
        results.append(result)
    same = np.isclose(results[0].ravel(), results[1].ravel(), atol=0.5).mean()
    print(f"| {title} | {seconds[0]:.2f} | {seconds[1]:.2f} | {seconds[1] / seconds[0]:.1f} | {same:.1%} |")


def compare_warps(folder, grid, rows, columns):
    [x], [y] = project(
        UTM, NEXT_ZONE, *([float(each)] for each in grid.to_map(grid.height / 2, grid.width / 2))
    )

    def around(name, metres, make):
        side = int(grid.width * 11.2 / metres)
        corner = Affine(metres, 0, x - side * metres / 2, 0, -metres, y + side * metres / 2)
        return write(folder / name, make(ground(side)), corner, NEXT_ZONE)

    image, labels = (
        around("image.tif", 10, np.asarray),
        around("labels.tif", 10, lambda v: v[:1].astype("u1")),
    )
    heights = around("heights.tif", 30, lambda values: values[:1].astype("f4"))
    coarse = write(folder / "coarse.tif", ground(grid.width // 2), grid.transform @ Affine.scale(2))

    def ours(files, path, bilinear=False):
        file = raster_file(path, cache_bytes=CACHE_BYTES)
        files.callback(file.source.close)
        if between := scale_and_shift(grid, file.grid):
            return Resampled(file.source, grid.height, grid.width, between)
        return Warped(file.source, file.grid, grid, bilinear)

    def gdal(files, path, bilinear=False):
        method = Resampling.bilinear if bilinear else Resampling.nearest
        dataset = files.enter_context(rasterio.open(path))
        return files.enter_context(WarpedVRT(dataset, resampling=method, **grid.profile))

    def our_tiles(source):
        return by_tiles(grid, lambda tile: source.read(tile, 1, range(source.shape[0])))

    def our_labels(files):
        file = raster_file(labels)
        files.callback(file.source.close)
        pieces = nearest_tiles(
            lambda at: file.source.read(at, 1, [0])[0], file.grid, NEXT_ZONE, grid, no_progress
        )
        return np.stack([block for _, block in pieces])

    for title, *job in (
        ("Four bands from the next UTM zone, by nearest neighbour", image),
        ("A 30 m elevation model from that zone, bilinear", heights, True),
        ("Four bands from 20 m to 10 m", coarse),
    ):
        compare(
            title,
            lambda files, job=job: our_tiles(ours(files, *job)),
            lambda files, job=job: gdal_tiles(grid, gdal(files, *job)),
        )
    compare("A label raster from that zone", our_labels, lambda files: gdal_tiles(grid, gdal(files, labels)))
    compare(
        f"{SCATTERED:,} scattered pixels from that zone",
        lambda files: ours(files, image).read_pixels(rows, columns, range(4)),
        lambda files: gdal_pixels(gdal(files, image), rows, columns),
    )


def write_mosaic(folder, grid, overlap):
    """Sixteen tiles, and GDAL's virtual mosaic of them."""
    values, side, paths, sources = ground(grid.width), grid.width // 4, [], ""
    for number, part in enumerate(grid.window.tiles(side, side)):
        own = part.grown(overlap).clipped(grid.window)
        path = folder / f"tile_{overlap}_{number}.tif"
        paths.append(write(path, values[:, *own.slices], grid.cropped(own).transform))
        size = f'xSize="{own.width}" ySize="{own.height}"'
        kind = "ComplexSource" if overlap else "SimpleSource"
        sources += (
            f"<{kind}><SourceFilename>{path}</SourceFilename><SourceBand>{{0}}</SourceBand><NODATA>0</NODATA>"
            f'<SrcRect xOff="0" yOff="0" {size}/>'
            f'<DstRect xOff="{own.column}" yOff="{own.row}" {size}/></{kind}>'
        )
    band = (
        '<VRTRasterBand dataType="UInt16" band="{0}"><NoDataValue>0</NoDataValue>'
        + sources
        + "</VRTRasterBand>"
    )
    bands = "".join(map(band.format, range(1, 5)))
    virtual = folder / f"mosaic_{overlap}.vrt"
    virtual.write_text(
        f'<VRTDataset rasterXSize="{grid.width}" rasterYSize="{grid.height}">{bands}</VRTDataset>'
    )
    return paths, virtual


def compare_mosaics(folder, grid, rows, columns):
    """Quadrat's times always include finding which pixels are valid."""
    for title, overlap in (("side by side", 0), ("overlapping", 40)):
        paths, virtual = write_mosaic(folder, grid, overlap)
        with closing(open_scene(SceneSpec(tuple(paths)))) as scene:

            def ours(files, scene=scene):
                # Closing empties the caches.
                return files.enter_context(closing(scene))

            def gdal(files, virtual=virtual):
                return files.enter_context(rasterio.open(virtual))

            scene.close()
            for masked, name in (
                (True, f"A mosaic of 16 tiles, {title}"),
                (False, "The same, with no mask from GDAL"),
            ):
                compare(
                    name,
                    lambda files: scene_tiles(ours(files)),
                    lambda files, masked=masked: gdal_tiles(grid, gdal(files), masked),
                )
            compare(
                f"{SCATTERED:,} scattered pixels of it",
                lambda files: ours(files).read_pixels(rows * grid.width + columns).values,
                lambda files: gdal_pixels(gdal(files), rows, columns).T,
            )


def main():
    take_over_process()
    tune_for_one_job()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=3072, help="a multiple of 512")
    side = parser.parse_args().side
    grid = Grid(side, side, Affine(10, 0, WEST, 0, -10, NORTH), UTM)
    rows, columns = np.random.default_rng(0).integers(0, side, (2, SCATTERED))
    print("| Job | Quadrat, s | GDAL, s | Times as fast | Same values |\n|---|---|---|---|---|")
    with TemporaryDirectory() as folder:
        compare_warps(Path(folder), grid, rows, columns)
        compare_mosaics(Path(folder), grid, rows, columns)


if __name__ == "__main__":
    main()

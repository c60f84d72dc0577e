"""Objects and tables by zone at full size, each from file to file in a process of its own.

    python tests/benchmarks/vectors.py objects|zones [--side PIXELS]

The default side is a Sentinel-2 tile's, with 100,000 objects or zones; a smaller side has as many for its
area. The peers are in the `benchmark` extra. Times are processor seconds.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TILE_SIDE, COUNT = 10_980, 100_000
RASTERSTATS_STEP = 20


def write_map(path, codes, metres):
    import rasterio
    from affine import Affine

    place = Affine(metres, 0, 400_000, 0, -metres, 5_500_000)
    layout = {"tiled": True, "blockxsize": 512, "blockysize": 512, "compress": "deflate", "zlevel": 1}
    with rasterio.open(
        path, "w", "GTiff", *codes.shape[::-1], 1, "EPSG:32633", place, "uint8", 0, **layout
    ) as file:
        file.write(codes, 1)


def make_houses(folder, side):
    """Oblongs at every angle with rough edges, among as many specks."""
    import numpy as np

    random, cell, kinds = np.random.default_rng(0), int(TILE_SIDE / COUNT**0.5), 500
    rows, columns = np.indices((cell, cell)) - cell / 2
    turned = (columns + 1j * rows) * np.exp(1j * random.random((kinds, 1, 1)) * np.pi)
    length, width = random.uniform(7, 12, (2, kinds, 1, 1))
    depth = np.minimum(length - abs(turned.real), 0.8 * width - abs(turned.imag))
    houses = (depth + random.normal(0, 0.35, depth.shape) > 0).astype(np.uint8)
    houses[:, 0, 0] = 1
    across = min(side // cell, round(side / TILE_SIDE * COUNT**0.5 + 0.5))
    codes = houses[random.integers(kinds, size=(across, across))].transpose(0, 2, 1, 3)
    write_map(folder / "map.tif", 1 + codes.reshape(across * cell, -1), 0.5)


def make_zones(folder, side):
    """North Carolina's land cover, repeated, under Voronoi cells."""
    import numpy as np
    import rasterio
    import shapely
    from pyogrio import raw

    from quadrat.examples import NORTH_CAROLINA

    with rasterio.open(NORTH_CAROLINA.folder / "strata.tif") as file:
        cover = file.read(1, masked=True).filled(0).astype(np.uint8)
    write_map(folder / "map.tif", np.tile(cover, (side // 400 + 1,) * 2)[:side, :side], 10)
    count = round(COUNT * (side / TILE_SIDE) ** 2)
    frame = shapely.box(400_000, 5_500_000 - 10 * side, 400_000 + 10 * side, 5_500_000)
    points = np.random.default_rng(0).random((count, 2)) * 10 * side + frame.bounds[:2]
    cells = shapely.get_parts(shapely.voronoi_polygons(shapely.multipoints(points), extend_to=frame))
    wkb = shapely.to_wkb(shapely.clip_by_rect(cells, *frame.bounds))
    raw.write(
        folder / "zones.gpkg", wkb, [np.arange(count)], ["zone"], geometry_type="Polygon", crs="EPSG:32633"
    )


def zone_features(folder):
    import shapely
    from pyogrio import raw

    shapes = shapely.from_wkb(raw.read(folder / "zones.gpkg")[2])
    return [{"type": "Feature", "properties": {}, "geometry": each.__geo_interface__} for each in shapes]


def by_rasterstats(folder, _side):
    """Of a share of the zones only: version 0.21 keeps a quarter of a megabyte for each."""
    from rasterstats import zonal_stats

    some, start = zone_features(folder)[::RASTERSTATS_STEP], time.process_time()
    zonal_stats(some, folder / "map.tif", categorical=True)
    (folder / "seconds").write_text(str((time.process_time() - start) * RASTERSTATS_STEP))


def by_exactextract(folder, _side):
    """Also compares every area with the table that Quadrat has written."""
    import numpy as np
    from exactextract import exact_extract
    from pyogrio import raw

    found = exact_extract(str(folder / "map.tif"), zone_features(folder), ["count", "unique", "frac"])
    theirs = [
        np.bincount(each["unique"], each["frac"], 8)[1:] * each["count"] / 100
        for each in (feature["properties"] for feature in found)
    ]
    ours = raw.read(folder / "table.gpkg", columns=[f"{value}_ha" for value in range(1, 8)])[3]
    print(
        f"  largest difference from exactextract: {np.abs(np.transpose(ours) - theirs).max() * 10_000:.2g} m²"
    )


def by_gdal(folder, _side):
    """Pixel outlines of every patch, with nothing dropped, measured or written."""
    import rasterio
    from rasterio.features import shapes

    with rasterio.open(folder / "map.tif") as file:
        codes = file.read(1)
        list(shapes(codes, codes == 2))


def timed(title, *arguments):
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen([sys.executable, *map(str, arguments)]).pid, 0)
    assert status == 0, title
    seconds, clock = usage.ru_utime + usage.ru_stime, time.perf_counter() - start
    print(
        f"{title}: {seconds:.1f} s ({clock:.1f} s by the clock), {usage.ru_maxrss / 1024:,.0f} MB", flush=True
    )
    return seconds


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("job")
    parser.add_argument("--side", type=int, default=TILE_SIDE)
    parser.add_argument("--folder", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.folder:
        globals()[options.job](options.folder, options.side)
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def step(function):
            return timed(
                function.__name__, __file__, function.__name__, f"--side={options.side}", f"--folder={folder}"
            )

        def quadrat(title, command, *more):
            return timed(title, "-m", "quadrat", command, folder / "map.tif", *more, "--overwrite")

        if options.job == "objects":
            step(make_houses)
            for more in (["--outline=pixels"], ["--outline=smooth"], ["--outline=square", "--split"]):
                quadrat(" ".join(more), "objects", "--class=2", "--out", folder / "objects.gpkg", *more)
            step(by_gdal)
        else:
            step(make_zones)
            ours = quadrat(
                "zonal", "zonal", "--zones", folder / "zones.gpkg", "--out", folder / "table.gpkg", "--json"
            )
            print(f"  Quadrat takes {ours / step(by_exactextract):.2f} of that")
            step(by_rasterstats)
            whole = float((folder / "seconds").read_text())
            print(f"  that is {whole:.0f} s for all the zones, of which Quadrat takes {ours / whole:.2f}")


if __name__ == "__main__":
    main()

"""Open every kind of exported map in QGIS, and check that it lies on its image and lists its classes.

    python tests/benchmarks/qgis_check.py COMMAND...

COMMAND starts a Python that has QGIS, such as `micromamba run -n qgis python`. This script writes the maps,
then runs itself under that Python, which draws each map and its image on the same web-Mercator canvas.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

INSIDE_QGIS = "--inside-qgis"
# QGIS resamples a rotated raster but not polygons, so the two differ along the edges of patches.
POLYGON_AGREEMENT = 0.9


def write_maps(folder):
    sys.path.insert(0, str(Path(__file__).parent.parent))
    import numpy as np
    import rasterio

    from maps import CLASSES, GEOREFERENCING, export, land_cover
    from quadrat.examples import NORTH_CAROLINA
    from quadrat.io.grid import Grid
    from quadrat.legend import colour_table

    codes = land_cover(NORTH_CAROLINA.folder)[100:160, 100:190]
    pairs = []
    for name, georeferencing in GEOREFERENCING.items():
        # The image has its classes' colours, so a map that lies on it looks just like it.
        scene = folder / f"image {name}.tif"
        profile = Grid(90, 60, *georeferencing).profile
        with rasterio.open(scene, "w", "GTiff", count=3, dtype="uint8", **profile) as dataset:
            dataset.write(np.moveaxis(colour_table(CLASSES)[codes, :3], -1, 0))
        for suffix in ("tif", "img", "gpkg"):
            export(path := folder / f"地图 {name}.{suffix}", codes, name)
            pairs.append((str(scene), str(path)))
    return {"pairs": pairs, "legend": [[entry.name, entry.colour] for entry in CLASSES]}


def check_in_qgis(pairs, legend):
    import numpy as np
    from qgis import core
    from qgis.PyQt.QtCore import QSize

    def drawn(layer, scene):
        settings = core.QgsMapSettings()
        settings.setFlag(core.Qgis.MapSettingsFlag.Antialiasing, False)
        if scene.crs().isValid():
            settings.setDestinationCrs(core.QgsCoordinateReferenceSystem("EPSG:3857"))
        settings.setOutputSize(QSize(900, 900))
        settings.setExtent(settings.layerExtentToOutputExtent(scene, scene.extent()))
        settings.setLayers([layer])
        job = core.QgsMapRendererSequentialJob(settings)
        job.start()
        job.waitForFinished()
        picture = job.renderedImage()
        return np.frombuffer(picture.constBits().asstring(picture.sizeInBytes()), np.uint32)

    def listed(layer):
        if isinstance(layer, core.QgsRasterLayer):
            return [[name, colour.name()] for name, colour in layer.renderer().legendSymbologyItems()]
        return [[item.label(), item.symbol().color().name()] for item in layer.renderer().legendSymbolItems()]

    application = core.QgsApplication([], False)
    application.initQgis()
    print("QGIS", core.Qgis.version())
    passed = True
    for image_path, path in pairs:
        scene = core.QgsRasterLayer(image_path)
        scene.setContrastEnhancement(core.QgsContrastEnhancement.NoEnhancement)
        layer = (core.QgsVectorLayer if path.endswith(".gpkg") else core.QgsRasterLayer)(path)
        expected, shown = drawn(scene, scene), drawn(layer, scene)
        covered = (expected != 0xFFFFFFFF) & (expected != 0xFF000000)
        agreement = (expected == shown)[covered].mean()
        named = listed(layer) == legend
        passed &= named and agreement >= (POLYGON_AGREEMENT if path.endswith(".gpkg") else 1)
        print(
            f"{Path(path).name:28} {agreement:7.2%} on its image; legend", "right" if named else listed(layer)
        )
    return passed


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if sys.argv[1] == INSIDE_QGIS:
        result = check_in_qgis(**json.loads(Path(sys.argv[2]).read_text()))
        sys.stdout.flush()
        # QGIS may crash while Python tears its objects down.
        os._exit(0 if result else 1)
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
        job_file = Path(scratch) / "job.json"
        job_file.write_text(json.dumps(write_maps(Path(scratch))))
        sys.exit(subprocess.call([*sys.argv[1:], __file__, INSIDE_QGIS, job_file], env=environment))

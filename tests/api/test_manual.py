"""The API, by the examples in its page of the manual."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter

from quadrat.examples import MANUAL


def test_the_manuals_examples_run(pines, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(pines, tmp_path / "pines"))
    examples = re.findall(r"```python\n(.*?)```", (MANUAL / "api.md").read_text("utf-8"), re.S)
    names = {}
    exec("".join(examples), names)
    assert len(examples) >= 3 and names["result"].matrix.sum() == 1041


def test_using_it_loads_no_qt_and_changes_nothing_for_the_host(pines):
    script = f"""
import os, sys, rasterio, pyogrio, threadpoolctl, sklearn.svm
from rasterio.env import get_gdal_config
def settings():
    threads = [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]
    names = "GDAL_CACHEMAX", "GDAL_HTTP_PROXY"
    return dict(os.environ), threads, [(get_gdal_config(n), pyogrio.get_gdal_config_option(n)) for n in names]
before = settings()
import quadrat
scene = quadrat.open_scene({str(pines / "image.tif")!r})
quadrat.train(scene, {str(pines / "train_rois.txt")!r}).predict(scene)
assert settings() == before and "PySide6" not in sys.modules
"""
    plain = {name: value for name, value in os.environ.items() if not name.endswith(("_THREADS", "CACHEMAX"))}
    assert subprocess.run([sys.executable, "-c", script], env=plain).returncode == 0


def test_no_two_classes_share_a_name():
    sources = (path.read_text("utf-8") for path in (MANUAL.parent / "app").rglob("*.py"))
    names = Counter(name for source in sources for name in re.findall(r"(?m)^class ([A-Z]\w*)", source))
    assert names.most_common(1)[0][1] == 1, names.most_common(5)

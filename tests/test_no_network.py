"""No job reaches for the network or leaves an identifier behind.

Each runs in an empty network namespace, so that nothing could leave the machine if one tried.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from image_files import cube, write_raster

TESTS = Path(__file__).parent
ISOLATED = ("unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh")
TRACED = ("strace", "--seccomp-bpf", "-f", "-qq", "-e", "trace=connect,sendto,sendmsg,sendmmsg", "-o")


def run_watched(job, folder, weights_folder):
    """The lines of the trace that name an address, and the files left in the home and temporary folders."""
    home, trace = folder / f"home of {job}", folder / f"{job}.trace"
    home.mkdir()
    # Nothing is inherited that could switch telemetry off, such as ORT_DISABLE_TELEMETRY or CI.
    environment = {
        "PATH": os.environ["PATH"] + ":/usr/sbin:/sbin",
        "PYTHONPATH": os.pathsep.join(map(str, (TESTS.parent / "app", TESTS))),
        "HOME": str(home),
        "TMPDIR": str(home),
        "QUADRAT_HOME": str(folder / f"settings of {job}"),
        "QUADRAT_WEIGHTS": str(weights_folder),
        "QT_QPA_PLATFORM": "offscreen",
    }
    command = [*ISOLATED, *TRACED, trace, sys.executable, TESTS / "offline_jobs.py", job]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    addressed = [
        line for line in trace.read_text(errors="replace").splitlines() if "sa_family=AF_INET" in line
    ]
    return addressed, [str(path.relative_to(home)) for path in home.rglob("*")]


def test_no_job_connects_or_leaves_an_identifier(tmp_path, weights_folder):
    pytest.importorskip("distributed")
    if not (shutil.which("strace") and shutil.which("unshare")):
        pytest.skip("This needs Linux, with strace and unshare")
    if subprocess.run([*ISOLATED[:3], "true"], capture_output=True).returncode:
        pytest.skip("This system allows no network namespaces")
    image, labels = cube(3, 64, 64, "u1") // 2, np.zeros((64, 64), "u1")
    image[:, :32] += 120
    labels[4:28:6, 4::12], labels[36::6, 4::12] = 1, 2
    write_raster(tmp_path / "image.tif", image)
    write_raster(tmp_path / "other.tif", image[:, ::-1])
    write_raster(tmp_path / "labels.tif", labels)
    for job in ("api", "commands_and_a_worker", "window"):
        addressed, left = run_watched(job, tmp_path, weights_folder)
        if job == "commands_and_a_worker":
            # The test's own cluster listens here. A name server may too, on port 53.
            addressed = [line for line in addressed if '"127.0.0.1"' not in line or "htons(53)" in line]
        assert not addressed, job
        assert not [name for name in left if re.search(r"(?i)microsoft|onnx|deviceid|\.ses$", name)], job

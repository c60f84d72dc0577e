"""How long `quadrat --help` takes, and how long until the window is painted.

    python tests/benchmarks/start_up.py [PROGRAM...] [--runs 9]

A PROGRAM is a `quadrat` command, such as a bundle's; this environment's is always measured, and so is an
empty Qt window. Times are medians after one run that warms the disk cache. It needs Linux and Xvfb.
"""

import argparse
import mmap
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

_HELP_TARGET, _WINDOW_TARGET = 0.5, 2.0
_EMPTY_WINDOW = (
    "from PySide6.QtWidgets import QApplication, QWidget; "
    "application = QApplication(); window = QWidget(); window.resize(1366, 768); window.show(); "
    "application.exec()"
)


def time_help(program):
    before, start = os.times(), time.perf_counter()
    subprocess.run([program, "--help"], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])


def time_window(command, environment, screen):
    def is_painted():
        # A point well inside any window, on a screen that is otherwise black.
        return any(screen[-4 * (1600 * 500 + 900) :][:3])

    while is_painted():
        time.sleep(0.01)
    before, start = os.times(), time.perf_counter()
    with subprocess.Popen(command, env=environment) as process:
        while not is_painted():
            assert process.poll() is None, f"{command} ended without a window."
            time.sleep(0.005)
        seconds = time.perf_counter() - start
        process.kill()
    return seconds, sum(os.times()[2:4]) - sum(before[2:4])


def medians(runs, measure, *arguments):
    """Seconds on the clock and of the processor. Only the second can be trusted on a busy machine."""
    results = [measure(*arguments) for _ in range(runs + 1)][1:]
    return [statistics.median(column) for column in zip(*results, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("programs", nargs="*", type=Path)
    parser.add_argument("--runs", type=int, default=9)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        xvfb = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x900x24", "-br", "-noreset", "-fbdir", home]
        server = subprocess.Popen([*xvfb, "-nolisten", "tcp"], stdout=subprocess.PIPE)
        try:
            display = f":{int(server.stdout.readline())}"
            environment = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb", "QUADRAT_HOME": home}
            with Path(home, "Xvfb_screen0").open("rb") as file:
                screen = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            report(options, environment, screen)
        finally:
            server.terminate()
            server.wait()


def report(options, environment, screen):
    empty, _ = medians(options.runs, time_window, [sys.executable, "-c", _EMPTY_WINDOW], environment, screen)
    print(f"An empty Qt window takes {empty:.2f} s.\n")
    print("| Program | Help, s (of target) | CPU, s | Window, s (of target) | CPU, s | Times an empty one |")
    print("|---" * 6 + "|")
    for program in (Path(sys.executable).with_name("quadrat"), *options.programs):
        helped, help_cpu = medians(options.runs, time_help, program)
        shown, window_cpu = medians(options.runs, time_window, [program], environment, screen)
        print(
            f"| {program} | {helped:.2f} ({helped / _HELP_TARGET:.0%}) | {help_cpu:.2f} "
            f"| {shown:.2f} ({shown / _WINDOW_TARGET:.0%}) | {window_cpu:.2f} | {shown / empty:.1f} |"
        )


if __name__ == "__main__":
    main()

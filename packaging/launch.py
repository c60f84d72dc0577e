"""Set Quadrat up in `.venv` if need be, then run it.

    python3 packaging/launch.py [ARGUMENTS FOR quadrat]
    python3 packaging/launch.py test [ARGUMENTS FOR pytest]

Standard library only, and in syntax that Python 3.6 can read far enough to say that it is too old.
"""

import ctypes
import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        f"Quadrat needs Python 3.11 or later, and this is Python {sys.version.split()[0]}. "
        "Install a newer one and run this command with it."
    )

import tomllib

ROOT = Path(__file__).resolve().parent.parent
PINS = ROOT / "packaging" / "constraints.txt"
MACOS_COMPILER = ROOT / "packaging" / "macos" / "compile-without-openmp"
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
STATE = ENVIRONMENT / "launcher-state"
"""Holds `UNFINISHED` during an install, and afterwards the fingerprint of what was installed."""
UNFINISHED = "unfinished"

# What Qt's wheels expect of a Linux system, with the Debian and Ubuntu package of each.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def main(arguments: list[str]) -> None:
    require_libraries(needed_libraries(arguments))
    if not PYTHON.exists() or state() != fingerprint():
        with Path(__file__).open("rb") as this_file:
            lock(this_file.fileno())
            install()
            # Whoever runs this command says for themselves where the weights come from.
            if arguments[:1] != ["weights"]:
                fetch_weights()
    if arguments[:1] == ["test"]:
        os.chdir(ROOT)
        # The window's tests are the slow ones, and would otherwise fall to one process.
        spread = ["--numprocesses=auto", "--maxprocesses=8", "--dist=worksteal"]
        hand_over([str(PYTHON), "-m", "pytest", *spread, *arguments[1:]])
    else:
        hand_over([str(PROGRAMS / "quadrat"), *arguments])


def needed_libraries(arguments: list[str]) -> dict[str, str]:
    """Commands that open no window need none, so they also run on a bare server."""
    if sys.platform != "linux":
        return {}
    if arguments[:1] == ["test"]:
        return QT_LIBRARIES
    if arguments and arguments[0] != "window" and not Path(arguments[0]).exists():
        return {}
    usual_platform = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    on_x11 = (os.environ.get("QT_QPA_PLATFORM") or usual_platform).startswith("xcb")
    return QT_LIBRARIES | X11_LIBRARIES if on_x11 else QT_LIBRARIES


def require_libraries(libraries: dict[str, str]) -> None:
    missing = []
    for name in libraries:
        try:
            ctypes.CDLL(name)
        except OSError:
            missing.append(name)
    if missing:
        packages = " ".join(libraries[name] for name in missing)
        provided = " ".join(shlex.quote(f"{name}()(64bit)") for name in missing)
        sys.exit(
            f"Qt needs system libraries that are missing: {', '.join(missing)}.\n"
            "Install them, then run this command again.\n"
            f"  Debian, Ubuntu: sudo apt install {packages}\n"
            f"  Fedora:         sudo dnf install {provided}"
        )


def state() -> str:
    return STATE.read_text() if STATE.exists() else ""


def fingerprint() -> str:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    pins = [line for line in PINS.read_text("utf-8").splitlines() if not line.startswith("#")]
    # An environment holds absolute paths, so a folder that has moved needs a new one.
    wanted = (pins, project["dependencies"], project["optional-dependencies"]["test"], str(ROOT))
    return hashlib.sha256(ascii(wanted).encode()).hexdigest()


def lock(descriptor: int) -> None:
    """Until the file is closed. A second launcher would take a running install for an interrupted one."""
    try:
        if sys.platform == "win32":
            import msvcrt

            # Far past the end, since Windows lets nobody else read the locked bytes.
            os.lseek(descriptor, 2**30, os.SEEK_SET)
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        sys.exit("Quadrat is already being set up in another window. Wait for that to finish.")
    except OSError:
        say("This drive has no file locks. Do not start Quadrat again until it is set up.")


def install() -> None:
    say(f"Setting Quadrat up in {ENVIRONMENT}. This needs the internet once, and takes a minute or two.")
    # pip takes a half-written package for a whole one, so an interrupted install starts afresh.
    if state() == UNFINISHED or not succeeds(str(PYTHON), "-m", "pip", "--version"):
        make_environment()
    STATE.write_text(UNFINISHED)
    pins = ("--constraint", str(PINS.relative_to(ROOT)))
    quadrat = ("--only-binary=:all:", "--editable", ".[test]")
    if not pip_install(*pins, *quadrat):
        say("The tested versions could not be installed. Trying the newest that this Python and system take.")
        if not pip_install(*quadrat):
            sys.exit(
                "Quadrat's dependencies could not be installed; pip gives the cause above. Check the "
                "connection and the free disk space, or use a 64-bit Python from 3.11 to 3.14."
            )
    if sys.platform == "darwin":
        os.environ["CC"] = os.environ["CXX"] = shlex.quote(str(MACOS_COMPILER))
    if not pip_install(
        *pins, "--prefer-binary" if has_compiler() else "--only-binary=:all:", "libsvm-official"
    ):
        say(
            "libsvm-official was left out. Only the export of LIBSVM model files needs it. "
            f"To add it, install a C++ compiler and Python's headers, delete {STATE} and run this again."
        )
    STATE.write_text(fingerprint())


def fetch_weights() -> None:
    """Tried only at set-up, so that no later start waits for a network."""
    say("Fetching the pretrained networks (291 MB). Press Ctrl+C to go on without them.")
    with suppress(KeyboardInterrupt):
        if subprocess.call([str(PROGRAMS / "quadrat"), "weights"], stdout=sys.stderr) == 0:
            return
    say(
        "Going on without them: aerial images will need more labels, and objects cannot be clicked.\n"
        "To get them later, run\n"
        f"  {Path(sys.executable).name} {ROOT / 'packaging' / 'launch.py'} weights"
    )


def make_environment() -> None:
    if importlib.util.find_spec("ensurepip") is None:
        sys.exit(
            "This Python cannot make virtual environments. On Debian and Ubuntu, run\n"
            f"  sudo apt install python3.{sys.version_info.minor}-venv\n"
            "(python3-venv for the system's own Python), then run this command again."
        )
    if subprocess.call([sys.executable, "-m", "venv", "--clear", str(ENVIRONMENT)], stdout=sys.stderr):
        sys.exit(f"{ENVIRONMENT} could not be made. Move Quadrat to a folder that you may write to.")


def has_compiler() -> bool:
    if sys.platform == "darwin":
        # Without the developer tools, `c++` is only a stub that opens a dialog.
        return succeeds("xcode-select", "--print-path")
    return any(map(shutil.which, ("c++", "g++", "cl")))


def pip_install(*arguments: str) -> bool:
    command = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", *arguments]
    # Standard output is kept for `quadrat --json`.
    return subprocess.call(command, cwd=ROOT, stdout=sys.stderr) == 0


def succeeds(*command: str) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def hand_over(command: list[str]) -> None:
    if os.name == "nt":
        # There `execv` would return to the prompt at once, and lose the exit code.
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command to start again.")
    except OSError as error:
        sys.exit(f"Quadrat could not be started: {error}. Delete {ENVIRONMENT} and run this command again.")

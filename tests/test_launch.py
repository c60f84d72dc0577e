import importlib.util
import shutil
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent


@pytest.fixture
def launch(tmp_path, monkeypatch):
    """The launcher of a copy of the project, with the programs that it runs recorded in `steps`."""
    shutil.copytree(ROOT / "packaging", tmp_path / "packaging")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    spec = importlib.util.spec_from_file_location("launch", tmp_path / "packaging/launch.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    monkeypatch.chdir(tmp_path)
    module.steps, module.failing = [], lambda command: False

    def call(command, **_):
        module.steps.append("venv" if "venv" in command else command[-1])
        module.PROGRAMS.mkdir(parents=True, exist_ok=True)
        module.PYTHON.touch()
        return module.failing(command)

    monkeypatch.setattr(module.subprocess, "call", call)
    module.succeeds = lambda *_: module.PYTHON.exists()
    module.hand_over = module.steps.append
    return module


def steps_of(launch, *arguments):
    launch.steps.clear()
    launch.main(list(arguments or ["info"]))
    return launch.steps[:-1]


def test_installs_once_and_again_when_the_pins_change(launch):
    assert steps_of(launch) == ["venv", ".[test]", "libsvm-official", "weights"]
    assert steps_of(launch) == []
    launch.PINS.write_text(launch.PINS.read_text() + "six==1.16.0\n")
    assert steps_of(launch) == [".[test]", "libsvm-official", "weights"]


@pytest.mark.parametrize("interrupted", [False, True])
def test_it_starts_without_the_weights_and_does_not_try_again(launch, capsys, interrupted):
    def failing(command):
        if interrupted and "weights" in command:
            raise KeyboardInterrupt
        return "weights" in command

    launch.failing = failing
    assert steps_of(launch)[-1] == "weights" and launch.steps[-1][-1] == "info"
    assert "launch.py weights" in capsys.readouterr().err
    assert steps_of(launch) == []


def test_weights_from_a_folder_are_not_fetched_first(launch):
    assert "weights" not in steps_of(launch, "weights", "--from", "stick")


def test_further_arguments_are_passed_on(launch):
    steps_of(launch, "info", "my scene.tif")
    assert launch.steps[-1] == [str(launch.PROGRAMS / "quadrat"), "info", "my scene.tif"]
    steps_of(launch, "test", "-k", "envi")
    assert launch.steps[-1][2] == "pytest"
    assert launch.steps[-1][-2:] == ["-k", "envi"]


def test_a_failed_install_starts_afresh(launch):
    launch.failing = lambda command: "pip" in command
    with pytest.raises(SystemExit, match="could not be installed"):
        steps_of(launch)
    launch.failing = lambda command: False
    assert steps_of(launch) == ["venv", ".[test]", "libsvm-official", "weights"]


def test_a_python_without_wheels_for_the_pins_or_libsvm_still_starts(launch, capsys):
    launch.failing = lambda command: "--constraint" in command
    assert steps_of(launch) == ["venv", ".[test]", ".[test]", "libsvm-official", "weights"]
    assert "libsvm-official was left out" in capsys.readouterr().err
    assert steps_of(launch) == []


def test_a_second_launcher_leaves_a_running_install_alone(launch):
    with Path(launch.__file__).open("rb") as file:
        launch.lock(file.fileno())
        with pytest.raises(SystemExit, match="another window"):
            steps_of(launch)
    assert launch.steps == []


def test_a_missing_venv_module_is_named(launch, monkeypatch):
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    with pytest.raises(SystemExit, match=r"apt install python3\.\d+-venv"):
        steps_of(launch)


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere Qt's wheels hold all they need")
def test_missing_libraries_stop_only_the_window(launch, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    launch.X11_LIBRARIES = {"libabsent.so.1": "libabsent1"}
    for arguments in ([], ["window"], ["pyproject.toml"]):
        with pytest.raises(SystemExit, match=r"(?s)libabsent\.so\.1.*apt install libabsent1"):
            launch.main(arguments)
    assert steps_of(launch, "classify")


def test_every_dependency_is_pinned_within_its_range():
    """If not, run the command at the head of constraints.txt."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lines = (ROOT / "packaging/constraints.txt").read_text().splitlines()
    assert not any("://" in line for line in lines)

    def applying(texts):
        parsed = (Requirement(text) for text in texts if not text.startswith("#"))
        return {canonicalize_name(one.name): one for one in parsed if not one.marker or one.marker.evaluate()}

    pins, extras = applying(lines), project["optional-dependencies"]
    for name, wanted in applying(project["dependencies"] + extras["test"] + extras["libsvm"]).items():
        assert str(pins[name].specifier).removeprefix("==") in wanted.specifier

import importlib.util
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parent.parent


def test_the_wheel_hands_out_every_lesson_away_from_the_checkout(tmp_path):
    (built,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(built) as wheel:
        wheel.extractall(tmp_path / "site")
        shipped = set(wheel.namelist())
    data = (ROOT / "knnlab/datasets").rglob("*.*")
    assert {p.relative_to(ROOT).as_posix() for p in data if p.suffix != ".pyc"} <= shipped
    assert not [name for name in shipped if "checkpoint" in name]

    command = [sys.executable, "-m", "knnlab", "start", "mine", "--no-launch"]
    subprocess.run(command, cwd=tmp_path / "site", check=True)
    copies = {path.name for path in (tmp_path / "site/mine").iterdir()}
    assert copies == {path.name for path in (ROOT / "notebooks").glob("[0-9]*.ipynb")}


def test_binder_builds_the_same_conda_environment():
    ours, binders = (
        yaml.safe_load((ROOT / folder / "environment.yml").read_bytes())
        for folder in (".", "binder")
    )
    assert ours["dependencies"].pop() == {"pip": ["--editable ."]}
    assert ours == binders


@pytest.fixture
def course(tmp_path, monkeypatch):
    """course.py in a folder of its own, noting the slow steps instead of taking them."""
    (tmp_path / "course.py").write_bytes((ROOT / "course.py").read_bytes())
    (tmp_path / "pyproject.toml").write_text("first")
    spec = importlib.util.spec_from_file_location("course", tmp_path / "course.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.steps, module.pip_status = [], 0

    def call(command, **_):
        if "venv" in command:
            module.steps.append("venv")
            module.PYTHON.parent.mkdir(parents=True, exist_ok=True)
            module.PYTHON.touch()
        if "install" in command:
            module.steps.append(command[-1])
            return module.pip_status
        return 0

    monkeypatch.setattr(subprocess, "call", call)
    monkeypatch.chdir(tmp_path)
    module.hand_over = lambda *arguments: None
    return module


def test_course_installs_only_when_something_is_new(course):
    for arguments in ([], [], ["test"], ["test"], []):
        course.main(*arguments)
    assert course.steps == ["venv", ".", ".[test]"]
    (course.ROOT / "pyproject.toml").write_text("second")
    course.main("test")
    course.main()
    assert course.steps[3:] == [".[test]"]


@pytest.mark.parametrize(("status", "redone"), [(1, ["."]), (-9, ["venv", "."])])
def test_course_recovers_from_a_failed_or_killed_pip(course, status, redone):
    course.pip_status = status
    with pytest.raises(SystemExit, match="try again"):
        course.main()
    course.pip_status = 0
    course.main()
    assert course.steps == ["venv", ".", *redone]


def test_course_passes_commands_on_and_installs_the_extra_for_grading(course):
    handed = []
    course.hand_over = lambda *arguments: handed.append(arguments[2:])
    for arguments in (["my lessons"], ["restore", "2"], ["grade", "all.zip"]):
        course.main(*arguments)
    assert handed == [("start", "my lessons"), ("restore", "2"), ("grade", "all.zip")]
    assert course.steps == ["venv", ".", ".[classroom]"]

import importlib.util
import os
import re
import subprocess
import sys
import tomllib
import zipfile
from itertools import chain
from pathlib import Path
from unittest.mock import Mock

import pytest
import yaml
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

from knnlab.cli import build_parser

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
    assert ours["dependencies"].pop() == {"pip": ["--constraint constraints.txt", "--editable ."]}
    assert ours == binders


def test_every_requirement_has_a_tested_version_and_no_host_is_named():
    lines = (ROOT / "constraints.txt").read_text("utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    assert all(re.fullmatch(r"==[\w.]+", str(pin.specifier)) for pin in pins)
    assert "://" not in "".join(lines)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for line in chain(project["dependencies"], *project["optional-dependencies"].values()):
        wanted = Requirement(line)
        versions = [str(pin.specifier)[2:] for pin in pins if pin.name == wanted.name]
        assert versions or wanted.name in ("knnlab", "uv"), "Run scripts/renew_versions.py."
        assert all(version in wanted.specifier for version in versions)


@pytest.fixture
def real_course(tmp_path, monkeypatch):
    """course.py in a folder of its own."""
    (tmp_path / "course.py").write_bytes((ROOT / "course.py").read_bytes())
    (tmp_path / "pyproject.toml").write_text("first")
    (tmp_path / "constraints.txt").write_text("")
    (tmp_path / "knnlab").mkdir()
    (tmp_path / "knnlab/cli.py").write_bytes((ROOT / "knnlab/cli.py").read_bytes())
    spec = importlib.util.spec_from_file_location("course", tmp_path / "course.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    monkeypatch.chdir(tmp_path)
    module.hand_over = lambda *arguments: None
    return module


@pytest.fixture
def course(real_course):
    """It notes the slow steps instead of taking them. `statuses` says which fail, and how often."""
    module = real_course
    module.steps, module.statuses = [], {}
    module.real_pip_settings, module.pip_settings = module.pip_settings, lambda pip: {}

    def call(command, **options):
        if "venv" in command:
            module.steps.append("venv")
            module.PYTHON.parent.mkdir(parents=True, exist_ok=True)
            module.PYTHON.touch()
        words = [*command, *options.get("input", b"").decode().split()]
        if "--editable" not in words:
            return 0
        tool = "tested pip" if "constraints.txt" in words else words[words.index("-m") + 1]
        step = f"{tool} {words[words.index('--editable') + 1]}"
        module.steps.append(step)
        module.given = {"command": command, **options}
        statuses = module.statuses.get(step)
        return statuses.pop(0) if statuses else 0

    module.subprocess = Mock(
        call=call,
        run=lambda *command, **options: Mock(returncode=call(*command, **options)),
        check_output=subprocess.check_output,
    )
    return module


FOR_TESTS = ["uv .[test]", "uv .[embeddings]", "uv .[faiss]"]


@pytest.mark.parametrize("changed", ["pyproject.toml", "constraints.txt"])
def test_course_installs_only_when_something_is_new(course, changed):
    for arguments in ([], [], ["test"], ["test"], []):
        course.main(*arguments)
    assert course.steps == ["venv", "uv .", *FOR_TESTS]
    (course.ROOT / changed).write_text("second")
    course.main("test")
    course.main()
    assert course.steps[5:] == FOR_TESTS


def test_course_recovers_from_a_failed_installation(course):
    course.statuses = {"uv .": [1], "tested pip .": [1], "pip .": [1]}
    with pytest.raises(course.InstallError):
        course.main()
    course.main()
    assert course.steps == ["venv", "uv .", "tested pip .", "pip .", "uv ."]


def test_course_starts_afresh_after_a_killed_installation(course):
    course.statuses = {"uv .": [-9]}
    with pytest.raises(SystemExit, match="try again"):
        course.main()
    course.main()
    assert course.steps == ["venv", "uv .", "venv", "uv ."]


@pytest.mark.parametrize("failures", [0, 1, 2])
def test_pip_finishes_what_uv_cannot(course, failures, capsys):
    course.statuses = {"uv .": [2], "tested pip .": [1] * failures}
    course.main()
    course.main()
    then = ["pip .", "tested pip ."] if failures else []
    assert course.steps == ["venv", "uv .", "tested pip .", *then]
    assert ("You have the newest" in capsys.readouterr().out) == (failures == 2)


def test_the_tests_run_without_an_optional_extra_and_try_it_again_later(course, capsys):
    course.statuses = {"uv .[embeddings]": [1], "tested pip .[embeddings]": [1]}
    course.hand_over = lambda *arguments: course.steps.append(arguments[1])
    course.main("test")
    assert 'without the extra "embeddings"' in capsys.readouterr().out
    assert course.steps[-2:] == ["uv .[faiss]", "pytest"]
    course.main("test")
    assert course.steps[-3:] == ["pytest", "uv .[embeddings]", "pytest"]


def write_wheel(folder, name, version, tag="py3-none-any"):
    about = f"{name}-{version}.dist-info"
    with zipfile.ZipFile(folder / f"{name}-{version}-{tag}.whl", "w") as wheel:
        wheel.writestr(
            f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}"
        )
        wheel.writestr(f"{about}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}")
        wheel.writestr(f"{about}/RECORD", "")


def test_uv_keeps_each_tested_version_that_it_can(real_course, tmp_path, capsys):
    course, names = real_course, ["usual", "foreign", "capped"]
    for name in names:
        write_wheel(tmp_path, name, 1)
        write_wheel(tmp_path, name, 2, "cp27-none-win32" if name == "foreign" else "py3-none-any")
        write_wheel(tmp_path, name, 3)
    (tmp_path / "foreign-2.tar.gz").write_text("The source, which nobody should try to build.")
    course.TESTED.write_text("usual==1 ; os_name == 'none'\nusual==2\nforeign==2\ncapped==2\n")
    project = f"[project]\nname = 'mine'\nversion = '1'\ndependencies = {names}"
    (tmp_path / "pyproject.toml").write_text(project)
    (tmp_path / "own.txt").write_text("capped<2")
    course.VENV.mkdir()
    course.PYTHON = sys.executable
    course.choose_versions(".", {"no-index": "yes", "find-links": ".", "constraint": "own.txt"})
    chosen = re.findall(r"^\w+==\d", course.CHOSEN.read_text(), re.MULTILINE)
    assert chosen == ["capped==1", "foreign==3", "usual==2"]
    assert "lacks: capped==1, foreign==3.\n" in capsys.readouterr().out


def test_uv_gets_the_settings_that_pip_would_use(course, tmp_path, monkeypatch):
    settings = tmp_path / "pip.conf"
    settings.write_text(
        "[install]\nindex-url = https://ada:SECRET@near.example/simple\n"
        "[global]\nindex-url = https://far.example/simple\ncert = overridden.pem\n"
        "extra-index-url =\n  https://a.example\n  https://b.example\n"
        "trusted-host =\n  a.example\n  b.example\n"
    )
    monkeypatch.setenv("PIP_CONFIG_FILE", str(settings))
    monkeypatch.setenv("PIP_CERT", "our école.pem")
    monkeypatch.setenv("UV_DEFAULT_INDEX", "https://elsewhere.example")
    course.pip_settings = lambda _: course.real_pip_settings([sys.executable, "-m", "pip"])
    course.main()
    assert course.given["input"].decode().splitlines()[:3] == [
        "--index-url https://ada:SECRET@near.example/simple",
        "--extra-index-url https://a.example",
        "--extra-index-url https://b.example",
    ]
    variables = course.given["env"]
    assert variables["SSL_CERT_FILE"] == "our école.pem"
    assert variables["UV_INSECURE_HOST"] == "a.example b.example"
    assert "UV_DEFAULT_INDEX" not in variables
    assert "SECRET" not in str(course.given["command"])


def test_course_passes_commands_on_and_installs_the_extra_for_grading(course):
    handed = []
    course.hand_over = lambda *arguments: handed.append(arguments[2:])
    for arguments in (["my lessons"], ["restore", "2"], ["grade", "all.zip"]):
        course.main(*arguments)
    assert handed == [("start", "my lessons"), ("restore", "2"), ("grade", "all.zip")]
    assert course.steps == ["venv", "uv .", "uv .[classroom]"]


def test_course_knows_every_command(course):
    listed = re.findall(r"^    (\w+)", build_parser().format_help(), re.MULTILINE)
    assert "grade" in listed
    assert sorted(course.commands()) == sorted(listed)


def test_a_deep_clone_on_windows_gets_its_environment_in_a_short_path(course):
    deep = Path("/", "d" * 90)
    assert course.place_for_venv(deep, "posix") == deep / ".venv"
    assert course.place_for_venv(Path("/knnlab"), "nt") == Path("/knnlab/.venv")
    places = {course.place_for_venv(deep / name, "nt") for name in "ab"}
    assert [place.parent for place in places] == [Path.home() / ".knnlab"] * 2


def test_redirected_output_is_utf8_whatever_the_system_prefers(tmp_path):
    command = [sys.executable, "-m", "knnlab", "start", str(tmp_path / "Łódź"), "--no-launch"]
    as_on_windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "Łódź" in subprocess.check_output(command, env=as_on_windows, encoding="utf-8")

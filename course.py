"""Open the course, or run its tests. Either one first installs what it needs into .venv.

python course.py [DIR] [OPTIONS]   open the lessons; arguments go to `knnlab start`
python course.py test [OPTIONS]    run the tests; arguments go to pytest
python course.py COMMAND ...       any command of `knnlab`, such as restore, quiz or grade
"""

# Standard library only, and no recent syntax: an old Python must get as far as the version check.
import ast
import hashlib
import importlib.util
import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent


def place_for_venv(root: Path, system: str) -> Path:
    """On Windows a path ends at 260 characters, and a library's own path takes up to 170."""
    if system == "nt" and len(str(root)) > 80:
        return Path.home() / ".knnlab" / hashlib.sha256(bytes(root)).hexdigest()[:8]
    return root / ".venv"


VENV = place_for_venv(ROOT, os.name)
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PIP = [str(PYTHON), "-P", "-m", "pip"]
# Present while an installation is under way. Finding it later means that one was cut off.
UNFINISHED = VENV / "knnlab-unfinished"
PURPOSES = {"test": "test", "grade": "classroom", "quiz": "classroom"}  # what needs an extra
OPTIONAL_FOR_TESTS = ("embeddings", "faiss")  # extras that some computers cannot install
TESTED = ROOT / "constraints.txt"  # the versions that the tests passed with
CHOSEN = VENV / "knnlab-versions.txt"  # with substitutes for any that cannot be installed
NO_COMPILER = "--only-binary=:all:"  # To build a library from its source can take an hour.
# pip's settings that choose what is installed and from where, in the two forms that uv reads.
OPTIONS = ("index-url", "extra-index-url", "find-links", "constraint", "only-binary", "no-binary")
VARIABLES = {
    "SSL_CERT_FILE": "cert",
    "SSL_CLIENT_CERT": "client-cert",
    "HTTP_PROXY": "proxy",
    "HTTPS_PROXY": "proxy",
    "UV_INSECURE_HOST": "trusted-host",
    "UV_EXCLUDE_NEWER": "uploaded-prior-to",
}
# While JupyterLab starts, this compiles what the first cells import, and finds the fonts.
WARM_UP = """
import sys
sys.dont_write_bytecode = False
import ipykernel.kernelapp, knnlab.predictors, matplotlib.pyplot, anywidget
"""


class InstallError(Exception):
    """pip or uv has failed, and has printed the reason."""


def commands() -> list:
    """The commands of `knnlab`, read from its source because nothing may be installed yet."""
    return re.findall(r"(?<!def )\badd_command\((\w+)", (ROOT / "knnlab/cli.py").read_text("utf-8"))


def fingerprint() -> str:
    """Changes when the dependencies or their versions do, or when this folder moves."""
    wanted = (ROOT / "pyproject.toml").read_bytes() + TESTED.read_bytes()
    return hashlib.sha256(bytes(ROOT) + wanted).hexdigest()


def stamp(purpose: str) -> Path:
    return VENV / f"knnlab-ready-for-{purpose}"


def is_ready(purpose: str) -> bool:
    if UNFINISHED.exists() or not PYTHON.exists() or not stamp(purpose).exists():
        return False
    return stamp(purpose).read_text() == fingerprint()


def venv_is_usable() -> bool:
    if UNFINISHED.exists() or not PYTHON.exists():
        return False
    probe = f"import sys; sys.exit(sys.version_info < {OLDEST_PYTHON})"
    return subprocess.call([str(PYTHON), "-c", probe], stderr=subprocess.DEVNULL) == 0


def create_venv() -> None:
    if subprocess.call([sys.executable, "-m", "venv", "--clear", "--without-pip", str(VENV)]) != 0:
        sys.exit(f"Could not create {VENV}. Move the course to a folder that you can write to.")


def add_pip() -> list:
    """Put pip into the environment, which takes seconds, and return its command."""
    if not importlib.util.find_spec("ensurepip"):
        sys.exit(
            "This Python cannot create a virtual environment. On Debian or Ubuntu, run\n"
            f"    sudo apt install python3.{sys.version_info[1]}-venv\nand try again."
        )
    subprocess.call([str(PYTHON), "-m", "ensurepip"], stdout=subprocess.DEVNULL)
    return PIP


def pip_settings(pip: list) -> dict:
    """What `pip install` would take from its files and environment variables."""
    in_utf8 = dict(os.environ, PYTHONIOENCODING="utf-8")
    listing = subprocess.check_output([*pip, "config", "list"], env=in_utf8, encoding="utf-8")
    return {
        name: ast.literal_eval(value)
        for section in ("global", "install", ":env:")  # A later one overrides an earlier one.
        for name, value in re.findall(rf"^{section}\.([\w-]+)=(.*)", listing, re.MULTILINE)
    }


def run(command: list, **options: object) -> None:
    """Run an installer. If it fails, raise InstallError."""
    UNFINISHED.touch()
    status = subprocess.run(command, cwd=ROOT, **options).returncode
    if status < 0:  # It was killed, perhaps in the middle of a file.
        sys.exit("The installation was stopped. Run the same command to try again.")
    UNFINISHED.unlink()
    if status > 0:
        raise InstallError


def succeeds(step: Callable, *arguments: object, **options: object) -> bool:
    try:
        step(*arguments, **options)
    except InstallError:
        return False
    return True


def run_uv(arguments: list, wanted: list, settings: dict) -> None:
    """uv is much faster than pip, but reads none of pip's settings unless it is given them."""
    lines = [f"--{name} {value}" for name in OPTIONS for value in settings.get(name, "").split()]
    if settings.get("no-index", "").lower() in ("1", "y", "yes", "t", "true", "on"):
        lines.append("--no-index")
    environment = {name: value for name, value in os.environ.items() if name[:3] != "UV_"}
    for variable, name in VARIABLES.items():
        if settings.get(name):
            environment[variable] = settings[name].strip().replace("\n", " ")
    command = [str(PYTHON), "-m", "uv", "pip", *arguments, "--no-config", "--python", str(PYTHON)]
    command += ["--index-strategy", "unsafe-best-match"]  # As pip does: look in all indexes.
    command.append(NO_COMPILER)
    # The addresses go in through a pipe, since they may hold passwords.
    run(command, input="\n".join(lines + wanted).encode(), env=environment)


def versions_in(file: Path) -> set:
    return set(re.findall(r"^[\w.-]+==\S+", file.read_text("utf-8"), re.MULTILINE))


def choose_versions(target: str, settings: dict) -> None:
    """Take the tested version of each package, or else the newest that this computer can have."""
    # uv keeps each version that it finds in its output file, unless that one cannot be installed.
    shutil.copyfile(TESTED, CHOSEN)
    choose = ["compile", "-", "--quiet", "--output-file", str(CHOSEN), "--no-emit-package", "uv"]
    run_uv(choose, [f"--editable {target}"], settings)
    if others := versions_in(CHOSEN) - versions_in(TESTED):
        listed = ", ".join(sorted(others))
        print(f"This computer needs versions that {TESTED.name} lacks: {listed}.", flush=True)
        print("The course was not tested with them.", flush=True)


def install_with_uv(target: str, compile_all: bool) -> None:
    borrowed = [sys.executable, "-P", "-m", "pip", "--python", str(PYTHON)]
    pip = borrowed if importlib.util.find_spec("pip") else add_pip()
    run([*pip, "install", "--disable-pip-version-check", "--quiet", NO_COMPILER, "uv>=0.8"])
    settings = pip_settings(pip)
    choose_versions(target, settings)
    fetch = ["install", "--requirement", "-", "--requirement", str(CHOSEN)]
    fetch.append("pip")  # for `%pip install` in a lesson
    if compile_all:  # Slow, but the tests and the grader start many kernels.
        fetch.append("--compile-bytecode")
    run_uv(fetch, [], settings)


def pip_for_tested_versions(target: str) -> list:
    """pip's command for the tested versions. It installs all of them, or nothing."""
    return [*PIP, "install", "--quiet", NO_COMPILER, "-c", TESTED.name, "--editable", target]


def install_with_pip(target: str) -> None:
    """Take all the tested versions, or else the newest."""
    add_pip()
    if succeeds(run, pip_for_tested_versions(target)):
        return
    print("Trying the newest versions.", flush=True)
    run([*PIP, "install", "--prefer-binary", "--editable", target])
    # If only the network had failed before, this goes back to the tested versions.
    is_tested = succeeds(run, pip_for_tested_versions(target))
    if not is_tested:
        print("The tested versions cannot be installed here. You have the newest.", flush=True)


def install(purpose: str) -> None:
    print(f"Installing into {VENV}. This is needed once, and after an update.", flush=True)
    if not venv_is_usable():
        create_venv()
    target = "." if purpose == "lessons" else f".[{purpose}]"
    if not succeeds(install_with_uv, target, compile_all=purpose != "lessons"):
        print("The quick way did not work. Trying pip, which takes a few minutes.", flush=True)
        install_with_pip(target)
    for served in {"lessons", purpose}:
        stamp(served).write_text(fingerprint())
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    subprocess.Popen([str(PYTHON), "-P", "-c", WARM_UP], **quiet)


def add_if_possible(extra: str) -> None:
    target = f".[{extra}]"
    by_uv = succeeds(install_with_uv, target, compile_all=False)
    if by_uv or succeeds(run, pip_for_tested_versions(target)):
        stamp(extra).write_text(fingerprint())
    else:
        print(f'Going on without the extra "{extra}". Its tests will be skipped.', flush=True)


def hand_over(*arguments: str) -> None:
    """Run the environment's Python in place of this one, so that Ctrl+C is its to handle."""
    # -P: a learner's own random.py in the current folder must not replace the library's.
    command = [str(PYTHON), "-P", *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def main(*arguments: str) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(
            "knnlab needs Python {}.{} or newer, and this is {}.{}. Get one from "
            "https://www.python.org/downloads/ and run this command with it.".format(
                *OLDEST_PYTHON, *sys.version_info[:2]
            )
        )
    if arguments in (("-h",), ("--help",)):
        print(__doc__)
        return
    if not arguments or arguments[0] not in (*commands(), "test"):
        arguments = ("start", *arguments)
    purpose = PURPOSES.get(arguments[0], "lessons")
    if not is_ready(purpose):
        install(purpose)
    if purpose == "test":
        for extra in OPTIONAL_FOR_TESTS:
            if not is_ready(extra):
                add_if_possible(extra)
        os.chdir(ROOT)
        hand_over("-m", "pytest", "-n", "2", *arguments[1:])
    else:
        hand_over("-m", "knnlab", *arguments)


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="replace")  # Redirected on Windows, it lacks most letters.
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run the same command to start again.")
    except InstallError:
        sys.exit(
            "The installation failed; pip's reason is above. It needs the internet and about "
            "1 GB of disk. Run the same command to try again."
        )
    except OSError as error:
        sys.exit(f"Could not set up the course: {error}")

"""Open the course, or run its tests. Either one first installs what it needs into .venv.

python course.py [DIR] [OPTIONS]   open the lessons; arguments go to `knnlab start`
python course.py test [OPTIONS]    run the tests; arguments go to pytest
python course.py COMMAND ...       `knnlab` restore, assign, grade, links or site
"""

# Standard library only, and no recent syntax: an old Python must get as far as the version check.
import hashlib
import importlib.util
import os
import signal
import subprocess
import sys
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Present while an installation is under way. Finding it later means that one was cut off.
UNFINISHED = VENV / "knnlab-unfinished"
COMMANDS = ("start", "restore", "assign", "grade", "links", "site")
PURPOSES = {"test": "test", "grade": "classroom"}  # the commands that need an extra


def fingerprint() -> str:
    """Changes when the dependencies do, or when this folder moves."""
    return hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()


def stamp(purpose: str) -> Path:
    return VENV / f"knnlab-ready-for-{purpose}"


def is_ready(purpose: str) -> bool:
    if UNFINISHED.exists() or not PYTHON.exists() or not stamp(purpose).exists():
        return False
    return stamp(purpose).read_text() == fingerprint()


def venv_is_usable() -> bool:
    if UNFINISHED.exists() or not PYTHON.exists():
        return False
    probe = f"import pip, sys; sys.exit(sys.version_info < {OLDEST_PYTHON})"
    return subprocess.call([str(PYTHON), "-c", probe], stderr=subprocess.DEVNULL) == 0


def create_venv() -> None:
    if not all(importlib.util.find_spec(name) for name in ("venv", "ensurepip")):
        sys.exit(
            "This Python cannot create a virtual environment. On Debian or Ubuntu, run\n"
            f"    sudo apt install python3.{sys.version_info[1]}-venv\nand try again."
        )
    if subprocess.call([sys.executable, "-m", "venv", "--clear", str(VENV)]) != 0:
        sys.exit(f"Could not create {VENV}. Move the course to a folder that you can write to.")


def install(purpose: str) -> None:
    print(f"Installing into {VENV}. This takes a few minutes, once.", flush=True)
    if not venv_is_usable():
        create_venv()
    UNFINISHED.touch()
    target = "." if purpose == "lessons" else f".[{purpose}]"
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check"]
    status = subprocess.call([*pip, "--editable", target], cwd=ROOT)
    if status >= 0:  # A negative status means that pip was killed, perhaps in mid-file.
        UNFINISHED.unlink()
    if status != 0:
        sys.exit(
            "The installation failed; pip's reason is above. It needs the internet and about "
            "1 GB of disk. Run the same command to try again."
        )
    for served in {"lessons", purpose}:
        stamp(served).write_text(fingerprint())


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
    if not arguments or arguments[0] not in (*COMMANDS, "test"):
        arguments = ("start", *arguments)
    purpose = PURPOSES.get(arguments[0], "lessons")
    if not is_ready(purpose):
        install(purpose)
    if purpose == "test":
        os.chdir(ROOT)
        hand_over("-m", "pytest", "-n", "2", *arguments[1:])
    else:
        hand_over("-m", "knnlab", *arguments)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run the same command to start again.")
    except OSError as error:
        sys.exit(f"Could not set up the course: {error}")

"""Write the newest version of every package into constraints.txt, for all systems and Pythons.

.venv/bin/python scripts/renew_versions.py   (`python course.py test` installs the uv that it needs)
"""

import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HEADER = """\
# The versions that the tests passed with. course.py, environment.yml and Binder install these.
# scripts/renew_versions.py writes this file. Run the tests before you commit it.
"""


def newest_versions() -> str:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--all-extras"]
    command += ["--universal", "--python-version", project["requires-python"].removeprefix(">=")]
    command += ["--no-emit-package", "uv"]  # It is running while the others are installed.
    command += ["--no-config", "--no-header", "--no-annotate"]  # Names and versions, and no host.
    return subprocess.check_output(command, cwd=ROOT, text=True)


if __name__ == "__main__":
    (ROOT / "constraints.txt").write_text(HEADER + newest_versions(), "utf-8", newline="\n")
    print("Wrote constraints.txt. Commit it only after `python course.py test` has passed with it.")

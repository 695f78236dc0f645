"""The `knnlab` command.

A subcommand is one function that does the work and a few lines in `build_parser`. Anything slow
to import is imported inside that function, so that `knnlab --help` answers at once.
"""

import argparse
import sys
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from io import TextIOWrapper
from pathlib import Path

from knnlab.jupyter import lessons, workspace


def start(args: argparse.Namespace) -> None:
    """Copy the lessons that your folder lacks, and open them in JupyterLab."""
    folder = workspace.prepare(args.directory)
    added = workspace.add_missing(folder)
    print(f"Your lessons are in {folder} ({len(added)} added, none overwritten).", flush=True)
    if args.no_launch:
        print(f"In VS Code, open that folder and choose this Python: {sys.executable}")
    else:
        from knnlab.jupyter.launch import launch
        from knnlab.jupyter.quiet_lab import hide_nbgrader

        hide_nbgrader()
        launch(folder / lessons.all_lessons()[0].name, args.lab_options)


def restore(args: argparse.Namespace) -> None:
    """Put a clean copy of one lesson beside your own, which does not change."""
    workspace.restore(args.lesson, args.directory)


def assign(args: argparse.Namespace) -> None:
    """Make student notebooks from lessons or your own, and an answer key apart from them."""
    from knnlab.classroom.assigning.assign import main

    options = args.seed, args.one_file, args.repository, args.gradescope
    main(args.lessons, args.out, args.key, args.roster, *options)


def grade(args: argparse.Namespace) -> None:
    """Run the students' code in a folder or zip of submissions, and write a grade sheet."""
    _need_classroom_extra("cloudpickle", "psutil", *["landlockpy"] * (sys.platform == "linux"))
    from knnlab.classroom.grading.grade import main

    limits, export = (args.seconds, args.jobs), (args.export, args.column)
    main(args.submissions, args.key, args.out, *limits, args.due, *export)


def quiz(args: argparse.Namespace) -> None:
    """Make quiz papers to print, a key, and question banks for Canvas and Moodle."""
    _need_classroom_extra("text2qti")
    from knnlab.classroom.assigning.quiz import main

    main(args.lessons, args.out, args.roster, args.versions, args.seed)


def links(args: argparse.Namespace) -> None:
    """Print Binder, Colab and nbgitpuller links for each lesson."""
    from knnlab.classroom.publishing.links import main

    main(args.repository, args.branch, args.hub, args.readme, args.write_colab)


def site(args: argparse.Namespace) -> None:
    """Build a static website with a page for each lesson."""
    from knnlab.classroom.publishing.site import main

    main(args.out, args.repository)


def slides(args: argparse.Namespace) -> None:
    """Make slides to lecture from: a lesson's, or those of a notebook of your own."""
    from knnlab.classroom.publishing.slides import main

    main(args.lessons, args.out)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="knnlab", description="A Jupyter course on nearest-neighbor methods."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add_command(run: Callable[[argparse.Namespace], int | None]) -> argparse.ArgumentParser:
        """The function's name and docstring are the command's; it may return an exit status."""
        command = commands.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        command.set_defaults(run=run)
        return command

    command = add_command(start)
    command.add_argument(
        "directory",
        metavar="DIR",
        nargs="?",
        default=workspace.DEFAULT_DIRECTORY,
        help="the folder for your copies (default: %(default)s)",
    )
    command.add_argument("--no-launch", action="store_true", help="only copy the lessons")
    command.epilog = "Any other option, such as --port 9000 or --no-browser, goes to JupyterLab."

    command = add_command(restore)
    command.add_argument("lesson", metavar="LESSON", help="a number or name, such as 2")
    command.add_argument(
        "directory",
        metavar="DIR",
        nargs="?",
        help="the folder with your copies (default: the one in use)",
    )

    command = add_command(assign)
    option = command.add_argument
    option("lessons", metavar="LESSON", nargs="+", help="such as 04 05, or a notebook of your own")
    option("--out", metavar="DIR", type=Path, required=True, help="the folder to post")
    option("--key", metavar="DIR", type=Path, help="the folder to keep (default: OUT-key)")
    option("--roster", metavar="FILE", type=Path, help="CSV or Excel; gives each their own numbers")
    option("--seed", metavar="TEXT", help="a secret (default: random, and kept in the key)")
    option("--one-file", action="store_true", help="one notebook for the whole roster")
    option("--repository", metavar="URL", help="for Colab to install from (default: the clone's)")
    option("--gradescope", action="store_true", help="also write an autograder, beside the answers")

    command = add_command(grade)
    option = command.add_argument
    option(
        "submissions",
        metavar="FILE",
        nargs="*",
        type=Path,
        help="submissions, copies of the sheet, or saved marks (with none, only update)",
    )
    option("--key", metavar="DIR", type=Path, help="the key (default: the only one in this folder)")
    option("--out", metavar="DIR", type=Path, help="for the results (default: beside the key)")
    option(
        "--seconds", type=float, default=10, help="CPU time per statement (default: %(default)s)"
    )
    option("--jobs", type=int, help="notebooks to run at once (default: one per core, up to 8)")
    option("--due", metavar="TIME", help='marks later work as late, as in "2026-10-01 17:00"')
    platforms = ["canvas", "moodle", "blackboard", "brightspace"]
    option("--export", choices=platforms, help="also write the totals for this platform to import")
    option("--column", default="", help="the heading of those totals (default: the assignment)")

    command = add_command(quiz)
    option = command.add_argument
    option("lessons", metavar="LESSON", nargs="+", help="such as 03 05, or your own notebook")
    option("--out", metavar="DIR", type=Path, required=True, help="the key goes to DIR-key")
    option("--seed", metavar="TEXT", help="gives the same papers again (default: random)")
    option = command.add_mutually_exclusive_group().add_argument
    option("--roster", metavar="FILE", type=Path, help="a paper for each student, with their name")
    option("--versions", metavar="N", type=int, default=4, help="papers (default: %(default)s)")

    command = add_command(links)
    command.add_argument(
        "repository", metavar="REPOSITORY", nargs="?", help="its URL (default: the git remote)"
    )
    command.add_argument("--branch", metavar="B", help="the branch that the links open")
    command.add_argument("--hub", metavar="URL", help="your JupyterHub, for nbgitpuller links")
    command.add_argument(
        "--write-readme",
        dest="readme",
        metavar="PATH",
        nargs="?",
        type=Path,
        const=Path("README.md"),
        help="write the badges into this file (default: %(const)s)",
    )
    command.add_argument(
        "--write-colab", metavar="DIR", type=Path, help="write the copies that the Colab links open"
    )

    command = add_command(site)
    command.add_argument(
        "--out", metavar="DIR", type=Path, default="site", help="where (default: %(default)s)"
    )
    command.add_argument("--repository", metavar="URL", help="for links (default: the git remote)")

    command = add_command(slides)
    command.add_argument(
        "lessons", metavar="LESSON", nargs="+", help="such as 03, or a notebook of your own"
    )
    command.add_argument("--out", metavar="DIR", type=Path, required=True, help="the decks' folder")

    return parser


def _need_classroom_extra(*modules: str) -> None:
    if missing := " ".join(name for name in modules if not find_spec(name)):
        target = f'--editable "{lessons.CHECKOUT}[classroom]"' if lessons.CHECKOUT else missing
        raise ValueError(
            "This command needs the optional extra `classroom`. Install it with\n"
            f'    "{sys.executable}" -m pip install {target}'
        )


def _split_off_lab_options(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """Part our arguments from JupyterLab's. argparse would read `--port 9000` as DIR = 9000."""
    ours, theirs = [], []
    remaining = list(words)
    while remaining:
        word = remaining.pop(0)
        if not word.startswith("-") or word in ("-h", "--help", "--no-launch"):
            ours.append(word)
            continue
        theirs.append(word)
        if "=" not in word and remaining and not remaining[0].startswith("-"):
            from knnlab.jupyter.launch import takes_value

            if takes_value(word):
                theirs.append(remaining.pop(0))
    return ours, theirs


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):  # Redirected on Windows, it would not be UTF-8.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    words, lab_options = _split_off_lab_options(words) if words[0] == "start" else (words, [])
    args = build_parser().parse_args(words, argparse.Namespace(lab_options=lab_options))
    try:
        return args.run(args) or 0
    except (ValueError, OSError) as error:
        print(f"knnlab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130

"""`knnlab quiz`: papers to print, each with its own numbers, and a key and banks to keep."""

import secrets
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from knnlab.classroom.assigning.banks import canvas_bank, moodle_bank, suits_a_bank
from knnlab.classroom.assigning.draft import Draft
from knnlab.classroom.assigning.files import file_name, make_private, write_text
from knnlab.classroom.assigning.own_problems import problems_in
from knnlab.classroom.assigning.roster import read_roster
from knnlab.classroom.assigning.versions import NotForPaper, Version, versions_of
from knnlab.classroom.prose import prose
from knnlab.exercises.checker import Calculation
from knnlab.exercises.problems import Problem, problems_of
from knnlab.jupyter.lessons import all_lessons, find_notebook

MOST_VERSIONS = 500
BANK_VERSIONS = 20

Drawn = dict[str, list[Version]]  # by the problem's title: a version for each seed


def main(
    lessons: Sequence[str], out: Path, roster: Path | None, versions: int, seed: str | None
) -> None:
    paths = _notebooks(lessons)
    if not 1 <= versions <= MOST_VERSIONS:
        raise ValueError(f"--versions {versions} is not possible. Give 1 to {MOST_VERSIONS}.")
    names = {f"version-{number}": f"Version {number}" for number in range(1, versions + 1)}
    if roster:
        students = read_roster(roster.expanduser())
        names = {one.id: f"{one.name} ({one.id})" if one.name else one.id for one in students}
    out = out.expanduser().resolve()
    key = out.with_name(f"{out.name}-key")
    for folder in (out, key):
        if folder.is_file() or any(folder.glob("[!.]*")):
            raise ValueError(f"{folder} is in use, and is never overwritten. Name a new --out.")

    seed = seed or secrets.token_hex(8)
    owners = [*names, *(f"bank {number}" for number in range(BANK_VERSIONS))]
    seeds = [f"{seed} {owner}" for owner in owners]
    drawn: Drawn = {}
    for path in paths:  # A problem that a lesson and its copy both have comes once.
        drawn |= _from_lesson(path, seeds) if path in all_lessons() else _from_own(path, seeds)
    papers = {
        name: [each[place] for each in drawn.values()] for place, name in enumerate(names.values())
    }
    bank = _bank(drawn)

    pages = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
    pages.filters["prose"] = prose
    page = pages.get_template("quiz.html", globals={"title": out.name, "seed": seed})
    canvas = canvas_bank(out.name, bank) if bank else b""  # It may fail, so it comes first.

    make_private(key)
    write_text(key / "answers.html", page.render(papers=papers, is_key=True))
    if bank:
        write_text(key / "moodle.gift", moodle_bank(out.name, bank))
        (key / "canvas.zip").write_bytes(canvas)
    write_text(out / "print-all.html", page.render(papers=papers, is_named=bool(roster)))
    for own, name in names.items():
        html = page.render(papers={name: papers[name]}, is_named=bool(roster))
        write_text(out / "papers" / f"{file_name(own)}.html", html)
    count = "1 problem" if len(drawn) == 1 else f"{len(drawn)} problems"
    print(f"Papers: {len(papers)}, each with {count}. Print {out / 'print-all.html'}")
    banks = ", and banks for Canvas and Moodle" if bank else ""
    print(f"Keep {key} private: it holds the answers{banks}.")


def _notebooks(names: Sequence[str]) -> list[Path]:
    """In the order of their names, as in an assignment."""
    paths = sorted(dict.fromkeys(map(find_notebook, names)), key=lambda path: path.name)
    own = [path.name for path in paths if path not in all_lessons()]
    for name in own:
        if own.count(name) > 1:
            raise ValueError(f"Two of these notebooks are called {name}. Rename one.")
    return paths


def _title(problem: Problem) -> str:
    return f"{problem.source} {problem.name.replace('_', ' ')}"


def _from_lesson(path: Path, seeds: list[str]) -> Drawn:
    return {_title(problem): versions_of(problem, seeds) for problem in problems_of([path.stem])}


def _from_own(path: Path, seeds: list[str]) -> Drawn:
    draft, drawn = Draft(path), {}
    with problems_in(draft) as problems:
        for cell, problem in problems:
            about = f"{path.name}: `{problem.name}`"
            with draft.blaming(cell):
                try:
                    drawn[_title(problem)] = versions_of(problem, seeds)
                except NotForPaper as reason:
                    print(f"{about} is left out, since {reason}.")
                    continue
            if isinstance(problem.task, Calculation) and not problem.task.vary:
                print(f"{about} has no `vary`, so every paper has the same numbers.")
    if not drawn:
        raise ValueError(f"{path} has no Calculation and no Question that suits a quiz on paper.")
    print(f"Problems from {path.name}: {len(drawn)}.")
    return drawn


def _bank(drawn: Drawn) -> Drawn:
    bank = {}
    for title, versions in drawn.items():
        if suits_a_bank(versions):
            bank[title] = versions[-BANK_VERSIONS:]
        else:
            print(f"The banks leave out `{title}`, since its answer does not fit fixed boxes.")
    return bank

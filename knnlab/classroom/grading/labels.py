"""Read from a file's path who handed it in, and when. The roster plays no part here."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from pathlib import PurePosixPath

import yaml
from dateutil.parser import parse

from knnlab.classroom.assigning.files import digest
from knnlab.classroom.assigning.key import Key
from knnlab.classroom.grading.papers import NAMELESS, Label, Paper

Texts = dict[PurePosixPath, str]  # of the files that go with notebooks

GRADESCOPE = "submission_metadata.yml"
PLATFORMS = {
    "Moodle": r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_(file_?)?",
    "Blackboard": r"(?P<name>.+?)_attempt_(?P<date>\d{4}(-\d\d){5})_?",
    "Brightspace": r"(?P<number>\d+)-\d+ - (?P<name>.+?) ?- (?P<date>[^-]*\d{4}[^-]*?)( - |$)",
    "Canvas": r"((?!LATE_)(?P<name>[^\W\d_][^_]*)_|(?=(LATE_)?anon_))(?P<late>LATE_|late_)?"
    r"(?P<number>[1-9]\d*|anon_[^_]+)_(?P<serial>[1-9]\d*)_(?=.*\.\w+$)",
}
# Words in the names of files and folders that say nothing about who the student is.
FILLER = r"(hw|homework|assignment|lab|lesson|submissions?|late|final|copy|untitled|section|part"
FILLER += r"|week|attempt|version|notebook|ipynb|zip)[ _-]?\d*|v\d+|\(\d+\)"
FILLER_ALONE = r"(all|subs?|submitted|work|code|old|new|downloads?|in)[ _-]?\d*"


def labeled(papers: list[Paper], texts: Texts, home: str, key: Key) -> list[Paper]:
    """A paper that several students handed in together comes back once for each."""
    groups = _gradescope(texts, papers)
    found, plain = [], []
    for paper in papers:
        path = PurePosixPath(paper.path)
        labels = next((groups[folder] for folder in path.parents if folder in groups), [])
        labels = labels or list(islice(_on_platform([home, *path.parts]), 1))
        found += [replace(paper, label=label, written={}, runs=[]) for label in labels]
        plain += [] if labels else [paper]
    _label_by_path(plain, home, key)
    everything = found + plain
    for module in (paper for paper in everything if PurePosixPath(paper.path) in texts):
        path = PurePosixPath(module.path)
        name = re.sub(f"^{PLATFORMS.get(module.label.platform, '')}", "", path.name)
        for paper in (other for other in everything if other.label.who == module.label.who):
            paper.modules = paper.modules | {re.sub(r"[^\w.]", "_", name)[-99:]: texts[path]}
    return everything


def _gradescope(texts: Texts, papers: list[Paper]) -> dict[PurePosixPath, list[Label]]:
    """The owners of each folder. A list that only some files lie beside may be a student's."""
    groups = {}
    for path in (path for path in texts if path.name == GRADESCOPE):
        if not all(PurePosixPath(paper.path).is_relative_to(path.parent) for paper in papers):
            continue
        try:
            for folder, about in yaml.load(texts[path], yaml.BaseLoader).items():
                date = _date(about.get(":created_at", ""))
                groups[path.parent / folder] = [
                    Label(who[":name"], "Gradescope", ids[0] if ids else "", ids, date)
                    for who in about[":submitters"]
                    for ids in [[who[name] for name in (":sid", ":email") if who.get(name)]]
                ]
        except (yaml.YAMLError, AttributeError, KeyError, TypeError):
            raise ValueError(f"{path} is not as Gradescope writes it. Export it again.") from None
    return groups


def _on_platform(parts: list[str]) -> Iterator[Label]:
    for (depth, part), (platform, pattern) in product(enumerate(parts), PLATFORMS.items()):
        if match := re.match(pattern, part):
            has = defaultdict(str, match.groupdict(""))
            date, serial, is_late = _date(has["date"]), int(has["serial"] or 0), bool(has["late"])
            if depth < 2 or not 0 < serial < 100:  # ada/knn_2_1_final.ipynb is not from Canvas.
                yield Label(
                    has["name"] or platform, platform, has["number"], [], date, serial, is_late
                )


def _date(text: str) -> str:
    text = re.sub(r"^(\d{4}-\d\d-\d\d)-(\d\d)-(\d\d)-", r"\1 \2:\3:", text)  # Blackboard
    text = re.sub(r"(\d{4},? \d\d?)[_ ]?(\d\d\b|\d\d(?=[AP]M))", r"\1:\2", text)  # Brightspace
    try:
        date = parse(text, dayfirst=bool(re.match(r"\d\d?\.", text)))  # as in 02.10.2026
        return date.astimezone().replace(tzinfo=None).isoformat()
    except (ValueError, OverflowError):
        return ""


def _label_by_path(papers: list[Paper], home: str, key: Key) -> None:
    """The folders name the student. The file's name does where one folder has several students."""
    titles = [key.title, *(lesson.name for lesson in key.lessons)]
    titles += [re.sub(r"^\d\d_", "", title) for title in titles]
    known = "|".join([*map(re.escape, sorted(filter(None, titles), key=len, reverse=True)), FILLER])
    if len(key.lessons) > 1:
        known += "".join(rf"|(?<=[ _-]){re.escape(lesson.number)}$" for lesson in key.lessons)

    def cleaned(part: str) -> str:
        part = re.sub(rf"(?i)(?<![^\W_])({known})(-\d$)?(?![^\W_])|\(\d+\)$", "", part).strip(
            " _.-"
        )
        return "" if re.fullmatch(FILLER_ALONE, part, re.IGNORECASE) else part

    paths = [PurePosixPath(paper.path) for paper in papers]
    places = [(tuple(filter(None, map(cleaned, p.parent.parts))), cleaned(p.stem)) for p in paths]
    stems = defaultdict(set)
    for paper, (folders, stem) in zip(papers, places, strict=True):
        repeats_folder = folders and f"_{folders[-1]}_" in re.sub(r"^|\W|$", "_", stem)
        if stem and paper.lesson and not repeats_folder:
            stems[folders, paper.lesson].add(stem)
    shared = {folders for (folders, _), names in stems.items() if len(names) > 1} | {()}
    names = [
        [*folders, stem] if stem and folders in shared else [*folders] for folders, stem in places
    ]
    # A folder around everything, with many students in it, is no part of their names.
    below = {tuple(name[1:]) for name in names}
    is_wrapped = len({tuple(name[:1]) for name in names}) == 1 and () not in below
    is_wrapped &= len(below) > (2 if len(shared) > 1 else 1)
    for paper, path, name, (folders, _) in zip(papers, paths, names, places, strict=True):
        ids = [*path.parent.parts, *name, *([path.stem] if folders in shared else [])]
        if name:
            paper.label = Label("/".join(name[is_wrapped:]), ids=ids)
        else:  # Two such files may well be two students'.
            code = digest([cell[:4] for cell in paper.cells], paper.path)[:4]
            paper.label = Label(f"{path.name} {code}", NAMELESS, ids=[*ids, home])

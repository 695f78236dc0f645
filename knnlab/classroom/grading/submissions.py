"""Read what was handed in. Nothing is unpacked or changed."""

import io
import json
import re
import time
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from knnlab.classroom.assigning.handout import SETUP
from knnlab.classroom.assigning.key import IMPORT, Key
from knnlab.classroom.grading.cells import cells_of
from knnlab.classroom.grading.labels import GRADESCOPE, Texts, labeled
from knnlab.classroom.grading.papers import Paper

LARGEST_FILE = 50_000_000  # bytes, once unpacked
MOST_FILES = 20_000
MOST_TEXT = 1_000_000  # characters in a notebook's cells, outputs aside


class Unusable(Exception):
    """Why a file cannot be graded."""


class File(NamedTuple):
    path: PurePosixPath
    saved: float
    open: Callable[[], IO[bytes]] | None  # None for a link


def read_submissions(source: Path, key: Key) -> list[Paper]:
    if source.is_dir() or source.suffix == ".ipynb":
        home = source if source.is_dir() else source.parent
        paths = source.rglob("*") if source.is_dir() else [source]
        return _read_all(
            (_on_disk(p, home) for p in paths if p.is_file() or p.is_symlink()), home, key
        )
    try:
        with zipfile.ZipFile(source) as archive:
            return _read_all(_members(archive, PurePosixPath()), source.with_suffix(""), key)
    except zipfile.BadZipFile:
        raise ValueError(f"{source} is not a whole zip file. Download it again.") from None


def _read_all(files: Iterator[File], home: Path, key: Key) -> list[Paper]:
    found = list(islice((file for file in files if not _is_clutter(file.path)), MOST_FILES + 1))
    if not 0 < len(found) <= MOST_FILES:
        raise ValueError(f"{home} should hold 1 to {MOST_FILES:,} files. Is it the right one?")
    texts: Texts = {}
    papers = [paper for file in found for paper in _read(file, key, texts)]
    return labeled(sorted(papers, key=lambda paper: paper.path), texts, home.name, key)


def _on_disk(path: Path, home: Path) -> File:
    opener = None if path.is_symlink() else lambda: path.open("rb")
    return File(PurePosixPath(path.relative_to(home).as_posix()), path.lstat().st_mtime, opener)


def _members(archive: zipfile.ZipFile, home: PurePosixPath) -> Iterator[File]:
    for member in archive.infolist():
        parts = [part for part in re.split(r"[/\\]", member.filename) if part.strip(".")]
        if parts and not member.is_dir():
            saved = time.mktime((*member.date_time, 0, 0, -1))
            yield File(home.joinpath(*parts), saved, partial(archive.open, member))


def _is_clutter(name: PurePosixPath) -> bool:
    hidden = any(part.startswith((".", "__MACOSX", "__pycache__")) for part in name.parts)
    return hidden or name.name.lower() in ("index.html", "thumbs.db", "desktop.ini")


def _read(file: File, key: Key, texts: Texts, unzip: bool = True) -> list[Paper]:
    """One paper or, from a student's own zip, several. Text that goes with them is put aside."""
    paper, suffix = Paper(str(file.path), file.saved), file.path.suffix.lower()
    try:
        if file.open is None:
            raise Unusable("is a link, which is not followed")
        with file.open() as stream:
            content = stream.read(LARGEST_FILE + 1)
        if len(content) > LARGEST_FILE:
            raise Unusable(f"is over the limit of {LARGEST_FILE // 10**6} MB")
        if suffix == ".zip" and unzip:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                sizes = [member.file_size for member in archive.infolist()]
                if len(sizes) > 1000 or sum(sizes) > 4 * LARGEST_FILE:
                    raise Unusable("holds too much to unpack")
                files = [f for f in _members(archive, file.path) if not _is_clutter(f.path)]
                if inside := [one for f in files for one in _read(f, key, texts, unzip=False)]:
                    return inside
        if file.path.name == GRADESCOPE or (suffix == ".py" and len(content) < MOST_TEXT):
            texts[file.path] = content.decode("utf-8-sig")
            if suffix != ".py":
                return []
        notebook = json.loads(content)
        cells, stamp = cells_of(notebook), notebook.get("metadata", {}).get("knnlab", {})
        if sum(len(cell.source) for cell in cells) > MOST_TEXT:
            raise Unusable(f"has over {MOST_TEXT:,} characters in its cells")
        code = "\n".join(cell.source for cell in cells if cell.kind == "code")
        paper.assignment, paper.made_for = (
            str(stamp.get(n) or "") for n in ("assignment", "student")
        )
        if signed := re.search(rf"""{SETUP}\.sign\( *["']?(.+?)["']? *\)""", code):
            paper.made_for = min(key.directory().get(signed[1].strip().casefold(), {""}))
        paper.lesson, paper.cells = _lesson(code, str(stamp.get("lesson", "")), key), cells
    except Unusable as error:
        paper.problem = str(error)
    except Exception:  # Whatever a damaged file raises, it must not stop the others.
        paper.problem = "is damaged" if suffix == ".ipynb" else "is not a notebook"
    return [paper]


def _lesson(code: str, stamped: str, key: Key) -> str:
    """Go by the content, since files get renamed and some editors drop the metadata."""
    imported = set(IMPORT.findall(code))
    defined = set(re.findall(r"^(?:def +)?(\w+) *[(=]", code, re.MULTILINE))
    best = (0, False, "")
    for lesson in key.lessons:
        shared = len(defined & {item.name for item in lesson.exercises})
        if imported & lesson.modules or lesson.number == stamped or (shared and not imported):
            best = max(best, (shared, lesson.number == stamped, lesson.number))
    if not best[2]:
        raise Unusable("is not a notebook of this assignment")
    return best[2]

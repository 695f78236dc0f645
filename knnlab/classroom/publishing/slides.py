"""`knnlab slides`: a deck for each lesson or notebook. A slide exists only where it was written."""

from collections.abc import Sequence
from pathlib import Path

from knnlab.classroom.publishing import slide_types, written_slides
from knnlab.classroom.publishing.site import make_room, rehearse_all
from knnlab.classroom.publishing.slide import Slide, deck_html
from knnlab.jupyter.lessons import find_notebook


def main(names: Sequence[str], out: Path) -> None:
    folder = out.expanduser().resolve()
    files = {path: f"{path.stem}_slides.html" for path in map(find_notebook, names)}
    if len(set(files.values())) < len(files):
        raise ValueError("Two of these notebooks have the same name. Rename one.")

    lessons = [path for path in files if written_slides.has_slides(path)]
    decks: dict[Path, list[Slide]] = {}
    for path in files.keys() - lessons:
        decks[path] = slide_types.slides_of(path)
    make_room(folder, list(files.values()))
    for lesson, cells in rehearse_all(lessons).items():
        decks[lesson] = written_slides.slides_of(lesson, cells)

    for path, name in files.items():
        (folder / name).write_text(deck_html(decks[path]), encoding="utf-8", newline="\n")
        print(f"Open {(folder / name).as_uri()}")
    print("The arrow keys turn the slides, and N shows the notes. To get a PDF, print the page.")

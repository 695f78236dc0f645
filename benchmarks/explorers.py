"""From a key press on a slider to the new picture, in JupyterLab in Chromium."""

import ast
import statistics
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, cycle, islice
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from benchmarks.measure import print_header, print_row, print_summary
from knnlab.lessons import all_lessons
from tests.lab import Lab, Lesson, running_lab

PRESSES, DRAGS = 20, 4
OURS, THEIRS = 1, 2  # the cells of a notebook
IMPORT = f"""import sys; sys.path.insert(0, {str(Path(__file__).parents[1])!r})
from benchmarks import peers"""
STOPWATCH = """() => {
    window.pictures = [];
    for (const name of ["keydown", "mousemove"])
        document.addEventListener(name, (event) => { window.moved = event.timeStamp }, true);
    document.addEventListener("load", () => {
        window.landed = performance.now();
        pictures.push(landed - moved);
    }, true);
}"""


class Pair(NamedTuple):
    """An explorer and its peer, as code that runs after `prepare`."""

    name: str
    about: str
    prepare: str
    ours: str
    theirs: str

    def cells(self) -> list[str]:
        peer = f"peers.with_interact({self.theirs}, like=explorer)"
        return [f"{IMPORT}\n{self.prepare}", f"explorer = {self.ours}\nexplorer", peer]


def pairs() -> Iterator[Pair]:
    """The heaviest picture of `neighbors`, and then the first explorer of each lesson."""
    penguins = 'X, y = datasets.penguins(["flipper length (mm)", "bill length (mm)"])'
    yield Pair(
        "regions",
        "neighbors, 342 penguins",
        f"from knnlab import datasets, explorers\n{penguins}",
        "explorers.neighbors(X, y).set(regions=True)",
        "peers.neighbors(X, y, regions=True)",
    )
    for path in all_lessons()[1:]:  # lesson 02 repeats the explorer of lesson 00
        cells = nbformat.read(path, as_version=4).cells
        code = ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code"))
        lines = [ast.unparse(statement) for statement in code.body]
        first = next(index for index, line in enumerate(lines) if line.startswith("explorers."))
        call, prepare = lines[first].removeprefix("explorers."), "\n".join([*lines[:first], "pass"])
        name = call.partition("(")[0]
        yield Pair(name, f"lesson {path.name[:2]}", prepare, lines[first], f"peers.{call}")


@contextmanager
def running(lab: Lab, pair: Pair) -> Iterator[Lesson]:
    """A notebook with the explorer in cell OURS and its peer in cell THEIRS."""
    file = lab.server.directory / f"timing-{pair.name}.ipynb"
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(new_notebook(cells=[*map(new_code_cell, pair.cells())], metadata=kernel), file)
    with lab.open(file.name) as lesson:
        assert not lesson.run_all().errors(), lesson.errors()
        lesson.page.evaluate(STOPWATCH)
        yield lesson


def has_slider(lesson: Lesson, cell: int) -> bool:
    lesson.cell(cell).locator(".jp-OutputArea img").first.wait_for()
    return lesson.cell(cell).get_by_role("slider").count() > 0


def walking(lesson: Lesson, cell: int) -> Iterator[str]:
    """Focus the slider, and yield the keys that walk it to its end and back. A menu has two."""
    if not has_slider(lesson, cell):
        menu = lesson.cell(cell).get_by_role("combobox").first
        menu.evaluate("menu => menu.dataset.lmSuppressShortcuts = true")  # or Jupyter takes them
        menu.focus()
        yield from cycle(["ArrowDown", "ArrowUp"])
    handle, key = lesson.cell(cell).get_by_role("slider").first, "ArrowRight"
    handle.focus()
    while True:
        at, low, high = (handle.get_attribute(f"aria-value{end}") for end in ("now", "min", "max"))
        key = "ArrowLeft" if at == high else "ArrowRight" if at == low else key
        yield key


def press_times(lesson: Lesson, cell: int) -> list[float]:
    page, keys = lesson.page, walking(lesson, cell)
    first = next(keys)
    page.wait_for_timeout(1000)
    times: list[float] = []
    for key in chain([first], keys):
        page.evaluate("pictures = []")
        page.keyboard.press(key)
        page.wait_for_timeout(400)  # not polling leaves both cores to the work
        times += page.evaluate("pictures.slice(0, 1)") or late_picture(lesson)
        if len(times) == PRESSES:
            break
    return times


def late_picture(lesson: Lesson) -> list[float]:
    """Empty if the step left the picture as it was."""
    lesson.wait_until_idle()
    lesson.page.wait_for_timeout(100)
    return lesson.page.evaluate("pictures.slice(0, 1)")


def lags_after_drags(lesson: Lesson, cell: int) -> list[float]:
    """Sweep the slider to and fro. How long after a sweep does its last picture come?"""
    page, output = lesson.page, lesson.cell(cell)
    track = output.locator(".noUi-base").first.bounding_box()
    left, right = track["x"], track["x"] + track["width"]
    output.get_by_role("slider").first.hover()
    page.mouse.down()
    page.mouse.move(left, track["y"])
    page.wait_for_timeout(500)
    lags = []
    for end in islice(cycle([right, left]), DRAGS):
        page.mouse.move(end, track["y"], steps=60)
        page.wait_for_timeout(600)
        late_picture(lesson)
        # The slider may reach its last stop before the mouse does.
        lags.append(max(page.evaluate("landed - moved"), 0))
    page.mouse.up()
    return lags


def explorers(*names: str) -> None:
    """Every explorer's main control, against `interact`, scikit-learn and inline matplotlib."""
    every = {pair.name: pair for pair in pairs()}
    if unknown := [name for name in names if name not in every]:
        raise ValueError(f"There is no pair {unknown[0]!r}. Choose from {', '.join(every)}.")
    columns = "knnlab, median", "Slowest press", "Peer, median", "Ratio", "Longest lag after a drag"
    print_header("From a key press to the new picture", "Explorer", *columns)
    ratios = []
    with running_lab() as lab:
        for pair in (every[name] for name in names or every):
            with running(lab, pair) as lesson:
                times = press_times(lesson, OURS)
                lags = lags_after_drags(lesson, OURS) if has_slider(lesson, OURS) else []
                peer = statistics.median(press_times(lesson, THEIRS))
            median, lag = statistics.median(times), f"{max(lags):.0f} ms" if lags else "no slider"
            ratios.append(peer / median)
            shown = (f"{time:.0f} ms" for time in (median, max(times), peer))
            print_row(f"{pair.name} ({pair.about})", *shown, f"{ratios[-1]:.1f}x", lag)
    print_summary(ratios)


if __name__ == "__main__":  # python -m benchmarks.explorers [NAME ...]
    explorers(*sys.argv[1:])

"""From a key press on a slider to the new picture, in JupyterLab in Chromium."""

import ast
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from benchmarks.measure import print_header, print_row, print_summary
from knnlab.lessons import all_lessons
from tests.lab import running_lab

PRESSES = 20
WITHOUT_A_SLIDER = ["own_data"]
IMPORT = f"""import sys; sys.path.insert(0, {str(Path(__file__).parents[1])!r})
from benchmarks.redrawing import with_interact, with_scikit_learn"""
STOPWATCH = """() => {
    window.pictures = [];
    for (const name of ["keydown", "mousemove"])
        document.addEventListener(name, (event) => { window.moved = event.timeStamp }, true);
    document.addEventListener("load", () => {
        window.landed = performance.now();
        pictures.push(landed - moved);
    }, true);
}"""


def pairs() -> Iterator[tuple[str, str, str, str]]:
    """A name, the code that prepares the data, an explorer, and its peer."""
    penguins = 'X, y = datasets.penguins(["flipper length (mm)", "bill length (mm)"])'
    yield (
        "neighbors, 342 penguins with regions (peer on scikit-learn)",
        f"from knnlab import datasets, explorers\n{penguins}",
        "explorers.neighbors(X, y).set(regions=True)",
        "with_scikit_learn(X, y)",
    )
    for path in all_lessons()[1:]:  # lesson 02 repeats the explorer of lesson 00
        cells = nbformat.read(path, as_version=4).cells
        code = ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code"))
        lines = [ast.unparse(statement) for statement in code.body]
        first = next(index for index, line in enumerate(lines) if line.startswith("explorers."))
        call, prepare = lines[first], "\n".join([*lines[:first], "pass"])
        name = call.removeprefix("explorers.").partition("(")[0]
        if name not in WITHOUT_A_SLIDER:
            yield f"{name} (lesson {path.name[:2]})", prepare, call, f"with_interact({call})"


def press_times(lesson: Any, cell: int) -> list[float]:
    """Walk the slider to its end and back."""
    page, handle = lesson.page, lesson.cell(cell).get_by_role("slider").first
    handle.focus()
    page.wait_for_timeout(1000)
    times: list[float] = []
    key = "ArrowRight"
    while len(times) < PRESSES:
        at, low, high = (handle.get_attribute(f"aria-value{end}") for end in ("now", "min", "max"))
        key = "ArrowLeft" if at == high else "ArrowRight" if at == low else key
        page.evaluate("pictures = []")
        page.keyboard.press(key)
        page.wait_for_timeout(400)  # not polling leaves both cores to the work
        times += page.evaluate("pictures.slice(0, 1)") or late_picture(lesson)
    return times


def late_picture(lesson: Any) -> list[float]:
    """Empty if the step left the picture as it was."""
    lesson.wait_until_idle()
    lesson.page.wait_for_timeout(100)
    return lesson.page.evaluate("pictures.slice(0, 1)")


def lag_after_drag(lesson: Any, cell: int) -> float:
    """Sweep the slider in 60 steps. How long after the last does the last picture come?"""
    page, output = lesson.page, lesson.cell(cell)
    track = output.locator(".noUi-base").first.bounding_box()
    output.get_by_role("slider").first.hover()
    page.mouse.down()
    page.mouse.move(track["x"], track["y"])
    page.wait_for_timeout(500)
    page.mouse.move(track["x"] + track["width"], track["y"], steps=60)
    page.wait_for_timeout(1500)
    lag = page.evaluate("landed - moved")
    page.mouse.up()
    return max(lag, 0)  # the slider may reach its last stop before the mouse does


def explorers() -> None:
    """Every explorer's first slider, against `interact` with inline matplotlib."""
    columns = (
        "Explorer",
        "knnlab, median",
        "Slowest press",
        "Peer, median",
        "Ratio",
        "Lag after a drag",
    )
    print_header("From a key press to the new picture", *columns)
    ratios = []
    with running_lab() as lab:
        for number, (name, prepare, ours, theirs) in enumerate(pairs()):
            cells = [new_code_cell(source) for source in (f"{IMPORT}\n{prepare}", ours, theirs)]
            file = lab.server.directory / f"timing-{number}.ipynb"
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            nbformat.write(new_notebook(cells=cells, metadata=kernel), file)
            with lab.open(file.name) as lesson:
                assert not lesson.run_all().errors(), lesson.errors()
                lesson.page.evaluate(STOPWATCH)
                times, lag = press_times(lesson, 1), lag_after_drag(lesson, 1)
                median, peer = statistics.median(times), statistics.median(press_times(lesson, 2))
            ratios.append(peer / median)
            shown = (f"{time:.0f} ms" for time in (median, max(times), peer))
            print_row(name, *shown, f"{ratios[-1]:.1f}x", f"{lag:.0f} ms")
    print_summary(ratios)
    print(f"Not timed, for want of a slider: {', '.join(WITHOUT_A_SLIDER)}.")

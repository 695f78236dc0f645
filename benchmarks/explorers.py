"""Frames per second while a star or a slider is dragged, in JupyterLab in Chromium."""

import ast
import sys
from pathlib import Path
from typing import NamedTuple

import nbformat
import numpy as np
from playwright.sync_api import Locator

from benchmarks import peers
from benchmarks.measure import print_header, print_row, print_summary
from benchmarks.peers.inline import STAR_WAY
from knnlab.jupyter.lessons import all_lessons
from tests.lab import Lesson, running_lab
from tests.slow_link import SlowLink, slow_link

ROUND_TRIP = 0.1  # seconds
SECONDS = 2  # of each drag
OURS, PEERS, PANEL = 1, {"star": 2, "slider": 3}, 4  # the cells of a notebook
SETTINGS = {"lazy_vs_eager": {"tool": "moves the star"}}
IMPORT = f"""import sys; sys.path.insert(0, {str(Path(__file__).parents[1])!r})
from benchmarks import peers"""
# A mouse that is driven from outside waits for the page after each move, and a real one does not.
# So the page makes the moves itself, one for each of its frames, which is how it gets real ones.
SWEEP = """async ([way, milliseconds]) => {
    const moves = [], pictures = [], held = [...document.querySelectorAll(":active")].at(-1);
    // The picture that follows at rest is a PNG, and a word table shows its picture in two parts.
    const counted = "img[src^='data:image/jpeg']:not(.knnlab-part + * img)";
    const note = ({ target }) => target.matches?.(counted) && pictures.push(performance.now());
    const nextFrame = () => new Promise(requestAnimationFrame);
    document.addEventListener("load", note, true);
    for (const end = performance.now() + milliseconds; performance.now() < end; await nextFrame()) {
        const last = way.length - 1, count = moves.push(performance.now());
        const stop = last - Math.abs((count % (2 * last)) - last);
        const [clientX, clientY] = way[stop];
        const move = { clientX, clientY, buttons: 1, pointerId: 1, isPrimary: true, bubbles: true };
        if (held.type === "range") held.value = stop;  // a native slider takes only real moves
        for (const kind of ["pointermove", "mousemove", "input"])
            held.dispatchEvent(new PointerEvent(kind, move));
    }
    const silence = () => performance.now() - Math.max(...pictures, ...moves);
    while (pictures.length < 2 || silence() < 600) {
        if (silence() > 10000) throw new Error("The drag brought no pictures.");
        await new Promise((resume) => setTimeout(resume, 100));
    }
    document.removeEventListener("load", note, true);
    return [moves, pictures];
}"""


class Pair(NamedTuple):
    """A call of an explorer, as code that runs after `prepare`. Its peer takes the same call."""

    name: str
    prepare: str
    call: str

    def cells(self) -> list[str]:
        return [
            f"{IMPORT}\n{self.prepare}",
            f"explorer = explorers.{self.call}\nexplorer.set(**{SETTINGS.get(self.name, {})})",
            f"draw = peers.{self.call}\npeers.with_star(draw, like=explorer)",
            "peers.with_slider(draw, like=explorer)",
            "explorer.pointer and explorer.pointer.get_position().get_points().tolist()",
        ]


class Drag(NamedTuple):
    rate: float  # frames per second
    lag: float  # milliseconds from the last move to the last frame


def names_in(statement: ast.AST, use: type) -> set[str]:
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, use)}


def needed_for(call: ast.stmt, earlier: list[ast.stmt]) -> str:
    """The imports, and the assignments that the call depends on."""
    wanted, kept = names_in(call, ast.Load), []
    for statement in reversed(earlier):
        made = {getattr(statement, "name", None)} | names_in(statement, ast.Store)
        if isinstance(statement, ast.Import | ast.ImportFrom) or made & wanted:
            wanted = (wanted - made) | names_in(statement, ast.Load)
            kept.insert(0, ast.unparse(statement))
    return "\n".join(kept)


def pairs() -> dict[str, Pair]:
    """The first call of each explorer in the lessons."""
    found: dict[str, Pair] = {}
    for path in all_lessons():
        cells = nbformat.read(path, as_version=4).cells
        code = ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code")).body
        for index, statement in enumerate(code):
            module, _, call = ast.unparse(statement).partition(".")
            if module == "explorers" and (name := call.partition("(")[0]) in peers.__all__:
                found.setdefault(name, Pair(name, needed_for(statement, code[:index]), call))
    return found


def way_of_star(lesson: Lesson, cell: Locator) -> np.ndarray:
    """The same places as the peer's, on the screen."""
    box = cell.locator(".knnlab-screen img").first.bounding_box()
    low, high = np.array(
        ast.literal_eval(lesson.cells()[PANEL]["outputs"][0]["data"]["text/plain"])
    )
    across, up = (low + STAR_WAY * (high - low)).T
    return np.column_stack([box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]])


def way_of_slider(cell: Locator) -> np.ndarray:
    """The place of each stop of the first slider."""
    slider = cell.get_by_role("slider").first
    is_ours = slider.evaluate("slider => slider.tagName === 'INPUT'")
    last = slider.evaluate("slider => Number(slider.max ?? slider.ariaValueMax)")
    box = (slider if is_ours else cell.locator(".noUi-base").first).bounding_box()
    inset = 8 * is_ours  # half of a native handle
    across = np.linspace(box["x"] + inset, box["x"] + box["width"] - inset, last + 1)
    return np.column_stack([across, np.full(last + 1, box["y"] + box["height"] / 2)])


def drag(lesson: Lesson, cell: Locator, way: np.ndarray) -> Drag:
    """Go to and fro, so that each move of the mouse asks for another picture."""
    page, handle = lesson.page, cell.locator(".noUi-handle")
    handle.first.hover() if handle.count() else page.mouse.move(*way[0])
    page.mouse.down()
    page.mouse.move(*way[0])
    page.wait_for_timeout(700)
    moves, pictures = page.evaluate(SWEEP, [way.tolist(), 1000 * SECONDS])
    page.mouse.up()
    rate = 1000 * (len(pictures) - 1) / (pictures[-1] - pictures[0])
    return Drag(rate, max(0, pictures[-1] - moves[-1]))


def drags(lesson: Lesson, link: SlowLink, index: int, handle: str) -> list[Drag]:
    """One drag with no delay, and one through the round trip."""
    cell = lesson.cell(index)
    cell.locator(".jp-OutputArea img").first.scroll_into_view_if_needed()
    lesson.page.wait_for_timeout(200)
    way = way_of_star(lesson, cell) if (index, handle) == (OURS, "star") else way_of_slider(cell)
    found = []
    for link.round_trip in (0, ROUND_TRIP):
        found.append(drag(lesson, cell, way))
    link.round_trip = 0
    return found


def explorers(*names: str) -> None:
    """Dragging in every explorer, against `interact`, scikit-learn and inline matplotlib."""
    every = pairs()
    if unknown := [name for name in names if name not in every]:
        raise ValueError(f"There is no pair {unknown[0]!r}. Choose from {', '.join(every)}.")
    print_header(
        "Frames per second while dragging",
        *("Explorer", "Dragged", "knnlab", "Peer", "Ratio"),
        *(
            "knnlab, delayed",
            "Peer, delayed",
            "Ratio, delayed",
            "Share kept",
            "Lags",
        ),
    )
    ratios = []
    with running_lab() as lab, slow_link(lab.server) as link:
        for pair in (every[name] for name in names or every):
            with lab.open_new(f"timing-{pair.name}.ipynb", pair.cells(), through=link) as lesson:
                for handle in [name for name, i in PEERS.items() if lesson.cells()[i]["outputs"]]:
                    ours, peer = (drags(lesson, link, i, handle) for i in (OURS, PEERS[handle]))
                    ratios.append([a.rate / b.rate for a, b in zip(ours, peer, strict=True)])
                    figures = zip(ours, peer, ratios[-1], strict=True)
                    print_row(
                        pair.name,
                        handle,
                        *(f"{a.rate:.0f} | {b.rate:.1f} | {ratio:.1f}x" for a, b, ratio in figures),
                        f"{ours[1].rate / ours[0].rate:.0%}",
                        f"{ours[0].lag:.0f}, {ours[1].lag:.0f} ms",
                    )
    for title, column in zip(("Direct", "Delayed"), zip(*ratios, strict=True), strict=True):
        print(f"\n{title}:")
        print_summary(list(column))


if __name__ == "__main__":  # python -m benchmarks.explorers [NAME ...]
    explorers(*sys.argv[1:])

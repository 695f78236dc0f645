"""What a slide can take from its lesson's cells, so that the two cannot drift apart."""

import re
from importlib import import_module
from typing import Any

import numpy as np
from bs4 import Tag
from nbformat import NotebookNode

from knnlab.classroom.assigning.draft import ALIAS
from knnlab.classroom.prose import markdown
from knnlab.classroom.publishing.site_cells import TEMPLATES, outputs_html, soup
from knnlab.classroom.publishing.slide import WAIT
from knnlab.exercises.checker import Calculation, Exercise
from knnlab.exercises.question import Question

NAMES = ["picture", "result", "code", "formula", "table", "number", "slider", "frame"]
NAMES += ["question", "answer", "task", "solution"]
PAUSE = f"\n\n{WAIT}\n\n"
BESIDE = '\n\n<hr class="beside">\n\n'
NUMBER = r"(?<![\d.,])[-−]?\d+(?:[.,]\d+)*(?![.,]?\d)"


class Parts:
    """Each method in NAMES can be called on a slide. `cell` is the ID of another cell."""

    def __init__(
        self, rehearsed: list[NotebookNode], own: NotebookNode, saved: list[NotebookNode]
    ) -> None:
        self.cells = {cell.id: cell for cell in rehearsed}
        self.own = own  # the cell that holds the slide
        self.saved = saved  # the cells as they are in the lesson's file
        self.kept: list[str] = []
        self.notes = ""

    def by_name(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in NAMES} | {"pause": PAUSE, "beside": BESIDE}

    def picture(self, cell: str = "") -> str:
        image = _nth(self._content(cell).select("img"), 1, "picture")
        return self._keep(f'<div class="picture">{image}</div>')

    def result(self, cell: str = "") -> str:
        """All that the cell prints or shows, but for its picture."""
        outputs = [each for each in self._content(cell).select(".output") if not each.img]
        if not outputs:
            raise ValueError("The cell has no result.")
        return self._keep("".join(map(str, outputs)))

    def code(self, cell: str = "") -> str:
        return self._keep(markdown(f"```python\n{self._cell(cell).source}\n```"))

    def formula(self, place: int = 1, cell: str = "") -> str:
        formula = _nth(self._content(cell).select(".formula"), place, "formula")
        return self._keep(f"<div>{formula}</div>")

    def table(self, place: int = 1, cell: str = "", wait_from: int = 0) -> str:
        """From the row `wait_from` on, each row waits for a key."""
        table = _nth(self._content(cell).select("table"), place, "table")
        if wait_from:
            for row in table.select("tbody tr")[wait_from - 1 :]:
                row["class"] = "wait"
        return self._keep(str(table))

    def number(self, words: str) -> str:
        """The number at the # where the lesson has these words. An @ stands for any number."""
        pattern = re.escape(_plain(words))
        pattern = pattern.replace("@", NUMBER).replace(r"\#", f"({NUMBER})", 1)
        found = set(re.findall(pattern, lesson_text(self.saved)))
        if len(found) != 1:
            raise ValueError(f"The lesson has {len(found)} different numbers in {words!r}, not 1.")
        return found.pop()

    def slider(self, step: int, does: str, watch: str, cell: str = "", from_move: int = 1) -> str:
        """One of an explorer's numbered steps. Its moves before `from_move` are already made."""
        recording = self._recording(cell)
        whole_step = _nth(recording["steps"], step, "step")
        start = _nth(recording["starts"][step - 1], from_move, "move")
        frames = whole_step[start:]
        if len(frames) == 1:
            raise ValueError(f"Nothing moves in step {step}. Show its `frame` instead.")
        return self._frames(frames, cell, does=inline_markdown(does), watch=inline_markdown(watch))

    def frame(self, step: int = 0, cell: str = "") -> str:
        """The explorer as that step leaves it. Step 0 is its opening picture."""
        recording = self._recording(cell)
        frame = _nth(recording["steps"], step, "step")[-1] if step else recording["first"]
        return self._frames([frame], cell)

    def question(self, name: str) -> str:
        question = self._exercise(name, Question)
        options = "".join(f"<li>{inline_markdown(option.text)}</li>" for option in question.options)
        prompt = inline_markdown(question.prompt)
        return self._keep(f'<div class="question"><p>{prompt}</p><ol type="A">{options}</ol></div>')

    def answer(self, name: str) -> str:
        """The question again, with its right option. The notes explain every option."""
        question = self._exercise(name, Question)
        explained = [f"**{option.text}:** {option.why}" for option in question.options]
        self.notes = markdown("\n\n".join(explained))
        html = f'<p class="asked">{inline_markdown(question.prompt)}</p>'
        for letter, option in zip("ABCDEFGH", question.options, strict=False):
            if option.is_right:
                html += f'<p class="right">{letter}. {inline_markdown(option.text)}</p>'
        return self._keep(f'<div class="answer">{html}</div>')

    def task(self, name: str) -> str:
        return self._keep(markdown(self._exercise(name, Calculation).ask().text))

    def solution(self, name: str, decimals: int = 2) -> str:
        """The code of a function, or else the answer to a calculation, for use in a sentence."""
        task = self._exercise(name, Exercise | Calculation)
        if isinstance(task, Exercise):
            return self._keep(markdown(task.solution().text))
        values = np.ravel(task.value_of(task.right))
        if values.dtype.kind != "f":
            return ", ".join(f"{v:,}" if isinstance(v, int) else v for v in values.tolist())
        are_whole = (values == values.round()).all()
        return ", ".join(f"{value:,.{0 if are_whole else decimals}f}" for value in values)

    def placed_in(self, text: str) -> str:
        """The slide's body as HTML, with its parts in their places."""
        html = re.sub(r"<p>PART(\d+)</p>", lambda found: self.kept[int(found[1])], markdown(text))
        columns = html.split(BESIDE.strip())
        return "".join(f'<div class="column">{column}</div>' for column in columns)

    def _keep(self, html: str) -> str:
        """Markdown would change finished HTML, so a mark stands in for it until later."""
        self.kept.append(html)
        return f"\n\nPART{len(self.kept) - 1}\n\n"

    def _cell(self, name: str) -> NotebookNode:
        if name and name not in self.cells:
            raise ValueError(f"The lesson has no cell with the ID {name!r}.")
        return self.cells[name] if name else self.own

    def _content(self, name: str) -> Tag:
        cell = self._cell(name)
        if "recording" in cell.metadata:
            raise ValueError("This cell is an explorer. Show its `slider` or its `frame`.")
        if cell.cell_type == "markdown":
            return soup(markdown(cell.source))
        return soup("".join(outputs_html(cell)))

    def _recording(self, name: str) -> dict[str, Any]:
        if "recording" not in self._cell(name).metadata:
            raise ValueError("This cell is no explorer with steps.")
        return self._cell(name).metadata["recording"]

    def _frames(self, frames: list[Any], cell: str, **words: str) -> str:
        recording = self._recording(cell)
        frames = _with_changed_settings(frames, recording["first"])
        template = TEMPLATES.get_template("slide_frames.html")
        return self._keep(template.render(recording, frames=frames, **words))

    def _exercise(self, name: str, kind: Any) -> Any:
        for module, _ in ALIAS.findall("\n".join(cell.source for cell in self.saved)):
            found = getattr(import_module(f"knnlab.exercises.{module}"), name, None)
            if isinstance(found, kind):
                return found
        raise ValueError(f"The lesson has no `ex.{name}` of the right kind.")


def lesson_text(cells: list[NotebookNode]) -> str:
    """All that the cells say and print, without marks of emphasis or formulas."""
    texts = []
    for cell in cells:
        texts.append(cell.source)
        for output in cell.get("outputs", []):
            texts.append(output.get("text") or output.get("data", {}).get("text/plain", ""))
    return _plain(" ".join(texts))


def _with_changed_settings(frames: list[Any], opening: Any) -> list[Any]:
    """Leave out the controls that stay as they were in the explorer's opening picture."""
    settings = [set(words.split("; ")) for _, words, _ in [opening, *frames]]
    unchanged = set.intersection(*settings)
    return [
        (picture, [each for each in words.split("; ") if each not in unchanged], caption)
        for picture, words, caption in frames
    ]


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[*$`]", "", text).split())


def inline_markdown(text: str) -> str:
    """After the word joiner, a start such as "1." or "-" cannot begin a list."""
    html = markdown("\N{WORD JOINER}" + text).strip()
    return html.removeprefix("<p>\N{WORD JOINER}").removesuffix("</p>")


def _nth(items: list[Any], place: int, kind: str) -> Any:
    if not 1 <= place <= len(items):
        raise ValueError(f"The cell has no {kind} number {place}.")
    return items[place - 1]

"""A lesson's slides. Their words are Markdown in the metadata of its cells: see docs/slides.md."""

import re
from pathlib import Path

from jinja2 import Environment, StrictUndefined, TemplateError
from nbformat import NotebookNode

from knnlab.classroom.prose import markdown
from knnlab.classroom.publishing.slide import Slide
from knnlab.classroom.publishing.slide_parts import Parts, inline_markdown
from knnlab.classroom.publishing.slide_types import read_cells, slide_type

# Jinja's usual braces would clash with those of formulas.
TEXTS = Environment("<%", "%>", "<<", ">>", "<#", "#>", undefined=StrictUndefined)


def has_slides(notebook: Path) -> bool:
    """An instructor who has chosen slide types in a lesson gets those instead."""
    cells = read_cells(notebook)
    has_texts = any("slides" in cell.metadata for cell in cells)
    return has_texts and not any(slide_type(cell) == "slide" for cell in cells)


def texts_of(cell: NotebookNode) -> list[str]:
    """Each slide starts with a line such as `## Its point`."""
    lines = cell.metadata.get("slides", [])
    return re.split(r"(?m)^## ", "\n".join(lines))[1:]


def slides_of(lesson: Path, cells: list[NotebookNode]) -> list[Slide]:
    """`cells` have been rehearsed, so they hold the recordings and the results of exercises."""
    saved, slides = read_cells(lesson), []
    for place, cell in enumerate(cells):
        for text in texts_of(cell):
            try:
                slides.append(_slide(text, Parts(cells, cell, saved), _next_text(cells[place:])))
            except (ValueError, TypeError, TemplateError) as error:
                heading = text.partition("\n")[0]
                raise ValueError(f"{lesson.name}, the slide {heading!r}: {error}") from None
    return slides


def _slide(text: str, parts: Parts, text_nearby: str) -> Slide:
    filled_in = TEXTS.from_string(text).render(parts.by_name())
    heading, _, body = filled_in.partition("\n")
    return Slide(inline_markdown(heading), parts.placed_in(body), parts.notes or text_nearby)


def _next_text(cells: list[NotebookNode]) -> str:
    """The lesson's own text at this place, for the speaker."""
    texts = (cell.source for cell in cells if cell.cell_type == "markdown")
    return markdown(next(texts, ""))

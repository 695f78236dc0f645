"""A slide, and a deck of them as one page."""

from typing import NamedTuple

from knnlab.classroom.publishing.site_cells import TEMPLATES, soup

WAIT = '<hr class="wait">'  # In a slide's body, what comes after this waits for a key.


class Slide(NamedTuple):
    """Each part is HTML."""

    heading: str
    body: str
    notes: str


def deck_html(slides: list[Slide]) -> str:
    title = soup(slides[0].heading).text.rstrip("¶") or "Slides"
    return TEMPLATES.get_template("slides.html").render(slides=slides, title=title)

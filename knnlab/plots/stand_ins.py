"""Symbols to draw in place of typed letters that no font of the course has."""

from functools import cache

from matplotlib.font_manager import FontProperties, findfont, get_font

from knnlab.plots.style import FONTS

NUMBERED = "①②③④⑤⑥⑦⑧⑨⑩"
ANY_OTHER = "◌"


class StandIns:
    """Each such letter of a text gets its own number, so that equal letters still look equal.

    The browser has more fonts than the picture. So a caption can say what each number means.
    """

    def __init__(self, text: str) -> None:
        lacking = [letter for letter in dict.fromkeys(text) if not can_draw(letter)]
        unused = (symbol for symbol in NUMBERED if symbol not in text)
        self.symbols = {letter: next(unused, ANY_OTHER) for letter in lacking}

    def replace(self, text: str) -> str:
        """The text as it should be drawn."""
        return "".join(self.symbols.get(letter, letter) for letter in text)

    def note(self) -> str:
        """A sentence for the end of a caption, or nothing if every letter can be drawn."""
        if not self.symbols:
            return ""
        meanings = [
            f"{symbol} for “{letter}”"
            for letter, symbol in self.symbols.items()
            if symbol != ANY_OTHER
        ]
        if len(meanings) < len(self.symbols):
            meanings.append(f"{ANY_OTHER} for the others")
        return f" The picture's font lacks some letters, so it shows {', '.join(meanings)}."


def can_draw(letter: str) -> bool:
    """Whether the letter can be drawn both in normal and in bold type."""
    if letter.isspace():
        return True
    return all(ord(letter) in _character_codes(weight) for weight in ("normal", "bold"))


@cache
def _character_codes(weight: str) -> set[int]:
    codes: set[int] = set()
    for family in FONTS:
        file = findfont(FontProperties(family=[family], weight=weight))
        codes.update(get_font(file).get_charmap())
    return codes

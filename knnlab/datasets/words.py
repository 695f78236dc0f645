"""From a spelled word to its sounds, and from either to a row of a language task."""

import csv
import unicodedata
from collections.abc import Sequence
from functools import cache

import pandas as pd

from ._files import DATA

PAD = "_"  # Fills the places that a short word does not reach.

FROM_THE_END = ("7th-last", "6th-last", "5th-last", "4th-last", "3rd-last", "2nd-last", "last")
AROUND_C = ("3 before", "2 before", "1 before", "1 after", "2 after", "3 after")

Row = dict[str, str]


def sounds() -> pd.DataFrame:
    """The 39 sounds of American English, each with an example word and its kind."""
    return pd.read_csv(DATA / "sounds.csv", index_col="sound")


def pronounce(word: str) -> tuple[str, ...] | None:
    """A word's sounds, such as ("w", "ih", "sh") for "wish", or None if it is not known."""
    found = _lexicon().get(_plain(word))
    return tuple(found.split()) if found else None


def ending_row(sounds: str | Sequence[str] | None) -> Row:
    """A row of `past_tense()` or `plurals()`: the last four sounds."""
    return _last(4, "sound", _checked(sounds))


def letter_c_row(word: str) -> Row:
    """A row of `letter_c()`: three letters on each side of the word's first c."""
    before, c, after = _plain(word).partition("c")
    if not c:
        raise ValueError(f"{word!r} has no letter c. Try a word that does, such as 'city'.")
    letters = before.rjust(3, PAD)[-3:] + after.ljust(3, PAD)[:3]
    return dict(zip(AROUND_C, letters, strict=True))


def stress_row(word: str) -> Row:
    """A row of `stress()`: the last seven letters."""
    return _last(7, "letter", _plain(word))


def _last(count: int, kind: str, items: Sequence[str]) -> Row:
    padded = [PAD] * count + list(items)
    return {f"{FROM_THE_END[place]} {kind}": padded[place] for place in range(-count, 0)}


def _plain(word: str) -> str:
    """A typed word in lower case, without accents or surrounding spaces."""
    letters = unicodedata.normalize("NFKD", word.strip().lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _checked(sounds: str | Sequence[str] | None) -> list[str]:
    """Sounds as a list, whether they came as one or as text with spaces between them."""
    if sounds is None:
        raise ValueError("That word's sounds are not known. Spell them out, as in 'w uh g'.")
    listed = sounds.lower().split() if isinstance(sounds, str) else list(sounds)
    for sound in listed:
        if sound not in _sound_names():
            raise ValueError(
                f"{sound!r} is not a sound. Use pronounce(word), or put spaces between sounds, "
                f"as in 'w uh g'. The sounds are: {' '.join(_sound_names())}."
            )
    return listed


@cache
def _sound_names() -> tuple[str, ...]:
    return tuple(sounds().index)


@cache
def _lexicon() -> dict[str, str]:
    with (DATA / "lexicon.csv").open(encoding="utf-8", newline="") as file:
        return {row["word"]: row["sounds"] for row in csv.DictReader(file)}

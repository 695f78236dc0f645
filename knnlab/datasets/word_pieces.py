"""Cut a text into the tokens that the embedding model knows, by BERT's WordPiece rules."""

import re
import string
import unicodedata
from collections.abc import Container

UNKNOWN = "[UNK]"
LONGEST_WORD = 100  # letters; a longer word is unknown
# Chinese has no spaces between words, so each of its characters counts as a word.
CHINESE = re.compile("[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002fa1f]")


def tokens(text: str, vocabulary: Container[str]) -> list[str]:
    return [piece for word in words(text) for piece in pieces(word, vocabulary)]


def words(text: str) -> list[str]:
    """In small letters and without accents. Each punctuation mark is a word of its own."""
    characters = unicodedata.normalize("NFD", text)  # This parts each accent from its letter.
    return "".join(map(_plain, characters)).split()


def pieces(word: str, vocabulary: Container[str]) -> list[str]:
    """Take the longest known start of the word, again and again: "hounds" is "hound", "##s"."""
    if len(word) > LONGEST_WORD:
        return [UNKNOWN]
    found: list[str] = []
    while word:
        mark = "##" if found else ""
        lengths = [n for n in range(1, len(word) + 1) if mark + word[:n] in vocabulary]
        if not lengths:
            return [UNKNOWN]
        found.append(mark + word[: max(lengths)])
        word = word[max(lengths) :]
    return found


def _plain(character: str) -> str:
    kind = unicodedata.category(character)
    if character in "\t\n\r":
        return " "
    if kind in ("Mn", "Cc", "Cf", "Co", "Cs") or character == "\ufffd":  # accents, and non-letters
        return ""
    if kind[0] == "P" or character in string.punctuation or CHINESE.match(character):
        return f" {character} "
    return character.lower()

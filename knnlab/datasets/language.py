"""Four tasks on English words. Each table's index is the spelled word.

The labels are derived from the CMU Pronouncing Dictionary and WordNet by the rules in
data/SOURCES.md.
"""

import pandas as pd

from ._files import DATA, Dataset, split_target


def past_tense() -> Dataset:
    """From a verb's last four sounds, how its past tense ends, or that it is irregular."""
    return split_target(_read("past_tense").drop(columns="past form"))


def past_forms() -> pd.Series:
    """The spelled past form of each verb in `past_tense()`: "went" for "go"."""
    return _read("past_tense")["past form"]


def plurals() -> Dataset:
    """From a regular noun's last four sounds, how its plural ending sounds."""
    return split_target(_read("plurals"))


def letter_c() -> Dataset:
    """From three letters on each side of a c, how that c sounds."""
    return split_target(_read("letter_c"))


def stress() -> Dataset:
    """From a word's last seven letters, which syllable carries its main stress."""
    return split_target(_read("stress"))


def _read(task: str) -> pd.DataFrame:
    # "null" is a word here, not a gap.
    return pd.read_csv(DATA / f"{task}.csv", index_col="word", keep_default_na=False)

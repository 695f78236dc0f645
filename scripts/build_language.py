"""Rebuild the lexicon and the language tasks from the CMU Pronouncing Dictionary and WordNet."""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from knnlab.datasets import ending_row, letter_c_row, sounds, stress_row
from knnlab.datasets._files import DATA

Sounds = tuple[str, ...]
Entries = dict[str, list[Sounds]]

RESPELLING = {code: sound for sound, code in sounds()["ARPAbet"].items()}
VOWELS = {sound for sound, kind in sounds()["class"].items() if kind == "vowel"}
EXCLUDED = set(Path(__file__).with_name("build_excluded_words.txt").read_text("utf-8").split())

PAST_ENDINGS = {
    ("d",): "-ed as in played",
    ("t",): "-ed as in walked",
    ("ih", "d"): "-ed as in wanted",
    ("uh", "d"): "-ed as in wanted",
}
PLURAL_ENDINGS = {
    ("z",): "-s as in dogs",
    ("s",): "-s as in cats",
    ("ih", "z"): "-es as in horses",
    ("uh", "z"): "-es as in horses",
}
C_SOUNDS = {"k": "k as in cat", "s": "s as in city", "ch": "ch as in chin", "sh": "sh as in ocean"}
# The other letters that can make one of those four sounds, as patterns.
RIVALS_OF_C = {
    "k": "(k )?",
    "q": "(k )?",
    "x": "(k )?(s |sh )?",
    "s": "(s |sh )?",
    "t": "(ch |sh )?",
    "z": "(s )?",
}
STRESSES = {1: "last syllable", 2: "2nd-last syllable", 3: "3rd-last syllable"}

# WordNet holds only nouns, verbs, adjectives and adverbs.
FUNCTION_WORDS = """
    against albeit although amid among amongst an and anybody anyone anything because beside cannot
    could during else everybody everyone everything for from her hers herself him himself his how i
    if into it its itself me my myself nor of onto ought our ours ourselves per shall she should
    since something than that the their theirs them themselves these they this those to toward
    towards unless until upon us versus via we what when whenever where whereas whether which
    whichever who whoever whom whose with without would you your yours yourself yourselves
"""
# WordNet's exception lists leave out forms that are spelled like the word itself.
UNCHANGED_PASTS = """
    beat beset bet bid broadcast browbeat burst cast cost cut forecast hit hurt input inset let
    miscast misread offset outbid output overcast proofread put quit read rebroadcast recast reread
    reset rid set shed shut slit split spread sublet telecast thrust typecast typeset underbid
    undercut upset wed wet
"""
UNCHANGED_PLURALS = "aircraft bison deer fish moose offspring salmon sheep swine trout"
# The dictionary lists "seed", "ringed" and the like, which are not these verbs' usual pasts.
ONLY_LOOK_REGULAR = "bend blow fly hang know lead light ring say see sing speed string weave wind"
# WordNet does not tell a past from a participle. The spelling does, except for these.
PASTS = {"be": "was", "forbid": "forbade", "outshine": "outshone", "shine": "shone"}
PARTICIPLE = re.compile("(en|wn|rn|rne|ain|one)$")
# The dictionary gives another word's sounds ("ragged", the adjective) or a slip for these forms.
MISLEADING_FORMS = """
    coyotes crooked ebbed eloped fellas gees persecutions popes quaffed ragged shellacked synonyms
    tramps treasons writhed yelped
"""
# The vowel of an irregular verb that shares its spelling with another word.
VERB_VOWELS = dict.fromkeys(["lead", "misread", "proofread", "read", "reread"], "ee")
VERB_VOWELS |= {"tear": "eh", "wind": "eye"}


def read_cmudict(path: Path) -> tuple[Entries, dict[str, set[int]]]:
    """Each word's pronunciations, and the syllables, counted from the end, that they stress."""
    entries: Entries = defaultdict(list)
    stressed: dict[str, set[int]] = defaultdict(set)
    left_out = EXCLUDED | set(MISLEADING_FORMS.split())
    for line in path.read_text("utf-8").splitlines():
        entry, *codes = line.partition("#")[0].split()
        word = entry.partition("(")[0]
        if re.fullmatch("[a-z]+", word) and word not in left_out:
            entries[word].append(tuple(RESPELLING[code.rstrip("012")] for code in codes))
            marks = [code[-1] for code in reversed(codes) if code[-1].isdigit()]
            stressed[word] |= {place for place, mark in enumerate(marks, 1) if mark == "1"}
    return dict(entries), stressed


def read_lemmas(wordnet: Path, part: str) -> set[str]:
    """The words of one part of speech. Names keep their capital, so they match nothing later."""
    lines = (wordnet / f"data.{part}").read_text("utf-8").splitlines()
    synsets = (line.split() for line in lines if not line.startswith(" "))
    words = (word for fields in synsets for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2])
    return {word.partition("(")[0] for word in words}


def read_exceptions(wordnet: Path, part: str) -> dict[str, list[str]]:
    """For each word, the inflected forms whose spelling WordNet's rules do not produce."""
    forms = defaultdict(list)
    for line in (wordnet / f"{part}.exc").read_text("utf-8").splitlines():
        form, *words = line.split()
        for word in set(words) - {form}:
            forms[word].append(form)
    return forms


def read_counts(wordnet: Path) -> Counter[tuple[str, bool]]:
    """How often each word occurs in WordNet's tagged texts, as a noun (True) and otherwise."""
    counts: Counter[tuple[str, bool]] = Counter()
    for line in (wordnet / "cntlist.rev").read_text("utf-8").splitlines():
        sense, _, count = line.split()
        word, _, kind = sense.partition("%")
        counts[word, kind.startswith("1")] += int(count)
    return counts


def with_suffix(word: str, suffix: str) -> str:
    """Spell a word with -s, -ed, -ing, -er or -est."""
    if re.search("[^aeiou]y$", word) and suffix != "ing":
        return word[:-1] + ("ies" if suffix == "s" else "i" + suffix)
    if suffix == "s":
        return word + ("es" if re.search("(s|x|z|ch|sh)$", word) else "s")
    return (word if suffix == "ing" and word.endswith("ee") else word.removesuffix("e")) + suffix


def ending(stem: Sounds, forms: Iterable[Sounds], endings: dict[Sounds, str]) -> str | None:
    """The label of the first form that is the stem plus one of the endings."""
    added = (form[len(stem) :] for form in forms if form[: len(stem)] == stem)
    return next((endings[extra] for extra in added if extra in endings), None)


def past_of(verb: str, listed: list[str], entries: Entries) -> tuple[Sounds, str, str] | None:
    """A verb's sounds, its spelled past and its label, or None if the sources do not say."""
    doubled = [form for form in listed if form in (verb + verb[-1] + "ed", verb + "ked")]
    regular = [with_suffix(verb, "ed"), *doubled]
    if re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", verb):  # "Bared" is not the past of "bar".
        regular = [verb + verb[-1] + "ed"]
    # "Paid" is an exception in spelling only, so it is judged by its sounds like any other.
    others = [form for form in listed if form not in regular and not PARTICIPLE.search(form)]
    others = sorted(form for form in others if not form.endswith(("ing", "s")))
    if verb in UNCHANGED_PASTS.split() or verb in PASTS:
        regular, others = [], [PASTS.get(verb, verb)]
    elif verb in ONLY_LOOK_REGULAR.split():
        regular = []
    for form in regular + others:
        for stem in entries[verb]:
            if label := ending(stem, entries.get(form, []), PAST_ENDINGS):
                return stem, form, label
    if any(form in entries for form in regular):
        return None
    stem = max(entries[verb], key=lambda option: VERB_VOWELS.get(verb) in option)
    # In alphabetical order, "sang" comes before the participle "sung".
    known = [form for form in others if form in entries]
    return (stem, known[0], "irregular") if known else None


def sound_of_c(word: str, spoken: Sounds) -> str | None:
    """The one sound of c that, with the word's other letters, accounts for its k, s, ch and sh."""
    heard = "".join(f"{sound} " for sound in spoken if sound in C_SOUNDS)
    fitting = []
    for sound, label in C_SOUNDS.items():
        patterns = RIVALS_OF_C | {"c": f"{sound} "}
        if re.fullmatch("".join(patterns.get(letter, "") for letter in word), heard):
            fitting.append(label)
    return fitting[0] if len(fitting) == 1 else None


def tables(cmudict: Path, wordnet: Path) -> dict[str, dict[str, dict[str, str]]]:
    """For each file to write, each word's row."""
    entries, stressed = read_cmudict(cmudict)
    parts = ("noun", "verb", "adj", "adv")
    lemmas = {part: read_lemmas(wordnet, part) & entries.keys() for part in parts}
    exceptions = {part: read_exceptions(wordnet, part) for part in parts}
    counts = read_counts(wordnet)

    words = set().union(*lemmas.values())
    common = {word for word in words if len(word) > 2 and counts[word, True] + counts[word, False]}
    suffixes = {"noun": ["s"], "verb": ["s", "ed", "ing"], "adj": ["er", "est"], "adv": []}
    for part in parts:
        for word in lemmas[part]:
            words.update(exceptions[part][word], (with_suffix(word, s) for s in suffixes[part]))
    words.update(FUNCTION_WORDS.split(), ["women", "does", "goes"])
    spoken = {word: entries[word][0] for word in words & entries.keys()}

    past_tense = {}
    for verb in lemmas["verb"]:
        if found := past_of(verb, exceptions["verb"][verb], entries):
            spoken[verb], form, kind = found
            spoken.setdefault(form, entries[form][0])
            past_tense[verb] = ending_row(spoken[verb]) | {"past form": form, "ending": kind}

    plurals = {}
    for noun in lemmas["noun"] & common - set(UNCHANGED_PLURALS.split()):
        listed = exceptions["noun"][noun]
        irregular = any(form in entries and not form.startswith(noun + "e") for form in listed)
        form = listed[0] if listed and not irregular else with_suffix(noun, "s")
        label = ending(spoken[noun], entries.get(form, []), PLURAL_ENDINGS)
        irregular |= noun.endswith("man") and noun[:-2] + "en" in entries
        # Where the lexicon holds a verb's sounds, as for "use", they are not the noun's.
        if label and counts[noun, True] and not irregular and spoken[noun] == entries[noun][0]:
            plurals[noun] = ending_row(spoken[noun]) | {"ending": label}

    letter_c, stress = {}, {}
    for word in common:
        if word.count("c") == 1 and (label := sound_of_c(word, spoken[word])):
            letter_c[word] = letter_c_row(word) | {"sound of c": label}
        syllables = sum(sound in VOWELS for sound in spoken[word])
        frequent = counts[word, True] + counts[word, False] >= 4
        places = [STRESSES.get(place) for place in stressed[word]]
        if frequent and syllables > 1 and len(places) == 1 and places[0]:
            stress[word] = stress_row(word) | {"stress": places[0]}

    return {
        "lexicon": {word: {"sounds": " ".join(said)} for word, said in spoken.items()},
        "past_tense": past_tense,
        "plurals": plurals,
        "letter_c": letter_c,
        "stress": stress,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cmudict", type=Path, help="the file cmudict.dict")
    parser.add_argument("wordnet", type=Path, help="WordNet 3.0's folder, which holds verb.exc")
    parser.add_argument("--out", type=Path, default=DATA, help="default: the bundled data folder")
    args = parser.parse_args()
    built = tables(args.cmudict, args.wordnet)
    args.out.mkdir(parents=True, exist_ok=True)
    for name, rows in built.items():
        table = pd.DataFrame.from_dict(rows, orient="index").sort_index()
        table.to_csv(args.out / f"{name}.csv", index_label="word", lineterminator="\n")

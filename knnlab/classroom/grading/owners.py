"""Whose row each paper goes into. One that could be two students', or nobody's, gets its own."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from itertools import islice

from knnlab.classroom.assigning.key import Key
from knnlab.classroom.assigning.roster import Student
from knnlab.classroom.grading.papers import NAMELESS, NO_FILE, Label, Paper

BY_NUMBER, BY_NAME_AND_NOTEBOOK, BY_NAME = 3, 2, 1  # how good a claim to be a student is


def _words(text: str) -> list[str]:
    """Without case, accents or punctuation, all of which file names tend to lose."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


class Owners:
    def __init__(self, papers: Collection[Paper], key: Key) -> None:
        self.students = {student.id: student for student in key.students}
        self.ids = key.directory()
        self.names, self.made_for = (defaultdict[str, set[str]](set) for _ in range(2))
        self.moodle_numbers = defaultdict[str, list[Student]](list)
        for student in key.students:
            self.moodle_numbers[student.moodle_number].append(student)
            name = _words(student.name)
            for turn in range(len(name)):
                self.names["".join(name[turn:] + name[:turn])].add(student.id)
        self.labels = list({(p.label.platform, p.label.who): p.label for p in papers}.values())
        for paper in papers:
            self.made_for[paper.label.who] |= {paper.made_for} & self.students.keys()
        self.claims = defaultdict[str, list[tuple[Label, int]]](list)
        for label in self.labels:
            students, strength = self._candidates(label)
            for student_id in students:
                self.claims[student_id].append((label, strength))

    def row(self, label: Label) -> str:
        """A student's ID or, if the label is not surely theirs, a name that is nobody's ID."""
        if label.platform == NO_FILE:
            return label.name
        students, strength = self._candidates(label)
        if not students and label.platform == NAMELESS:  # The notebook says, unless others do.
            students = {name for name in self.made_for[label.who] if not self.claims[name]}
        if len(students) == 1:
            # Two numbers on one platform are two people. The better claim wins, or neither.
            (student,) = students
            if strength == BY_NUMBER or not any(
                other.platform == label.platform and other.number != label.number and s >= strength
                for other, s in self.claims[student]
            ):
                return student
        name = self._own_row(label)
        return f"{name} (unclear)" if name.casefold() in self.ids else name

    def suspects(self, label: Label) -> set[str]:
        usernames = self._usernames(label) if label.platform == "Blackboard" else []
        return self._candidates(label)[0] | self.made_for[label.who] | self._with_id(*usernames)

    def _candidates(self, label: Label) -> tuple[set[str], int]:
        """A platform's name for someone is never by itself taken for an ID."""
        made_for, named = self.made_for[label.who], self._named(label.name)
        if label.platform == "Canvas":
            numbered = {s for s in self._with_id(label.number) if self._fits_canvas(s, label)}
            named = {student for student in named if not self.students[student].canvas_id}
        elif label.platform == "Moodle":
            numbered = self._in_worksheet(label) or self._with_id_and_name(label.name)
        elif label.platform == "Brightspace":
            numbered = self._with_id_and_name(label.name)
        elif label.platform == "Blackboard":
            usernames, alike = self._usernames(label), self._same_title(label)
            numbered, named = self._with_id(*usernames), set()
            enrolled = (other for other in alike if self._with_id(*self._usernames(other)))
            if usernames[1:] and not made_for & numbered and len([*islice(enrolled, 2)]) < 2:
                # No classmate shows where the title ends. Only its number or first word can.
                numbered &= self._with_id(re.sub(r"^(.*?\d|[^_]*)_", "", label.name))
        elif label.platform == "Gradescope":
            numbered, named = self._with_id(*label.ids), set()
        else:
            numbered = {student for text in label.ids for student in self._meant_by(text)}
            named = set()
        if numbered:
            return numbered, BY_NUMBER
        is_confirmed = len(named & made_for) == 1
        return (named & made_for, BY_NAME_AND_NOTEBOOK) if is_confirmed else (named, BY_NAME)

    def _with_id(self, *texts: str) -> set[str]:
        return {student for text in texts for student in self.ids.get(text.casefold(), ())}

    def _named(self, text: str) -> set[str]:
        return self.names.get("".join(_words(text)), set())

    def _meant_by(self, text: str) -> set[str]:
        """The name of a file or folder may hold any words, so only a known name confirms an ID."""
        confirmed = {s for s in self._with_id_and_name(text) if self.students[s].name}
        return self._with_id(text) or self._named(text) or confirmed

    def _with_id_and_name(self, text: str) -> set[str]:
        """A whole ID, wherever it stands, if the other words are that student's name."""
        words, found = re.findall(r"[^\s,()#]+", text), set()
        for place, word in enumerate(words):
            rest = " ".join(words[:place] + words[place + 1 :])
            for student in self._with_id(word):
                if self.students[student].name:
                    fits = student in self._named(rest)
                else:  # With no name to compare, neither "Ada Li" nor "Group 7" holds an ID.
                    fits = bool(re.search(r"[\d@]", word)) and len(_words(rest)) > 1
                if fits:
                    found.add(student)
        return found

    def _in_worksheet(self, label: Label) -> set[str]:
        """A worksheet from elsewhere may hold the same number, so the name must fit too."""
        students, named = self.moodle_numbers.get(label.number, []), self._named(label.name)
        return {student.id for student in students if student.id in named or not student.name}

    def _fits_canvas(self, student_id: str, label: Label) -> bool:
        """A roster from elsewhere may hold the same number by chance, so the name must fit too."""
        student = self.students[student_id]
        if student.canvas_id:
            return student.canvas_id == label.number
        return "".join(_words(label.name)).startswith(tuple(_words(student.name)) or "")

    def _same_title(self, label: Label) -> list[Label]:
        start = label.name.partition("_")[0] + "_"
        return [o for o in self.labels if o.platform == "Blackboard" and o.name.startswith(start)]

    def _usernames(self, label: Label) -> list[str]:
        """Blackboard joins title and username with `_`, and both may hold more of them."""
        parts, alike = label.name.split("_"), [o.name.split("_") for o in self._same_title(label)]
        ends = [n for n in range(1, len(parts)) if all(o[:n] == parts[:n] and o[n:] for o in alike)]
        return ["_".join(parts[n:]) for n in ends] or [label.name]

    def _own_row(self, label: Label) -> str:
        if label.platform == "Blackboard":
            return self._usernames(label)[-1]
        namesakes = [other for other in self.labels if other.name == label.name]
        if len(namesakes) == 2 and any(other.platform == NO_FILE for other in namesakes):
            return label.name  # The marks on record have the name, but not the number.
        folder = label.ids[-1] if label.platform == NAMELESS else label.who
        spellings = {label.who.casefold(), folder.casefold()}
        same = [other.who for other in self.labels if other.who.casefold() in spellings]
        return min(same, key=lambda who: (len(who), who))

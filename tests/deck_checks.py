"""What every lesson's deck must satisfy. Each function returns a list of faults."""

import re

import nbformat
from lesson_tools import members

from knnlab.classroom.publishing.slide_parts import lesson_text
from knnlab.classroom.publishing.written_slides import texts_of
from knnlab.exercises.question import Question
from knnlab.jupyter.lessons import find_lesson

TAKEN = re.compile(r"<<.*?>>")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
OUT_OF_SIGHT = re.compile(r"(?i)\b(this|next|last) cell\b|\bpicture (below|above)|\bnotebook\b")
MOST_WORDS = 75  # that are written for one slide
SIZES = """() => [...document.querySelectorAll("section")].map((slide) => [
    slide.querySelector("h1").textContent,
    parseFloat(getComputedStyle(slide.querySelector(".body")).fontSize),
    slide.querySelector(".body").textContent,
])"""


def faults_in_text(number):
    cells = nbformat.read(find_lesson(number), as_version=4).cells
    texts = [text for cell in cells for text in texts_of(cell)]
    headings = [text.partition("\n")[0] for text in texts]
    faults = [] if 15 <= len(texts) <= 25 else [f"There are {len(texts)} slides."]
    faults += [f"Two slides are called {each!r}." for each in headings if headings.count(each) > 1]

    known = set(NUMBER.findall(lesson_text(cells)))
    for heading, text in zip(headings, texts, strict=True):
        typed = re.sub(r'<<number\(.*?>>|cell="[^"]*"', "", text).replace("{,}", ",")
        if unknown := {each for each in NUMBER.findall(typed) if len(each) > 1} - known:
            faults.append(f"{heading}: the lesson does not have {sorted(unknown)}.")
        if len(re.findall(r"[A-Za-z]{2,}", TAKEN.sub("", text))) > MOST_WORDS:
            faults.append(f"{heading}: it has over {MOST_WORDS} words.")

    for name in members(number, Question):
        uses = re.findall(rf'<<(question|answer)\("{name}"', "".join(texts))
        if uses not in ([], ["question", "answer"]):
            faults.append(f"{name} needs one question, and after it one answer.")
    return faults


def faults_on_screen(page):
    faults = []
    for heading, size, words in page.evaluate(SIZES):
        if size < 24:
            faults.append(f"{heading}: it is so full that its text shrinks to {size} pixels.")
        if found := OUT_OF_SIGHT.search(words) or re.search(r"\{'|\{\d+(\.\d+)?: |<<|\$", words):
            faults.append(f"{heading}: it shows {found[0]!r}.")
    return faults

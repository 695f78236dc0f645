"""The whole class's feedback as one zip, with the names by which a platform hands it back."""

import json
import re
import zipfile
from html import escape
from pathlib import Path, PurePosixPath
from xml.etree.ElementTree import Element, ParseError, fromstring

from knnlab.classroom.assigning.key import Key
from knnlab.classroom.grading import reports
from knnlab.classroom.grading.papers import Paper
from knnlab.classroom.grading.rows import Row

# Jupyter removes MathML's tags, which would turn one half into 12. So write them in plain HTML.
FORMULA_PARTS = {
    "mfrac": "({})/({})",
    "msup": "{}<sup>{}</sup>",
    "msub": "{}<sub>{}</sub>",
    "msubsup": "{}<sub>{}</sub><sup>{}</sup>",
    "munderover": "{}<sub>{}</sub><sup>{}</sup>",
    "mroot": "({})<sup>1/{}</sup>",
}


def write_feedback_zip(out: Path, key: Key, rows: list[Row], platform: str) -> list[str]:
    """Write the zip, if the platform takes one, and return what to say about it."""
    name_for = {"canvas": _canvas_name, "moodle": _moodle_name}.get(platform)
    if name_for is None:
        return []
    files, left_out = {}, []
    for row in rows:
        names = [name for paper in row.papers if (name := name_for(paper))]
        if not names:
            left_out.append(row.student)
            continue
        page = reports.feedback_page(key, row)
        files[names[-1]] = as_notebook(page) if platform == "canvas" else page

    path = out / f"{platform}-feedback.zip"
    path.unlink(missing_ok=True)
    lines = []
    if files:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in files.items():
                archive.writestr(name, text.encode(errors="replace"))
        lines.append(f"The feedback to upload is in {path}")
    if left_out:
        reason = f"{platform.title()} has no file of theirs to attach it to"
        lines.append(f"Left out of the feedback to upload, since {reason}: {', '.join(left_out)}")
    return lines


def _canvas_name(paper: Paper) -> str:
    """Canvas reads the user's and the file's ID from the name, and keeps the file's own type."""
    label, name = paper.label, PurePosixPath(paper.path).name
    if label.platform != "Canvas" or not name.endswith(".ipynb"):
        return ""
    numbers = [part for part in name.split("_") if part.isdigit()]
    return name if numbers[:2] == [label.number, str(label.serial)] else ""


def _moodle_name(paper: Paper) -> str:
    label = paper.label
    if label.platform != "Moodle":
        return ""
    return f"{label.name}_{label.number}_assignsubmission_file/feedback.html"


def as_notebook(page: str) -> str:
    """A notebook whose one Markdown cell shows the page."""
    # Jupyter has its own styles, and would show the title as text.
    head = r"<(title|style|script)\b.*?</\1>|<!doctype html>|</?(html|head|meta|body)\b[^>]*>"
    html = re.sub(head, "", page, flags=re.DOTALL).strip()
    html = re.sub(r"<math\b.*?</math>", _plain_formula, html, flags=re.DOTALL)
    # Markdown leaves HTML alone up to the first blank line, so write it all on one line.
    html = re.sub(r"<[^>]*>", lambda tag: tag[0].replace("\n", " "), html)
    html = html.replace("\n", "&#10;")
    # Jupyter would read the text between two dollar signs as a formula.
    html = re.sub(r"\$(?![^<]*>)", "<span>&#36;</span>", html)
    cell = {"cell_type": "markdown", "metadata": {}, "source": f"<div>{html}</div>"}
    # Without a kernel's name, JupyterLab would ask the student to choose one.
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    return json.dumps({"cells": [cell], "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})


def _plain_formula(match: re.Match[str]) -> str:
    try:
        return _plain_part(fromstring(match[0]))
    except (ParseError, IndexError):  # A student's formula may be incomplete.
        return match[0]


def _plain_part(element: Element) -> str:
    tag = element.tag.rpartition("}")[2]
    parts = [_plain_part(child) for child in element]
    if tag in FORMULA_PARTS:
        return FORMULA_PARTS[tag].format(*parts)
    text = escape(element.text or "") + "".join(parts)
    return f"√({text})" if tag == "msqrt" else text

"""What `check` says."""

from dataclasses import dataclass, field
from html import escape
from typing import Literal

from knnlab.exercises.display import GRAY, GREEN, ORANGE, box, inline

Status = Literal["not attempted", "not yet", "correct"]
LOOKS = {"not attempted": (GRAY, "○"), "not yet": (ORANGE, "✗"), "correct": (GREEN, "✓")}


@dataclass(frozen=True, repr=False)
class Result:
    status: Status
    message: str = ""
    evidence: dict[str, str] = field(default_factory=dict)  # the learner's text goes only here

    def __bool__(self) -> bool:
        return self.status == "correct"

    def __repr__(self) -> str:
        lines = [f"  {label}: {text}" for label, text in self.evidence.items()]
        return "\n".join([f"{self.status.capitalize()}. {self.message}".strip(), *lines])

    def _repr_html_(self) -> str:
        color, sign = LOOKS[self.status]
        html = f"<b>{sign} {self.status.capitalize()}.</b> {inline(self.message)}"
        if self.evidence:
            width = max(map(len, self.evidence)) + 2
            lines = (
                label.ljust(width) + text.replace("\n", "\n" + " " * width)
                for label, text in self.evidence.items()
            )
            shown = escape("\n".join(lines))
            html += f'<pre style="margin:6px 0 0;white-space:pre-wrap">{shown}</pre>'
        return box(color, html)

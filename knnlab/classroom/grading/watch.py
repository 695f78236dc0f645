"""Run one notebook in a process of its own, answer its checks, and stop it at a limit."""

import json
import re
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from multiprocessing.connection import Connection
from pathlib import Path

import psutil

from knnlab.classroom.grading import inside, sandbox
from knnlab.classroom.grading.cells import Step
from knnlab.classroom.grading.papers import Outcome
from knnlab.classroom.grading.processes import process_for
from knnlab.classroom.grading.usage import START, Usage

LARGEST_ANSWER = 20_000_000  # bytes
MOST_STOPS = 10  # of the student's own code, in one notebook
TICK = 0.05  # seconds
CRASHED = "It ended or crashed Python, or gave a result of over 20 MB."


@dataclass
class Watch:
    """One paper's run. A step that passes a limit is left out of the next try."""

    steps: list[Step]
    seconds: float
    judge: Callable[[str, str], Outcome]
    stopped: dict[str, tuple[int, str]] = field(default_factory=dict)  # step -> cell, reason
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    defining: set[str] = field(default_factory=set)  # the steps that give a name its value
    refused: dict[str, tuple[int, str]] = field(default_factory=dict)  # by this computer
    # These three are about the latest try.
    errors: list[tuple[int, str]] = field(default_factory=list)
    cells: dict[str, int] = field(default_factory=dict)  # step -> cell
    step: str = START

    def run(self, job: bytes, fill: Callable[[Path], None], private: list[Path]) -> None:
        """Try until the cells come to their end. Only the student's own stops use up the tries."""
        tries = MOST_STOPS + 1
        while tries:
            stop = self._try_from_the_top(job, fill, private)
            if stop is None:
                return
            if not self.cells:  # No student's code has run, so this is no student's fault.
                raise OSError("Could not start a process for grading. Try again with fewer --jobs.")
            step, reason = stop
            is_stopped_again = step in self.stopped  # That must count, or this might never end.
            if self._is_own(step) or is_stopped_again:
                tries -= 1
            self.stopped[step] = self.cells.get(step, 0), reason

    def _try_from_the_top(
        self, job: bytes, fill: Callable[[Path], None], private: list[Path]
    ) -> tuple[str, str] | None:
        """If the cells do not come to their end, return the step to blame and the reason."""
        self.errors, self.cells, self.step = [], {}, START
        with tempfile.TemporaryDirectory(prefix="knn", ignore_cleanup_errors=True) as name:
            folder = Path(name).resolve()
            fill(folder)
            arguments = job, self.steps, folder, private, sandbox.has_landlock()
            with process_for(inside.run, *arguments) as (student, pid):
                try:
                    return self._follow(student, Usage(pid, self.seconds, self._is_own))
                except (EOFError, OSError, ValueError, KeyError, psutil.Error):
                    return self.step, CRASHED

    def _follow(self, student: Connection, usage: Usage) -> tuple[str, str] | None:
        while True:
            has_message = student.poll(TICK)
            usage.measure(self.step)
            if excess := usage.excess(self.step):
                return excess
            if not has_message:
                usage.silence[self.step] += TICK
                continue
            message = json.loads(student.recv_bytes(LARGEST_ANSWER))
            if message == ["done"]:
                return None
            student.send_bytes(json.dumps(self._reply(message, usage)).encode())

    def _reply(self, message: object, usage: Usage) -> object:
        match message:
            case ["step", int(cell), str(step), bool(defines_a_name)]:
                self.step = step
                if defines_a_name:
                    self.defining.add(step)
                self.cells[step] = cell
                return step not in self.stopped
            case ["error", str(text), bool(is_refusal)]:
                self.errors.append((self.cells[self.step], text[:600]))
                if is_refusal:
                    self.refused[self.step] = self.errors[-1]
            case ["check", str(name), str(answer)]:
                start = time.monotonic()
                outcome = self.judge(name, answer)
                usage.judging[self.step] += time.monotonic() - start
                if not (self.outcomes.get(name) or outcome.status == "not attempted"):
                    self.outcomes[name] = outcome
                return outcome.status
        return None

    @cached_property
    def own_cells(self) -> set[int]:
        return {step.number for step in self.steps if step.is_own}

    def _is_own(self, step: str) -> bool:
        """A step with a space in its name tries the student's function, from whichever cell."""
        return " " in step or self.cells.get(step) in self.own_cells

    def names_lost(self) -> list[tuple[int, str]]:
        """The cell and the reason, wherever a limit or this computer left a name undefined."""
        failed = self.refused | self.stopped
        return [failed[step] for step in failed if step in self.defining]

    def troubles(self) -> list[str]:
        """What was stopped, and the errors in the student's own cells."""
        errors = [(cell, text) for cell, text in self.errors if cell in self.own_cells]
        found = dict.fromkeys([*self.stopped.values(), *errors])
        return [f"Cell {cell}: {text}" for cell, text in found]

    def outcome(self, name: str) -> Outcome:
        """An answer's verdict, with whatever went wrong in the student's cells that give it."""
        outcome = self.outcomes.get(name, Outcome("not attempted"))
        gives = re.compile(rf"(?m)\bdef +{name}\b|\b{name} *=[^=]|\.check\({name}\)")
        mentions = [step for step in self.steps if gives.search(step.source)]
        cells = {step.number for step in mentions if step.is_own}
        troubles = [text for cell, text in [*self.stopped.values(), *self.errors] if cell in cells]
        if troubles and not outcome:
            message = outcome.message or "The code stopped before it gave an answer."
            evidence = outcome.evidence | {"on the way": troubles[0]}
            return replace(outcome, status="not yet", message=message, evidence=evidence)
        if not (mentions or outcome):
            return replace(outcome, message=f"No cell defines `{name}`. Was it deleted or renamed?")
        return outcome if outcome or cells else Outcome("not attempted")

"""Run each paper in a process of its own, within limits, and judge the answers that it checks."""

import json
import multiprocessing
import os
import re
import signal
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from multiprocessing.connection import Connection
from multiprocessing.pool import Pool
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import psutil

from knnlab.classroom.assigning.files import copy_files
from knnlab.classroom.assigning.key import DATA, Key
from knnlab.classroom.grading import inside, judging
from knnlab.classroom.grading.cells import Step, steps_to_run
from knnlab.classroom.grading.papers import Outcome, Paper, Run

MEMORY = 1_000_000_000  # bytes
TOO_LARGE = "It used over 1 GB of memory."
LARGEST_ANSWER = 20_000_000  # bytes
WAITING = 6  # Code that sleeps or waits is stopped after this many times its CPU limit.
MOST_STOPS = 10  # of the student's own code, in one notebook
TICK = 0.05  # seconds

# Every process is a copy of one that has loaded these, and has never seen a key or a solution.
PROCESSES: Any = multiprocessing.get_context("forkserver" if os.name == "posix" else "spawn")
ONE_AT_A_TIME = threading.Lock()  # Starting a process looks at all the others.
LOADED = [inside.__name__, judging.__name__, "knnlab.cli"]
LOADED += [f"knnlab.{name}" for name in ("cv", "datasets", "tuning", "exercises.question")]
LOADED += ["sklearn.neighbors", "sklearn.tree", "matplotlib.pyplot", "landlockpy"]
SETTINGS = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
SETTINGS |= {"PYTHONHASHSEED": "0", "PYTHONSAFEPATH": "1", "JOBLIB_MULTIPROCESSING": "0"}
SETTINGS |= {"MPLBACKEND": "agg"}


class Job(NamedTuple):
    """One paper to run, with the version of the key and the numbers to judge it by."""

    paper: Paper
    key: Key
    numbers: dict[str, str]


@dataclass
class Watch:
    """One paper's run. A step that passes a limit is left out of the next try."""

    steps: list[Step]
    seconds: float
    judge: Callable[[str, str], Outcome]
    stopped: dict[str, tuple[int, str]] = field(default_factory=dict)  # step -> cell, reason
    errors: list[tuple[int, str]] = field(default_factory=list)
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    cells: dict[str, int] = field(default_factory=dict)  # step -> cell

    def run(self, job: bytes, fill: Callable[[Path], None], private: list[Path]) -> None:
        """Try until the cells come to their end. Only the student's own stops use up the tries."""
        tries = MOST_STOPS + 1
        while tries:
            before = set(self.stopped)
            if self.once(job, fill, private):
                return
            newly_stopped = self.stopped.keys() - before
            if all(self._is_own(step) for step in newly_stopped):
                tries -= 1

    def once(self, job: bytes, fill: Callable[[Path], None], private: list[Path]) -> bool:
        """Run the cells from the top, and say whether they came to their end."""
        ours, theirs = PROCESSES.Pipe()
        with ours, tempfile.TemporaryDirectory(prefix="knn", ignore_cleanup_errors=True) as folder:
            fill(Path(folder))
            arguments = theirs, job, self.steps, Path(folder).resolve(), private
            process = PROCESSES.Process(target=inside.run, args=arguments, daemon=True)
            with ONE_AT_A_TIME, theirs:
                process.start()
            try:
                return self._watch(ours, process.pid)
            finally:
                with ONE_AT_A_TIME:
                    process.kill()
                    process.join()
                    process.close()

    def _watch(self, student: Connection, pid: int) -> bool:
        """The limit is on CPU time, so that a busy machine costs no marks."""
        cpu, memory, waited, judged = (defaultdict[str, float](float) for _ in range(4))  # by step
        cells = self.cells = {}
        step, reason, self.errors = "", "", []
        in_all = 100 * self.seconds + 100
        try:
            process = psutil.Process(pid)
            while not reason:
                sent = student.recv_bytes(LARGEST_ANSWER) if student.poll(TICK) else b""
                used = sum(process.cpu_times()[:2]) - sum(cpu.values())
                cpu[step] += used
                memory[step] += process.memory_info().rss - sum(memory.values())
                if not (sent or used or process.status() == psutil.STATUS_RUNNING):
                    waited[step] += TICK
                # The student's steps and the lesson's are counted apart, so neither pays for both.
                alike = [each for each in cpu if self._is_own(each) == self._is_own(step)]
                if sum(memory[each] for each in alike) > MEMORY:
                    # What Python needs to start is under "", and cannot be left out.
                    step = max(filter(None, alike), key=memory.__getitem__, default="")
                    reason = TOO_LARGE
                elif step and cpu[step] > self._limit(step):
                    reason = f"It ran for over {self.seconds:g} s. Is there an endless loop?"
                elif step and waited[step] > WAITING * self.seconds:
                    reason = f"It was still waiting after {WAITING * self.seconds:g} s."
                elif judged[step] > judging.PATIENCE or sum(map(cpu.__getitem__, alike)) > in_all:
                    reason = "It took too long to check."
                reply: object = None
                match json.loads(sent) if sent and not reason else []:
                    case ["step", int(cell), str(step)]:
                        cells[step], reply = cell, step not in self.stopped
                    case ["error", str(text)]:
                        self.errors.append((cells[step], text[:600]))
                    case ["check", str(name), str(answer)]:
                        start, outcome = time.monotonic(), self.judge(name, answer)
                        judged[step] += time.monotonic() - start
                        if not (self.outcomes.get(name) or outcome.status == "not attempted"):
                            self.outcomes[name] = outcome
                        reply = outcome.status
                    case ["done"]:
                        return True
                if sent and not reason:
                    student.send_bytes(json.dumps(reply).encode())
        except (EOFError, OSError, ValueError, KeyError, psutil.Error):
            reason = "It ended or crashed Python, or gave a result of over 20 MB."
        if not cells:  # No student's code has run, so this is no student's fault.
            raise OSError("Could not start a process for grading. Try again with fewer --jobs.")
        self.stopped[step] = cells.get(step, 0), reason
        return False

    @cached_property
    def own_cells(self) -> set[int]:
        return {step.number for step in self.steps if step.is_own}

    def _is_own(self, step: str) -> bool:
        """A step with a space in its name tries the student's function, from whichever cell."""
        return " " in step or self.cells.get(step) in self.own_cells

    def _limit(self, step: str) -> float:
        """The lesson's own statements get more time than the student's statements and functions."""
        return self.seconds if self._is_own(step) else 10 * self.seconds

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


def run_papers(
    jobs: list[Job], private: list[Path], seconds: float, at_once: int
) -> Iterator[tuple[Paper, Run]]:
    """Yield each paper with its run, as soon as that is done."""
    threads = ThreadPoolExecutor(at_once)
    if os.name == "posix":
        PROCESSES.set_forkserver_preload(LOADED)
    with (
        patch.dict(os.environ, SETTINGS),
        PROCESSES.Pool(at_once, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as judges,
    ):
        try:
            run = partial(_run_paper, judges, private, seconds)
            for future in as_completed([threads.submit(run, job) for job in jobs]):
                yield future.result()
        finally:
            threads.shutdown(cancel_futures=True)


def _run_paper(judges: Pool, private: list[Path], seconds: float, job: Job) -> tuple[Paper, Run]:
    paper, key, numbers = job
    lesson = key.lesson(paper.lesson)
    which = key.folder, key.lessons.index(lesson), json.dumps(numbers)

    def judge(name: str, sent: str) -> Outcome:
        try:
            pending = judges.apply_async(judging.verdict, (*which, name, sent))
            return pending.get(1.1 * judging.PATIENCE)
        except multiprocessing.TimeoutError:
            return Outcome("not yet", f"Trying this answer took over {judging.PATIENCE} s.")

    def fill(folder: Path) -> None:
        for name, text in paper.modules.items():
            (folder / name).write_text(text, encoding="utf-8")
        copy_files(lesson.files, key.folder / DATA, folder)

    watch = Watch(steps_to_run(paper.cells, lesson), seconds, judge)
    watch.run(judges.apply(judging.job, which), fill, private)
    outcomes = {item.name: watch.outcome(item.name) for item in lesson.exercises}
    errors = [(cell, text) for cell, text in watch.errors if cell in watch.own_cells]
    troubles = [*watch.stopped.values(), *errors]
    lines = [f"Cell {cell}: {text}" for cell, text in dict.fromkeys(troubles)]
    return paper, Run(key.version, numbers, outcomes, lines[:5])

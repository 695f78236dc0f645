"""Run the papers side by side, after the key's own answers have earned full marks."""

import json
import multiprocessing
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from multiprocessing.pool import Pool
from pathlib import Path
from typing import NamedTuple

from knnlab.classroom.assigning.files import copy_files
from knnlab.classroom.assigning.key import DATA, EVERYONE, Key, Lesson
from knnlab.classroom.grading import judging
from knnlab.classroom.grading.cells import steps_to_run
from knnlab.classroom.grading.papers import Outcome, Paper, Run
from knnlab.classroom.grading.processes import pool_of_judges
from knnlab.classroom.grading.trial import model_paper, require_full_marks
from knnlab.classroom.grading.watch import Watch


class Job(NamedTuple):
    """One paper to run, with the version of the key and the numbers to judge it by."""

    paper: Paper
    key: Key
    numbers: dict[str, str]


def run_papers(
    key: Key, jobs: list[Job], private: list[Path], seconds: float, at_once: int
) -> Iterator[tuple[Paper, Run]]:
    """Yield each paper with its run, as soon as that is done."""
    handed_in = {job.paper.lesson for job in jobs}
    lessons = [each for each in key.lessons if each.exercises and each.number in handed_in]
    threads = ThreadPoolExecutor(at_once)
    with pool_of_judges(at_once) as judges:
        runner = Runner(judges, private, seconds)
        try:
            # Only the newest version is tried, since a fault in an older one cannot be mended.
            for trial in [threads.submit(runner.try_key, key, lesson) for lesson in lessons]:
                trial.result()
            for run in as_completed([threads.submit(runner.run, job) for job in jobs]):
                yield run.result()
        finally:
            threads.shutdown(cancel_futures=True)


@dataclass
class Runner:
    judges: Pool
    private: list[Path]
    seconds: float

    def try_key(self, key: Key, lesson: Lesson) -> None:
        numbers = key.numbers_of(EVERYONE, lesson)
        solutions = self.judges.apply(judging.solutions, _which(key, lesson, numbers))
        job = Job(model_paper(key, lesson, solutions), key, numbers)
        # A solution may read a file that students do not get.
        require_full_marks(self._watch(job, lesson, lesson.data), lesson)

    def run(self, job: Job) -> tuple[Paper, Run]:
        lesson = job.key.lesson(job.paper.lesson)
        watch = self._watch(job, lesson, lesson.files)
        outcomes = {item.name: watch.outcome(item.name) for item in lesson.exercises}
        return job.paper, Run(job.key.version, job.numbers, outcomes, watch.troubles()[:5])

    def _watch(self, job: Job, lesson: Lesson, files: list[str]) -> Watch:
        which = _which(job.key, lesson, job.numbers)

        def judge(name: str, sent: str) -> Outcome:
            try:
                pending = self.judges.apply_async(judging.verdict, (*which, name, sent))
                return pending.get(1.1 * judging.PATIENCE)
            except multiprocessing.TimeoutError:
                return Outcome("not yet", f"Trying this answer took over {judging.PATIENCE} s.")

        def fill(folder: Path) -> None:
            for name, text in job.paper.modules.items():
                (folder / name).write_text(text, encoding="utf-8")
            copy_files(files, job.key.folder / DATA, folder)

        watch = Watch(steps_to_run(job.paper.cells, lesson), self.seconds, judge)
        watch.run(self.judges.apply(judging.job, which), fill, self.private)
        return watch


def _which(key: Key, lesson: Lesson, numbers: dict[str, str]) -> tuple[Path, int, str]:
    """How a judge is told which exercises are meant. It loads the key itself."""
    return key.folder, key.lessons.index(lesson), json.dumps(numbers)

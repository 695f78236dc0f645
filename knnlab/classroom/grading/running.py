"""Run the papers side by side, after the key's own answers have earned full marks."""

import json
import multiprocessing
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from multiprocessing.pool import Pool
from pathlib import Path
from typing import Any, NamedTuple

from knnlab.classroom.assigning.files import copy_files
from knnlab.classroom.assigning.key import DATA, EVERYONE, Key, Lesson
from knnlab.classroom.grading import judging
from knnlab.classroom.grading.cells import steps_to_run
from knnlab.classroom.grading.papers import Outcome, Paper, Run
from knnlab.classroom.grading.processes import pool_of_judges
from knnlab.classroom.grading.trial import model_paper, refusal, require_full_marks
from knnlab.classroom.grading.watch import Watch


class Job(NamedTuple):
    """One paper to run, with the version of the key and the numbers to judge it by."""

    paper: Paper
    key: Key
    numbers: dict[str, str]

    @property
    def lesson(self) -> Lesson:
        return self.key.lesson(self.paper.lesson)

    @property
    def for_judge(self) -> tuple[Path, int, str]:
        """A judge loads the key itself. This tells it which lesson and numbers are meant."""
        return self.key.folder, self.key.lessons.index(self.lesson), json.dumps(self.numbers)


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
            trials = [threads.submit(runner.try_key, key, lesson) for lesson in lessons]
            for trial in trials:
                trial.result()
            runs = [threads.submit(runner.run, job) for job in jobs]
            for run in as_completed(runs):
                yield run.result()
        finally:
            threads.shutdown(cancel_futures=True)


@dataclass
class Runner:
    judges: Pool
    private: list[Path]
    seconds: float

    def try_key(self, key: Key, lesson: Lesson) -> None:
        job = Job(model_paper(key, lesson), key, key.numbers_of(EVERYONE, lesson))
        self._with_key(judging.try_solutions, job)
        # A solution may read a file that students do not get.
        require_full_marks(self._watch(job, lesson.data), lesson)

    def run(self, job: Job) -> tuple[Paper, Run]:
        watch = self._watch(job, job.lesson.files)
        outcomes = {item.name: watch.outcome(item.name) for item in job.lesson.exercises}
        return job.paper, Run(job.key.version, job.numbers, outcomes, watch.troubles()[:5])

    def _watch(self, job: Job, files: list[str]) -> Watch:
        def judge(name: str, sent: str) -> Outcome:
            try:
                pending = self.judges.apply_async(judging.verdict, (*job.for_judge, name, sent))
                return pending.get(1.1 * judging.PATIENCE)
            except multiprocessing.TimeoutError:
                return Outcome("not yet", f"Trying this answer took over {judging.PATIENCE} s.")

        def fill(folder: Path) -> None:
            for name, text in job.paper.modules.items():
                (folder / name).write_text(text, encoding="utf-8")
            copy_files(files, job.key.folder / DATA, folder)

        watch = Watch(steps_to_run(job.paper.cells, job.lesson), self.seconds, judge)
        watch.run(self._with_key(judging.job, job), fill, self.private)
        return watch

    def _with_key(self, function: Callable[..., Any], job: Job) -> Any:
        """Have a judge call a function that runs the instructor's code, and no student's."""
        try:
            return self.judges.apply(function, job.for_judge)
        except Exception as error:
            raise refusal(job.lesson, f"{type(error).__name__}: {error}") from None

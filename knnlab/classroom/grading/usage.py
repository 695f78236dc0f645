"""What each step of a notebook has used so far, and which limit that passes."""

from collections import defaultdict
from collections.abc import Callable

import psutil

from knnlab.classroom.grading.judging import PATIENCE

MEMORY = 1_000_000_000  # bytes
WAITING = 6  # Code that sleeps or waits is stopped after this many times its CPU limit.
SLOWDOWN = 20  # On a busy machine, one second of CPU time may take this many seconds.
START = ""  # the step in which Python starts


class Usage:
    """The limits are on CPU time, so that a busy machine costs no marks."""

    def __init__(self, pid: int, seconds: float, is_own: Callable[[str], bool]) -> None:
        self.process = psutil.Process(pid)
        self.seconds = seconds
        self.is_own = is_own
        # Each of these is by step.
        self.cpu = defaultdict[str, float](float)
        self.memory = defaultdict[str, float](float)
        self.silence = defaultdict[str, float](float)  # seconds in which no message came
        self.judging = defaultdict[str, float](float)  # seconds spent on judging its answers

    def measure(self, step: str) -> None:
        """Charge this step with what the process has used since the last time."""
        times = self.process.cpu_times()
        self.cpu[step] += times.user + times.system - sum(self.cpu.values())
        self.memory[step] += self.process.memory_info().rss - sum(self.memory.values())

    def excess(self, step: str) -> tuple[str, str] | None:
        """If a limit has been passed, the step to blame and the reason."""
        # The student's steps and the lesson's are counted apart, so neither pays for both.
        alike = [each for each in self.cpu if self.is_own(each) == self.is_own(step)]
        if sum(self.memory[each] for each in alike) > MEMORY:
            can_be_left_out = [each for each in alike if each != START]
            largest = max(can_be_left_out, key=self.memory.__getitem__, default=START)
            return largest, "It used over 1 GB of memory."
        if step == START:
            return None

        cpu_limit = self.seconds if self.is_own(step) else 10 * self.seconds
        if self.cpu[step] > cpu_limit:
            return step, f"It ran for over {cpu_limit:g} s. Is there an endless loop?"

        time_to_compute = SLOWDOWN * self.cpu[step]
        waited = self.silence[step] - time_to_compute
        if waited > WAITING * self.seconds:
            return step, f"It was still waiting after {WAITING * self.seconds:g} s."

        if self.judging[step] > PATIENCE:
            return step, "It took too long to check."

        limit_in_all = 100 * (self.seconds + 1)  # Many steps may each stay under their own limit.
        if sum(self.cpu[each] for each in alike) > limit_in_all:
            return step, f"The notebook ran for over {limit_in_all:g} s in all."
        return None

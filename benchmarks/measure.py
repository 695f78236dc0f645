"""Time a piece of work, watch its memory, and print the results as Markdown tables."""

import gc
import statistics
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import psutil

Work = Callable[[], Any]

FELT = 0.02  # seconds; a job that takes the peer less is listed, but not counted

clock = time.perf_counter


@dataclass
class Run:
    answer: Any
    seconds: float
    megabytes: float


def resident_megabytes() -> float:
    """The memory of this process and of those it started."""
    this, total = psutil.Process(), 0
    for process in [this, *this.children(recursive=True)]:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 1e6


def run(work: Work, patience: float = 0.5) -> Run:
    """The first run is watched for memory. A quick one is repeated for `patience` seconds."""
    gc.collect()
    samples, finished = [resident_megabytes()], threading.Event()

    def watch() -> None:
        while not finished.wait(0.05):
            samples.append(resident_megabytes())

    watcher = threading.Thread(target=watch)
    watcher.start()
    started = clock()
    try:
        answer = work()
    finally:
        times = [clock() - started]
        finished.set()
        watcher.join()
    while times[0] < 10 and len(times) < 100 and sum(times[1:]) < patience:
        started = clock()
        work()
        times.append(clock() - started)
    return Run(answer, min(times), max(samples) - samples[0])


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def print_row(*cells: Any) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


@dataclass
class Race:
    """The same work for knnlab and for each way of asking the peer."""

    name: str
    ours: Work
    peers: Mapping[str, Work]
    agreement: Callable[[Any, Any], str]  # raises if the two answers disagree


def hold(title: str, races: Iterable[Race]) -> None:
    """Run each race against the peer's fastest way, and print the ratios."""
    columns = "knnlab", "Peer", "Ratio", "Peak MB (knnlab, peer)", "Answers"
    print_header(title, "Work", *columns)
    ratios = []
    for race in races:
        ours = run(race.ours)
        ways = {way: run(work) for way, work in race.peers.items()}
        way, peer = min(ways.items(), key=lambda entry: entry[1].seconds)
        ratio = peer.seconds / ours.seconds
        if is_felt := peer.seconds >= FELT:
            ratios.append(ratio)
        print_row(
            race.name,
            duration(ours.seconds),
            duration(peer.seconds) + (f" ({way})" if way else ""),
            f"{ratio:.2f}x" + ("" if is_felt else ", not counted"),
            f"{ours.megabytes:.0f}, {peer.megabytes:.0f}",
            race.agreement(ours.answer, peer.answer),
        )
    print_summary(ratios)


def print_summary(ratios: list[float], title: str = "Geometric mean") -> None:
    print(f"\n{title} {statistics.geometric_mean(ratios):.2f}x, lowest {min(ratios):.2f}x.")

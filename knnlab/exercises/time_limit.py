"""Stop code that runs for too long, in the same way on every system."""

import ctypes
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

RETRY_SECONDS = 0.05  # in case the code catches the exception and goes on


class TooSlow(BaseException):
    """It inherits from `BaseException`, so `except Exception` in a loop cannot catch it."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise `TooSlow` inside the `with` block if it has not ended after this many seconds."""
    thread = threading.get_ident()
    has_ended = threading.Event()

    def watch() -> None:
        wait = seconds
        while not has_ended.wait(wait):
            if _is_importing(thread):  # That may be slow once, and must not be left half done.
                wait = seconds
            else:
                _raise_in(thread, TooSlow)
                wait = RETRY_SECONDS

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        has_ended.set()
        watcher.join()


def _is_importing(thread: int) -> bool:
    frames = traceback.walk_stack(sys._current_frames()[thread])
    return any(frame.f_code.co_name == "_find_and_load" for frame, _ in frames)


def _raise_in(thread: int, kind: type[BaseException]) -> None:
    """Python's own way to interrupt a thread. An alarm signal would not work on Windows."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(kind))

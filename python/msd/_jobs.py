"""Runs the library's work so that its warnings are Python's, and Ctrl-C stops it."""

import ctypes
import itertools
import threading
import warnings
from collections.abc import Callable
from typing import Any, TypeVar

from ._library import Handle, lib
from .errors import Failure, ModelWarning

T = TypeVar("T")


class _Job:
    def __init__(self) -> None:
        self.warnings: dict[str, None] = {}
        self.cancelled = False


# Objects outlive the job that made them, so the library is given only its number.
_running: dict[int, _Job] = {}
_numbers = itertools.count(1)


@ctypes.CFUNCTYPE(None, ctypes.POINTER(Failure), ctypes.c_void_p)
def _on_warning(warning: Any, number: int) -> None:
    if job := _running.get(number):
        job.warnings[str(warning.contents)] = None


@ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_char_p, ctypes.c_double, ctypes.c_void_p)
def _on_progress(_what: bytes, _done: float, number: int) -> bool:
    job = _running.get(number)
    return not (job and job.cancelled)


def aside(work: Callable[[], T], cancel: Callable[[], None] = lambda: None) -> T:
    """Python takes a signal only between its own steps, so the work goes to another thread while this
    one waits. A single call of FLINT or LAPACK cannot be cancelled, and is left to end there."""
    outcome: list[Any] = []
    done = threading.Event()

    def attempt() -> None:
        try:
            outcome.extend((work(), None))
        except BaseException as trouble:  # noqa: BLE001 - it is raised again below
            outcome.extend((None, trouble))
        done.set()

    try:
        threading.Thread(target=attempt, daemon=True).start()
        while not done.wait(0.1):
            pass
    except BaseException:
        cancel()
        done.wait(1)
        raise
    if outcome[1] is not None:
        raise outcome.pop()
    return outcome[0]


def run(model: Handle, work: Callable[[Handle], T], quick: bool = False) -> T:
    """Gives `work` a copy of the model, which it may change. What is `quick` is not worth a thread."""
    job, number = _Job(), next(_numbers)
    own = lib.model_copy(model)
    lib.model_on_warning(own, _on_warning, number)
    if not quick:
        lib.model_on_progress(own, _on_progress, number)

    def registered() -> T:
        _running[number] = job
        try:
            return work(own)
        finally:
            del _running[number]

    result = registered() if quick else aside(registered, lambda: setattr(job, "cancelled", True))
    for words in job.warnings:
        warnings.warn(words, ModelWarning, stacklevel=3)
    return result

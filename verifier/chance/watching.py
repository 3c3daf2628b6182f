"""Catching what a procedure does behind the calculator's back: looping, or drawing by itself."""

from __future__ import annotations

import random
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from verifier.chance.exploring import NOT_A_FUNCTION, Explorer
from verifier.model.errors import InputError, LimitExceeded


@contextmanager
def interrupting_stalls(explorer: Explorer, seconds: float) -> Iterator[None]:
    """Stop a single run that computes for so long. Only Unix's main thread can be interrupted."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return
    seen = -1

    def look(*_: object) -> None:
        nonlocal seen
        if explorer.progress == seen:
            raise LimitExceeded(f"the procedure does not stop: one run took over {seconds:g} s")
        seen = explorer.progress

    handler = signal.signal(signal.SIGVTALRM, look)
    timer = signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *timer)
        signal.signal(signal.SIGVTALRM, handler)


@contextmanager
def forbidding_the_random_module() -> Iterator[None]:
    """Running paths twice would miss a draw that rarely matters, so look at the generator."""
    before = random.getstate()
    yield
    if random.getstate() != before:
        raise InputError(NOT_A_FUNCTION.format("it draws from the module `random`"))

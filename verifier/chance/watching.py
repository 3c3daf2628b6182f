"""Catching what a procedure does behind the calculator's back: looping, or drawing by itself."""

from __future__ import annotations

import random
from collections.abc import Callable, Hashable
from functools import partial

from verifier.chance.exploring import NOT_A_FUNCTION, Explorer
from verifier.chance.source import Chance
from verifier.chance.tree import Tree
from verifier.model.errors import InputError, LimitExceeded
from verifier.runtime.limits import Deadline
from verifier.runtime.watchdog import Watchdog

# The share of the time limit that a single run may take.
_SHARE_OF_ONE_RUN = 1 / 3


def watched_tree(procedure: Callable[[Chance], Hashable], timeout: float) -> Tree:
    """Every path of a procedure that may not stop, or may have another source of chance."""
    watchdog = Watchdog(timeout * _SHARE_OF_ONE_RUN)
    explorer = Explorer(Deadline(timeout), recheck=True, on_progress=watchdog.renew)
    generator_before = random.getstate()
    try:
        with watchdog:
            found = watchdog.run(partial(_tree_or_limit, explorer, procedure))
    except LimitExceeded:
        raise LimitExceeded(
            f"the procedure does not stop: one run took over {watchdog.seconds:.3g} s"
        ) from None
    if isinstance(found, LimitExceeded):
        raise found
    # Running paths twice would miss a draw that rarely matters.
    if random.getstate() != generator_before:
        raise InputError(NOT_A_FUNCTION.format("it draws from the module `random`"))
    return found


def _tree_or_limit(
    explorer: Explorer, procedure: Callable[[Chance], Hashable]
) -> Tree | LimitExceeded:
    """A limit is returned, so that it is not taken for the watchdog's."""
    try:
        return explorer.explore(partial(procedure, explorer))
    except LimitExceeded as limit:
        return limit
    except RecursionError:
        return LimitExceeded("the procedure does not stop within Python's limit on recursion")

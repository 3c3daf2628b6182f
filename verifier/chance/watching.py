"""Catching what a procedure does behind the calculator's back: looping, drawing by itself, keeping
state between runs, or catching the errors that are meant for its author.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from typing import Any, NoReturn, TypeVar

from verifier.chance.exploring import NOT_A_FUNCTION, Explorer
from verifier.chance.refusals import refusals_upheld, upheld, uphold
from verifier.chance.source import Chance
from verifier.chance.states import MergedState
from verifier.chance.surroundings import Surroundings, shared_generators
from verifier.chance.symbols import divisors_recorded
from verifier.chance.tree import Tree
from verifier.model.errors import InputError, LimitExceeded, VerifierError
from verifier.runtime.limits import Deadline
from verifier.runtime.user_code import error_text
from verifier.runtime.watchdog import Watchdog

T = TypeVar("T", bound=Hashable)

# So many paths are run twice, and the first more often, to expose a hidden source of chance.
RECHECKED_PATHS = 1_000
RECHECKS_OF_A_FIRST_PATH = 20
# The surroundings of steps are compared after each run, until so many values have been.
COMPARED_VALUES = 1_000_000
# The share of the time limit that a single run may take.
_SHARE_OF_ONE_RUN = 1 / 3


def watched_tree(procedure: Callable[[Chance], Hashable], timeout: float) -> Tree:
    """Every path of a procedure that may not stop, or may not be a function of its chances."""
    surroundings, generators = Surroundings(procedure), shared_generators()
    tree = _timed_tree(procedure, timeout)
    # Running paths twice would miss a draw that rarely matters.
    drawn = [
        name for name, state in shared_generators().items() if generators.get(name, state) != state
    ]
    if source := next(iter(drawn), surroundings.drawn_from()):
        raise InputError(NOT_A_FUNCTION.format(f"it draws from `{source}`"))
    # A count of calls or a memo changes nothing that matters, and must give the same tree again.
    if (changed := surroundings.changed()) and _timed_tree(procedure, timeout) != tree:
        raise InputError(NOT_A_FUNCTION.format(f"it changes `{changed}`, and then runs otherwise"))
    return tree


def _timed_tree(procedure: Callable[[Chance], Hashable], timeout: float) -> Tree:
    watchdog = Watchdog(timeout * _SHARE_OF_ONE_RUN)
    explorer = _WatchedExplorer(Deadline(timeout), watchdog.renew)
    try:
        with watchdog, divisors_recorded() as divisors:
            found = watchdog.run(partial(_tree_or_limit, explorer, procedure))
    except LimitExceeded:
        raise LimitExceeded(
            f"the procedure does not stop: one run took over {watchdog.seconds:.3g} s"
        ) from None
    if isinstance(found, LimitExceeded):
        raise found
    return Tree(found.nodes, tuple(dict.fromkeys([*found.divisors, *divisors])))


def _tree_or_limit(
    explorer: Explorer, procedure: Callable[[Chance], Hashable]
) -> Tree | LimitExceeded:
    """A limit is returned, so that it is not taken for the watchdog's."""

    def run() -> Hashable:
        with refusals_upheld():
            return procedure(explorer)

    try:
        return explorer.explore(run)
    except LimitExceeded as limit:
        return limit
    except RecursionError:
        return LimitExceeded("the procedure does not stop within Python's limit on recursion")


class _WatchedExplorer(Explorer):
    """Checks what `Explorer` assumes of a procedure and of its steps."""

    def __init__(self, deadline: Deadline, on_progress: Callable[[], None]) -> None:
        super().__init__(deadline)
        self._on_progress = on_progress
        self._rechecks_left = RECHECKED_PATHS
        self._comparisons_left = COMPARED_VALUES

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"chance has no {name!r}; it has flip, choose and repeat")

    @upheld
    def flip(self, probability: Any) -> bool:
        return super().flip(probability)

    @upheld
    def choose(self, options: Mapping[T, Any]) -> T:
        return super().choose(options)

    @upheld
    def repeat(self, times: int, step: Callable[[Chance, T], T], start: T) -> T:
        surroundings: Surroundings | None = None

        def watched_step(chance: Chance, state: MergedState) -> MergedState:
            nonlocal surroundings
            if self._comparisons_left <= 0:
                return MergedState.of(step(chance, state.value))
            surroundings = surroundings or Surroundings(step)
            after = MergedState.of(step(chance, state.value))
            self._comparisons_left -= surroundings.size
            if changed := surroundings.changed() or surroundings.drawn_from():
                raise InputError(
                    f"a step of chance.repeat changes `{changed}`, outside it. A step is not run "
                    "once for each round, so it must return all that it does in the state"
                )
            return after

        try:
            last: T = super().repeat(times, watched_step, MergedState.of(start)).value
        except Exception as error:
            if not isinstance(error, VerifierError):
                uphold(
                    InputError(
                        f"a step of chance.repeat raised {error_text(error)}, which the procedure "
                        "caught; to stop early, return a state that later steps leave as it is"
                    )
                )
            raise
        return last

    def _advance(self) -> None:
        self._on_progress()
        super()._advance()

    def _follow_path(self, run: Callable[[], Hashable]) -> Hashable:
        is_first = self._rechecks_left == RECHECKED_PATHS
        rechecks = RECHECKS_OF_A_FIRST_PATH if is_first else int(self._rechecks_left > 0)
        outcome, length = super()._follow_path(run), len(self._path)
        for _ in range(rechecks):
            self._rechecks_left -= 1
            if super()._follow_path(run) != outcome or len(self._path) != length:
                raise InputError(NOT_A_FUNCTION.format("the same choices ended in two ways"))
        return outcome

"""A reduction on one instance, which may be far too large for some of its declarations."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from verifier.runtime.user_code import running_user_code
from verifier.runtime.watchdog import Watchdog
from verifier.sweeping.counterexample import report_sides, traceback_lines
from verifier.sweeping.problem import Problem
from verifier.sweeping.reduction import Reduction
from verifier.sweeping.trial import Failure, Trial

# Counting solutions, or mapping each, can take for ever where finding one is quick.
SECONDS_FOR_A_DECLARATION = 2.0


@dataclass(frozen=True)
class SingleRun:
    """`target` is None unless a valid one was built. `unchecked` declarations reached a limit."""

    target: Problem | None
    failure: Failure | None
    sides: list[dict[str, Any]]
    checked: list[str]
    unchecked: list[str]
    details: list[str]

    @property
    def agree(self) -> bool | None:
        """Whether the two answers are the same; None if one of them is missing."""
        answers = {side["answer"] for side in (self.sides[0], self.sides[-1])}
        return None if self.target is None or None in answers else len(answers) == 1


def run_once(
    reduction: Reduction[Any, Any], instance: Problem, timeout: float | None = None
) -> SingleRun:
    """Solve both sides, then check each declaration for as long as `timeout` or a few seconds."""
    checked: list[str] = []
    unchecked: list[str] = []
    with running_user_code():
        with Watchdog(timeout) as watchdog:
            trial = Trial(reduction.only(), instance, watchdog)
        with Watchdog(timeout or SECONDS_FOR_A_DECLARATION) as watchdog:
            for name in reduction.checks:
                if trial.failure is None:
                    finished = trial.check_further(reduction.only(name), watchdog)
                    (checked if finished else unchecked).append(name)
            sides, details = report_sides(trial, watchdog, witnesses=True)
    traceback = traceback_lines(trial.failure) if trial.failure else []
    return SingleRun(trial.target, trial.failure, sides, checked, unchecked, details + traceback)

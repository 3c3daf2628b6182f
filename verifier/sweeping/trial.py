"""One instance through a reduction: both answers, and then everything that is declared."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

from verifier.model.errors import InputError, LimitExceeded
from verifier.runtime.user_code import as_input_error, error_text, user_traceback
from verifier.runtime.watchdog import Watchdog
from verifier.sweeping.problem import Problem
from verifier.sweeping.readable import readable
from verifier.sweeping.reduction import Reduction
from verifier.sweeping.side import Side
from verifier.sweeping.snapshot import snapshot

LIMIT = "limit reached"
# The steps that run only the source's own code. An error there says nothing about the reduction.
_VALIDATING_SOURCE = "validating the source"
_SOLVING_SOURCE = "solving the source"


@dataclass(frozen=True)
class Failure:
    """Why a trial did not pass. `check` is `LIMIT` when it was undecided, and did not fail."""

    check: str
    reason: str
    link: str | None = None
    traceback: str | None = None

    @property
    def undecided(self) -> bool:
        return self.check == LIMIT


class _CheckFailed(Exception):
    """Its arguments are the name of the check and the reason."""


class _Misdeclared(InputError):
    """A declaration cannot be checked as it is written."""


class Trial:
    """`sides` are the source and each target reached; `failure` is None if every check passed.

    `target` is the last of them, once it is built and valid. The reduction is given a copy of its
    input, so changing it cannot change what is compared.
    """

    def __init__(
        self, reduction: Reduction[Any, Any], instance: Problem, watchdog: Watchdog
    ) -> None:
        self.reduction = reduction
        self.sides = [Side(instance)]
        self.target: Problem | None = None
        self.failure: Failure | None = None
        self._link = reduction.links[0]
        self._step = _VALIDATING_SOURCE
        self._attempt(self._run, watchdog)

    def check_further(self, declaring: Reduction[Any, Any], watchdog: Watchdog) -> bool:
        """Check more declarations of the same reduction. False if that reached a limit."""

        def check() -> None:
            for link, pair in zip(declaring.links, pairwise(self.sides), strict=True):
                self._link = link
                self._check_declarations(*pair)

        self._attempt(check, watchdog)
        if self.failure and self.failure.undecided:
            self.failure = None
            return False
        return True

    def _attempt(self, task: Callable[[], None], watchdog: Watchdog) -> None:
        try:
            watchdog.run(task)
        except _CheckFailed as failed:
            self._fail(*failed.args)
        except (LimitExceeded, MemoryError) as error:
            self._fail(LIMIT, f"{self._step}: {str(error) or 'out of memory'}", error)
        except (Exception, SystemExit) as error:
            if isinstance(error, _Misdeclared | ImportError) or self._step in (
                _VALIDATING_SOURCE,
                _SOLVING_SOURCE,
            ):
                raise self._bad_input(error) from error
            self._fail("exception", f"{self._step} raised {error_text(error)}", error)

    def _fail(self, check: str, reason: str, error: BaseException | None = None) -> None:
        link = self._link.name if self.reduction.parts else None
        lines = user_traceback(error) if error else ""
        reason = f"in the link {link}, {reason}" if link else reason
        self.failure = Failure(check, reason, link, lines if "\n" in lines else None)

    def _bad_input(self, error: BaseException) -> InputError:
        placed = as_input_error(error)
        shown = "; ".join(map(str.strip, Problem.describe(self.sides[0].instance)))
        own_lines = user_traceback(error).splitlines()[:-1]
        message = "\n  ".join([f"{self._step}: {placed.message}", f"instance: {shown}", *own_lines])
        return InputError(message, file=placed.file, line=placed.line)

    def _run(self) -> None:
        self.sides[0].instance.validate()
        for link in self.reduction.links:
            self._link, source = link, self.sides[-1]
            target = self._reduce(source)
            self._step = "solving the target"
            target.solve()
            self._step = _SOLVING_SOURCE
            source.solve()
            if source.answer != target.answer:
                answers = ("Yes", "No") if source.answer else ("No", "Yes")
                reason = "the source is a {}, but the target is a {}".format(*answers)
                raise _CheckFailed("answer", reason)
            self._check_declarations(source, target)

    def _reduce(self, source: Side) -> Side:
        given = snapshot(source.instance)
        self._step = "the reduction"
        made = self._link.function(given)
        if not isinstance(made, self._link.target):
            wanted = self._link.target.__name__
            raise _CheckFailed("target", f"it returns {type(made).__name__}, not {wanted}")
        self._step = "validating the target"
        self.sides.append(Side(made))
        made.validate()
        if len(self.sides) > len(self.reduction.links):
            self.target = made
        return self.sides[-1]

    def _check_declarations(self, source: Side, target: Side) -> None:
        link, x, y = self._link, source.instance, target.instance
        if link.identity:
            self._step = "the identity"
            _check_identity(link.identity(x, y))
        if link.parameter:
            self._step = "the parameter bound"
            own, reached = _parameter(x), _parameter(y)
            _check_bound("parameter", reached, link.parameter(own))
        if link.size:
            self._step = "the size bound"
            _check_bound("size", y.size(), link.size(x))
        if link.forward and source.answer:
            self._check_witnesses("forward", partial(link.forward, x, y), source, target)
        if link.backward and target.answer:
            self._check_witnesses("backward", partial(link.backward, x, y), target, source)
        for name, condition in link.ensures.items():
            self._step = f"the condition {name!r}"
            met = condition(x, y)
            if isinstance(met, Iterator):
                raise _Misdeclared("it gives a generator, which is always true; use all(...)")
            if not met:
                raise _CheckFailed(name, f"the condition {name!r} is not met")

    def _check_witnesses(
        self, direction: str, carry: Callable[[Any], Any], start: Side, end: Side
    ) -> None:
        self._step = f"the {direction} map"
        origin, goal = ("source", "target") if direction == "forward" else ("target", "source")
        is_solution, tried = end.membership(), False
        for witness in start.solutions():
            tried = True
            if not is_solution(image := carry(snapshot(witness))):
                raise _CheckFailed(
                    direction,
                    f"the {direction} map takes the {origin}'s solution {readable(witness)} "
                    f"to {readable(image)}, which does not solve the {goal}",
                )
        if not tried:
            raise _CheckFailed(direction, f"the {origin} is a Yes, but lists no solution to map")


def _check_identity(sides: object) -> None:
    if not isinstance(sides, tuple | list) or len(sides) != 2:
        raise _Misdeclared(f"it must give its two sides as a pair, not {readable(sides)}")
    left, right = sides
    if isinstance(left, float) or isinstance(right, float):
        raise _Misdeclared("a side is a float, which is not exact; write Fraction(a, b) for a / b")
    if left != right:
        raise _CheckFailed("identity", f"the identity fails: {readable(left)} ≠ {readable(right)}")


def _parameter(instance: Problem) -> int:
    parameter = instance.parameter()
    if parameter is None:
        raise _Misdeclared(f"{type(instance).__name__} defines no parameter()")
    return parameter


def _check_bound(name: str, reached: int, bound: int) -> None:
    if isinstance(bound, bool):
        raise _Misdeclared(f"it must give the bound itself, not {bound}")
    if not reached <= bound:
        shown = f"{readable(reached)}, above the declared bound {readable(bound)}"
        raise _CheckFailed(name, f"the target's {name} is {shown}")

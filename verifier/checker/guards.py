"""The three ways to refuse a certificate, and the form of what a valid one establishes."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal
from fractions import Fraction
from reprlib import Repr
from typing import Any, NamedTuple

MAX_STEPS = 400_000_000
MAX_TABLE_BYTES = 2_000_000_000
INVALID, MALFORMED, UNDECIDED = 1, 2, 3
ABRIDGED = Repr()
ABRIDGED.maxstring = ABRIDGED.maxother = 300
steps_left = ContextVar("steps_left", default=MAX_STEPS)


class Fact(NamedTuple):
    """What was established and what was not. A claim's name may call for certain `findings`."""

    established: str
    not_established: tuple[str, ...]
    verdict: str = "holds"
    findings: Any = None


class Refusal(Exception):
    """Its arguments are an exit code and the reason."""


def shown(value: object) -> str:
    """A value in a line's space. `Decimal` prints integers of any length, which `str` does not."""
    if not isinstance(value, Fraction):
        return ABRIDGED.repr(value)
    top, bottom = Decimal(value.numerator), Decimal(value.denominator)
    text = f"{top}/{bottom}".removesuffix("/1")
    return text if len(text) <= 60 else f"{text[:12]}...{text[-12:]} (about {top / bottom:.5e})"


def plainly(assignment: dict[str, Any]) -> str:
    return str(assignment).replace("': ", " = ").replace("'", "")


def require(holds: object, rule: str, expected: object, found: object, code: int = INVALID) -> None:
    """Every guard comes here. `expected` may be a phrase."""
    if not holds:
        wanted = expected if isinstance(expected, str) else shown(expected)
        raise Refusal(code, f"{rule}: expected {wanted}, found {shown(found)}")


def same(rule: str, expected: object, found: object) -> None:
    require(type(expected) is type(found) and expected == found, rule, expected, found)


def spend(steps: int) -> None:
    """Pay for work before doing it. A step is about one product of short integers."""
    steps_left.set(left := steps_left.get() - steps)
    require(left >= 0, "limit of steps", MAX_STEPS, MAX_STEPS - left, UNDECIDED)


@contextmanager
def step(name: str) -> Iterator[None]:
    """Name the place of any refusal from within."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(refusal.args[0], f"{name}: {refusal.args[1]}") from None

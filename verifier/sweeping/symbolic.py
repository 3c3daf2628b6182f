"""One polynomial identity in place of a run on every labelled graph of a size.

The reduction's own function runs on a generic graph, and the engine gives Pr(h, e) as a polynomial
in the edges. The source's definition gives its number of solutions as another. If the first is the
second times a positive constant, then on every graph Pr(h, e) > 0 iff there is a solution.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random
from typing import Any

from verifier.algebra.multilinear import Coefficient, Monomial, Multilinear
from verifier.inference import joint_weight
from verifier.model.errors import InputError, LimitExceeded
from verifier.model.rational import describe, rational
from verifier.runtime.watchdog import Watchdog
from verifier.sweeping.generic import NotSymbolic, all_adjacent, graph_at
from verifier.sweeping.problem import Problem
from verifier.sweeping.reduction import Reduction
from verifier.sweeping.trial import Trial

MAX_CANDIDATES = 1_000_000


@dataclass(frozen=True)
class SymbolicResult:
    """`graphs` is the number of labelled instances on which the identity was established.

    `has_yes` and `has_no` say whether both answers occur among them. A counterexample is an
    ordinary instance, and `reason` is what an ordinary run on it found.
    """

    graphs: int
    has_yes: bool
    has_no: bool
    counterexample: Problem | None = None
    reason: str | None = None


def check_symbolically(
    reduction: Reduction[Any, Any], size: Mapping[str, int], timeout: float | None = None
) -> SymbolicResult:
    """Prove Pr(h, e) = `reduction.symbolic(x)` times `x.count()` for every instance x of a size.

    `timeout` limits each of the ordinary runs.
    """
    if not (reduction.symbolic and reduction.source.defines("generic")):
        raise InputError(f"{reduction.name} declares no symbolic form; sweep it without --symbolic")
    graphs, has_yes, has_no = 0, False, False
    for generic in reduction.source.generic(**size):
        count = count_polynomial(generic)
        if found := _counterexample(reduction, generic, count, timeout):
            return SymbolicResult(graphs, has_yes, has_no, *found)
        graphs += 2 ** len(generic.graph.pairs)
        # No coefficient is negative, so the complete graph has most solutions and the empty fewest.
        has_yes |= bool(count)
        has_no |= not count.at(0)
    return SymbolicResult(graphs, has_yes, has_no)


def count_polynomial(generic: Any) -> Multilinear:
    """The number of solutions: the sum, over the candidates, of the product of their edges."""

    def products() -> Iterator[Multilinear]:
        for number, pairs in enumerate(generic.required_edges()):
            if number == MAX_CANDIDATES:
                raise LimitExceeded(f"the count polynomial has more than {MAX_CANDIDATES:,} terms")
            yield all_adjacent(generic.graph, pairs)

    return Multilinear.total(products())


def _counterexample(
    reduction: Reduction[Any, Any], generic: Any, count: Multilinear, timeout: float | None
) -> tuple[Problem, str] | None:
    def first_failure(points: list[Monomial]) -> tuple[Problem, str] | None:
        for point in points:
            x = replace(generic, graph=graph_at(generic.graph, point))
            if reason := _failure(reduction, x, count.at(point), timeout):
                return x, reason
        return None

    probes = _probes(len(generic.graph.pairs), count)
    try:
        difference = _difference(reduction, generic, count)
    except (LimitExceeded, MemoryError):
        raise
    except Exception as error:  # only an ordinary run can tell a fault from a use of the edges
        if found := first_failure(probes):
            return found
        raise LimitExceeded(f"{reduction.name} cannot run on a generic graph: {error}") from error
    if not difference:
        return first_failure(probes)
    if found := first_failure([difference.smallest_nonzero_point(), *probes]):
        return found
    raise LimitExceeded(f"{reduction.name} treats a generic graph unlike an ordinary one")


def _difference(reduction: Reduction[Any, Any], generic: Any, count: Multilinear) -> Multilinear:
    y = reduction(generic)
    y.validate()
    if y.threshold != 0:
        raise NotSymbolic("a count decides the answer only if the target's threshold is 0")
    return Multilinear.of(_joint(y)) - count * _scale(reduction, generic)


def _probes(pairs: int, count: Multilinear) -> list[Monomial]:
    """The empty graph, a smallest Yes less one edge, that Yes, and a seeded random graph.

    Ordinary runs on these tie the two polynomials to the problems' own solvers.
    """
    smallest_yes = count.smallest_nonzero_point() if count else 0
    near_miss = smallest_yes & (smallest_yes - 1)
    return list(dict.fromkeys([0, near_miss, smallest_yes, Random(pairs).getrandbits(pairs)]))


def _failure(
    reduction: Reduction[Any, Any], x: Problem, predicted: Coefficient, timeout: float | None
) -> str | None:
    """What is wrong with an ordinary run on x, if anything is."""
    with Watchdog(timeout) as watchdog:
        trial = Trial(reduction.only(*{"identity"} & set(reduction.checks)), x, watchdog)
    if trial.failure:
        if trial.failure.undecided:
            raise LimitExceeded(trial.failure.reason)
        return trial.failure.reason
    if (count := x.count()) != predicted:
        raise InputError(
            f"{type(x).__name__}.required_edges() gives {predicted} solutions "
            f"where count() gives {count}"
        )
    joint, expected = _joint(trial.target), _scale(reduction, x) * count
    if joint != expected:
        return f"Pr(h, e) is {describe(joint)}, but the symbolic identity says {describe(expected)}"
    return None


def _joint(y: Any) -> Any:
    return joint_weight(y.network, y.query, y.given)


def _scale(reduction: Any, x: Problem) -> Fraction:
    scale = rational(reduction.symbolic(x))
    if scale <= 0:
        raise InputError(f"symbolic= must give a positive number, not {describe(scale)}")
    return scale

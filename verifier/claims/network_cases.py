"""The questions that the membership proofs of Theorems 6 and 12 are swept over."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, partial
from random import Random
from typing import Any

from verifier.claims.claim import Effort, Finding
from verifier.claims.judging import Sweep, judge_sweeps
from verifier.claims.sizes import up_to
from verifier.families.bayesian import (
    MOST_STATES,
    Pattern,
    numbered_question,
    patterns,
    question_count,
    with_weights,
)
from verifier.model.network import Network
from verifier.problems.inference import PositiveInference
from verifier.sweeping.family import Family, Listing
from verifier.sweeping.reduction import Reduction

_PATTERNS = "each zero pattern on up to 2 ternary or 3 binary variables"


def judge_on_networks(reduction: Reduction[Any, Any], effort: Effort) -> Finding:
    """Only the zeros of a table matter to Positive Inference, so small ones are all covered."""
    if effort.depth == "quick":
        count = 30
        scope = f"One h and e for each zero pattern on 1 variable; {count} seeded each on 2 to 4."
        sweeps: list[Sweep] = [{"n": 1}, {"n": range(2, 5), "random": count}]
    elif effort.depth == "standard":
        scope = f"One h and e for {_PATTERNS}, and for each DAG up to 5 with seeded tables."
        sweeps = [{"n": up_to(5)}]
    else:
        scope = f"Every h and disjoint e for {_PATTERNS}; one for each DAG up to 6, seeded tables."
        every = partial(every_question, reduction.source)
        sweeps = [{"n": list(MOST_STATES), "family": every}, {"n": up_to(6)}]
    return judge_sweeps([reduction], sweeps, effort, scope)


def every_question(problem: type[PositiveInference], n: int) -> Family[PositiveInference]:
    """Every h and e on different variables, for each DAG and zero pattern on n variables."""

    def codes() -> Iterator[tuple[Pattern, int]]:
        for pattern in patterns(n):
            yield from ((pattern, number) for number in range(question_count(pattern[1])))

    def build(code: tuple[Pattern, int], _: Random) -> PositiveInference:
        pattern, number = code
        network = _network_with(pattern)
        return problem(network, *numbered_question(network, number))

    return Family(Listing("classes", codes, build, scope="every h and disjoint e"))


@lru_cache(maxsize=1)
def _network_with(pattern: Pattern) -> Network:
    """All the questions about a pattern must meet the same network, or some would be missed."""
    return with_weights(pattern, Random(repr(pattern)))

"""Theorem 6: Positive Inference, with the number of variables as parameter, is W[1]-complete."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import Any

from verifier.claims.claim import Effort, Finding, claim
from verifier.claims.judging import audit_sweep, finding_of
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
from verifier.reductions.clique_to_inference import clique_to_inference
from verifier.reductions.inference_to_clique import inference_to_clique
from verifier.sweeping.family import Family, Listing
from verifier.sweeping.reduction import Reduction
from verifier.sweeping.result import SweepResult

SOURCE = "Theorem 6"


def _up_to(largest: int) -> range:
    return range(1, largest + 1)


def _on_small_graphs(reduction: Reduction[Any, Any], effort: Effort) -> list[SweepResult]:
    """Every labelled graph up to one size, and then one of each class up to another."""
    labelled, largest = effort.pick((4, 4), (5, 7), (5, 8))
    results = [audit_sweep(reduction, effort, n=_up_to(labelled), k=_up_to(4))]
    if results[0] and largest > labelled:
        larger = range(labelled + 1, largest + 1)
        results.append(audit_sweep(reduction, effort, n=larger, k=_up_to(4), coverage="classes"))
    return results


@claim(
    "thm6.hardness",
    SOURCE,
    "G has a k-clique iff Pr(X_C) > 0. The network has k + C(k,2) + 1 variables, with n^2 rows in "
    "the table of each X_i,j and 2^C(k,2) in that of X_C.",
    formulas=(
        r"G \text{ has a } k\text{-clique} \iff \Pr(X_C) > 0",
        r"|V| = k + \binom{k}{2} + 1",
    ),
)
def hardness(effort: Effort) -> Finding:
    stated = clique_to_inference.only("forward", "backward", "parameter", "size", "tables")
    return finding_of(*_on_small_graphs(stated, effort))


@claim(
    "thm6.count",
    SOURCE,
    "Pr(X_C) = k! (number of k-cliques) / n^k.",
    formulas=(r"\Pr(X_C) = \frac{k! \cdot \#\{k\text{-cliques of } G\}}{n^k}",),
)
def count(effort: Effort) -> Finding:
    counting = clique_to_inference.only("identity")
    results = _on_small_graphs(counting, effort)
    if all(results):
        n, k = effort.pick((5, 3), (10, 4), (14, 5))
        results.append(audit_sweep(counting, effort, n=_up_to(n), k=_up_to(k), symbolic=True))
    return finding_of(*results)


@claim(
    "thm6.membership",
    SOURCE,
    "Pr(h, e) > 0 iff the graph of the non-zero table entries that agree with h and e has an "
    "n-clique. Its n-cliques and the worlds of h and e correspond one to one.",
    formulas=(r"\Pr(\mathbf{h}, \mathbf{e}) > 0 \iff G \text{ has an } n\text{-clique}",),
)
def membership(effort: Effort) -> Finding:
    sizes: list[dict[str, Any]]
    if effort.depth == "quick":
        sizes = [{"n": 1}, {"n": range(2, 5), "random": 40}]
    else:
        sizes = [{"n": _up_to(effort.pick(1, 5, 6))}]
    if effort.depth == "deep":
        sizes.append({"n": MOST_STATES, "family": every_question})
    return finding_of(*(audit_sweep(inference_to_clique, effort, **size) for size in sizes))


def every_question(n: int) -> Family[PositiveInference]:
    """Every h and e on different variables, for each DAG and zero pattern on n variables."""

    def codes() -> Iterator[tuple[Pattern, int]]:
        for pattern in patterns(n):
            yield from ((pattern, number) for number in range(question_count(pattern[1])))

    def build(code: tuple[Pattern, int], _: Random) -> PositiveInference:
        pattern, number = code
        network = _network_with(pattern)
        return PositiveInference(network, *numbered_question(network, number))

    scope = (
        f"every h and disjoint e for every DAG and zero pattern with up to {MOST_STATES[n]} states"
    )
    return Family(Listing("classes", codes, build, scope=scope))


@lru_cache(maxsize=1)
def _network_with(pattern: Pattern) -> Network:
    """All the questions about a pattern must meet the same network, or some would be missed."""
    return with_weights(pattern, Random(repr(pattern)))

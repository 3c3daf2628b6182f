"""The essay on the planted clique: calibration, degrees and pseudo-calibration.

The planted law is never typed in. The calculator derives it from the procedure that draws a graph.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product
from math import comb, lcm
from typing import Any, NamedTuple, cast

import networkx as nx

from verifier.chance.calculator import acceptance, distribution_of, trusted_tree
from verifier.chance.planted_clique import (
    Pair,
    draw_edge,
    plant,
    planted_posterior,
    pseudo_expectation,
)
from verifier.claims.claim import Counterexample, Effort, Finding, assumed, claim
from verifier.claims.judging import Verdict, judge_cases
from verifier.formats.graph6 import graph_on
from verifier.model.polynomial import Polynomial
from verifier.model.rational import describe, fraction_text

_Law = Mapping[tuple[frozenset[int], frozenset[Pair]], Fraction]


class _Model(NamedTuple):
    n: int
    k: int

    def law(self) -> _Law:
        tree = trusted_tree(lambda chance: plant(chance, self.n, self.k))
        return cast(_Law, distribution_of(tree, timeout=None))

    def graph(self, edges: frozenset[Pair]) -> nx.Graph[int]:
        return graph_on(self.n, edges)

    def fails(self, reason: str, **instance: Any) -> Counterexample:
        return Counterexample(reason, self._asdict() | instance, self._asdict())


# All sets of one size are alike under relabelling, so these stand for every S of degree up to 2.
_SETS = ((), (0,), (0, 1))


def _models(effort: Effort) -> tuple[list[_Model], str]:
    largest = effort.pick(4, 5, 5)
    models = [_Model(n, k) for n in range(3, largest + 1) for k in range(2, n)]
    scope = f"Every graph with 2 <= k < n <= {largest}"
    if effort.depth == "deep":
        return [*models, _Model(6, 3)], f"{scope} or n = 6, k = 3"
    return models, scope


def _masses(law: _Law, vertices: Sequence[int] = ()) -> dict[frozenset[Pair], Fraction]:
    """Pr(G and w_S = 1) for each graph G where that is positive."""
    masses: dict[frozenset[Pair], Fraction] = defaultdict(Fraction)
    for (clique, edges), share in law.items():
        if clique.issuperset(vertices):
            masses[edges] += share
    return masses


@claim(
    "planted.calibration",
    "Planted clique",
    "The posterior and the prior mean both satisfy the calibration condition (*).",
    formulas=(r"\mathbb{E}_{w} f(w) = \mathbb{E}_{w,\, G \sim p(G \mid w)} \tilde{f}(G)",),
)
def calibration(effort: Effort) -> Finding:
    models, scope = _models(effort)
    return judge_cases(models, _check_calibration, f"{scope}, for f = w_0 and f = w_0 w_1.")


def _check_calibration(model: _Model) -> Verdict:
    n, k = model
    law = model.law()
    graphs = [(model.graph(edges), share) for edges, share in _masses(law).items()]
    for vertices in _SETS[1:]:
        expected = sum(_masses(law, vertices).values(), Fraction(0))
        prior_mean = Fraction(comb(n - len(vertices), k - len(vertices)), comb(n, k))
        means = {
            "prior mean": sum(share * prior_mean for _, share in graphs),
            "posterior": sum(share * planted_posterior(g, k, vertices) for g, share in graphs),
        }
        for name, mean in means.items():
            if mean != expected:
                reason = f"The {name} averages {describe(mean)}, not {describe(expected)}."
                return model.fails(reason, vertices=vertices)
    return None


@claim(
    "planted.degree",
    "Planted clique",
    "A clique vertex has mean degree (n + k)/2 - 1; the text's n/2 + k is a rough figure.",
    formulas=(r"\mathbb{E}[\deg v \mid v \in W] = \frac{n + k}{2} - 1",),
)
def degree(_: Effort) -> Finding:
    n, k = Polynomial.symbol("n"), Polynomial.symbol("k")
    inside = acceptance(lambda chance: draw_edge(chance, True))
    outside = acceptance(lambda chance: draw_edge(chance, False))
    derived = (k - 1) * inside + (n - k) * outside
    model = _Model(4, 3)
    masses = _masses(model.law(), [0])
    total = sum((share * model.graph(e).degree[0] for e, share in masses.items()), Fraction(0))
    mean = total / sum(masses.values())
    if derived != (n + k) * Fraction(1, 2) - 1 or mean != derived.evaluate(model._asdict()):
        found = model.fails(f"The mean degree is {derived}; over all graphs, {describe(mean)}.")
        return Finding("refuted", "The graphs with n = 4 and k = 3.", counterexample=found)
    return Finding(
        "proved",
        "All n and k, by linearity of expectation; "
        f"summing over all graphs with n = 4, k = 3 gives {fraction_text(mean)} too.",
    )


@claim(
    "planted.pseudo",
    "Planted clique",
    "The truncated expansion matches the planted moments of every low-degree test, "
    "and can be negative.",
    formulas=(
        r"\tilde{E}[w_S](G) = \sum_{|V(T) \cup S| \le \tau} c(|V(T) \cup S|)\, \chi_T(G)",
        r"\mathbb{E}_{G(n, 1/2)} [\tilde{E}[w_S]\, \chi_T] = "
        r"\mathbb{E}_{\text{planted}} [w_S \chi_T]",
    ),
)
def pseudo(effort: Effort) -> Finding:
    models, scope = _models(effort)
    scope += ", every test, |S| <= 2 up to symmetry, 2 <= tau <= n"
    minima = [Fraction(0)]
    finding = judge_cases(models, lambda model: _check_moments(model, minima), scope)
    if not finding.holds:
        return finding
    if min(minima) >= 0:
        return Finding("undecided", f"{scope}; but no value is negative.")
    return replace(finding, scope=f"{scope}; the least value is {fraction_text(min(minima))}.")


def _check_moments(model: _Model, minima: list[Fraction]) -> Verdict:
    """The characters span the tests. The least value of each expansion is added to `minima`."""
    law = model.law()
    edge_sets = list(_edge_sets(model.n))
    graphs = list(map(model.graph, edge_sets))
    for vertices in _SETS:
        masses = _masses(law, vertices)
        planted = _moments([masses.get(edges, Fraction(0)) for edges in edge_sets])
        spans = [len(set(vertices).union(*edges)) for edges in edge_sets]
        for tau in range(2, model.n + 1):
            values = [pseudo_expectation(graph, model.k, vertices, tau) for graph in graphs]
            minima.append(min(values))
            tests = zip(edge_sets, spans, _moments(values), planted, strict=True)
            for test, span, total, moment in tests:
                found, expected = total / len(graphs), moment if span <= tau else 0
                if found != expected:
                    reason = f"A moment is {describe(found)}, not {describe(expected)}."
                    return model.fails(reason, vertices=vertices, tau=tau, test=sorted(test))
    return None


def _edge_sets(n: int) -> Iterator[frozenset[Pair]]:
    """Every set of pairs, in the order of binary numbers with a digit for each pair."""
    for choice in product(*(((), (pair,)) for pair in combinations(range(n), 2))):
        yield frozenset().union(*choice)


def _moments(values: Sequence[Fraction]) -> list[Fraction]:
    """The sum of values[G] χ_T(G) over G, for each T: the fast Walsh-Hadamard transform."""
    denominator = lcm(*(value.denominator for value in values))
    sums = [value.numerator * (denominator // value.denominator) for value in values]
    for _ in range(len(sums).bit_length() - 1):
        halves = list(zip(sums[0::2], sums[1::2], strict=True))
        sums = [no + yes for no, yes in halves] + [yes - no for no, yes in halves]
    return [Fraction(total, denominator) for total in sums]


sos = assumed(
    "planted.sos",
    "Planted clique",
    "Sum of squares of low degree cannot find a planted clique much smaller than the root of n.",
    "An asymptotic lower bound, cited from Barak, Hopkins, Kelner, Kothari, Moitra and Potechin",
)

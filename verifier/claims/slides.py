"""The tutorial slides of Kwisthout and de Campos: two reductions, and a remark on one of them."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain
from typing import Any

import networkx as nx

from verifier.claims.claim import Counterexample, Effort, Finding, assumed, claim
from verifier.claims.judging import Sweep, Verdict, judge_cases, judge_sweeps
from verifier.claims.sizes import on_graphs, small_graphs, up_to
from verifier.families.formulas import cnfs
from verifier.model.formula import CNF, Circuit, Gate
from verifier.model.rational import fraction_text
from verifier.problems.satisfiability import EMajSat, MajorityMonotone2Sat
from verifier.reductions.emajsat_to_map import emajsat_to_map
from verifier.reductions.monotone_2sat_to_and_inference import monotone_2sat_to_and_inference
from verifier.reductions.monotone_2sat_to_inference import monotone_2sat_to_inference

# The examples of slide 15, and of slide 19: not (x1 or x2) or not x3.
MONOTONE_EXAMPLE = CNF(4, ((1, 2), (1, 3), (1, 4), (2, 3)))
PARK_EXAMPLE = Circuit(
    3, (Gate("or", (1, 2)), Gate("not", (4,)), Gate("not", (3,)), Gate("or", (5, 6)))
)
# A clause more never adds a model, so a graph that contains one of these has at most its share.
OBSTACLES = {
    "K3": ((0, 1), (1, 2), (0, 2)),
    "P4": ((0, 1), (1, 2), (2, 3)),
    "P3+K2": ((0, 1), (1, 2), (3, 4)),
    "3K2": ((0, 1), (2, 3), (4, 5)),
}


@claim(
    "slides.monotone-2sat",
    "Slides",
    "The two-layer network has Pr(all clauses) = the share of satisfying assignments; "
    "also with AND gates.",
    formulas=(r"\Pr(\mathbf{Y} = \text{true}) = \frac{|\{x : \varphi(x)\}|}{2^n}",),
)
def monotone_2sat(effort: Effort) -> Finding:
    sweeps, graphs = on_graphs(*effort.pick((3, 4), (5, 7), (6, 8)))
    example = monotone_2sat_to_inference(MajorityMonotone2Sat(MONOTONE_EXAMPLE)).value()
    scope = f"{graphs}, with OR and with AND; the example gives {fraction_text(example)}."
    forms = [monotone_2sat_to_inference, monotone_2sat_to_and_inference]
    return judge_sweeps(forms, sweeps, effort, scope)


def is_empty_star_or_two_edges(graph: nx.Graph[int]) -> bool:
    """Isolated vertices aside, that is. Two edges are either a star or disjoint."""
    edges = graph.number_of_edges()
    return edges <= 2 or any(degree == edges for _, degree in graph.degree)


@claim(
    "slides.majority",
    "Slides",
    "A monotone 2-CNF has a strict majority of models iff its graph, less isolated vertices, is "
    "empty, a star or two disjoint edges. So slide 14's problem is easy at 1/2, and its hardness "
    "needs the threshold as input.",
)
def majority(effort: Effort) -> Finding:
    largest = effort.pick(5, 7, 8)
    obstacles: list[nx.Graph[int]] = [nx.Graph(list(edges)) for edges in OBSTACLES.values()]
    names = ", ".join(OBSTACLES)

    def check(graph: nx.Graph[int]) -> Verdict:
        x = MajorityMonotone2Sat.of_graph(graph)
        listed = is_empty_star_or_two_edges(graph)
        blocked = any(_contains(graph, obstacle) for obstacle in obstacles)
        if x.answer() == listed != blocked:
            return listed
        reason = (
            f"The share of models is {fraction_text(x.value())}; the graph is "
            f"{'' if listed else 'not '}one of those named, and contains "
            f"{'one' if blocked else 'none'} of {names}."
        )
        return Counterexample(reason, x.to_json(), {"n": len(graph)})

    shares = (fraction_text(MajorityMonotone2Sat.of_graph(own).value()) for own in obstacles)
    scope = (
        f"Every class of graphs up to {largest} vertices; each No contains one of {names}, "
        f"with shares {', '.join(shares)}."
    )
    larger = (obstacle for obstacle in obstacles if len(obstacle) > largest)
    return judge_cases(chain(small_graphs(largest), larger), check, scope)


def _contains(graph: nx.Graph[int], part: nx.Graph[int]) -> bool:
    matcher: Any = nx.isomorphism.GraphMatcher(graph, part)
    return bool(matcher.subgraph_is_monomorphic())


@claim(
    "slides.map",
    "Slides",
    "Park's network has an explanation above 2^-(k+1) iff the E-MAJSAT instance is Yes "
    "(the slides stop before the threshold).",
    formulas=(r"\max_{x_1, \ldots, x_k} \Pr(x_1, \ldots, x_k, V_\varphi) > 2^{-(k+1)}",),
)
def park(effort: Effort) -> Finding:
    n, gates, clauses = effort.pick((2, 2, 2), (3, 2, 2), (4, 3, 2))

    def in_clauses(n: int, k: int) -> Iterable[EMajSat]:
        return cnfs(n, clauses).map(lambda cnf: EMajSat(cnf.circuit(), k)) if k <= n else ()

    sizes: Sweep = {"n": up_to(n), "k": range(n + 1)}
    maxima = [emajsat_to_map(EMajSat(PARK_EXAMPLE, k)).value() for k in (1, 2, 3)]
    scope = (
        f"Every circuit up to {gates} gates and 3-CNF up to {clauses} clauses, k <= n <= {n}; "
        f"the example's maxima are {', '.join(map(fraction_text, maxima))}."
    )
    sweeps = [{**sizes, "gates": gates}, {**sizes, "family": in_clauses}]
    return judge_sweeps([emajsat_to_map], sweeps, effort, scope)


hardness = assumed(
    "slides.hardness",
    "Slides",
    "Threshold Inference is PP-complete, Threshold MAP is NP^PP-hard, and unless SAT has "
    "subexponential algorithms exact inference takes time nearly exponential in the treewidth.",
    "Cited or asymptotic; for slide 14 see slides.majority",
)

"""The tutorial slides of Kwisthout and de Campos: two reductions, and a remark on one of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

import networkx as nx

from verifier.claims.claim import Counterexample, Effort, Finding, assumed, claim
from verifier.claims.judging import audit_sweep, finding_of
from verifier.families.formulas import cnfs
from verifier.families.undirected import graphs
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
    largest = effort.pick(4, 6, 7)
    results = [
        audit_sweep(form, effort, n=sizes, coverage=coverage)
        for form in (monotone_2sat_to_inference, monotone_2sat_to_and_inference)
        for sizes, coverage in (
            (range(1, largest), "labelled"),
            (range(3, largest + 1), "classes"),
        )
    ]
    example = monotone_2sat_to_inference(MajorityMonotone2Sat(MONOTONE_EXAMPLE)).value()
    return finding_of(
        *results,
        scope=f"Both forms, on the formula of every labelled graph with up to {largest - 1} "
        f"vertices and of every class with up to {largest}; the example gives "
        f"{fraction_text(example)}",
    )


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
    largest = effort.pick(5, 6, 7)
    obstacles: list[nx.Graph[int]] = [nx.Graph(list(edges)) for edges in OBSTACLES.values()]
    small = [
        graph for n in range(1, largest + 1) for graph in graphs(n).listing("classes").instances()
    ]
    answers: Counter[bool] = Counter()
    for graph in (*small, *obstacles):
        x = MajorityMonotone2Sat.of_graph(graph)
        listed = is_empty_star_or_two_edges(graph)
        blocked = any(_contains(graph, obstacle) for obstacle in obstacles)
        answers[x.answer()] += 1
        if not x.answer() == listed != blocked:
            reason = (
                f"The share of models is {fraction_text(x.value())}; the graph is "
                f"{'' if listed else 'not '}one of those named, and contains "
                f"{'one' if blocked else 'none'} of {', '.join(OBSTACLES)}."
            )
            found = Counterexample(reason, x.to_json(), {"n": len(graph)})
            return Finding("refuted", "The instance shown", counterexample=found)
    shares = (MajorityMonotone2Sat.of_graph(obstacle).value() for obstacle in obstacles)
    return Finding(
        "checked",
        f"Every graph with up to {largest} vertices, up to isomorphism; each No contains one of "
        f"{', '.join(OBSTACLES)}, whose shares are {', '.join(map(fraction_text, shares))}",
        yes=answers[True],
        no=answers[False] - len(obstacles),
    )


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

    sizes: dict[str, Any] = {"n": range(1, n + 1), "k": range(n + 1)}
    maxima = [emajsat_to_map(EMajSat(PARK_EXAMPLE, k)).value() for k in (1, 2, 3)]
    return finding_of(
        audit_sweep(emajsat_to_map, effort, gates=gates, **sizes),
        audit_sweep(emajsat_to_map, effort, family=in_clauses, **sizes),
        scope=f"Every circuit of up to {gates} gates and every 3-CNF of up to {clauses} clauses, "
        f"on up to {n} variables and for every k; the example's maxima are "
        f"{', '.join(map(fraction_text, maxima))} for k = 1, 2, 3",
    )


hardness = assumed(
    "slides.hardness",
    "Slides",
    "Threshold Inference is PP-complete, Threshold MAP is NP^PP-hard, and unless SAT has "
    "subexponential algorithms exact inference takes time nearly exponential in the treewidth.",
    "Cited or asymptotic; for slide 14 see slides.majority",
)

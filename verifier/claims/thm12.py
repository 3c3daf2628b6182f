"""Theorem 12: Positive Inference, with t(G) as parameter, is XNLP-complete."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cmp_to_key
from itertools import combinations, product
from typing import Any, NamedTuple

from verifier.claims.claim import Correction, Counterexample, Effort, Finding, claim
from verifier.claims.judging import audit_sweep, finding_of
from verifier.families.coloured import coloured_graphs, numbered_classes, possible_edges
from verifier.formats.graph6 import graph_on
from verifier.model.errors import InputError
from verifier.model.network import Network
from verifier.problems.chained_clique import ChainedClique
from verifier.reductions.chained_clique_to_inference import chained_clique_to_inference
from verifier.reductions.inference_to_chained_clique import inference_to_chained_clique
from verifier.structure import live_sets, separation_number
from verifier.sweeping.family import Family

SOURCE = "Theorem 12"


def with_empty_classes(k: int, r: int, m: int) -> Family[ChainedClique]:
    return coloured_graphs(k, r, m, empty=True).map(lambda coloured: ChainedClique(*coloured))


@claim(
    "thm12.hardness",
    SOURCE,
    "A chained multicoloured clique exists iff the last D can be true. Its probability is the "
    "number of solutions over the product of the class sizes.",
    formulas=(
        r"\Pr(D_{r,k-1,r,k} = \text{True}) = "
        r"\frac{\#\{\text{chained multicoloured cliques}\}}{\prod_{i,j} |S_{i,j}|}",
    ),
)
def hardness(effort: Effort) -> Finding:
    layers, listed = effort.pick(1, 2, 3), {"family": with_empty_classes}
    colours, count = effort.pick((2, 10), (3, 80), (4, 300))
    sweeps: list[dict[str, Any]] = [
        {"k": 1, "r": range(1, layers + 2), "m": 2, **listed},
        {"k": 2, "r": range(1, layers + 1), "m": 1, **listed},
        {"k": range(2, min(colours, 3) + 1), "r": 1, "m": 2, "coverage": "classes"},
        {"k": colours, "r": layers + 1, "m": 3, "random": count},
        {"k": range(1, colours), "r": range(1, 3), "m": 2, "symbolic": True},
    ]
    stated = chained_clique_to_inference.only("identity", "forward", "backward")
    return finding_of(*(audit_sweep(stated, effort, **own) for own in sweeps))


def _instance(k: int, r: int) -> ChainedClique:
    """One vertex in each class, and every edge. The network's arcs depend on k and r alone."""
    classes = numbered_classes(k, [1] * (k * r))
    return ChainedClique(graph_on(k * r, possible_edges(classes)), classes)


def _shapes(least: int, most: int) -> list[tuple[int, int]]:
    """The pairs (k, r) in a range, the smallest networks first."""
    sizes = range(least, most + 1)
    return sorted(product(sizes, sizes), key=lambda shape: shape[0] ** 2 * shape[1])


def _refuted(k: int, r: int, fault: str) -> Finding:
    reason = f"For k = {k} and r = {r}, {fault}."
    found = Counterexample(reason, _instance(k, r).to_json(), {"k": k, "r": r})
    return Finding("refuted", "The smallest instance that fails.", counterexample=found)


@claim(
    "thm12.width.printed",
    SOURCE,
    "For k, r >= 2 the network of the hardness proof has t(G) <= 2k.",
    formulas=(r"t(G) \le 2k",),
)
def width_printed(effort: Effort) -> Finding:
    most = effort.pick(2, 3, 4)
    for k, r in _shapes(2, most):
        t = separation_number(chained_clique_to_inference(_instance(k, r)).network).value
        if t > 2 * k:
            return _refuted(k, r, f"t(G) = {t}: no topological ordering has width 2k = {2 * k}")
    return Finding("checked", f"k and r from 2 to {most}.")


class _Name(NamedTuple):
    """A variable's name in parts. X_i_j has (i, j) for both of its ends."""

    letter: str
    first: tuple[int, ...]
    last: tuple[int, ...]

    @staticmethod
    def of(name: Hashable) -> _Name:
        letter, *digits = str(name).split("_")
        numbers = tuple(map(int, digits))
        return _Name(letter, numbers[:2], numbers[-2:])


def _precedes(u: _Name, v: _Name) -> bool:
    """The seven rules of the proof."""
    match u.letter + v.letter:
        case "XX":
            return u.last < v.last
        case "CC" | "DD":
            return u.last < v.last or (u.last == v.last and u.first < v.first)
        case "XC" | "XD":
            return u.last <= v.last
        case "CD":
            return _precedes(u, v._replace(letter="C")) or (u.first, u.last) == (v.first, v.last)
        case _:
            return not _precedes(v, u)


def _comparison(u: _Name, v: _Name) -> int:
    return -1 if _precedes(u, v) else 1


def printed_ordering(network: Network) -> list[str]:
    """The variables, sorted by the rules of the proof."""
    key = cmp_to_key(_comparison)
    return sorted(network.names, key=lambda name: key(_Name.of(name)))


def _ordering_faults(k: int, r: int) -> Iterator[str]:
    network = chained_clique_to_inference(_instance(k, r)).network
    ordering = printed_ordering(network)
    parts = list(map(_Name.of, ordering))
    if not all(_precedes(u, v) and not _precedes(v, u) for u, v in combinations(parts, 2)):
        yield "the printed rules are not a linear order"
    try:
        lives = list(live_sets(network, ordering))
    except InputError as error:
        yield f"the printed ordering is {error}"
        return
    if (width := max(map(len, lives))) > 2 * k + 1:
        yield f"the printed ordering has width {width}"
    last_d: set[_Name] = set()
    for name, own, live in zip(ordering, parts, lives, strict=True):
        start, alive = (own.last[0] - 1, 1), set(map(_Name.of, live))
        others = alive - {u for u in alive if u.letter == "X" and start <= u.last <= own.last}
        omitted = {own._replace(letter="C")} if own.letter == "D" else set()
        if others - last_d != omitted:
            yield f"the live set at {name} is {', '.join(sorted(map(str, live)))}"
        if own.letter == "D":
            last_d = {own}


@claim(
    "thm12.width",
    SOURCE,
    "The printed ordering is topological and has width at most 2k + 1. Its live sets lie within "
    "the printed ones, except that at a D variable its parent C is live too.",
    formulas=(r"t(G) \le t_T(G) \le 2k + 1",),
    correction=Correction(
        "thm12.width.printed",
        "constant",
        "The proof counts 2k variables X and the preceding D, and at a D variable leaves out its "
        "parent C. The width is still bounded by a function of k alone, which is all that "
        "Theorem 12 needs.",
    ),
)
def width(effort: Effort) -> Finding:
    most = effort.pick(3, 6, 9)
    for k, r in _shapes(1, most):
        for fault in _ordering_faults(k, r):
            return _refuted(k, r, fault)
    return Finding("checked", f"k and r from 1 to {most}; the arcs depend on k and r alone.")


@claim(
    "thm12.membership",
    SOURCE,
    "Given an ordering of width t, the graph of table entries with t + 1 colours has a chained "
    "multicoloured clique iff Pr(h, e) > 0, and has one for each world of h and e.",
    formulas=(
        r"\Pr(\mathbf{h}, \mathbf{e}) > 0 \iff "
        r"(V_1, \ldots, V_n, E) \text{ has a chained clique with } t + 1 \text{ colours}",
    ),
)
def membership(effort: Effort) -> Finding:
    sweeps: list[dict[str, Any]] = effort.pick(
        [{"n": 1}, {"n": range(2, 5), "random": 15}],
        [{"n": (1, 2, 4)}, {"n": (3, 5, 6), "random": 100}],
        [{"n": range(1, 6)}, {"n": range(6, 10), "random": 200}],
    )
    return finding_of(*(audit_sweep(inference_to_chained_clique, effort, **own) for own in sweeps))

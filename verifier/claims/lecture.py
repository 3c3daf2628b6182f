"""The lecture on inference by enumeration and by elimination, and on polytrees."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from random import Random
from typing import Any

import networkx as nx

from verifier.claims.claim import Counterexample, Effort, Finding, claim
from verifier.families.acyclic import dag_parents
from verifier.families.bayesian import random_network, random_question
from verifier.formats.network_json import network_to_json
from verifier.inference import joint_and_evidence
from verifier.inference.buckets import bucket_scopes
from verifier.structure import treewidth


@claim(
    "lecture.elimination",
    "Lecture",
    "Enumeration and elimination agree. On a polytree, eliminating from the leaves towards one "
    "query variable, no factor outgrows the largest table",
)
def elimination(effort: Effort) -> Finding:
    count, largest = effort.pick((20, 5), (200, 7), (3000, 9))
    rng = Random(0)
    for n in sorted(rng.randint(1, largest) for _ in range(count)):
        network = random_network(rng, n)
        query, given = random_question(rng, network)
        slow, fast = (
            joint_and_evidence(network, query, given, method=method)
            for method in ("enumeration", "elimination")
        )
        if slow != fast:
            instance = {"network": network_to_json(network), "query": query, "given": given}
            return _refuted("Elimination and enumeration differ.", instance, n)
    polytrees = list(_polytrees(largest))
    for dag in polytrees:
        families = [(*dag.pred[variable], variable) for variable in dag]
        for root in dag:
            products, _ = bucket_scopes(families, towards(dag, root))
            # A product within one family is no larger than its table, whatever the sizes.
            if not all(any(set(own) <= set(family) for family in families) for own in products):
                reason = f"Eliminating towards {root}, a factor lies within no table's scope."
                return _refuted(reason, {"arcs": list(dag.edges)}, len(dag))
    return Finding(
        "checked",
        f"{count:,} seeded networks, and every query variable in every orientation of every tree "
        f"({len(polytrees):,}), with up to {largest} variables.",
    )


@claim(
    "lecture.polytree",
    "Lecture",
    "With at most one undirected path between any two variables, treewidth is the largest "
    "in-degree. Unique directed paths are not enough",
)
def polytree(effort: Effort) -> Finding:
    largest = effort.pick(4, 5, 6)
    largest_tree = effort.pick(6, 8, 10)
    small = (_dag(parents) for n in range(1, largest + 1) for parents in dag_parents(n))
    dags = [*filter(is_polyforest, small), *_polytrees(largest_tree)]
    for dag in sorted(dags, key=len):
        if (width := treewidth(dag).value) != _in_degree(dag):
            reason = f"The treewidth is {width}, and the largest in-degree {_in_degree(dag)}."
            return _refuted(reason, {"arcs": list(dag.edges)}, len(dag))
    # Two roots with two common children already leave the polytrees; this also breaks the bound.
    pairs = _dag([(), (), (), (), *combinations(range(4), 2)])
    if (width := treewidth(pairs).value) <= _in_degree(pairs):
        reason = "The example with unique directed paths keeps to the bound."
        return _refuted(reason, {"arcs": list(pairs.edges)}, len(pairs))
    return Finding(
        "checked",
        f"Every polyforest with up to {largest} variables and polytree with up to {largest_tree}. "
        f"Four roots with a child for each pair have unique directed paths, in-degree "
        f"{_in_degree(pairs)} and treewidth {width}.",
    )


def is_polyforest(dag: nx.DiGraph[int]) -> bool:
    return nx.is_forest(dag)


def towards(dag: nx.DiGraph[int], root: int) -> list[int]:
    """Every variable but the root, each before its neighbour on the path to the root."""
    return list(nx.dfs_postorder_nodes(dag.to_undirected(as_view=True), root))[:-1]


def _polytrees(largest: int) -> Iterator[nx.DiGraph[int]]:
    for n in range(2, largest + 1):
        for tree in nx.nonisomorphic_trees(n):
            for turned in range(2 ** (n - 1)):
                arcs = enumerate(tree.edges)
                yield nx.DiGraph((v, u) if turned >> i & 1 else (u, v) for i, (u, v) in arcs)


def _dag(parents: Any) -> nx.DiGraph[int]:
    return nx.DiGraph(dict(enumerate(map(list, parents)))).reverse()


def _in_degree(dag: nx.DiGraph[int]) -> int:
    return max(len(dag.pred[variable]) for variable in dag)


def _refuted(reason: str, instance: object, n: int) -> Finding:
    example = Counterexample(reason, instance, {"n": n})
    return Finding(
        "refuted", "Cases in order of size, up to the first that fails.", counterexample=example
    )

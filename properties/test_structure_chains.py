"""Chained cliques against their definition, and Theorem 12 beyond the listed sizes."""

from itertools import combinations, product
from random import Random

import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from verifier.problems import ChainedClique, NarrowPositiveInference
from verifier.reductions.chained_clique_to_inference import chained_clique_to_inference
from verifier.reductions.inference_to_chained_clique import (
    chained_graph,
    inference_to_chained_clique,
)
from verifier.structure import ordering_width

seeds = st.integers(0, 2**32).map(Random)
chains = st.builds(
    ChainedClique.random, seeds, st.integers(1, 2), st.integers(1, 3), st.integers(1, 3)
)


@given(chains)
def test_solutions_follow_the_definition(x):
    layer = {v: i for i, own in enumerate(x.classes) for colour in own for v in colour}
    candidates = list(map(frozenset, product(*x.all_classes)))
    expected = {
        chosen
        for chosen in candidates
        if all(
            x.graph.has_edge(u, v)
            for u, v in combinations(chosen, 2)
            if abs(layer[u] - layer[v]) < 2
        )
    }
    assert sorted(map(sorted, x.solutions())) == sorted(map(sorted, expected))
    assert (x.count(), x.answer()) == (len(expected), bool(expected))
    assert set(filter(x.is_solution, candidates)) == expected
    for chosen in list(expected)[:3]:
        assert not any(x.is_solution(chosen ^ {vertex}) for vertex in [*x.graph, "stranger"])


@given(chains)
def test_smaller_instances_are_legal_and_smaller(x):
    for smaller in x.smaller():
        smaller.validate()
        assert smaller.size() + smaller.k * smaller.r < x.size() + x.k * x.r


@given(chains)
def test_there_and_back_keeps_the_number_of_solutions(x):
    assert inference_to_chained_clique(chained_clique_to_inference(x)).count() == x.count()


@given(seeds, st.integers(1, 6))
def test_membership_works_under_any_topological_ordering(rng, n):
    x = NarrowPositiveInference.random(rng, n)
    ordering = rng.choice(list(nx.all_topological_sorts(x.network.dag())))
    y = chained_graph(x, ordering)
    y.validate()
    assert (y.k, y.r, y.count()) == (ordering_width(x.network, ordering) + 1, n, x.count())

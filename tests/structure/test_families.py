from itertools import permutations, product
from random import Random

import networkx as nx
import pytest

from verifier import InputError, LimitExceeded
from verifier.families import coloured_graphs, dags
from verifier.families.acyclic import dag_parents, random_dag
from verifier.problems import ChainedClique


def test_labelled_dags_are_exactly_the_acyclic_digraphs():
    arcs = list(permutations(range(4), 2))
    subsets = ([a for i, a in enumerate(arcs) if bits >> i & 1] for bits in range(2 ** len(arcs)))
    acyclic = sorted(own for own in subsets if nx.is_directed_acyclic_graph(nx.DiGraph(own)))
    assert sorted(sorted(dag.edges) for dag in dags(4)) == acyclic
    assert dags(4).listing().count == len(acyclic)


def test_no_two_classes_of_dags_are_isomorphic():
    classes = list(dags(4).listing("classes").instances())
    assert sum(nx.is_isomorphic(a, b) for a, b in product(classes, repeat=2)) == len(classes) == 31


def test_random_dags_are_acyclic_and_seeded():
    dag = random_dag(Random(1), 20, 0.5)
    assert nx.is_directed_acyclic_graph(dag)
    assert any(u > v for u, v in dag.edges)
    assert dag.edges == random_dag(Random(1), 20, 0.5).edges


def test_chained_counts(oracles):
    for key, expected in oracles["chained_counts"]["counts"].items():
        size = [int(part.partition("=")[2]) for part in key.split(",")]
        family = ChainedClique.family(*size)
        assert family.listing("labelled").count == expected["labelled"], key
        assert sum(1 for _ in family.listing("classes").codes()) == expected["classes"], key
        if "yes_classes" in expected:
            assert sum(1 for _ in family.listing("labelled").codes()) == expected["labelled"]
            answers = [x.answer() for x in family.listing("classes").instances(seed=3)]
            assert sum(answers) == expected["yes_classes"], key


def test_empty_classes_are_listed_on_request():
    # Sizes (0, 0), (0, 1) and (1, 0) have one graph each, and (1, 1) has two.
    for coverage in ("labelled", "classes"):
        assert len(list(coloured_graphs(1, 2, 1, empty=True).listing(coverage).instances())) == 5


def test_sizes_out_of_reach_are_refused_at_once():
    with pytest.raises(LimitExceeded):
        list(coloured_graphs(9, 9, 9))
    with pytest.raises(LimitExceeded):
        dag_parents(8)
    for call in (lambda: dag_parents(0), lambda: coloured_graphs(1, 0, 1)):
        with pytest.raises(InputError):
            call()

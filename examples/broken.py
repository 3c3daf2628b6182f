"""Vertex Cover to Dominating Set, with a classic slip: an isolated vertex must dominate itself.

The smallest counterexample is two vertices and no edge, with k = 1.
"""

from dataclasses import dataclass
from itertools import combinations

import networkx as nx

from verifier import Problem, families, reduction


def at_most(k, vertices):
    return (set(chosen) for size in range(k + 1) for chosen in combinations(vertices, size))


@dataclass(frozen=True)
class VertexCover(Problem):
    graph: nx.Graph
    k: int

    default_sizes = {"n": range(1, 6), "k": range(1, 4)}

    def solutions(self):
        edges = self.graph.edges
        return (s for s in at_most(self.k, self.graph) if all(u in s or v in s for u, v in edges))

    @classmethod
    def family(cls, n, k):
        return families.graphs(n).map(lambda graph: cls(graph, k))


@dataclass(frozen=True)
class DominatingSet(Problem):
    graph: nx.Graph
    k: int

    def solutions(self):
        return (s for s in at_most(self.k, self.graph) if nx.is_dominating_set(self.graph, s))


@reduction
def cover_to_domination(x: VertexCover) -> DominatingSet:
    graph = x.graph.copy()
    for apex, (u, v) in enumerate(x.graph.edges, len(x.graph)):  # a triangle on each edge
        graph.add_edges_from([(apex, u), (apex, v)])
    return DominatingSet(graph, x.k)

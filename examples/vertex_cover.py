"""Clique to Vertex Cover: the vertices outside a clique cover every edge of the complement."""

from dataclasses import dataclass
from itertools import combinations

import networkx as nx

from verifier import Problem, reduction
from verifier.problems import Clique


@dataclass(frozen=True)
class VertexCover(Problem):
    """Do some `budget` vertices touch every edge?"""

    graph: nx.Graph
    budget: int

    def solutions(self):
        if self.budget >= 0:
            for chosen in combinations(self.graph, self.budget):
                if all(u in chosen or v in chosen for u, v in self.graph.edges):
                    yield frozenset(chosen)


@reduction(
    identity=lambda x, y: (x.count(), y.count()),
    forward=lambda x, y, clique: frozenset(x.graph) - clique,
    backward=lambda x, y, cover: frozenset(x.graph) - cover,
)
def clique_to_cover(x: Clique) -> VertexCover:
    return VertexCover(nx.complement(x.graph), x.n - x.k)

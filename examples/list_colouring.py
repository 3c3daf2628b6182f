"""Multicoloured Clique to List Colouring, which shows the latter W[1]-hard for vertex cover."""

from dataclasses import dataclass
from itertools import combinations, product

from verifier import Problem, reduction


@dataclass(frozen=True)
class MulticolouredClique(Problem):
    classes: tuple  # the vertices of each colour
    edges: frozenset  # pairs (u, v) with u in an earlier class than v

    default_sizes = {"k": range(2, 4), "m": range(1, 3)}

    def solutions(self):
        return (c for c in product(*self.classes) if self.edges.issuperset(combinations(c, 2)))

    @classmethod
    def family(cls, k, m):
        classes = tuple(tuple(range(i * m, (i + 1) * m)) for i in range(k))
        pairs = [pair for a, b in combinations(classes, 2) for pair in product(a, b)]
        for count in range(len(pairs) + 1):
            yield from (cls(classes, frozenset(edges)) for edges in combinations(pairs, count))


@dataclass(frozen=True)
class ListColouring(Problem):
    lists: tuple  # the colours that each vertex may take
    edges: frozenset  # pairs (u, v) with u < v

    def solutions(self, chosen=()):
        if (v := len(chosen)) == len(self.lists):
            yield chosen
            return
        for colour in self.lists[v]:
            if all(colour != taken for u, taken in enumerate(chosen) if (u, v) in self.edges):
                yield from self.solutions((*chosen, colour))


@reduction(backward=lambda x, y, colouring: colouring[: len(x.classes)])
def clique_to_lists(x: MulticolouredClique) -> ListColouring:
    lists, edges = list(x.classes), set()  # vertex i chooses from class i
    for (i, first), (j, second) in combinations(enumerate(x.classes), 2):
        for pair in sorted(set(product(first, second)) - x.edges):
            edges |= {(i, len(lists)), (j, len(lists))}  # no colour is left if both are chosen
            lists.append(pair)
    return ListColouring(tuple(lists), frozenset(edges))

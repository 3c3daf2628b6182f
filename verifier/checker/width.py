"""Definition 11's t(G), and the pathwidth and treewidth of the moral graph."""

from collections.abc import Callable
from itertools import pairwise, permutations
from typing import Any

from .guards import Fact, require, same, spend, step
from .reading import below, distinct, fields, numbered, sized, typed

Graph = list[set[int]]  # the neighbours, the children or the parents of each vertex
Placed = frozenset[int]
Cost = Callable[[Graph, Placed, int], int]


def boundary(graph: Graph, placed: Placed, vertex: int) -> int:
    """Once the vertex is placed too, how many placed vertices lead to one that is not."""
    spend(10 + len(placed))
    placed |= {vertex}
    return sum(not graph[earlier] <= placed for earlier in placed)


def degree(graph: Graph, placed: Placed, vertex: int) -> int:
    """The number of neighbours that the vertex has once the placed ones are eliminated."""
    reached, waiting = {vertex}, [vertex]
    while waiting:
        new = graph[waiting.pop()] - reached
        reached |= new
        waiting += new & placed
    spend(10 + 3 * len(reached))
    return len(reached - placed) - 1


def narrower(graph: Graph, parents: Graph, cost: Cost, bound: int) -> bool:
    """Whether some ordering, parents first, costs less than `bound` at every vertex.

    The boundary is submodular, so a vertex that does not enlarge it may be placed at once.
    """
    level = {Placed(): 0}
    for _ in graph:
        following: dict[Placed, int] = {}
        for placed, last_cost in level.items():
            spend(10 * len(graph))
            ready = (v for v in range(len(graph)) if v not in placed and parents[v] <= placed)
            costs = {vertex: cost(graph, placed, vertex) for vertex in ready}
            free = [v for v in costs if cost is boundary and costs[v] <= last_cost]
            following |= {placed | {v}: costs[v] for v in free[:1] or costs if costs[v] < bound}
        level = following
    return bound > 0 and bool(level)


def minor(graph: Graph, parts: Any) -> Graph:
    """The graph that remains when each part is contracted and every other vertex deleted."""
    members = [[below(v, len(graph)) for v in typed(part, list)] for part in typed(parts, list)]
    distinct(vertex for part in members for vertex in part)
    for part in members:
        joined = all(graph[v].intersection(part[:i]) for i, v in enumerate(part) if i)
        require(joined, "a part of a minor is connected", "each next to an earlier vertex", part)
    owner = {vertex: index for index, part in enumerate(members) for vertex in part}
    touching = ({owner[u] for v in part for u in graph[v] if u in owner} for part in members)
    return [others - {index} for index, others in enumerate(touching)]


def read_graph(data: Any) -> tuple[Graph, Graph, Graph]:
    """The moral graph, and each vertex's children and parents. A graph without arcs has neither."""
    vertices, directed, edges = fields(data, "vertices directed edges")
    moral, children, parents = ([set[int]() for _ in numbered(vertices)] for _ in range(3))
    arcs = [[below(vertex, len(moral)) for vertex in sized(edge, 2)] for edge in typed(edges, list)]
    for tail, head in arcs if typed(directed, bool) else ():
        children[tail].add(head)
        parents[head].add(tail)
    for clique in [*map(set, arcs), *parents]:
        spend(10 * len(clique) ** 2)
        for first, second in permutations(clique, 2):
            moral[first].add(second)
    return moral, children, parents


def check_width(data: Any) -> Fact:
    source, claim = fields(data, "graph claim")
    moral, children, parents = read_graph(source)
    unordered: Graph = [set() for _ in moral]
    measures = {"separation": (children, parents, boundary)} if source["directed"] else {}
    measures |= {"pathwidth": (moral, unordered, boundary), "treewidth": (moral, unordered, degree)}
    bounds = {}
    for name, stated in zip(measures, fields(claim, " ".join(measures)), strict=True):
        with step(name):
            bounds[name] = _bounds(stated, moral, *measures[name])
    text = ", ".join(f"{low} <= {name} <= {high}" for name, (low, high) in bounds.items())
    gaps = tuple(f"the exact {name}" for name, (low, high) in bounds.items() if low < high)
    gaps += ("that the graph is any particular file (see --against)",)
    # A bound on t(G) from a minor presumes the very order that is in question.
    ordered = all(wide[0] >= narrow[1] for wide, narrow in pairwise(bounds.values()))
    findings = {"ordered": ordered and all(own["minor"] is None for own in claim.values())}
    return Fact(f"For a graph of {len(moral)} vertices: {text}", gaps, "holds", findings)


def _bounds(stated: Any, moral: Graph, graph: Graph, parents: Graph, cost: Cost) -> tuple[int, int]:
    lower, upper, ordering, parts = fields(stated, "lower upper ordering minor")
    distinct(below(vertex, len(graph)) for vertex in sized(ordering, len(graph)))
    placed, width = Placed(), 0
    for vertex in ordering:
        spend(len(placed) // 10)
        require(parents[vertex] <= placed, "the ordering is topological", "parents first", vertex)
        placed, width = placed | {vertex}, max(width, cost(graph, placed, vertex))
    same("width of the ordering", width, upper)
    if parts is not None:  # No minor is wider, and t(G) is at least the moral graph's pathwidth.
        graph = minor(moral, parts)
        parents = [set() for _ in graph]
    found = narrower(graph, parents, cost, below(lower, upper + 1))
    require(not found, "no ordering is narrower", f"none below {lower}", "one")
    return lower, upper

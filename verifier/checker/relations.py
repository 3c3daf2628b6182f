"""What a sweep may state about each source x and its target y, beyond equal answers."""

from collections.abc import Callable
from fractions import Fraction
from itertools import combinations, product
from math import factorial, prod
from typing import Any

from .elimination import weight
from .guards import spend
from .inference import both
from .networks import Row, read_network
from .problems import Solved
from .reading import rational
from .width import Graph, boundary, narrower

Built = tuple[tuple[int, ...], int, Callable[..., Row]]  # parents, number of states, rule


def _uniform(count: int) -> Built:
    return (), count, lambda: dict.fromkeys(range(count), Fraction(1, count))


def _true_if(parents: tuple[int, ...], condition: Callable[..., Any]) -> Built:
    def rule(*key: int) -> Row:
        return {s: x for s, x in enumerate([1 + -1 * condition(*key), condition(*key)]) if x != 0}

    return parents, 2, rule


def _joined(x: Solved, first: Any, second: Any) -> Callable[..., Any]:
    return lambda u, v: x.edge(*sorted([first[u], second[v]])) if first and second else 0


def theorem_6(x: Solved, y: Solved) -> bool:
    """k uniform vertices, a variable for each pair that says if it is an edge, and their AND."""
    spend(100 * x.k**2)
    k, joined = x.k, _joined(x, range(x.n), range(x.n))
    built = [_uniform(x.n)] * k + [_true_if(pair, joined) for pair in combinations(range(k), 2)]
    return _is_built(y, [*built, _true_if(tuple(range(k, len(built))), lambda *c: all(c))], {1})


def theorem_12(x: Solved, y: Solved) -> bool:
    """An X for each class, followed by a C and a D for each earlier class that it must meet."""
    built, places, last = list[Built](), list[int](), tuple[int, ...]()
    for place, earlier in enumerate(x.earlier):
        places.append(len(built))
        built.append(_uniform(len(x.classes[place]) or 1))
        for other in earlier:
            joined = _joined(x, x.classes[other], x.classes[place])
            built.append(_true_if((places[other], places[place]), joined))
            built.append(_true_if((len(built) - 1, *last), lambda *inputs: all(inputs)))
            last = (len(built) - 1,)
    return _is_built(y, built, {1} if last or not built else set(range(len(x.classes[0]))))


def _is_built(y: Solved, built: list[Built], wanted: set[int]) -> bool:
    """Whether y asks if the last variable of exactly this network can take a wanted state."""
    outline = [(t.scope[:-1], len(y.network.states[t.scope[-1]])) for t in y.network.tables]
    question = y.network.event(y.query), y.given, y.bound
    if outline != [v[:2] for v in built] or question != ({len(built) - 1: wanted}, {}, 0):
        return False
    spend(sum(20 * prod(built[parent][1] for parent in v[0]) for v in built))
    return all(
        table.rows.get(key, table.default) == rule(*key)
        for table, (parents, _, rule) in zip(y.network.tables, built, strict=True)
        for key in product(*(range(built[parent][1]) for parent in parents))
    )


def _worlds(x: Solved) -> Any:
    """The number of worlds of positive probability that agree with the query and the evidence."""
    tables = {"variables": x.variables, "factors": []}
    network = read_network(tables, lambda p: int(rational(p) > 0))
    return weight(network, both(network, x.query, x.given), network.names.values())


def _fits(y: Solved, width: int, as_listed: bool) -> bool:
    """Whether the network has a topological ordering of this width, or is listed in one."""
    scopes = [table.scope for table in y.network.tables]
    spend(len(scopes) ** 2)
    children: Graph = [{s[-1] for s in scopes if v in s[:-1]} for v in range(len(scopes))]
    before = [set(range(scope[-1]) if as_listed else scope[:-1]) for scope in scopes]
    return narrower(children, before, boundary, width + 1)


def _takes_at_most(x: Solved, y: Solved, factor: int) -> bool:
    """Whether each variable has at most factor * |Q| * |Γ| values of positive probability."""
    own, order = x.machine, range(len(y.network.states))
    states = {own["start"], own["accept"], *(q for t in own["transitions"] for q in t[0:3:2])}
    symbols = {own["blank"], *x.input, *(s for t in own["transitions"] for s in t[1:4:2])}
    bound = factor * len(states) * len(symbols)
    crowded = ((v, own.values()) for v, own in enumerate(y.network.states) if len(own) > bound)
    taken = (sum(weight(y.network, {v: {s}}, order) != 0 for s in own) for v, own in crowded)
    return all(count <= bound for count in taken)


RELATIONS: dict[str, dict[str, Callable[[Solved, Solved], Any]]] = {
    "clique to inference": {
        "Theorem 6's network": theorem_6,
        "Pr = k! cliques / n^k": lambda x, y: y.value * x.n**x.k == x.value * factorial(x.k),
    },
    "chained_clique to inference": {
        "Theorem 12's network": theorem_12,
        "Pr = solutions / choices": lambda x, y: y.value * prod(map(len, x.classes)) == x.value,
        "t(G) <= 2k": lambda x, y: _fits(y, 2 * x.k, as_listed=False),
        "listed width <= 2k + 1": lambda x, y: _fits(y, 2 * x.k + 1, as_listed=True),
    },
    "inference to clique": {
        "a solution for each world": lambda x, y: y.value == _worlds(x),
        "k <= variables + 1": lambda x, y: y.k <= len(x.network.names) + 1,
    },
    "inference to chained_clique": {
        "a solution for each world": lambda x, y: y.value == _worlds(x),
        "t(G) < colours": lambda x, y: _fits(x, y.k - 1, as_listed=False),
    },
    "machine to inference": {
        "equal values": lambda x, y: y.value == x.value,
        "2s(t+1) nodes": lambda x, y: len(y.variables) == 2 * (x.cells or x.steps) * (x.steps + 1),
        "in-degree <= 3": lambda x, y: all(len(t.scope) <= 4 for t in y.network.tables),
        "listed width <= s + 1": lambda x, y: _fits(y, (x.cells or x.steps) + 1, as_listed=True),
        "2|Q||Γ| values": lambda x, y: _takes_at_most(x, y, 2),
        "4|Q||Γ| values": lambda x, y: _takes_at_most(x, y, 4),
    },
    "machine to machine": {
        "equal values": lambda x, y: y.value == x.value,
        "Lemma 8's value": lambda x, y: y.value == x.value * (1 - Fraction(1, 2 << x.steps)),
    },
    "circuit to inference": {"equal values": lambda x, y: y.value == x.value},
    "circuit to explanation": {"Pr = share / 2^k": lambda x, y: y.value * 2**x.k == x.value},
}

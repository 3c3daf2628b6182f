"""The built-in decision problems, each solved by its definition."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from types import SimpleNamespace
from typing import Any

from .elimination import weight
from .explanation import greatest, symbolic_entry
from .guards import spend
from .inference import both
from .machine import acceptance
from .networks import read_network
from .polynomials import Polynomial, polynomial, symbol
from .reading import below, distinct, fields, look_up, numbered, rational, sized, typed

GATES: dict[str, Any] = {"and": all, "or": any, "not": lambda inputs: not any(inputs)}


class Solved(SimpleNamespace):
    """An instance's fields, and a `value`: a count or a probability. It is Yes above `bound`."""


def adjacency(data: Any) -> Callable[[int, int], Any]:
    """1 for an edge u < v and otherwise 0. Without a list of edges, an indeterminate for each."""
    count = below(data["n"], 100_000)
    if data["edges"] is None:
        return lambda u, v: symbol(f"e_{u}_{v}") if u < v else 0
    pairs = (sized(edge, 2) for edge in typed(data["edges"], list))
    edges = {(below(u, below(v, count)), v) for u, v in pairs}
    return lambda u, v: int((u, v) in edges)


def chained_pairs(layers: int, colours: int) -> list[list[int]]:
    """For each class, the earlier classes in its layer and in the layer before."""
    spend(10 * layers * colours**2)
    return [list(range(max(i // colours - 1, 0) * colours, i)) for i in range(layers * colours)]


def _choices(classes: Sequence[Sequence[int]], earlier: Sequence[Sequence[int]], edge: Any) -> Any:
    """The number of ways to take a vertex of each class, joined to those of the earlier ones."""
    partial: list[tuple[tuple[int, ...], Any]] = [((), 1)]
    for vertices, others in zip(classes, earlier, strict=True):
        spend(len(partial) * len(vertices) * (30 + len(classes)))
        partial = [
            ((*chosen, vertex), ways)
            for (chosen, before), vertex in product(partial, vertices)
            if (ways := before * prod(edge(chosen[i], vertex) for i in others)) != 0
        ]
    return Polynomial(term for _, x in partial for term in polynomial(x).terms.items())


def clique(data: Any) -> Solved:
    count, size, _ = fields(data, "n k edges")
    edge, earlier = adjacency(data), [range(i) for i in range(below(size, 100_000))]
    value = _choices([range(count)] * size, earlier, edge)
    return Solved(**data, value=value, bound=0, edge=edge)


def chained_clique(data: Any) -> Solved:
    count, colours, layers, _ = fields(data, "n k layers edges")
    edge = adjacency(data)
    classes = [typed(own, list) for layer in typed(layers, list) for own in sized(layer, colours)]
    distinct(below(vertex, count) for own in classes for vertex in own)
    earlier = chained_pairs(len(layers), below(colours, 100_000))
    value = _choices(classes, earlier, lambda *pair: edge(*sorted(pair)))
    return Solved(**data, value=value, bound=0, edge=edge, classes=classes, earlier=earlier)


def inference(data: Any) -> Solved:
    variables, query, given, threshold = fields(data, "variables query given threshold")
    network = read_network({"variables": variables, "factors": None}, symbolic_entry)
    events = both(network, query, given), network.event(given)
    joint, evidence = (weight(network, event, network.names.values()) for event in events)
    return Solved(**data, value=joint, bound=rational(threshold) * evidence, network=network)


def explanation(data: Any) -> Solved:
    variables, names, given, threshold = fields(data, "variables over given threshold")
    network = read_network({"variables": variables, "factors": None})
    over = {look_up(name, network.names) for name in numbered(names)}
    best, _ = greatest(network, network.event(given), over, tuple(network.names.values()))
    return Solved(value=best, bound=rational(threshold))


def machine(data: Any) -> Solved:
    return Solved(value=acceptance(data), bound=Fraction(1, 2), **data)


def circuit(data: Any) -> Solved:
    """The greatest share of models that any setting of the first k of n variables has."""
    count, free, gates, threshold = fields(data, "n k gates threshold")
    below(free, below(count, 64) + 1)
    wired = [
        (look_up(kind, GATES), [below(wire, count + place) for wire in typed(inputs, list)])
        for place, (kind, inputs) in enumerate(sized(gate, 2) for gate in typed(gates, list))
    ]
    spend(2**count * sum(10 + len(inputs) for _, inputs in [*wired, (all, [])]))
    models = [0] * 2**free
    for number, assignment in enumerate(product((False, True), repeat=count)):
        wires = list(assignment)
        for operator, inputs in wired:
            wires.append(operator(wires[wire] for wire in inputs))
        models[number >> count - free] += any(wires[-1:])
    share = Fraction(max(models), 2 ** (count - free))
    return Solved(k=free, value=share, bound=rational(threshold))


SOLVERS = (clique, chained_clique, inference, explanation, machine, circuit)
PROBLEMS = {solver.__name__: solver for solver in SOLVERS}

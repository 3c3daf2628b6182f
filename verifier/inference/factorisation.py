"""From a joint table to a network on a chosen graph, and how much is lost on the way."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Any, TypeAlias

from verifier.model.errors import InputError, nearest
from verifier.model.network import Network
from verifier.model.rational import Exact, describe, unit_interval
from verifier.model.row import Row, State
from verifier.model.variable import Variable

_World: TypeAlias = tuple[State, ...]


@dataclass(frozen=True)
class Factorisation:
    """`distance` is the total variation between the table and the network: 0 iff they agree."""

    network: Network
    distance: Fraction


def factorise(
    names: Sequence[str], joint: Mapping[Any, Exact], arcs: Iterable[tuple[str, str]] = ()
) -> Factorisation:
    """The network on `arcs` whose tables are the conditional probabilities of `joint`.

    A key of `joint` has a state for each of `names`; worlds of probability 0 may be left out.
    An arc is (parent, child). A row whose parent states have probability 0 is uniform.

    >>> factorise(["a", "b"], {(0, 0): "1/2", (1, 1): "1/2"}).distance
    Fraction(1, 2)
    """
    table = _checked(names, joint)
    parents = _parent_columns(names, arcs)
    variables = [_conditional(names, table, column, own) for column, own in enumerate(parents)]
    network = Network(variables)

    def approximation(world: _World) -> Fraction:
        positions = list(map(Variable.position, variables, world))
        entries = (
            conditional.row(tuple(positions[parent] for parent in own))[position]
            for conditional, own, position in zip(network.tables, parents, positions, strict=True)
        )
        return prod(entries, start=Fraction(1))

    # Both sum to 1, so what the network lacks on some worlds it has in excess on the others.
    shortfalls = (max(p - approximation(world), Fraction(0)) for world, p in table.items())
    return Factorisation(network, sum(shortfalls, Fraction(0)))


def _checked(names: Sequence[str], joint: Mapping[Any, Exact]) -> dict[_World, Fraction]:
    for world in joint:
        if not isinstance(world, tuple) or len(world) != len(names):
            raise InputError(f"the key {world!r} needs a state each of {', '.join(names)}")
    table = {world: unit_interval(p, f"the probability of {world}") for world, p in joint.items()}
    if (total := sum(table.values())) != 1:
        raise InputError(f"the joint table sums to {describe(total)}, not to 1")
    return table


def _parent_columns(names: Sequence[str], arcs: Iterable[tuple[str, str]]) -> list[list[int]]:
    columns = {name: column for column, name in enumerate(names)}
    parents: list[list[int]] = [[] for _ in names]
    for parent, child in dict.fromkeys(map(tuple, arcs)):
        for name in (parent, child):
            if name not in columns:
                raise InputError(f"the table has no variable {name!r}; {nearest(name, names)}")
        parents[columns[child]].append(columns[parent])
    return parents


def _conditional(
    names: Sequence[str], table: Mapping[_World, Fraction], column: int, parents: Sequence[int]
) -> Variable:
    states = list(dict.fromkeys(world[column] for world in table))
    masses: dict[_World, dict[State, Fraction]]
    masses = defaultdict(lambda: dict.fromkeys(states, Fraction(0)))
    for world, p in table.items():
        if p:
            masses[tuple(world[parent] for parent in parents)][world[column]] += p
    rows = {}
    for key, mass in masses.items():
        total = sum(mass.values())
        rows[key] = [part / total for part in mass.values()]
    uniform = Row.scaled([1] * len(states), len(states))
    return Variable(names[column], states, [names[p] for p in parents], rows, default=uniform)

"""Seeded networks and questions for trying out another inference library."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from math import prod
from random import Random
from sys import float_info
from typing import NamedTuple

from verifier.families.bayesian import random_network
from verifier.model.errors import InputError
from verifier.model.network import Network
from verifier.model.row import Row, State
from verifier.model.table import ListedTable
from verifier.model.variable import Variable

# Every multiple of 2^-53 in [0, 1] is a double.
_DOUBLE_BITS = float_info.mant_dig
_ZERO_SHARE = 0.15
_QUERY_SIZES = (1, 1, 1, 2, 3)


class Question(NamedTuple):
    """The arguments of `probability` after the network."""

    query: dict[str, State]
    given: dict[str, State]


def trial_network(
    rng: Random,
    n: int,
    states: Sequence[int] = (2, 3),
    parents: int = 3,
    *,
    dyadic: bool = False,
    rare: bool = False,
) -> Network:
    """Variables V1..Vn in no particular order, with the states s0, s1, ... and some zero entries.

    If `dyadic`, each entry and each sum within a row is exactly a double. If `rare`, all entries of
    a row but one are tiny, so that a few dozen multiply to less than any double.
    """
    outline = random_network(rng, n, states=1, parents=parents)
    sizes = {name: rng.choice(states) for name in outline.names}
    variables = []
    for variable in outline:
        shape, width = [sizes[parent] for parent in variable.parents], sizes[variable.name]
        table = ListedTable(shape, [_row(rng, width, dyadic, rare) for _ in range(prod(shape))])
        labels = [f"s{state}" for state in range(width)]
        variables.append(Variable(variable.name, labels, variable.parents, table))
    return Network(variables)


def _row(rng: Random, width: int, dyadic: bool, rare: bool) -> Row:
    positive = 1 + sum(rng.random() >= _ZERO_SHARE for _ in range(width - 1))
    if rare:
        total = 2**_DOUBLE_BITS if dyadic else 10**16
        weights = [rng.randint(1, 2 ** rng.randrange(16)) for _ in range(positive - 1)]
        weights.append(total - sum(weights))
    else:
        total = (
            2 ** (width.bit_length() + rng.randrange(8)) if dyadic else rng.randint(1, 99) + width
        )
        cuts = sorted(rng.sample(range(1, total), positive - 1))
        weights = [high - low for low, high in pairwise([0, *cuts, total])]
    weights += [0] * (width - positive)
    rng.shuffle(weights)
    return Row.scaled(weights, total)


def trial_question(rng: Random, network: Network, observed: float) -> Question:
    """A query on up to three variables, and possible evidence on this share of the others.

    The evidence is part of a world drawn evenly from the non-zero entries, so it is often unlikely.
    """
    if not network.normalised:
        raise InputError("questions are drawn for Bayesian networks, whose rows sum to 1")
    world: dict[int, int] = {}
    for index in network.order:
        row = network.tables[index].row(tuple(world[i] for i in network.parent_indices[index]))
        world[index] = rng.choice(row.support)[0]
    asked = rng.sample(network.variables, min(rng.choice(_QUERY_SIZES), len(network)))
    query = {variable.name: rng.choice(variable.states) for variable in asked}
    given = {
        variable.name: variable.states[world[index]]
        for index, variable in enumerate(network)
        if variable.name not in query and rng.random() < observed
    }
    return Question(query, given)

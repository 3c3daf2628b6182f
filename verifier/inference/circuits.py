"""Small networks whose only chance is in the roots, as in most hardness proofs.

A root with denominator D is a fair D-sided die, so the network is a circuit over equally likely
throws. A set of throws is the bits of one integer: a gate takes a few bitwise operations on all of
them at once, and a probability is a count of bits.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import accumulate, compress
from math import prod
from operator import and_, getitem
from typing import NamedTuple

from verifier.inference.event import Event, positions_in
from verifier.model.network import Network
from verifier.model.row import Row
from verifier.model.table import DefaultTable, ListedTable, Table

# Beyond these, elimination is quicker.
MOST_THROWS = 2**15
MOST_ROWS = 2**10
MOST_STATES = 2**10


class Circuit(NamedTuple):
    """`throws[v][s]` are those in which variable v takes state s, out of `everything`."""

    throws: dict[int, Sequence[int]]
    everything: int

    def throws_in(self, event: Event) -> int:
        """The number of throws in the event, which is proportional to its probability."""
        within = self.everything
        for index, states in event.items():
            within &= sum([self.throws[index][state] for state in positions_in(states)])
        return within.bit_count()


def as_circuit(network: Network) -> Circuit | None:
    """None if the network is too large for this, or has chance or a rule below its roots."""
    tables, parents = network.tables, network.parent_indices
    roots = [index for index, own in enumerate(parents) if not own]
    rows = [tables[index].row(()) for index in roots]
    if network.factors or not all(row.normalised and not row.symbolic for row in rows):
        return None
    if sum(network.sizes) > MOST_STATES or prod([row.denominator for row in rows]) > MOST_THROWS:
        return None
    everything, dice = _dice(tuple([row.weights for row in rows]))
    throws = dict(zip(roots, dice, strict=True))
    for index in network.order:
        if parents[index]:
            outputs = _gate(
                tables[index], [throws[parent] for parent in parents[index]], everything
            )
            if outputs is None:
                return None
            throws[index] = outputs
    return Circuit(throws, everything)


@lru_cache(maxsize=16)
def _dice(roots: tuple[tuple[int, ...], ...]) -> tuple[int, list[Sequence[int]]]:
    """All throws, and those of each state of each root. Throws are numbered in mixed radix."""
    everything = (1 << prod(map(sum, roots))) - 1
    dice: list[Sequence[int]] = []
    stride = 1
    for weights in roots:
        period = stride * sum(weights)
        repeat = everything // ((1 << period) - 1)
        faces = zip(weights, accumulate(weights, initial=0), strict=False)
        dice.append(
            [((1 << stride * own) - 1 << stride * before) * repeat for own, before in faces]
        )
        stride = period
    return everything, dice


def _gate(table: Table, inputs: list[Sequence[int]], everything: int) -> list[int] | None:
    """The throws of each state. One state is found last, as what the others leave."""
    if _gate not in table.derived:
        table.derived[_gate] = _outputs(table)
    states: list[int] | None = table.derived[_gate]
    if states is None:
        return None
    outputs = [0] * table.width
    if isinstance(table, DefaultTable):
        last = states[-1]
        for key, state in zip(table.listed, states, strict=False):
            if state != last:
                outputs[state] |= reduce(and_, map(getitem, inputs, key))
    else:
        last, cells = 0, inputs[0]
        for own in inputs[1:]:
            cells = [cell & throws for cell in cells for throws in own]
        for cell, state in compress(zip(cells, states, strict=True), states):
            outputs[state] |= cell
    outputs[last] = everything - sum(outputs)
    return outputs


def _outputs(table: Table) -> list[int] | None:
    """The state that each known row is certain of; a default row comes last."""
    if not isinstance(table, ListedTable | DefaultTable):
        return None
    rows = tuple(table.known_rows())
    distinct = dict(zip(map(id, rows), rows, strict=True))
    if len(rows) > MOST_ROWS or not all(map(_is_certain, distinct.values())):
        return None
    return [row.support[0][0] for row in rows]


def _is_certain(row: Row) -> bool:
    return len(row.support) == 1 and row.normalised and not row.symbolic

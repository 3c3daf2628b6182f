"""Contraction trees: which two tensors to multiply next, and what that is predicted to cost.

The tensors are nodes 0 to n - 1, and step i makes node n + i. Such a tree is a binary junction
tree: the variables that a node keeps are its separator.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from heapq import heapify, heappop, heappush
from math import prod
from typing import NamedTuple

from verifier.inference.tensor import MACHINE_BITS, Scope

# Floats overflow beyond 2^1023, and a table of this size is as impossible as any larger one.
_LARGEST = 2**400


class Shape(NamedTuple):
    """All that planning knows of a product: no entries, only their length in bits."""

    scopes: tuple[Scope, ...]
    bits: tuple[int, ...]
    sizes: Mapping[int, int]
    keep: Scope

    def entries(self, variables: Iterable[int]) -> int:
        return min(prod(map(self.sizes.__getitem__, variables)), _LARGEST)

    def fixing(self, variables: Iterable[int]) -> Shape:
        return self._replace(sizes={**self.sizes, **dict.fromkeys(variables, 1)})


class Step(NamedTuple):
    left: int
    right: int
    keep: frozenset[int]


class Cost(NamedTuple):
    seconds: float
    peak_bytes: float
    total_bytes: float
    products: int
    largest_table: int
    longest_bits: int


def product_nanoseconds(left_bits: int, right_bits: int) -> float:
    """The time of one multiplication and one addition, as measured for the kernel."""
    if left_bits + right_bits <= MACHINE_BITS - 6:
        return 2.0
    shorter, longer = sorted((1 + left_bits / 64, 1 + right_bits / 64))
    return 70 + longer * (1.5 + 0.8 * (shorter if shorter < 30 else 3.9 * shorter**0.6))  # type: ignore[no-any-return]


def entry_bytes(bits: int) -> float:
    return 8 if bits <= MACHINE_BITS - 6 else 80 + bits / 8


def steps_along(shape: Shape, order: Iterable[int]) -> list[Step]:
    """Bucket elimination, multiplying the two smallest tensors of a bucket first."""
    size = shape.sizes.__getitem__
    legs = [frozenset(scope) for scope in shape.scopes]
    ranks = [
        (prod(map(size, scope)), bits, node)
        for node, (scope, bits) in enumerate(zip(shape.scopes, shape.bits, strict=True))
    ]
    # A kept variable has a holder that is never merged, so it is never summed out.
    holders: dict[int, set[int]] = {variable: {-1} for variable in shape.keep}
    for node, scope in enumerate(shape.scopes):
        for variable in scope:
            holders.setdefault(variable, set()).add(node)
    unmerged = set(range(len(legs)))
    steps: list[Step] = []
    for bucket in (*map(holders.__getitem__, order), unmerged):
        if len(bucket) < 2:
            continue
        heap = [ranks[node] for node in bucket]
        heapify(heap)
        while len(heap) > 1:
            (_, left_bits, left), (_, right_bits, right) = heappop(heap), heappop(heap)
            node, pair, kept = len(legs), {left, right}, []
            for variable in legs[left] | legs[right]:
                others = holders[variable]
                others -= pair
                if others:
                    others.add(node)
                    kept.append(variable)
            unmerged -= pair
            unmerged.add(node)
            legs.append(frozenset(kept))
            steps.append(Step(left, right, legs[node]))
            ranks.append((prod(map(size, kept)), left_bits + right_bits, node))
            heappush(heap, ranks[node])
    return steps


def steps_of(shape: Shape, pairs: Iterable[tuple[int, int]]) -> list[Step]:
    """The steps that multiply these pairs of nodes, each summing out all that it can."""
    holders = Counter([*shape.keep, *(variable for scope in shape.scopes for variable in scope)])
    legs = [frozenset(scope) for scope in shape.scopes]
    steps = []
    for left, right in pairs:
        holders.subtract(legs[left] & legs[right])
        legs.append(frozenset(v for v in legs[left] | legs[right] if holders[v] > 1))
        steps.append(Step(left, right, legs[-1]))
    return steps


def cost_of(shape: Shape, steps: Sequence[Step]) -> Cost:
    """An estimate of the time, and of the memory as if no entry were zero."""
    legs = [frozenset(scope) for scope in shape.scopes]
    bits = list(shape.bits)
    entries = [shape.entries(scope) for scope in shape.scopes]
    held = [0.0] * len(legs)  # the network already holds the tables
    nanoseconds = live = peak = 0.0
    products = 0
    for left, right, keep in steps:
        count = shape.entries(keep | (legs[left] & legs[right]))
        size = shape.entries(keep)
        products += count
        nanoseconds += 12_000 + count * product_nanoseconds(bits[left], bits[right])
        legs.append(keep)
        bits.append(bits[left] + bits[right])
        entries.append(size)
        held.append(size * entry_bytes(bits[-1]))
        live += held[-1]
        # The kernel copies its operands' arrays, and holds one more term beside the result.
        peak = max(peak, live + held[-1] + 9 * (entries[left] + entries[right]))
        live -= held[left] + held[right]
    return Cost(nanoseconds / 1e9, peak, sum(held), products, max(entries), max(bits))

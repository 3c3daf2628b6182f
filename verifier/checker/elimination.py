"""Variable elimination on sparse tables of integers, or of anything with + and *."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import product
from math import lcm, prod
from operator import itemgetter
from typing import Any

from .guards import MAX_TABLE_BYTES, UNDECIDED, require, spend
from .networks import Event, Key, Network, Table

Factor = tuple[Key, dict[Key, Any]]  # a scope, and the weights that are not zero
UNIT: Factor = ((), {(): 1})


def weight(network: Network, event: Event, order: Iterable[int], conditioned: Key = ()) -> Any:
    """The sum, over the worlds in the event, of the product of one entry from each table."""
    order, total = list(order), Fraction(0)
    domains = [event.get(v, range(len(network.states[v]))) for v in conditioned]
    spend(prod(map(len, domains)) * len(order))
    for states in product(*domains):
        part = event | {v: {state} for v, state in zip(conditioned, states, strict=True)}
        factors, denominator = restricted(network, part)
        total += scalar(eliminate(factors, order)) * Fraction(1, denominator)
    return total


def restricted(network: Network, event: Event) -> tuple[list[Factor], int]:
    """The tables that bear on the event, as integers, with their common denominator.

    A variable with no descendant in the event sums to 1, as each of its rows was seen to, so it is
    dropped. A state that one table gives no weight is in no world of any weight, so it goes too.
    """
    needed = set(event if network.bayesian else range(len(network.tables)))
    for variable in reversed(range(len(network.states))):
        needed.update(network.tables[variable].scope if variable in needed else ())
    domains = [event.get(v, set(range(len(states)))) for v, states in enumerate(network.states)]
    tables = [network.tables[index] for index in sorted(needed)]
    for table in [*tables[::-1], *tables] * 2:
        keys = _entries(table, domains)
        for place, variable in enumerate(table.scope):
            domains[variable] = set(map(itemgetter(place), keys))
    factors, denominator = [], 1
    for table in tables:
        entries = _entries(table, domains)
        scale = lcm(*{x.denominator for x in entries.values()})
        scope = tuple(v for v in table.scope if len(domains[v]) > 1)
        key_of = _projection(table.scope, scope)
        scaled = {key_of(key): x.numerator * (scale // x.denominator) for key, x in entries.items()}
        factors.append((scope, scaled))
        denominator *= scale
    return factors, denominator


def _entries(table: Table, domains: list[set[int]]) -> dict[Key, Any]:
    *parents, own = (domains[variable] for variable in table.scope)
    keys: Iterable[Key] = (key for key in table.rows if all(map(set.__contains__, parents, key)))
    count = len(table.rows)
    if own & table.default.keys():
        keys, count = product(*parents), prod(map(len, parents))
    _reserve(count * len(own), count * len(own), len(table.scope), 0)
    rows = ((key, table.rows.get(key, table.default)) for key in keys)
    return {(*key, state): x for key, row in rows for state, x in row.items() if state in own}


def eliminate(factors: list[Factor], order: Sequence[int]) -> list[Factor]:
    """Sum out each variable in turn. A factor waits in the bucket of its first one to go."""
    rank = {variable: position for position, variable in enumerate(order)}
    buckets: dict[int, list[Factor]] = defaultdict(list)

    def file(factor: Factor) -> None:
        buckets[min((rank[v] for v in factor[0] if v in rank), default=-1)].append(factor)

    for factor in factors:
        file(factor)
    for position, variable in enumerate(order):
        if bucket := sorted(buckets.pop(position, []), key=lambda factor: len(factor[1])):
            file(_join(reduce(_join, bucket[:-1], UNIT), bucket[-1], variable))
    return buckets[-1]


def scalar(factors: list[Factor]) -> Any:
    """The product of factors that have no variable left."""
    return reduce(_join, factors, UNIT)[1].get((), 0)


def _join(right: Factor, left: Factor, summed: int | None = None) -> Factor:
    """The product of two factors, with one variable of the left summed out."""
    shared = tuple(v for v in left[0] if v in right[0])
    head = tuple(v for v in left[0] if v != summed)
    tail = tuple(v for v in right[0] if v not in shared)
    lefts, rights = _grouped(left, shared, head), _grouped(right, shared, tail)
    pairs = sum(len(group) * len(rights[key]) for key, group in lefts.items())
    heads, tails = ({key for g in side.values() for key, _ in g} for side in (lefts, rights))
    bits = [max(x.bit_length() for x in (0, *factor[1].values())) for factor in (left, right)]
    work = (pairs + len(left[1])) * (1 + sum(bits) // 3000 + prod(bits) // 200_000)
    _reserve(work, min(pairs, len(heads) * len(tails)), len(head + tail), sum(bits))
    sums: dict[Key, dict[Key, Any]] = defaultdict(lambda: defaultdict(int))
    for key, group in lefts.items():
        matches = rights[key]
        for start, x in group:
            row = sums[start]
            for end, y in matches:
                row[end] += x * y
    return head + tail, {start + end: x for start, row in sums.items() for end, x in row.items()}


def _grouped(factor: Factor, by: Key, kept: Key) -> dict[Key, list[tuple[Key, Any]]]:
    group_of, rest_of = _projection(factor[0], by), _projection(factor[0], kept)
    groups = defaultdict(list)
    for key, x in factor[1].items():
        groups[group_of(key)].append((rest_of(key), x))
    return groups


def _projection(scope: Key, onto: Key) -> Callable[[Key], Key]:
    places = [scope.index(variable) for variable in onto]
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


def _reserve(steps: int, entries: int, variables: int, bits: int) -> None:
    size = entries * (400 + 16 * variables + bits // 7)
    require(size <= MAX_TABLE_BYTES, "limit of a table's bytes", MAX_TABLE_BYTES, size, UNDECIDED)
    spend(steps)

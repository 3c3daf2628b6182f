"""Labelled families: every source of a size, exactly as a certificate must write it."""

from collections.abc import Iterator
from itertools import accumulate, combinations, combinations_with_replacement, pairwise, product
from typing import Any

from .guards import spend
from .problems import chained_pairs


def pairs(n: int) -> list[list[int]]:
    return [list(pair) for pair in combinations(range(n), 2)]


def subsets(pool: list[Any]) -> Iterator[list[Any]]:
    return (list(chosen) for size in range(len(pool) + 1) for chosen in combinations(pool, size))


def graphs(n: int, k: int, symbolic: int) -> Iterator[Any]:
    for edges in [None] if symbolic else subsets(pairs(n)):
        yield {"n": n, "k": k, "edges": edges}


def coloured_graphs(k: int, r: int, m: int, symbolic: int) -> Iterator[Any]:
    """Classes of 1 to m vertices, numbered in order, and any edges that a solution could use."""
    for sizes in product(range(1, m + 1), repeat=k * r):
        own = [list(range(*ends)) for ends in pairwise(accumulate(sizes, initial=0))]
        joined = (product(own[i], own[j]) for j, js in enumerate(chained_pairs(r, k)) for i in js)
        layers = [own[i * k : (i + 1) * k] for i in range(r)]
        for edges in [None] if symbolic else subsets(sorted(p for ps in joined for p in ps)):
            yield {"n": sum(sizes), "k": k, "layers": layers, "edges": edges}


def two_variables() -> Iterator[Any]:
    """A and its child B, with rows that are certain or fair, under every question."""
    events = [a | b for a, b in product(*([{}, {x: ["0"]}, {x: ["1"]}] for x in "AB"))]
    for prior, *rows in product([["1", "0"], ["0", "1"], ["1/2", "1/2"]], repeat=3):
        common: Any = {"states": ["0", "1"], "default": None}
        first = common | {"name": "A", "parents": [], "rows": [[[], prior]]}
        second = common | {"name": "B", "parents": ["A"], "rows": [[[0], rows[0]], [[1], rows[1]]]}
        for query, given in product(events, repeat=2):
            yield {"variables": [first, second], "query": query, "given": given, "threshold": "0"}


def machines(branching: int, length: int, steps: int, cells: int) -> Iterator[Any]:
    """Two working states and one symbol, or the reverse. No bound on the cells is written 0."""
    spend(8**branching)
    for states, symbols in (("q0", "q1"), "_"), (("q0",), "_1"):
        menus: Any = []
        for (state, read), move in zip(product(states, symbols), "LR", strict=True):
            effects = [*product(states, symbols, "LSR"), ("acc", read, move)]
            menu, counts = [[state, read, *effect] for effect in effects], range(branching + 1)
            menus.append([c for n in counts for c in combinations_with_replacement(menu, n)])
        for (a, b), size in product(product(*menus), range(length + 1 if "1" in symbols else 1)):
            own = {"start": "q0", "accept": "acc", "blank": "_", "transitions": sorted(a + b)}
            yield {"machine": own, "input": ["1"] * size, "steps": steps, "cells": cells or None}


def monotone_formulas(n: int) -> Iterator[Any]:
    for clauses in subsets(pairs(n)):
        gates = [*(["or", pair] for pair in clauses), ["and", list(range(n, n + len(clauses)))]]
        yield {"n": n, "k": 0, "gates": gates, "threshold": "1/2"}


def circuits(n: int, k: int, gates: int) -> Iterator[Any]:
    """Up to so many gates NOT, AND and OR, of one or two inputs, all of which feed the output."""
    menus = []
    for wires in range(n, n + gates):
        binary = product(("and", "or"), pairs(wires))
        menus.append([*(("not", (wire,)) for wire in range(wires)), *binary])
        for chosen in product(*menus):
            spend(10 * gates)
            if {wire for _, inputs in chosen for wire in inputs} >= set(range(n, wires)):
                yield {"n": n, "k": k, "gates": chosen, "threshold": "1/2"}


GENERATORS = (graphs, coloured_graphs, two_variables, machines, monotone_formulas, circuits)
FAMILIES: dict[str, Any] = {generator.__name__: generator for generator in GENERATORS}

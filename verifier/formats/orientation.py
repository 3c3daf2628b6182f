"""Finding the Bayesian network that a product of factors may be."""

from __future__ import annotations

from collections.abc import Callable, Sequence


def orient(
    variables: int, scopes: Sequence[Sequence[int]], sums_to_one: Callable[[int, int], bool]
) -> dict[int, int]:
    """The child of each factor that can serve as a conditional probability table.

    A variable is a leaf if it occurs in one factor only and `sums_to_one(factor, variable)`.
    Leaves are taken away with their factors until none is left, so the arcs have no cycle. If the
    factors are a network's tables, a parent keeps its own table until its children have gone, so
    every factor finds its child.

    >>> orient(2, [[1, 0], [0]], lambda factor, variable: True)
    {0: 1, 1: 0}
    """
    holders: list[set[int]] = [set() for _ in range(variables)]
    for factor, scope in enumerate(scopes):
        for variable in scope:
            holders[variable].add(factor)
    children: dict[int, int] = {}
    candidates = [variable for variable in range(variables) if len(holders[variable]) == 1]
    while candidates:
        variable = candidates.pop()
        if not holders[variable]:
            continue
        (factor,) = holders[variable]
        if sums_to_one(factor, variable):
            children[factor] = variable
            for member in scopes[factor]:
                holders[member].remove(factor)
                if len(holders[member]) == 1:
                    candidates.append(member)
    return children

"""The largest weight over some variables, after summing out the others, and where it is attained.

Of several best assignments the first is chosen: variables are compared in the network's order, and
states in theirs. So the answer does not depend on the plan.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from verifier.inference.elimination import free_sizes, scaled
from verifier.inference.event import positions_in
from verifier.inference.execution import collect, over_slices, sum_out
from verifier.inference.planning import Plan, make_plan
from verifier.inference.settings import Settings
from verifier.inference.simplify import Product, components
from verifier.inference.tensor import ONE, Scope, Tensor, aligned
from verifier.model.row import Weight
from verifier.runtime.limits import Deadline


class Best(NamedTuple):
    """`rank` is the assignment as one number in mixed radix, so that the first is the least."""

    weight: Any
    rank: int
    unique: bool


def maximum(
    product: Product, over: Sequence[int], count: int, settings: Settings
) -> tuple[Any, dict[int, int], bool]:
    """The largest weight, its assignment, and whether that is the only one.

    The network has `count` variables; any beyond are links of a wide gate's chain.
    """
    maximised = set(over)
    if all(v in maximised or product.size(v) == 1 for v in product.domains if v < count):
        maximised.update(product.domains)  # links are functions of the rest
    place_value, span = {}, 1
    for variable in reversed(over):
        place_value[variable], span = span, span * product.size(variable)
    tensors = _with_others_summed(product.tensors, maximised, settings)
    parts = [_maximise(group, place_value, settings) for group in components(tensors)]
    bound = {variable for tensor in tensors for variable in tensor.scope}
    unique = all(part.unique for part in parts) and all(
        variable in bound or product.size(variable) == 1 for variable in over
    )
    rank = sum(part.rank for part in parts)
    assignment = {}
    for variable in reversed(over):
        rank, place = divmod(rank, product.size(variable))
        assignment[variable] = positions_in(product.domains[variable])[place]
    weight = scaled(product, [part.weight for part in parts] + free_sizes(product, maximised))
    return weight, assignment, unique


def _with_others_summed(
    tensors: list[Tensor], maximised: set[int], settings: Settings
) -> list[Tensor]:
    """Sum each group of connected variables out, leaving tensors over the maximised ones."""
    summed = []
    for group in components(tensors, ignoring=maximised):
        variables = {variable for tensor in group for variable in tensor.scope}
        keep = tuple(sorted(variables & maximised))
        summed.append(group[0] if variables <= maximised else sum_out(group, keep, settings))
    return summed


def _maximise(group: list[Tensor], place_value: Mapping[int, int], settings: Settings) -> Best:
    tensors = [*group, ONE]
    plan = make_plan(tensors, (), settings, "maximum")
    solve = partial(_solve_slice, plan, place_value, settings.deadline)
    if not plan.conditioned:
        return solve(tensors, {v: (1 << size) - 1 for v, size in plan.shape.sizes.items()})
    best = Best(0, 0, False)
    for found in over_slices(tensors, plan, settings, solve):
        if found.weight == best.weight:
            best = Best(best.weight, min(best.rank, found.rank), False)
        elif found.weight > best.weight:
            best = found
    return best


def _solve_slice(
    plan: Plan,
    place_value: Mapping[int, int],
    deadline: Deadline,
    tensors: Sequence[Tensor],
    domains: dict[int, int],
) -> Best:
    inside = collect(tensors, plan, deadline, np.maximum, remember=True)
    weight: Weight = inside[-1].array.item()
    if not weight:
        return Best(0, 0, False)
    worth = {
        variable: [place * place_value.get(variable, 0) for place in positions_in(domain)]
        for variable, domain in domains.items()
    }
    rank, unique = _first_best(inside, plan, worth, deadline)
    return Best(weight, rank + sum(own[0] for own in worth.values() if len(own) == 1), unique)


def _first_best(
    inside: list[Tensor], plan: Plan, worth: Mapping[int, list[int]], deadline: Deadline
) -> tuple[int, bool]:
    """Follow every way of attaining the root's value downwards, then rank the ways upwards."""
    leaves = len(inside) - len(plan.steps)
    reached: list[set[Scope]] = [set() for _ in inside]
    reached[-1].add(())
    ways: dict[tuple[int, Scope], list[tuple[int, Scope, Scope]]] = {}
    for node in reversed(range(leaves, len(inside))):
        left, right, _ = plan.steps[node - leaves]
        for index in reached[node]:
            deadline.check()
            found = ways[node, index] = _ways(
                inside[node], index, inside[left], inside[right], worth
            )
            reached[left].update(way[1] for way in found)
            reached[right].update(way[2] for way in found)
    first: dict[tuple[int, Scope], tuple[int, bool]] = {}
    for (node, index), found in reversed(ways.items()):
        left, right, _ = plan.steps[node - leaves]
        options = []
        for rank, left_index, right_index in found:
            left_rank, left_unique = first.get((left, left_index), (0, True))
            right_rank, right_unique = first.get((right, right_index), (0, True))
            options.append((rank + left_rank + right_rank, left_unique and right_unique))
        first[node, index] = (min(options)[0], len(options) == 1 and options[0][1])
    return first[len(inside) - 1, ()]


def _ways(
    result: Tensor, index: Scope, left: Tensor, right: Tensor, worth: Mapping[int, list[int]]
) -> list[tuple[int, Scope, Scope]]:
    """The states of the variables removed at a step that attain one entry of its result."""
    fixed = dict(zip(result.scope, index, strict=True))
    removed = tuple({*left.scope, *right.scope} - fixed.keys())
    products = _free_part(left, fixed, removed) * _free_part(right, fixed, removed)
    ways = []
    for states in np.argwhere(np.asarray(products == result.array.item(index))).tolist():
        chosen = fixed | dict(zip(removed, states, strict=True))
        rank = sum(worth[variable][chosen[variable]] for variable in removed)
        ways.append((rank, *(tuple(chosen[v] for v in own.scope) for own in (left, right))))
    return ways  # type: ignore[return-value]


def _free_part(tensor: Tensor, fixed: Mapping[int, int], removed: Scope) -> Any:
    array = tensor.array[*(fixed.get(variable, slice(None)) for variable in tensor.scope), ...]
    scope = tuple(variable for variable in tensor.scope if variable not in fixed)
    return aligned(Tensor(scope, array.astype(object), tensor.bits), removed)

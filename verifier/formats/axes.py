"""The order of the numbers in a flat table, and aGrUM's departure from it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from operator import mul
from typing import TypeVar

from verifier.model.errors import InputError

_Item = TypeVar("_Item")


def transposed(items: Sequence[_Item], sizes: Sequence[int], axes: Sequence[int]) -> list[_Item]:
    """The items of a table with these sizes, the last axis fastest, with its axes in a new order.

    >>> "".join(transposed("abcdef", [2, 3], [1, 0]))
    'adbecf'
    """
    strides = list(accumulate(reversed(sizes), mul, initial=1))[-2::-1]
    offsets = [0]
    for axis in axes:
        if sizes[axis] > 1:
            steps = range(0, sizes[axis] * strides[axis], strides[axis])
            offsets = [offset + step for offset in offsets for step in steps]
    return list(map(items.__getitem__, offsets))


def last_axis_fastest(items: Sequence[_Item], shape: Sequence[int]) -> list[_Item]:
    """The items of a table that was listed with its first axis fastest."""
    return transposed(items, shape[::-1], range(len(shape))[::-1])


class ParentOrder:
    """aGrUM's UAI and XDSL tables have the first parent fastest, against both specifications.

    Either reading has rows that sum to 1, so in a file that is recognisably aGrUM's only the user
    can tell which is meant. `sign` is what gave the file away, if anything did.
    """

    def __init__(self, choice: str | None, sign: str | None) -> None:
        self._choice = choice
        self._sign = sign
        self.may_differ = choice != "standard" and bool(choice or sign)

    def standard(self, items: Sequence[_Item], shape: Sequence[int]) -> Sequence[_Item]:
        """The items, one for each key of the shape, with the last axis fastest."""
        if not self.may_differ:
            return items
        reordered = last_axis_fastest(items, shape)
        if self._choice is None and reordered != list(items):
            raise InputError(
                f"the file is ambiguous: {self._sign}, and aGrUM runs through the parents in the"
                " opposite order to the specification. Pass --parent-order agrum for the network"
                " that aGrUM saved, or --parent-order standard for the one that other tools read"
            )
        return reordered

"""Shrink impossible evidence to a part from which nothing can be dropped."""

from __future__ import annotations

from collections.abc import Callable

from verifier.model.errors import LimitExceeded


def shrunk(
    names: list[str], conflicts: Callable[[list[str]], bool], most_tests: int
) -> tuple[list[str], bool]:
    """A conflicting part of the conflicting `names`, and whether it was shown to be minimal.

    The shortest conflicting prefix ends in a name that is needed. The search for it strides back
    from the end, so a needed name takes one test and a run of n others about 2 log n.
    """
    needed: list[str] = []
    # `names[:high] + needed` conflicts, and `names[:low] + needed` does not unless low is -1.
    low, high, stride = -1, len(names), 1
    try:
        while high and most_tests:
            most_tests -= 1
            middle = max(high - stride, (low + high) // 2)
            if conflicts(names[:middle] + needed):
                high, stride = middle, 2 * stride
            else:
                low = middle
            if high == low + 1 and high:
                needed.insert(0, names[low])
                low, high, stride = -1, low, 1
    except LimitExceeded:
        pass  # the evidence is impossible all the same
    return names[:high] + needed, not high

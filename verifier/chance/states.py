"""When two states of `chance.repeat` may be merged: if neither can change, and nothing tells them
apart. Equality is not enough, since 1 == True and a dataclass may leave fields out of it.
"""

from __future__ import annotations

from dataclasses import dataclass, field, fields, is_dataclass
from enum import Enum
from types import FunctionType
from typing import Any

from verifier.model.errors import InputError
from verifier.runtime.user_code import is_users

_ATOMS = (int, str, float, type(None), Enum, FunctionType, type)


@dataclass(frozen=True, slots=True)
class MergedState:
    """A user's state, equal to another only if all their parts are equal and of the same types.

    >>> MergedState.of((1, "a")) == MergedState.of((True, "a"))
    False
    """

    signature: object
    value: Any = field(compare=False)

    @staticmethod
    def of(value: object) -> MergedState:
        return MergedState(_signature(value), value)


def _signature(value: Any) -> object:
    kind: Any = type(value)
    if isinstance(value, _ATOMS) or kind is object:
        return kind, value
    if isinstance(value, tuple):
        return kind, *map(_signature, value)
    if isinstance(value, frozenset):
        return kind, frozenset(map(_signature, value))
    if is_users(kind):
        if is_dataclass(value) and kind.__dataclass_params__.frozen:
            return kind, *(_signature(getattr(value, own.name)) for own in fields(kind))
    elif kind.__hash__ not in (None, object.__hash__):  # a library's own promise not to change
        hash(value)  # a symbol refuses
        return kind, value
    raise InputError(
        f"a state of chance.repeat must be immutable and hashable, and this {kind.__name__} is "
        "not; use numbers, strings, tuples, frozensets and frozen dataclasses"
    )

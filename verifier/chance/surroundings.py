"""What a user's function can reach and change: variables, containers, objects and generators."""

from __future__ import annotations

import pickle
import random
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from enum import Enum
from functools import cached_property, partial
from itertools import chain
from operator import length_hint
from types import BuiltinMethodType, CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from verifier.runtime.user_code import is_users

_CONTAINERS = (list, tuple, set, frozenset, deque)


class _Holder(NamedTuple):
    """`name` is that of the nearest variable through which the object was reached."""

    name: str
    holder: object
    parts: dict[str, object] | list[object]


class Surroundings:
    """A snapshot of all that the function reaches through the user's own code and plain containers.

    Of libraries' objects only arrays and graphs are looked into, so `functools.cache` is no change.

    >>> votes = []
    >>> before = Surroundings(lambda: votes)
    >>> votes.append(True)
    >>> before.changed()
    'votes'
    """

    def __init__(self, function: Callable[..., object]) -> None:
        self._holders: list[_Holder] = []
        self._generators: list[tuple[str, object, bytes]] = []
        pending: list[tuple[str, object]] = [("self", function)]
        seen: set[int] = set()
        while pending:
            name, value = pending.pop()
            if isinstance(value, int | str) or id(value) in seen:
                continue
            seen.add(id(value))
            if _is_generator(value):
                self._generators.append((name, value, pickle.dumps(value)))
            elif (parts := _parts(value)) is not None:
                self._holders.append(_Holder(name, value, parts))
                pending += parts.items() if isinstance(parts, dict) else ((name, p) for p in parts)
        self.size = sum(1 + len(parts) for _, _, parts in self._holders)
        self.size += sum(len(state) // 8 for _, _, state in self._generators)

    def changed(self) -> str | None:
        """The name of something that differs from the snapshot."""
        for name, holder, before in self._holders:
            now: Any = _parts(holder)
            if isinstance(before, dict):
                for own in chain(before, now):
                    if before.get(own, self) is not now.get(own, self):
                        return own if own in before or isinstance(holder, FunctionType) else name
            elif len(before) != len(now) or not all(map(_same, before, now)):
                return name
        return None

    def drawn_from(self) -> str | None:
        """The name of a random generator that has been used since the snapshot."""
        return next((name for name, g, state in self._generators if pickle.dumps(g) != state), None)


def shared_generators() -> dict[str, bytes]:
    """The states of the generators behind the functions of `random` and `numpy.random`."""
    states = {"random": pickle.dumps(random.getstate())}
    if numpy := sys.modules.get("numpy"):
        states["numpy.random"] = pickle.dumps(numpy.random.get_state())
    return states


def _is_generator(value: object) -> bool:
    module = sys.modules.get("numpy.random")
    return type(value) in (
        random.Random,
        *((module.Generator, module.RandomState) if module else ()),
    )


def _parts(value: Any) -> dict[str, object] | list[object] | None:
    """What the object holds, by name where it has names. None if it is not looked into."""
    if isinstance(value, _CONTAINERS):
        return list(value)
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, partial):
        return {"self": value.func, **value.keywords}
    if isinstance(value, MethodType):
        return [value.__self__, value.__func__]
    if isinstance(value, BuiltinMethodType):
        return [value.__self__]
    if isinstance(value, Enum | type(Enum)):  # they keep caches of their own
        return None
    if isinstance(value, FunctionType):
        return _variables(value) if is_users(value) else None
    if isinstance(value, type | ModuleType):
        return _attributes(value, vars(value)) if is_users(value) else None
    library = str(type(value).__module__).partition(".")[0]
    if isinstance(value, SimpleNamespace) or library == "networkx" or is_users(type(value)):
        names = chain(getattr(value, "__dict__", ()), getattr(value, "__slots__", ()))
        return {"__class__": type(value), **_attributes(value, names)}
    if library == "numpy" and hasattr(value, "tobytes"):
        return [value.tobytes()]
    if isinstance(value, Iterator):  # one over a list knows how much is left, and `count` shows it
        return [f"{length_hint(value)} {value!r}".encode()]
    return None


def _same(before: object, now: object) -> bool:
    return before is now or (type(before) is type(now) is bytes and before == now)


def _attributes(owner: object, names: Iterable[str]) -> dict[str, object]:
    own = getattr(owner, "__dict__", {})
    return {
        name: own[name] if name in own else getattr(owner, name, None)
        for name in names
        if not name.startswith("__")
        and not isinstance(getattr(type(owner), name, None), cached_property)
    }


def _variables(function: FunctionType) -> dict[str, object]:
    """Its attributes and defaults, and the variables of outer scopes that it names."""
    code, known = function.__code__, function.__globals__
    found: dict[str, object] = {name: known[name] for name in _names(code) if name in known}
    found |= zip(
        code.co_varnames[: code.co_argcount][::-1],
        (function.__defaults__ or ())[::-1],
        strict=False,
    )
    found |= {**(function.__kwdefaults__ or {}), **vars(function)}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not yet assigned
            found[name] = cell.cell_contents
    return found


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)

"""Instances from files: our own JSON, or a graph, network, formula or machine with settings."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from types import UnionType
from typing import TYPE_CHECKING, Any, TypeVar, Union, get_args, get_origin

import networkx as nx

from verifier.formats.files import instance_within, kind_of, load, load_cnf, load_graph
from verifier.formats.machine_json import load_machine
from verifier.formats.text import json_document, located, read_text
from verifier.model.errors import InputError, nearest
from verifier.model.formula import CNF
from verifier.model.machine import Machine
from verifier.model.network import Network
from verifier.model.rational import is_number, rational
from verifier.runtime.user_code import running_user_code
from verifier.sweeping.encoding import field_types, fields_of, required_fields

if TYPE_CHECKING:
    from verifier.sweeping.problem import Problem

P = TypeVar("P", bound="Problem")

STANDARD_INPUT = "-"
_CONTAINERS: dict[Any, type] = {Sequence: tuple} | {k: k for k in (tuple, list, set, frozenset)}


def _load_network(path: str, **options: Any) -> tuple[Network, Sequence[str]]:
    network = load(path, **options)
    return network, network.notes


_LOADERS: dict[type, Callable[..., tuple[Any, Sequence[str]]]] = {
    nx.Graph: load_graph,
    Network: _load_network,
    CNF: load_cnf,
    Machine: lambda path: (load_machine(path), ()),
}


def read_instance(
    problem: type[P], path: str, settings: Mapping[str, Any], **options: Any
) -> tuple[P, Sequence[str]]:
    """A valid instance, and notes on whatever was adjusted in the file.

    A setting gives a field: as text, as a value, or as a function of the other fields. The
    options are those of `verifier.load`, for a network's file.
    """
    if is_pipe(path):
        raise InputError("this is not an ordinary file; save its content to one", file=path)
    with _saved_in(path) as saved, running_user_code():
        if options and (saved is not None or Network not in _kinds_of_fields(problem).values()):
            raise InputError("--strict and --parent-order go with the file of a network")
        if saved is None:
            instance, notes = problem.read(path, settings, **options)
        else:
            instance = _from_saved(problem, saved, settings)
            networks = (v for v in fields_of(instance).values() if isinstance(v, Network))
            notes = [note for network in networks for note in network.notes]
        instance.validate()
    return instance, notes


def is_pipe(path: str) -> bool:
    """Whether it can be read only once: standard input, a named pipe or a device."""
    ordinary = os.path.isfile(path) or os.path.isdir(path)
    return path == STANDARD_INPUT or (os.path.exists(path) and not ordinary)


def holds_saved_instance(path: str) -> bool:
    with _saved_in(path) as saved:
        return saved is not None


@contextmanager
def _saved_in(path: str) -> Iterator[dict[str, Any] | None]:
    """The JSON form of the instance, if it is that kind of file. Errors get the file and line."""
    with located(file=path):
        if kind_of(path) != "json":
            yield None
            return
        with json_document(read_text(path)) as data:
            yield instance_within(data)


def _from_saved(problem: type[P], saved: dict[str, Any], settings: Mapping[str, Any]) -> P:
    if saved["problem"] not in [kind.__name__ for kind in problem.__mro__]:
        raise InputError(f"it holds a {saved['problem']}, and a {problem.__name__} is needed")
    instance = problem.from_json(saved)
    return problem(**_settled(problem, fields_of(instance), settings)) if settings else instance


def _kinds_of_fields(problem: type) -> dict[str, type]:
    """The fields that an ordinary file can fill, with the type of each."""
    return {
        name: kind
        for name, hint in field_types(problem).items()
        for option in _options(hint)
        if (kind := get_origin(option) or option) in _LOADERS
    }


def _options(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def file_field(problem: type) -> tuple[str, type]:
    """The name and the type of the first field that an ordinary file can fill."""
    for first in _kinds_of_fields(problem).items():
        return first
    raise InputError(
        f"{problem.__name__} has no field annotated nx.Graph, Network, CNF or Machine, so it is "
        f'read only from JSON such as {{"problem": "{problem.__name__}", ...}}'
    )


def read_fields(
    problem: type, path: str, settings: Mapping[str, Any], **options: Any
) -> tuple[dict[str, Any], Sequence[str]]:
    name, kind = file_field(problem)
    if name in settings:
        raise InputError(f"{name} comes from the file, and cannot be set")
    content, notes = _LOADERS[kind](path, **options)
    fields = _settled(problem, {name: content}, settings)
    for missing in (needed for needed in required_fields(problem) if needed not in fields):
        how = "--query VARIABLE=STATE" if missing == "query" else f"{missing}=..."
        raise InputError(f"a {problem.__name__} also needs {missing}: add {how}")
    return fields, notes


def _settled(problem: type, fields: dict[str, Any], settings: Mapping[str, Any]) -> dict[str, Any]:
    hints = field_types(problem)
    settled = dict(fields)
    for name, value in settings.items():
        if name not in hints:
            raise InputError(f"{problem.__name__} has no field {name!r}; {nearest(name, hints)}")
        if callable(value):
            value = value(fields)
        settled[name] = _from_text(name, value, hints[name]) if isinstance(value, str) else value
    return settled


def _from_text(name: str, text: str, hint: Any) -> Any:
    kinds = _options(hint)
    if str in kinds:
        return text
    if (container := get_origin(hint) or hint) in _CONTAINERS:
        items, item_hint = text.split(",") if text else [], (*get_args(hint), Any)[0]
        return _CONTAINERS[container](_from_text(name, item.strip(), item_hint) for item in items)
    if bool in kinds and text.lower() in ("true", "false"):
        return text.lower() == "true"
    if Fraction in kinds:
        return rational(text)
    whole = is_number(text) and rational(text).denominator == 1
    if int in kinds and not whole:
        raise InputError(f"{name} is a whole number, not {text!r}")
    if whole:
        return int(rational(text))
    return rational(text) if is_number(text) else text

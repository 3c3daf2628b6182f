"""A machine as JSON. A transition is state, symbol read, new state, symbol written, move.

{"start": "q0", "accept": "acc", "blank": "_", "transitions": [["q0", "_", "acc", "_", "S"]]}
"""

from __future__ import annotations

import os
from typing import Any

from verifier.formats.text import read_json
from verifier.model.errors import InputError, nearest
from verifier.model.machine import Machine, Transition

_KEYS = ("start", "accept", "blank", "transitions")
_SPELLINGS = {"l": "L", "left": "L", "r": "R", "right": "R", "s": "S", "stay": "S"}


def load_machine(path: str | os.PathLike[str]) -> Machine:
    try:
        return machine_from_json(read_json(path))
    except InputError as error:
        raise error.at(file=str(path)) from None


def machine_to_json(machine: Machine) -> dict[str, Any]:
    return {
        "start": machine.start,
        "accept": machine.accept,
        "blank": machine.blank,
        "transitions": [list(transition) for transition in machine.transitions],
    }


def machine_from_json(data: Any) -> Machine:
    """A whole number stands for its digits, and a move may be spelt out or in lower case."""
    if not isinstance(data, dict):
        raise InputError(f"a machine is a JSON object with the keys {', '.join(_KEYS)}")
    for key in data:
        if key not in _KEYS:
            raise InputError(f"a machine has no key {key!r}; {nearest(key, _KEYS)}")
    for key in _KEYS:
        if key not in data:
            raise InputError(f'the machine lacks its "{key}"')
    if not isinstance(data["transitions"], list):
        raise InputError('"transitions" must be a list, with a list of five names for each')
    start, accept, blank = (_name(data[key]) for key in _KEYS[:3])
    return Machine(start, accept, blank, map(_transition, data["transitions"]))


def _name(given: Any) -> Any:
    return str(given) if type(given) is int and given.bit_length() < 64 else given


def _transition(given: Any) -> Any:
    if not isinstance(given, list) or len(given) != len(Transition._fields):
        return given  # the machine says what is wrong with it
    *names, move = map(_name, given)
    return [*names, _SPELLINGS.get(move.lower(), move) if isinstance(move, str) else move]

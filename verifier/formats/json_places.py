"""Errors within parsed JSON. Their line is looked for only afterwards, so reading pays nothing."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, TypeAlias

from verifier.model.errors import InputError, nearest

Step: TypeAlias = str | int

_GAP = re.compile(r"[\s,:]*+")
_SKIPPER = json.JSONDecoder(parse_int=str, parse_float=str)


class ErrorInValue(InputError):
    """An error in a list or an object of parsed JSON, or in its member `step`."""

    def __init__(self, message: str, value: object = None, step: Step | None = None) -> None:
        super().__init__(message)
        self.value = value
        self.step = step

    def line_in(self, text: str, data: Any) -> int | None:
        """`data` is what the text was parsed to. The text has no comments."""
        path = _path_to(self.value, data)
        if path is None:
            return None
        offset = _offset(text, path if self.step is None else [*path, self.step])
        return text.count("\n", 0, offset) + 1


def in_value(error: InputError, value: object, step: Step | None = None) -> InputError:
    """The error with this place, unless it has one. An absent member stands for the whole."""
    if isinstance(error, ErrorInValue) or not isinstance(value, dict | list):
        return error
    absent = isinstance(value, dict) and step not in value
    return ErrorInValue(error.message, value, None if absent else step)


@contextmanager
def inside(value: object, step: Step | None = None) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise in_value(error, value, step) from None


def check_object(value: Any, what: str, required: Sequence[str], optional: Sequence[str]) -> None:
    """Refuse anything but an object with these keys. `what` names it in the error."""
    if not isinstance(value, dict):
        raise InputError(f"{what} must be an object with the keys {', '.join(required)}")
    known = [*required, *optional]
    allowed = set(known)
    for key in value:
        if key not in allowed:
            shown = str(key)[:100]
            hint = nearest(shown, known)
            raise ErrorInValue(f"{what} has the unknown key {shown!r}; {hint}", value, key)
    for key in required:
        if key not in value:
            raise ErrorInValue(f'{what} lacks the key "{key}"', value)


def _path_to(target: object, data: Any) -> list[Step] | None:
    if data is target:
        return []
    if isinstance(data, dict | list):
        for step, member in data.items() if isinstance(data, dict) else enumerate(data):
            if (rest := _path_to(target, member)) is not None:
                return [step, *rest]
    return None


def _offset(text: str, path: Sequence[Step]) -> int:
    """Where the value at the end of the path begins."""

    def after_gap(position: int) -> int:
        gap = _GAP.match(text, position)
        return gap.end() if gap else position

    position = after_gap(0)
    for step in path:
        position = after_gap(position + 1)
        for index in count():
            key: Step = index
            if isinstance(step, str):
                key, position = _SKIPPER.raw_decode(text, position)
                position = after_gap(position)
            if key == step:
                break
            position = after_gap(_SKIPPER.raw_decode(text, position)[1])
    return position

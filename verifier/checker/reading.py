"""Strict JSON: no float, no repeated key, no unknown field and no value of the wrong type."""

import gzip
import json
import re
import zlib
from collections import Counter
from collections.abc import Hashable, Iterable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

from .guards import MALFORMED, Refusal, require, spend

MAX_BYTES = 100_000_000
RATIONAL = re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")


def read_file(path: Path) -> Any:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            raw = stream.read(MAX_BYTES + 1)
        require(len(raw) <= MAX_BYTES, "limit of bytes", MAX_BYTES, "more", MALFORMED)
        return json.loads(raw, object_pairs_hook=_object, parse_float=_float, parse_constant=_float)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise Refusal(MALFORMED, f"cannot read it as JSON: {error}") from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    distinct(key for key, _ in pairs)
    return dict(pairs)


def _float(text: str) -> None:
    require(False, "no floats", 'an exact number such as "1/4"', text, MALFORMED)


def distinct(items: Iterable[Hashable]) -> None:
    repeated = [item for item, count in Counter(items).items() if count > 1]
    require(not repeated, "nothing is repeated", "each once", repeated, MALFORMED)


def typed(value: Any, kind: type) -> Any:
    require(type(value) is kind, "type of a value", kind.__name__, value, MALFORMED)
    return value


def fields(data: Any, names: str) -> list[Any]:
    """The values of an object that has exactly these keys."""
    odd = sorted(set(typed(data, dict)) ^ set(names.split()))
    require(not odd, "no unknown or missing field", names, odd, MALFORMED)
    return [data[name] for name in names.split()]


def sized(data: Any, length: int) -> list[Any]:
    require(len(typed(data, list)) == length, "length of a list", length, len(data), MALFORMED)
    return list(data)


def below(value: Any, bound: int) -> int:
    require(0 <= typed(value, int) < bound, "range of an integer", range(bound), value, MALFORMED)
    return int(value)


def look_up(name: Any, known: dict[str, Any]) -> Any:
    require(typed(name, str) in known, "a known name", list(known), name, MALFORMED)
    return known[name]


def numbered(names: Any) -> dict[str, int]:
    """The position of each name in a list that repeats none."""
    distinct(typed(name, str) for name in typed(names, list))
    return {name: position for position, name in enumerate(names)}


def rational(text: Any) -> Fraction:
    require(RATIONAL.fullmatch(typed(text, str)), "form of a number", '"3/8"', text, MALFORMED)
    spend(len(text) ** 2 // 1000)
    return Fraction(*(int(Decimal(part)) for part in text.split("/")))

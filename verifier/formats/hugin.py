"""Reading Hugin's NET language, as Hugin, SamIam, UnBBayes, bnlearn and aGrUM write it."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import NamedTuple

from verifier.formats.builder import NetworkBuilder, not_discrete
from verifier.formats.scanner import Scanner
from verifier.formats.text import located
from verifier.model.errors import InputError
from verifier.model.network import Network
from verifier.model.row import Row

_STRING = r'"(?:[^"\\]++|\\(?s:.))*+"'
_WORD = r'[^\s(){}|=;",]++'
_COMMENT = re.compile(rf"({_STRING}?)|%.*")
_ITEM = re.compile(rf"{_STRING}|{_WORD}")
_NET = re.compile(r"net\s*+\{")
_CLASS = re.compile(rf"class\s++{_WORD}\s*+\{{")
_NODE = re.compile(rf"(?:discrete\s++)?node\s++({_WORD})\s*+\{{")
_OTHER_NODE = re.compile(rf"(?:discrete\s++)?(?!node\b)(\w++)\s++(?:node\s++)?({_WORD})\s*+[{{:;]")
_POTENTIAL = re.compile(r"potential\s*+\(([^(){}|]*+)(?:\|([^(){}|]*+))?\)\s*+\{")
# Outside a formula, a lone = means that the attribute before it lacks its semicolon.
_ATTRIBUTE = re.compile(rf'({_WORD})\s*+=((?:[<>=!]=|[^;{{}}"=<>!]++|[<>!]|{_STRING})*+);')
_CLOSE = re.compile(r"\}")


class _Potential(NamedTuple):
    child: str
    parents: list[str]
    attributes: dict[str, str]
    line: int


def read_hugin(text: str, *, strict: bool = False) -> Network:
    scanner = Scanner(_COMMENT.sub(r"\1", text))
    builder = NetworkBuilder(strict=strict)
    potentials: list[_Potential] = []
    in_class = bool(scanner.take(_CLASS))
    while not (scanner.take(_CLOSE) if in_class else scanner.done):
        line = scanner.line
        with located(line=line):
            if match := scanner.take(_NODE):
                builder.declare(match[1], _states(match[1], _attributes(scanner)), line)
            elif match := scanner.take(_POTENTIAL):
                children, parents = _items(match[1]), _items(match[2] or "")
                if len(children) != 1:
                    raise InputError("a potential is read only with one variable left of the |")
                potentials.append(_Potential(children[0], parents, _attributes(scanner), line))
            elif scanner.take(_NET):
                _attributes(scanner)
            elif match := scanner.take(_OTHER_NODE):
                raise not_discrete(match[2], match[1])
            elif not (in_class and scanner.take(_ATTRIBUTE)):
                raise scanner.unexpected("`node NAME {` or `potential (NAME | PARENTS) {`")
    if not scanner.done:
        raise scanner.unexpected("the end of the file after its one class")
    for potential in potentials:
        with located(line=potential.line):
            _define(builder, potential)
    return builder.build()


def _attributes(scanner: Scanner) -> dict[str, str]:
    attributes: dict[str, str] = {}
    while not scanner.take(_CLOSE):
        name, value = scanner.expect(_ATTRIBUTE, "`name = value;` or }").groups()
        if name in attributes and name in ("states", "data"):
            raise InputError(f"the block has `{name}` twice")
        attributes[name] = value
    return attributes


def _items(value: str) -> list[str]:
    """The words and strings of a list, however it nests."""
    return [
        re.sub(r'\\(["\\])', r"\1", item[1:-1]) if item.startswith('"') else item
        for item in _ITEM.findall(value)
    ]


def _states(name: str, attributes: dict[str, str]) -> list[str]:
    """Hugin leaves the states of a numeric or Boolean node empty; their values name them."""
    states = _items(attributes.get("states", ""))
    if any(states):
        return states
    values = _items(attributes.get("state_values", ""))
    subtype = attributes.get("subtype", "").strip()
    if subtype == "interval":
        values = [f"{low} - {high}" for low, high in pairwise(values)]
    elif subtype == "boolean":
        values = ["false", "true"]
    if values and states and len(values) != len(states):
        raise InputError(f"the state values of {name!r} do not fit its {len(states)} states")
    return values or [str(position) for position in range(len(states))]


def _define(builder: NetworkBuilder, potential: _Potential) -> None:
    draft = builder.draft(potential.child, potential.parents)
    if _items(potential.attributes.get("model_data", "")):
        raise draft.error("", "its table comes from a formula (model_data), which is not read")
    if "data" in potential.attributes:
        draft.add_numbers(potential.attributes["data"].replace("(", " ").replace(")", " "))
    else:
        builder.imply(draft.width)
        builder.notes.append(f"{potential.child!r} has no data, so its rows are uniform")
        draft.add_default(Row((1,) * draft.width, draft.width))
    builder.define(draft)

"""Our own form of a network. It holds any fraction, default rows, factors and polynomials.

    {"format": 1, "variables": [
        {"name": "rain", "states": ["no", "yes"], "table": ["4/5", "1/5"]},
        {"name": "wet", "states": ["no", "yes"], "parents": ["rain"],
         "rows": [{"given": ["yes"], "row": [0.2, 0.8]}], "default": {"no": 1}}]}

Files of format 1 must open for ever: add optional keys, and change the meaning of none.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from gmpy2 import mpq

from verifier.formats.builder import Draft, NetworkBuilder
from verifier.formats.listing import all_rows, with_default
from verifier.formats.text import quoted
from verifier.model.errors import InputError, nearest
from verifier.model.network import Factor, Network
from verifier.model.rational import fraction_text, is_number
from verifier.model.row import Row, State
from verifier.model.symbolic import Symbolic
from verifier.model.table import Table
from verifier.model.variable import Variable

FORMAT = 1
# A smaller table is easier to read where it is used than behind a reference.
_ROWS_WORTH_SHARING = 16
_TABLE_KEYS = ("table", "rows", "default")
_PLAIN_NUMBERS = re.compile(r"(?:[0-9]++(?:[./][0-9]++)?(?: |\Z))++(?<! )")


def network_to_json(network: Network) -> dict[str, Any]:
    """Plain data, in which every probability is a string."""
    data: dict[str, Any] = {"format": FORMAT}
    if not all(table.normalised for table in network.tables):
        data["normalised"] = False
    data["variables"] = []
    first_users: dict[int, str] = {}
    for variable, table in zip(network.variables, network.tables, strict=True):
        entry = {"name": variable.name, "states": list(map(_state_to_json, variable.states))}
        parents = {"parents": list(variable.parents)} if variable.parents else {}
        first = first_users.setdefault(id(table), variable.name)
        if first != variable.name and table.row_count >= _ROWS_WORTH_SHARING:
            content: dict[str, Any] = {"like": first}
        else:
            content = _table_to_json(table, variable.name, [network[p] for p in variable.parents])
        data["variables"].append({**entry, **parents, **content})
    if network.factors:
        data["factors"] = [
            {
                "scope": list(scope),
                **_table_to_json(table, scope[-1], [*map(network.__getitem__, scope[:-1])]),
            }
            for scope, table in network.factors
        ]
    return data


def _table_to_json(table: Table, name: str, parents: Sequence[Variable]) -> dict[str, Any]:
    if not parents:
        return {"table": _row_to_json(table.row(()))}
    sparse = with_default(table, name)
    if sparse is None:
        return {"table": list(map(_row_to_json, all_rows(table, name)))}
    rows = [
        {
            "given": [_state_to_json(p.states[i]) for p, i in zip(parents, key, strict=True)],
            "row": _row_to_json(row),
        }
        for key, row in sparse[0].items()
    ]
    return {"rows": rows, "default": _row_to_json(sparse[1])}


def _row_to_json(row: Row) -> list[str]:
    if row.symbolic:
        return [str(e) if isinstance(e, Symbolic) else fraction_text(e) for e in row.entries]
    return [str(mpq(weight, row.denominator)) if weight else "0" for weight in row.weights]


def _state_to_json(state: State) -> int | str:
    return state if type(state) is int else str(state)


def write_json(network: Network) -> str:
    """The text of a file, with one line for each variable and factor."""
    members = []
    for key, value in network_to_json(network).items():
        if isinstance(value, list):
            items = ",\n".join(f"    {json.dumps(item, ensure_ascii=False)}" for item in value)
            members.append(f'  "{key}": [\n{items}\n  ]')
        else:
            members.append(f'  "{key}": {json.dumps(value)}')
    return "{\n" + ",\n".join(members) + "\n}"


def network_from_json(data: Any, *, strict: bool = False) -> Network:
    """The inverse of `network_to_json`. Numbers are strings, integers or `Decimal`s."""
    _check_format(data)
    _object(
        data, "a network", ["variables"], ["format", "normalised", "factors", "name", "comment"]
    )
    normalised = data.get("normalised", True)
    if not isinstance(normalised, bool):
        raise InputError('"normalised" is true or false')
    if data["variables"] == [] and not data.get("factors"):
        return Network([])
    builder = NetworkBuilder(strict=strict)
    for number, entry in enumerate(_list(data["variables"], '"variables"'), 1):
        optional = ["parents", *_TABLE_KEYS, "like", "comment"]
        _object(entry, f"variable number {number}", ["name", "states"], optional)
        name = label_from_json(entry["name"])
        states = _list(entry["states"], f'"states" of {name!r}')
        builder.declare(
            name, [s if type(s) is int and abs(s) < 2**63 else label_from_json(s) for s in states]
        )
    tables: dict[str, Table] = {}
    for entry in data["variables"]:
        name = label_from_json(entry["name"])
        parents = _labels(entry.get("parents", []), f'"parents" of {name!r}')
        draft = builder.draft(name, parents, factor=not normalised)
        tables[name] = _like(entry, tables) if "like" in entry else _table(builder, draft, entry)
        builder.define(draft, tables[name])
    return builder.build([_factor(builder, f) for f in _list(data.get("factors", []), '"factors"')])


def _check_format(data: Any) -> None:
    version = data.get("format", FORMAT) if isinstance(data, dict) else FORMAT
    if type(version) is not int or version != FORMAT:
        raise InputError(f'this version of verifier reads networks with "format": {FORMAT} only')


def _like(entry: dict[str, Any], tables: dict[str, Table]) -> Table:
    model = label_from_json(entry["like"])
    if model not in tables or any(key in entry for key in _TABLE_KEYS):
        raise InputError(
            f'variable {entry["name"]!r}: "like" names an earlier variable, in place of a table'
        )
    return tables[model]


def _factor(builder: NetworkBuilder, entry: Any) -> Factor:
    _object(entry, "a factor", ["scope"], [*_TABLE_KEYS, "comment"])
    scope = _labels(entry["scope"], 'the "scope" of a factor')
    if not scope:
        raise InputError('the "scope" of a factor needs a variable')
    draft = builder.draft(scope[-1], scope[:-1], factor=True)
    return Factor(tuple(scope), _table(builder, draft, entry))


def _table(builder: NetworkBuilder, draft: Draft, entry: dict[str, Any]) -> Table:
    name = repr(draft.child.name)
    if "table" in entry:
        rows = entry["table"]
        if not draft.parents and not (isinstance(rows, list) and rows and type(rows[0]) is list):
            rows = [rows]
        if not isinstance(rows, list):
            raise InputError(f'"table" of {name} must be a list of rows; to label them use "rows"')
        draft.add_rows([_row(builder, draft, row) for row in rows])
    for item in _list(entry.get("rows", []), f'"rows" of {name}'):
        _object(item, f'each of the "rows" of {name}', ["given", "row"], ["comment"])
        draft.add_row(_given(draft, item["given"]), _row(builder, draft, item["row"]))
    if "default" in entry:
        draft.add_default(_row(builder, draft, entry["default"]))
    return builder.shared(draft.table())


def _given(draft: Draft, given: Any) -> tuple[int, ...]:
    """A state for each parent, in their order or by their names."""
    what = f'"given" in a row of {draft.child.name!r}'
    if isinstance(given, dict):
        names = [parent.name for parent in draft.parents]
        _object(given, what, names, [])
        given = [given[name] for name in names]
    return draft.key(_labels(given, what))


def _row(builder: NetworkBuilder, draft: Draft, given: Any) -> str | Row:
    """The text of a row of numbers, for the builder to read, or else a row of polynomials."""
    if isinstance(given, dict):
        builder.imply(draft.width - len(given))
        placed = {draft.child.position(label): entry for label, entry in given.items()}
        given = [placed.get(position, 0) for position in range(draft.width)]
    if not isinstance(given, list):
        raise draft.error("", "a row is a list of probabilities, or an object of them by state")
    try:
        words = given if set(map(type, given)) == {str} else list(map(_entry_text, given))
        if _PLAIN_NUMBERS.fullmatch(text := " ".join(words)) and text.count(" ") < len(words):
            return text
        if all(map(is_number, words)):
            return " ".join(["".join(word.split()) for word in words])
        return Row.of(words)
    except InputError as error:
        raise draft.error("", error.message) from None


def _entry_text(entry: Any) -> str:
    if isinstance(entry, str | Decimal):
        return str(entry)
    if type(entry) is int:
        return fraction_text(entry)
    if isinstance(entry, float):
        raise InputError(f'{entry} is a float, which is not exact; write the string "{entry}"')
    raise InputError('a probability is a number, or a string such as "1/3" or "1 - p"')


def label_from_json(value: Any) -> str:
    """The text of a name or a state. People write states as numbers and as true and false too."""
    if isinstance(value, bool):
        return json.dumps(value)
    if type(value) is int:
        return fraction_text(value)
    if not isinstance(value, str | Decimal):
        raise InputError("a name or a state must be a string, not a list, an object or null")
    if any("\ud800" <= character <= "\udfff" for character in str(value)):
        raise InputError(f"{quoted(value)} is not valid Unicode")
    return str(value)


def _labels(values: Any, what: str) -> list[str]:
    return list(map(label_from_json, _list(values, what)))


def _list(value: Any, what: str) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(f"{what} must be a list")
    return value


def _object(value: Any, what: str, required: Sequence[str], optional: Sequence[str]) -> None:
    if not isinstance(value, dict):
        raise InputError(f"{what} must be an object with the keys {', '.join(required)}")
    known = {*required, *optional}
    for key in value:
        if key not in known:
            hint = nearest(key, [*required, *optional])
            raise InputError(f"{what} has the unknown key {quoted(key)}; {hint}")
    for key in required:
        if key not in value:
            raise InputError(f'{what} lacks the key "{key}"')

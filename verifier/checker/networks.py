"""A network as a certificate holds it. Variables and states are known by their positions."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import prod
from typing import Any, NamedTuple

from .guards import require, step
from .reading import below, distinct, fields, look_up, numbered, rational, sized, typed

Key = tuple[int, ...]
Row = dict[int, Any]  # the entries that are not zero, by state
Event = dict[int, set[int]]  # the states allowed to some of the variables
ROUNDING = Fraction(1, 100)


class Table(NamedTuple):
    """The last variable of the scope runs along each row, and the others make up its key."""

    scope: Key
    rows: dict[Key, Row]
    default: Row


class Network(NamedTuple):
    """Table i is that of variable i. Only a network that is not Bayesian has further tables."""

    names: dict[str, int]
    states: list[dict[str, int]]
    tables: list[Table]
    bayesian: bool

    def event(self, data: Any) -> Event:
        named = {look_up(name, self.names): states for name, states in typed(data, dict).items()}
        return {v: {look_up(s, self.states[v]) for s in numbered(own)} for v, own in named.items()}


def read_network(data: Any, entry: Callable[[Any], Any] = rational) -> Network:
    variables, factors = fields(data, "variables factors")
    records = [fields(v, "name states parents rows default") for v in typed(variables, list)]
    names = numbered([record[0] for record in records])
    network = Network(names, [numbered(record[1]) for record in records], [], factors is None)
    parsed = cache(entry)

    @cache
    def read_row(*texts: str) -> Row:
        row = {state: x for state, text in enumerate(texts) if text != "0" and (x := parsed(text))}
        negative = [x for x in row.values() if isinstance(x, Fraction) and x.numerator < 0]
        require(not negative, "no entry is negative", "0 or more", negative)
        if not network.bayesian or (total := sum(row.values())) == 1:
            return row
        close = isinstance(total, Fraction) and abs(total - 1) <= ROUNDING
        require(close, "a row sums to 1", "1 within 1/100", total)
        return {state: x / total for state, x in row.items()}

    for name, _, parents, rows, default in records:
        with step(f"variable {name!r}"):
            table = _table(network, [*typed(parents, list), name], rows, default, read_row)
            require(max(table.scope) == names[name], "parents come first", "no cycle", parents)
            network.tables.append(table)
    for factor in [] if factors is None else typed(factors, list):
        last, others, rows, default = fields(factor, "last others rows default")
        scope = [*typed(others, list), last]
        network.tables.append(_table(network, scope, rows, default, read_row))
    return network


def _table(network: Network, names: list[str], rows: Any, default: Any, read_row: Any) -> Table:
    def row(data: Any) -> Any:
        if set(map(type, sized(data, width))) - {str}:
            typed(next(text for text in data if type(text) is not str), str)
        return read_row(*data)

    scope = tuple(look_up(name, network.names) for name in numbered(names))
    *shape, width = (len(network.states[variable]) for variable in scope)
    pairs = [sized(pair, 2) for pair in typed(rows, list)]
    keys = [tuple(map(below, sized(key, len(shape)), shape)) for key, _ in pairs]
    distinct(keys)
    complete = default is not None or len(keys) == prod(shape)
    require(complete, "every row is given", "a row for each key, or a default", len(keys))
    listed = {key: row(data) for key, (_, data) in zip(keys, pairs, strict=True)}
    return Table(scope, listed, {} if default is None else row(default))

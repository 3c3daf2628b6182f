"""Writing BIF in the dialect of bnlearn, which is the one that most tools read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from verifier.formats.builder import capped_product
from verifier.formats.decimals import decimal_entries, table_lines
from verifier.model.network import Network
from verifier.model.table import DefaultTable, Table

# pgmpy cannot read a default row, so it is spelled out unless that takes more rows than this.
MAX_SPELLED_OUT = 2**16


def keeps_default(table: Table) -> bool:
    return isinstance(table, DefaultTable) and capped_product(table.shape) > MAX_SPELLED_OUT


def write_bif(network: Network) -> Iterator[str]:
    """The lines of a file. The names must be fit to stand without quotes."""
    yield "network unknown {\n}"
    for variable in network:
        yield f"variable {variable.name} {{"
        yield f"  type discrete [ {len(variable.labels)} ] {{ {', '.join(variable.labels)} }};\n}}"
    for variable, table in zip(network, network.tables, strict=True):
        given = f" | {', '.join(variable.parents)}" if variable.parents else ""
        yield f"probability ( {variable.name}{given} ) {{"
        yield from _rows(table, variable.name, [network[p].labels for p in variable.parents])
        yield "}"


def _rows(table: Table, name: str, labels: Sequence[Sequence[str]]) -> Iterator[str]:
    if isinstance(table, DefaultTable) and keeps_default(table):
        yield f"  default {', '.join(decimal_entries(table.default, name))};"
        for key, row in table.listed.items():
            given = ", ".join(own[position] for own, position in zip(labels, key, strict=True))
            yield f"  ({given}) {', '.join(decimal_entries(row, name))};"
        return
    for states, numbers in zip(product(*labels), table_lines(table, name, ", "), strict=True):
        yield f"  ({', '.join(states)}) {numbers};" if labels else f"  table {numbers};"

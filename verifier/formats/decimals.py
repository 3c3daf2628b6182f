"""Rows as decimal text: exactly where that is possible, and rounded only on request."""

from __future__ import annotations

from collections.abc import Iterator

from gmpy2 import mpz, remove

from verifier.formats.listing import all_rows
from verifier.model.errors import InputError
from verifier.model.rational import describe
from verifier.model.rounding import Memo
from verifier.model.row import Row
from verifier.model.table import Table


def table_lines(table: Table, name: str, separator: str = " ") -> Iterator[str]:
    """The text of each row, the last parent changing fastest."""
    texts: Memo[Row, str] = Memo(lambda row: separator.join(decimal_entries(row, name)))
    return map(texts.__getitem__, all_rows(table, name))


def decimal_entries(row: Row, name: str) -> list[str]:
    """Each entry exactly, and without an exponent.

    >>> decimal_entries(Row.of(["1/8", "7/8", 0]), "X")
    ['0.125', '0.875', '0.0']
    """
    if row.symbolic:
        raise InputError(f"{name!r} has polynomial entries, which only JSON can hold")
    places = _places(row.denominator)
    if places is None:
        endless = next(entry for entry in row.entries if _places(entry.denominator) is None)
        origin = " since its row was rescaled" if row.written_sum != 1 else ""
        raise InputError(
            f"{name!r} has the entry {describe(endless)}{origin}, and that has no finite decimal;"
            " round with --digits N, or write JSON, which holds any fraction"
        )
    scale = mpz(10) ** places // row.denominator
    texts = (str(weight * scale).zfill(places + 1) for weight in row.weights)
    return [f"{t[: len(t) - places]}.{t[len(t) - places :].rstrip('0') or '0'}" for t in texts]


def _places(denominator: int) -> int | None:
    """The decimal places that 1 / denominator takes, if they end."""
    odd, twos = remove(denominator, 2)
    rest, fives = remove(odd, 5)
    return int(max(twos, fives)) if rest == 1 else None


def rounded_row(row: Row, digits: int) -> Row:
    """The row in so many decimal places. Only a zero becomes zero, and a sum of 1 stays 1.

    Entries are rounded down, or up to one unit, and the units that are then missing go to the
    largest remainders. Units in excess come from the largest entries.

    >>> decimal_entries(rounded_row(Row.of(["1/3", "1/3", "1/3"]), 2), "X")
    ['0.34', '0.33', '0.33']
    """
    if row.symbolic:
        raise InputError("its entries are polynomials")
    unit, denominator = 10**digits, row.denominator
    if not row.normalised:
        nearest = [(2 * w * unit + denominator) // (2 * denominator) for w in row.weights]
        pairs = zip(nearest, row.weights, strict=True)
        return Row.scaled([max(1, units) if weight else 0 for units, weight in pairs], unit)
    if len(row.support) > unit:
        raise InputError(f"a row has {len(row.support):,} non-zero entries, and needs more digits")
    units = [max(1, weight * unit // denominator) if weight else 0 for weight in row.weights]
    missing = unit - sum(units)
    if missing >= 0:
        shortfalls = {i: weight * unit - units[i] * denominator for i, weight in row.support}
        for position in sorted(shortfalls, key=shortfalls.__getitem__, reverse=True)[:missing]:
            units[position] += 1
    else:
        for position in sorted(range(len(units)), key=units.__getitem__, reverse=True):
            spare = min(-missing, max(units[position] - 1, 0))
            units[position] -= spare
            missing += spare
    return Row.scaled(units, unit)

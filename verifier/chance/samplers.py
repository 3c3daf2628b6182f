"""Forward sampling, rejection and likelihood weighting, as procedures.

The calculator gives their exact distributions, and a seeded source of chance draws from them.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from math import lcm
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

from verifier.chance.source import Chance, Die
from verifier.model.errors import InputError, LimitExceeded
from verifier.model.network import Network
from verifier.model.rational import ratio
from verifier.model.row import State
from verifier.model.table import RuleTable, Table

# The position of each variable's state, in the order of `network.variables`.
World: TypeAlias = tuple[int, ...]

MAX_RULE_ROWS = 1_000_000


class Dice(dict[Any, Die]):
    """A table's dice, each made when its row is first reached. `faces` fixes one D for all."""

    REMEMBERED = 100_000

    def __init__(self, table: Table, faces: int | None = None) -> None:
        super().__init__()
        self._table = table
        self.faces = faces

    def __missing__(self, key: Any) -> Die:
        if len(self) >= self.REMEMBERED:
            self.clear()
        # For a single parent, `itemgetter` gives the bare position.
        die = self[key] = Die(self._table.row(key if type(key) is tuple else (key,)), self.faces)
        return die


class Step(NamedTuple):
    """One variable's turn: `dice[parents_in(world)]` is its die. `observed` is its evidence."""

    variable: int
    parents_in: Callable[[Any], Any]
    dice: Dice
    observed: int | None


def sampling_steps(
    network: Network, given: Mapping[str, State] | None = None, *, fair_coins: bool = False
) -> list[Step]:
    """The variables in a topological order, the evidence and its ancestors first.

    With `fair_coins`, all the dice of a table have the same number of faces.
    """
    require_distributions(network)
    observed = network.positions(given or {})
    early = set(observed)
    for index in reversed(network.order):
        if index in early:
            early.update(network.parent_indices[index])
    steps = []
    for index in sorted(network.order, key=lambda index: index not in early):
        table, parents = network.tables[index], network.parent_indices[index]
        dice = Dice(table, common_denominator(table) if fair_coins else None)
        parents_in = itemgetter(*parents) if parents else _no_parents
        steps.append(Step(index, parents_in, dice, observed.get(index)))
    return steps


def require_distributions(network: Network) -> None:
    if not network.normalised:
        raise InputError(
            "forward sampling needs a Bayesian network, whose rows sum to 1; this one has factors "
            "that are not distributions"
        )


def common_denominator(table: Table) -> int:
    """The least D over which every entry of the table can be written."""
    is_rule = isinstance(table, RuleTable)
    if is_rule and table.row_count > MAX_RULE_ROWS:
        raise LimitExceeded(f"a rule with over {MAX_RULE_ROWS:,} rows has no known denominator")
    rows = [row for _, row in table.items()] if is_rule else list(table.known_rows())
    if any(row.symbolic for row in rows):
        raise InputError("fair coins need tables of numbers, and this network has symbols")
    return lcm(*{row.denominator for row in rows})


def _no_parents(_: object) -> tuple[()]:
    return ()


def forward_sample(chance: Chance, steps: Sequence[Step]) -> World | None:
    """Each world w with probability Pr(w), or None as soon as it departs from the evidence."""
    world = [0] * len(steps)
    roll = chance.roll
    for variable, parents_in, dice, observed in steps:
        world[variable] = state = roll(dice[parents_in(world)])
        if observed is not None and state != observed:
            return None
    return tuple(world)


def weighted_sample(chance: Chance, steps: Sequence[Step]) -> tuple[World, Fraction]:
    """A world w that agrees with the evidence, and a weight: Pr(drawing w) * weight = Pr(w)."""
    world = [0] * len(steps)
    roll = chance.roll
    numerator = denominator = 1
    for variable, parents_in, dice, observed in steps:
        die = dice[parents_in(world)]
        if observed is None:
            world[variable] = roll(die)
        else:
            world[variable] = observed
            numerator *= die.row.weights[observed]
            denominator *= die.row.denominator
    return tuple(world), ratio(numerator, denominator)

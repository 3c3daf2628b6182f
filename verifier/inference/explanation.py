"""The most probable explanation: over all unobserved variables (MPE), or over some (MAP)."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Unpack

from verifier.inference.event import Assignment, Event, event_of, variables_in_play
from verifier.inference.maximise import maximum
from verifier.inference.queries import chosen_variables, impossible, weight_of
from verifier.inference.routing import joint_table
from verifier.inference.settings import Options, Settings
from verifier.inference.simplify import simplify
from verifier.model.errors import InputError
from verifier.model.network import Network
from verifier.model.rational import ratio
from verifier.model.row import State


@dataclass(frozen=True)
class Explanation:
    """`joint` is Pr(h, e) and `probability` is Pr(h | e), for the assignment h.

    Of several best assignments this is the first, comparing variables in the network's order and
    states in theirs; `unique` is then false.
    """

    assignment: dict[str, State]
    joint: Fraction
    probability: Fraction
    unique: bool


def explain(
    network: Network,
    given: Assignment | None = None,
    over: Iterable[str] | None = None,
    **options: Unpack[Options],
) -> Explanation:
    """The most probable joint state of the variables `over`; by default of all unobserved ones."""
    settings = Settings(**options)
    event = event_of(network, given)
    chosen = chosen_variables(network, over, event)
    joint, positions, unique = _best(network, event, chosen, settings)
    if not joint:
        raise impossible(network, given, settings)
    assignment = {network.names[i]: network.variables[i].states[positions[i]] for i in chosen}
    return Explanation(assignment, joint, ratio(joint, weight_of(network, event, settings)), unique)


def max_weight(
    network: Network,
    given: Assignment | None = None,
    over: Iterable[str] | None = None,
    **options: Unpack[Options],
) -> Fraction:
    """The largest Pr(h, e) over the joint states h of `over`; 0 if the evidence is impossible."""
    event = event_of(network, given)
    return _best(network, event, chosen_variables(network, over, event), Settings(**options))[0]


def _best(
    network: Network, event: Event, over: list[int], settings: Settings
) -> tuple[Fraction, dict[int, int], bool]:
    in_play = variables_in_play(network, [*event, *over])
    if any(network.tables[index].symbolic for index in in_play):
        raise InputError("a network with symbolic entries has no one most probable explanation")
    table = joint_table(network, event, in_play, over, settings)
    if table is None and (product := simplify(network, event, in_play)):
        return maximum(product, over, len(network), settings)
    if not table:
        return Fraction(0), {}, False
    largest = max(table.values())
    best = [key for key, value in table.items() if value == largest]
    return largest, dict(zip(over, min(best), strict=True)), len(best) == 1

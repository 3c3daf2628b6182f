"""Probabilistic Turing machines: every one of a small shape, and seeded random ones."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, product
from random import Random

from verifier.model.errors import InputError
from verifier.model.machine import SHIFTS, Machine, Transition, Word

ACCEPT = "acc"
BLANK = "_"
# Pairs (working states, symbols): the shapes with two pairs of a state and a symbol.
SMALL_SHAPES = ((2, 1), (1, 2))


def _names(states: int, symbols: int) -> tuple[list[str], list[str]]:
    if states < 1 or symbols < 1:
        raise InputError("a machine needs at least one working state and one symbol")
    return [f"q{i}" for i in range(states)], [BLANK, *map(str, range(1, symbols))]


def machines(states: int, symbols: int, branching: int = 2) -> Iterator[Machine]:
    """Every machine with so many working states and symbols, fewest transitions first.

    Each pair of a state and a symbol has a multiset of at most `branching` transitions, perhaps
    empty. What an accepting transition writes and where it moves cannot matter, so each pair has
    one such transition; it points left and right in turn, for a construction to ignore.

    >>> sum(1 for _ in machines(2, 1))
    1296
    """
    working, alphabet = _names(states, symbols)
    menus = []
    for number, (state, read) in enumerate(product(working, alphabet)):
        effects = [*product(working, alphabet, SHIFTS), (ACCEPT, read, "LR"[number % 2])]
        menus.append([Transition(state, read, *effect) for effect in effects])
    counts = product(range(branching + 1), repeat=len(menus))
    for sizes in sorted(counts, key=lambda sizes: (sum(sizes), max(sizes))):
        for chosen in product(*map(combinations_with_replacement, menus, sizes)):
            yield Machine(working[0], ACCEPT, BLANK, sum(chosen, ()))


def small_machines(branching: int = 2, length: int = 0) -> Iterator[tuple[Machine, Word]]:
    """Every machine of the small shapes, on every input of at most `length` non-blank symbols."""
    for states, symbols in SMALL_SHAPES:
        letters = _names(states, symbols)[1][1:]
        words = [word for size in range(length + 1) for word in product(letters, repeat=size)]
        for word in words:
            for machine in machines(states, symbols, branching):
                yield machine, word


def random_machine(
    rng: Random, states: int, symbols: int, branchings: Sequence[int] = (1, 2, 3)
) -> Machine:
    """A machine in which each pair has one of `branchings` transitions, or now and then none.

    Moves lean to the right, since a head that falls off at once shows nothing.
    """
    working, alphabet = _names(states, symbols)
    accepting = rng.choice((0.1, 0.2, 0.4))
    transitions = []
    for state, read in product(working, alphabet):
        stuck = (state, read) != (working[0], BLANK) and rng.random() < 0.05
        for _ in range(0 if stuck else rng.choice(branchings)):
            target = ACCEPT if rng.random() < accepting else rng.choice(working)
            move = rng.choice("LSSRRR")
            transitions.append(Transition(state, read, target, rng.choice(alphabet), move))
    return Machine(working[0], ACCEPT, BLANK, transitions)


def random_word(rng: Random, machine: Machine, longest: int) -> Word:
    return tuple(rng.choices(machine.symbols, k=rng.randint(0, longest)))

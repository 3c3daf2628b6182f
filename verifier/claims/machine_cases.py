"""The machines that a claim is judged on, with the sentence that says which they are."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import prod
from random import Random
from typing import Any, NamedTuple

from verifier.claims.claim import Counterexample, Effort, Finding
from verifier.claims.judging import Sweep, Verdict, judge_cases, judge_sweeps
from verifier.claims.sizes import bounds, up_to
from verifier.families.turing import (
    SMALL_SHAPES,
    Shape,
    machines_with_inputs,
    random_machine,
    random_word,
)
from verifier.model.machine import Machine, Word
from verifier.problems.machine_acceptance import STMMA
from verifier.sweeping.reduction import Reduction

SMALLEST_SHAPE = ((1, 1),)
_SEEDED_SHAPE = (3, 3)


class Case(NamedTuple):
    machine: Machine
    word: Word
    steps: int

    @property
    def instance(self) -> STMMA:
        return STMMA(self.machine, self.steps, self.word)

    def fails(self, fault: str) -> Counterexample:
        given = f" on the input {','.join(self.word)}" if self.word else ""
        reason = f"For {self.machine}{given} at k = {self.steps}, {fault}."
        return Counterexample(reason, self.instance.to_json(), {"k": self.steps})


@dataclass(frozen=True)
class Cases:
    """Every machine of some shapes for 1 to `steps` steps, and `seeded` larger ones at the last.

    `length` bounds the input. The seeded machines choose among 1, 2 or 4, as fair coins can.
    """

    steps: int
    shapes: Sequence[Shape] = SMALL_SHAPES
    branching: int = 2
    length: int = 0
    seeded: int = 0

    def __iter__(self) -> Iterator[Case]:
        listed = list(machines_with_inputs(self.branching, self.length, self.shapes))
        for steps in up_to(self.steps):
            pairs = [*listed, *self._drawn()] if steps == self.steps else listed
            for machine, word in sorted(pairs, key=lambda pair: len(pair[0].transitions)):
                yield Case(machine, word, steps)

    def _drawn(self) -> Iterator[tuple[Machine, Word]]:
        for rng in map(Random, range(self.seeded)):
            machine = random_machine(rng, *_SEEDED_SHAPE, branchings=(1, 2, 4))
            yield machine, random_word(rng, machine, 3)

    def judge(self, check: Callable[[Case], Verdict]) -> Finding:
        listed = _listed(self.shapes, self.branching, self.length, k=up_to(self.steps))
        scope = f"{listed}; {_seeded(self.seeded, k=self.steps)}" if self.seeded else listed
        # A machine of another shape might fail sooner, so a refutation names the shapes too.
        shapes = [*self.shapes, _SEEDED_SHAPE] if self.seeded else self.shapes
        order = f"steps and then of transitions, among {_named(shapes)} machines"
        return judge_cases(self, check, scope, order)


def judge_machine_sweeps(
    reduction: Reduction[Any, Any], effort: Effort, every: Sweep, beyond: Sweep, each: int
) -> Finding:
    """Sweep the small machines at the sizes `every`, and `each` seeded ones per size `beyond`."""
    states, symbols = _SEEDED_SHAPE
    drawn = {**beyond, "states": states, "symbols": symbols, "branching": 3, "random": each}
    count = each * prod(len(values) for values in beyond.values() if isinstance(values, range))
    scope = f"{_listed(SMALL_SHAPES, **every)}; {_seeded(count, **beyond)}"
    return judge_sweeps([reduction], [every, drawn], effort, scope)


def _listed(shapes: Sequence[Shape], branching: int, length: int = 0, **sizes: int | range) -> str:
    inputs = f"input length <= {length}" if length else "no input"
    machines = f"Every {_named(shapes)} machine (states x symbols), branching <= {branching}"
    return f"{machines}, {inputs}, {bounds(**sizes)}"


def _seeded(count: int, **sizes: int | range) -> str:
    return f"{count:,} seeded {_named([_SEEDED_SHAPE])}, {bounds(**sizes)}"


def _named(shapes: Sequence[Shape]) -> str:
    return " and ".join(f"{states}x{symbols}" for states, symbols in shapes)

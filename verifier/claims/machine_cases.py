"""The machines that a claim is judged on, with the sentence that says which they are."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from verifier.claims.claim import Counterexample, Effort, Finding
from verifier.claims.judging import audit_sweep, finding_of
from verifier.families.turing import (
    SMALL_SHAPES,
    Shape,
    machines_with_inputs,
    random_machine,
    random_word,
)
from verifier.model.machine import Machine, Word
from verifier.problems.machine_acceptance import STMMA
from verifier.sweeping.family import Family
from verifier.sweeping.problem import Sizes
from verifier.sweeping.reduction import Reduction
from verifier.sweeping.result import SweepResult
from verifier.sweeping.sizes import sizes_text

SMALLEST_SHAPE = ((1, 1),)
_RANDOM_SHAPE = (3, 3)


class Case(NamedTuple):
    machine: Machine
    word: Word
    steps: int

    @property
    def instance(self) -> STMMA:
        return STMMA(self.machine, self.steps, self.word)


class Verdict(NamedTuple):
    """What is wrong with a case, if anything, and its answer where the claim is about one."""

    fault: str | None
    answer: bool | None = None


@dataclass(frozen=True)
class Cases:
    """Every machine of some shapes, and then `random` seeded ones, at each number of `steps`."""

    steps: range
    shapes: Sequence[Shape] = SMALL_SHAPES
    branching: int = 2
    length: int = 0
    random: int = 0

    def _family(self) -> Family[tuple[Machine, Word]]:
        return machines_with_inputs(self.branching, self.length, self.shapes)

    def __iter__(self) -> Iterator[Case]:
        for steps in self.steps:
            for machine, word in self._family():
                yield Case(machine, word, steps)
        for seed in range(self.random):
            rng = Random(seed)
            machine = random_machine(rng, *_RANDOM_SHAPE, branchings=(1, 2, 4))
            yield Case(machine, random_word(rng, machine, 3), self.steps[-1])

    def __str__(self) -> str:
        first, last = self.steps[0], self.steps[-1]
        steps = f"{last} steps" if first == last else f"{first} to {last} steps"
        every = self._family().listing().scope
        beyond = f"; {self.random:,} seeded ones of shape {_RANDOM_SHAPE}" if self.random else ""
        return f"{_capitalised(every)}, for {steps}{beyond}."

    def judge(self, check: Callable[[Case], Verdict]) -> Finding:
        """The first fault refutes. Answers that are all alike establish nothing."""
        answers = []
        for case in self:
            fault, answer = check(case)
            if fault:
                reason = f"For {case.machine} at k = {case.steps}, {fault}."
                found = Counterexample(reason, case.instance.to_json(), {"k": case.steps})
                return Finding("refuted", "The smallest machine that fails.", counterexample=found)
            answers.append(answer)
        if set(answers) == {None}:
            return Finding("checked", str(self))
        yes, no = answers.count(True), answers.count(False)
        return Finding("checked" if yes and no else "undecided", str(self), yes, no)


def judge_machine_sweep(
    reduction: Reduction[Any, Any], effort: Effort, every: Sizes, beyond: Sizes, count: int
) -> Finding:
    """Sweep all small machines at the sizes `every`, and `count` seeded ones at those `beyond`."""
    drawn = {"states": _RANDOM_SHAPE[0], "symbols": _RANDOM_SHAPE[1], "branching": 3}
    sweeps: list[dict[str, Any]] = [{**every}, {**beyond, **drawn, "random": count}]
    listed, seeded = (audit_sweep(reduction, effort, **sizes) for sizes in sweeps)
    scope = (
        f"{_capitalised(listed.sizes[0].scope)}, at {_bounds(listed)}; {count} seeded ones of "
        f"shape {_RANDOM_SHAPE} and branching up to 3 per size, at {_bounds(seeded)}."
    )
    return finding_of(listed, seeded, scope=scope)


def _bounds(result: SweepResult) -> str:
    """The sizes of a sweep, without those that describe its machines."""
    described = ("branching", "length", "states", "symbols")
    sizes = [{n: v for n, v in s.size.items() if n not in described} for s in result.sizes]
    return sizes_text(sizes)


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]

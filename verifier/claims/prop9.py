"""Proposition 9: Short Turing Machine Majority Acceptance is W[1]PP-complete."""

from __future__ import annotations

from verifier.chance.amplification import HALF
from verifier.chance.calculator import acceptance_of, trusted_tree
from verifier.chance.running import (
    Configuration,
    coins_for,
    follow,
    initial,
    machine_acceptance,
    options,
)
from verifier.chance.source import Chance
from verifier.claims.claim import Effort, Finding, claim
from verifier.claims.judging import Verdict
from verifier.claims.machine_cases import SMALLEST_SHAPE, Case, Cases, judge_machine_sweeps
from verifier.claims.sizes import up_to
from verifier.model.machine import Machine, Word
from verifier.reductions.compress_machine import compress_machine


def toss(chance: Chance, choices: int) -> int:
    """A number below `choices`, a power of two, from fair coins."""
    return sum(chance.flip(HALF) << bit for bit in range(coins_for(choices)))


def simulate(chance: Chance, machine: Machine, word: Word, k: int) -> bool:
    """The procedure of the membership proof: run k steps, choosing by fair coins."""

    def step(chance: Chance, current: Configuration | None) -> Configuration | None:
        if current and (choices := options(machine, current)):
            return follow(machine, current, choices[toss(chance, len(choices))])
        return current

    start: Configuration | None = initial(machine, word)
    last = chance.repeat(k, step, start)
    return last is not None and last.state == machine.accept


def _check_simulation(case: Case) -> Verdict:
    machine, word, k = case
    expected = machine_acceptance(machine, k, word)
    found = acceptance_of(trusted_tree(lambda chance: simulate(chance, machine, word, k)))
    if found != expected:
        return case.fails(f"the simulation accepts with {found}, and the machine with {expected}")
    return expected > HALF


@claim(
    "prop9.membership",
    "Proposition 9",
    "Simulating k steps with fair coins accepts with the machine's own probability, and so decides "
    "majority acceptance, where every choice is among a power of two of transitions.",
)
def membership(effort: Effort) -> Finding:
    cases = effort.pick(
        Cases(4, SMALLEST_SHAPE, seeded=10), Cases(4, seeded=50), Cases(7, length=1, seeded=200)
    )
    return cases.judge(_check_simulation)


@claim(
    "prop9.hardness",
    "Proposition 9",
    "Running the deterministic part, and then compressing b steps into one with transitions "
    "repeated in proportion, keeps the acceptance probability; a tail of kb steps becomes at most "
    "3k/2.",
    formulas=(r"\Pr(M' \text{ accepts } x') = \Pr(M \text{ accepts } x)", r"k' \le 3k/2"),
)
def hardness(effort: Effort) -> Finding:
    k, b, branching = effort.pick((2, 2, 1), (up_to(3), up_to(2), 2), (up_to(4), up_to(2), 3))
    return judge_machine_sweeps(
        compress_machine,
        effort,
        every={"k": k, "b": b, "d": 4, "branching": branching, "length": 0},
        beyond=effort.pick(
            {"k": 5, "b": 1}, {"k": range(3, 6), "b": 1}, {"k": range(3, 6), "b": up_to(2)}
        ),
        each=effort.pick(15, 30, 50),
    )

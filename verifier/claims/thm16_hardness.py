"""Theorem 16, hardness: the tableau of s cells and t steps, and its width."""

from __future__ import annotations

from itertools import product
from random import Random

from verifier.claims.claim import Counterexample, Effort, Finding, claim
from verifier.claims.machine_cases import judge_machine_sweep
from verifier.problems.machine_acceptance import TSTMMA
from verifier.reductions.bounded_machine_to_inference import bounded_machine_to_inference
from verifier.structure import ordering_width, separation_number

SOURCE = "Theorem 16"


@claim(
    "thm16.hardness",
    SOURCE,
    "In the tableau of s cells and t steps, Pr(D_s) is the probability that the machine accepts "
    "the empty input within those bounds.",
    formulas=(
        r"\Pr(D_s = \text{True}) = "
        r"\Pr(M \text{ accepts within } t \text{ steps and } s \text{ cells})",
    ),
)
def hardness(effort: Effort) -> Finding:
    return judge_machine_sweep(
        bounded_machine_to_inference.only("identity"),
        effort,
        every=effort.pick(
            {"s": range(1, 3), "t": 2, "branching": 1},
            {"s": range(1, 4), "t": 3, "branching": 2},
            {"s": range(1, 4), "t": 5, "branching": 3},
        ),
        beyond=effort.pick(
            {"s": 2, "t": 4}, {"s": range(2, 5), "t": 8}, {"s": range(2, 6), "t": 12}
        ),
        count=effort.pick(10, 20, 100),
    )


def _size_fault(x: TSTMMA) -> str | None:
    network, s, t = bounded_machine_to_inference(x).network, x.s, x.t
    if len(network) != 2 * s * (t + 1):
        return f"has {len(network)} variables"
    if (by_rows := ordering_width(network, network.names)) > s + 1:
        return f"has width {by_rows} when it is ordered row by row"
    if s >= 2 and t >= 1 and (least := separation_number(network).value) != min(s + 1, 2 * t + 2):
        return f"has t(G) = {least}"
    return None


@claim(
    "thm16.size",
    SOURCE,
    "The tableau has 2s(t + 1) variables, and width at most s + 1 when ordered row by row. For "
    "s >= 2 and t >= 1 its t(G) is exactly min(s + 1, 2t + 2).",
    formulas=(r"|V| = 2s(t + 1)", r"t(G) = \min(s + 1,\ 2t + 2)"),
)
def size(effort: Effort) -> Finding:
    cells, steps = effort.pick((5, 3), (7, 6), (9, 8))
    scope = (
        f"Every s = 1 to {cells} and t = 0 to {steps}, each with one seeded machine; "
        "the arcs depend on s and t alone."
    )
    rng = Random(0)
    for s, t in product(range(1, cells + 1), range(steps + 1)):
        x = TSTMMA.random(rng, s, t)
        if fault := _size_fault(x):
            reason = f"The tableau for s = {s} and t = {t} {fault}."
            found = Counterexample(reason, x.to_json(), {"s": s, "t": t})
            return Finding("refuted", scope, counterexample=found)
    return Finding("checked", scope)

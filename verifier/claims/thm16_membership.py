"""Theorem 16, membership: the sampler of Theorem 10, forgetting what it no longer needs."""

from __future__ import annotations

from fractions import Fraction
from functools import partial

from verifier.chance.calculator import acceptance_of, distribution_of, trusted_tree
from verifier.chance.threshold_machine import ThresholdMachine
from verifier.claims.claim import Effort, Finding, claim
from verifier.claims.judging import Verdict, judge_cases
from verifier.claims.sampler_cases import SamplerCases, failure, gap_of
from verifier.problems.inference import Inference
from verifier.structure import separation_number


@claim(
    "thm16.membership",
    "Theorem 16",
    "Along an optimal ordering, the sampler that forgets holds at most t(G) values between steps, "
    "and accepts as Theorem 10's machine does.",
)
def membership(effort: Effort) -> Finding:
    cases = SamplerCases(*effort.pick((4, 2), (5, 3), (6, 2)))
    return judge_cases(cases, _check_forgetting, f"Every {cases}; memory measured on every path.")


def _check_forgetting(x: Inference) -> Verdict:
    machine = ThresholdMachine(x.network, x.query, x.given, x.threshold)
    width = separation_number(x.network)
    ordering = list(map(str, width.ordering))
    ends = distribution_of(trusted_tree(partial(machine.run_forgetting, ordering=ordering)))
    peak = max(held for _, held in ends)
    if peak > width.value:
        return failure(x, f"The sampler holds {peak} values between steps, and t(G) = {width}.")
    accepted = sum((mass for (verdict, _), mass in ends.items() if verdict), Fraction(0))
    expected = acceptance_of(trusted_tree(machine.run))
    if accepted != expected:
        reason = f"The sampler accepts with {accepted}, and Theorem 10's machine with {expected}."
        return failure(x, reason)
    return gap_of(x) > 0

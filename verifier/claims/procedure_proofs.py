"""The proofs behind each symbolic claim about a procedure, for certificates and other solvers."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from verifier.chance.proving import ProcedureProof
from verifier.claims import lemma8_bounds, thm10_formulas
from verifier.claims.procedure_goals import Goal

GOALS: dict[str, Callable[[], Sequence[Goal]]] = {
    "lemma8.bounds.printed": lambda: lemma8_bounds.printed_goals(1),
    "lemma8.bounds": lemma8_bounds.lemma8_goals,
    "lemma14.bounds": lemma8_bounds.lemma14_goals,
    "thm10.no-evidence": lambda: thm10_formulas.formula_goals("no_evidence"),
    "thm10.high-threshold": lambda: thm10_formulas.formula_goals("high_threshold"),
    "thm10.low-threshold": lambda: thm10_formulas.formula_goals("low_threshold"),
    "thm10.majority": thm10_formulas.majority_goals,
    "thm10.networks": lambda: thm10_formulas.structure_goals(2),
}


def proofs_of(identifier: str) -> list[ProcedureProof]:
    """What the prover makes of each goal of a claim. Empty if the claim has none."""
    return [goal.attempt() for goal in GOALS.get(identifier, tuple)()]

"""From sweeps to a finding."""

from __future__ import annotations

from typing import Any

from verifier.claims.claim import Counterexample, Effort, Finding
from verifier.sweeping.reduction import Reduction
from verifier.sweeping.result import SweepResult
from verifier.sweeping.sweep import sweep


def judge_sweep(
    reduction: Reduction[Any, Any], effort: Effort, scope: str | None = None, **options: Any
) -> Finding:
    """Sweep the reduction, with the options of `sweep`."""
    return finding_of(audit_sweep(reduction, effort, **options), scope=scope)


def audit_sweep(reduction: Reduction[Any, Any], effort: Effort, **options: Any) -> SweepResult:
    """A sweep with no time limit, so that a status does not depend on the speed of the machine."""
    return sweep(reduction, **{"jobs": effort.jobs, "timeout": None, **options})


def finding_of(*results: SweepResult, scope: str | None = None) -> Finding:
    """Refuted if any sweep is, by the first such; checked only if every one holds."""
    covered = "; ".join(result.scope for result in results)
    counted = [result for result in results if not result.symbolic]
    yes, no = (sum(r.yes for r in counted), sum(r.no for r in counted)) if counted else (None, None)
    for result in results:
        if found := result.counterexample:
            reason = f"{found.reason[0].upper()}{found.reason[1:]}."
            counterexample = Counterexample(reason, found.instance, found.size)
            return Finding("refuted", "The smallest instance that fails.", yes, no, counterexample)
    for result in results:
        if doubt := result.doubt:
            return Finding("undecided", f"Undecided, as {doubt}.", yes, no)
    return Finding("checked", scope or f"{covered[0].upper()}{covered[1:]}.", yes, no)

"""z3 decides each statement that the audit proves or refutes about a procedure."""

import pytest

from verifier.algebra.smtlib import smtlib
from verifier.claims.procedure_proofs import GOALS, proofs_of

z3 = pytest.importorskip("z3")


@pytest.mark.parametrize("identifier", GOALS)
def test_z3_agrees(identifier):
    results = [result for proof in proofs_of(identifier) for result in proof.results]
    assert {result.verdict for result in results} == {
        "refuted" if identifier.endswith(".printed") else "proved"
    }
    for result in results:
        solver = z3.Solver()
        solver.from_string(smtlib(result.statement))
        assert solver.check() == (z3.unsat if result else z3.sat), str(result.statement)

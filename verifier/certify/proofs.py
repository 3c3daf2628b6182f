"""Certificates of identities and inequalities, and of a procedure's acceptance probability.

The checker reads the user's own words and derives its goals from them. The prover is then asked
for exactly those goals, so nothing rests on the two clearing denominators in the same way.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from verifier.algebra.proof import Fact, Point, Refutation, Split
from verifier.algebra.prover import DEFAULT_TIMEOUT, ProofResult, prove
from verifier.algebra.search import Tactics
from verifier.certify.document import (
    Certificate,
    NotCertifiable,
    bundle,
    certificate_of,
    checker_steps,
)
from verifier.chance.calculator import DEFAULT_SECONDS, branching_tree
from verifier.chance.source import Procedure
from verifier.chance.tree import Leaf, Tree
from verifier.checker import polynomials as trusted
from verifier.checker.proof import Statement
from verifier.model.expression import as_relations
from verifier.model.polynomial import Polynomial
from verifier.model.rational import fraction_text
from verifier.model.rational_function import RationalFunction
from verifier.model.relation import Relation
from verifier.runtime.limits import Deadline
from verifier.runtime.user_code import running_user_code

if TYPE_CHECKING:
    from verifier.chance.proving import ProcedureProof

_SPELLINGS = {"**": "^", "==": "=", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "·": "*", "×": "*"}


def proof_certificate(
    result: ProofResult, statement: str | None = None, where: str | Iterable[str] = ()
) -> Certificate:
    """A proof or a counterexample. Given the original texts, it is about those very words."""
    point = result.example if result else result.counterexample
    if point is None:
        raise NotCertifiable("the statement is undecided, so there is nothing to certify")
    expanded = _expanded(result.statement.conclusions), _expanded(result.statement.region)
    wordings: list[Any] = (
        [] if statement is None else [(_respelt([statement]), _respelt(where), {})]
    )
    return _certificate([*wordings, (*expanded, {})], None, point, proved=bool(result))


def acceptance_certificate(proofs: Sequence[ProcedureProof]) -> Certificate:
    """For each proof, its tree and its statement, or else the value of `acceptance`."""
    certificates = list(map(_acceptance, proofs))
    return certificates[0] if len(certificates) == 1 else bundle(certificates)


def _acceptance(proof: ProcedureProof) -> Certificate:
    statement = proof.statement or f"acceptance = {_formula(proof.acceptance)}"
    settled = prove("0 = 0", proof.where, values=proof.values) if proof.goal is None else proof.goal
    point = settled.example if settled else settled.counterexample
    if point is None:
        raise NotCertifiable("the statement is undecided, so there is nothing to certify")
    values = {name: _formula(value) for name, value in sorted(proof.values.items())}
    own = _respelt([statement]), _respelt(proof.where), values
    expanded = [_expanded(as_relations(t, proof.values)) for t in (statement, list(proof.where))]
    wordings = [own, (expanded[0], expanded[1], {})]
    return _certificate(wordings, tree_data(proof.tree), point, proved=bool(settled))


def _respelt(texts: str | Iterable[str]) -> list[str]:
    """One chain of comparisons in each text, and one spelling for each operator."""
    joined = texts if isinstance(texts, str) else ",".join(texts)
    for spelling, plain in _SPELLINGS.items():
        joined = joined.replace(spelling, plain)
    return [" ".join(part.split()) for part in re.split(r",|&&|\band\b", joined) if part.strip()]


def _expanded(relations: Sequence[Relation]) -> list[str]:
    """The relations multiplied out, and what they divided by, even if it has cancelled."""
    texts = [f"{_formula(r.left)} {r.operator} {_formula(r.right)}" for r in relations]
    sides = [side for relation in relations for side in (relation.left, relation.right)]
    cancelled = (f"{d} != 0" for side in sides for d, power in side.divisors.items() if not power)
    return [*texts, *dict.fromkeys(cancelled)]


def _formula(value: object) -> str:
    function = RationalFunction.of(value)
    below = "".join(f"/({divisor})" * power for divisor, power in function.divisors.items())
    return f"({function.numerator}){below}" if below else str(function.numerator)


def tree_data(tree: Tree) -> list[Any]:
    return [
        node.outcome
        if isinstance(node, Leaf)
        else [[_formula(weight), child] for weight, child in zip(*node, strict=True)]
        for node in tree.nodes
    ]


def _certificate(wordings: Sequence[Any], tree: Any, point: Point, proved: bool) -> Certificate:
    """In the first wording that the checker's plainer grammar can read."""
    statement, where, values = wordings[0]
    try:
        with checker_steps():
            stated = Statement(statement, where, values, tree)
            goals = list(stated.goals())
    except NotCertifiable:
        if len(wordings) == 1:
            raise
        return _certificate(wordings[1:], tree, point, proved)
    relations: list[Any] = stated.region + stated.premises + stated.conclusions
    formulas = [*stated.reader.divisors, *(formula for formula, _ in relations)]
    symbols = sorted({name for formula in formulas for term in formula.terms for name in term})
    likely = [*stated.reader.divisors, *(f for f, sign in relations if sign in ("=", "!="))]
    tactics = Tactics(Deadline(4 * DEFAULT_TIMEOUT), list(map(_polynomial, likely)))
    return certificate_of(
        "proof",
        statement=statement,
        where=where,
        values=values,
        point={name: fraction_text(point.get(name, 0)) for name in symbols},
        tree=tree,
        refutations=[_refutation(tactics, goal) for goal in goals] if proved else None,
    )


def _polynomial(formula: trusted.Polynomial) -> Polynomial:
    return Polynomial({tuple(Counter(term).items()): c for term, c in formula.terms.items()})


def _refutation(tactics: Tactics, goal: Sequence[tuple[trusted.Polynomial, bool]]) -> list[Any]:
    facts = [Fact(_polynomial(formula), strict) for formula, strict in goal]
    while (found := tactics.settle(facts)) is None:
        tactics.level += 1
    if isinstance(found, Mapping):
        raise RuntimeError(f"the checker's reading of a proved statement fails at {found}")
    return _steps(found, facts)


def _steps(refutation: Refutation, facts: list[Fact]) -> list[Any]:
    """The steps with each factor as its place among the signs that are known in that case."""
    cases, steps = [facts], list[Any]()
    for step in refutation:
        known = cases.pop()
        if isinstance(step, Split):
            positive = Fact(step.polynomial, True)
            cases += [[*known, positive.negated()], [*known, positive]]
            steps.append(str(step.polynomial))
        else:
            place = {fact: index for index, fact in enumerate(known)}
            steps.append(
                [
                    [fraction_text(coefficient), str(root), [place[fact] for fact in factors]]
                    for coefficient, factors, root in step.terms
                ]
            )
    return steps


def tree_mismatch(fact: Certificate, procedure: Procedure) -> str | None:
    """Whether the procedure, with the values that the fact names, has the embedded tree."""
    with running_user_code():
        own = tree_data(branching_tree(procedure, fact["values"], DEFAULT_SECONDS))
    return None if own == fact["tree"] else "the procedure has another branching tree"

"""The audit's certificates. The checker says what each claim's must hold; this supplies it.

They do not depend on the depth of the audit, and cover the small sizes that the checker names.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from inspect import signature
from pathlib import Path
from random import Random
from typing import Any

import networkx as nx

from verifier.algebra.prover import prove
from verifier.certify import acceptance_certificate, proof_certificate, width_certificate
from verifier.certify.document import Certificate, bundle, certificate_text, checker_steps
from verifier.certify.instances import Data, form_of
from verifier.certify.sweeps import block_of, table_of
from verifier.chance import threshold_rules
from verifier.chance.amplification import amplify
from verifier.chance.amplified_machine import clocked, with_coins
from verifier.chance.proving import prove_acceptance
from verifier.checker.families import FAMILIES
from verifier.checker.statements import STATEMENTS
from verifier.claims.claim import Claim, Finding
from verifier.problems.machine_acceptance import STMMA
from verifier.reductions.catalogue import built_in
from verifier.reductions.machine_to_inference import machine_to_inference_as_printed
from verifier.runtime.files import write_atomically
from verifier.structure import widths
from verifier.sweeping.reduction import Reduction, reduction

LARGEST_PLAIN_FILE = 100_000


@reduction
def amplified(x: STMMA) -> STMMA:
    """Lemma 8's change, for a machine that tosses at most one coin in each of its k steps."""
    return STMMA(with_coins(clocked(x.machine, x.k), x.k + 1, x.word), 2 * x.k + 1, x.word)


REDUCTIONS: dict[str, list[str | Reduction[Any, Any]]] = {
    "thm6.hardness": ["clique-to-inference"],
    "thm6.count": ["clique-to-inference"],
    "thm6.membership": ["inference-to-clique"],
    "lemma8.machines": [amplified],
    "prop9.hardness": ["compress-machine"],
    "thm10.hardness.printed": [machine_to_inference_as_printed],
    "thm10.hardness": ["machine-to-inference"],
    "thm10.size": ["machine-to-inference"],
    "thm10.states.printed": ["machine-to-inference"],
    "thm10.states": ["machine-to-inference"],
    "thm12.hardness": ["chained-clique-to-inference"],
    "thm12.width.printed": ["chained-clique-to-inference"],
    "thm12.width": ["chained-clique-to-inference"],
    "thm12.membership": ["inference-to-chained-clique"],
    "thm16.hardness": ["bounded-machine-to-inference"],
    "thm16.size": ["bounded-machine-to-inference"],
    "slides.monotone-2sat": ["monotone-2sat-to-inference", "monotone-2sat-to-and-inference"],
    "slides.map": ["emajsat-to-map"],
}
# Beside the whole families, so many seeded instances of a larger size.
LARGER = {
    "thm6.hardness": (40, {"n": 8, "k": 4}),
    "thm6.membership": (40, {"n": 4}),
    "prop9.hardness": (40, {"k": 2, "b": 2, "states": 2, "symbols": 2}),
    "thm10.hardness": (20, {"k": 3, "states": 2, "symbols": 2}),
    "thm10.size": (5, {"k": 3, "states": 2, "symbols": 2}),
    "thm10.states": (5, {"k": 3, "states": 2, "symbols": 2}),
    "thm12.hardness": (40, {"k": 2, "r": 3, "m": 3}),
    "thm12.width": (40, {"k": 3, "r": 3, "m": 2}),
    "thm12.membership": (40, {"n": 4}),
    "thm16.hardness": (20, {"s": 3, "t": 3, "states": 2, "symbols": 2}),
    "thm16.size": (5, {"s": 3, "t": 3, "states": 2, "symbols": 2}),
    "slides.monotone-2sat": (40, {"n": 7}),
    "slides.map": (40, {"n": 5, "k": 2}),
}
# For each of Theorem 10's rules, the thresholds that the checker's statements give it.
_RULES = {
    "0 <= q <= 1": threshold_rules.no_evidence,
    "1/2 <= q <= 1": threshold_rules.high_threshold,
    "0 <= q < 1/2": threshold_rules.low_threshold,
}

_UNTIED = "the checker can sum {0}, but cannot tell that it is the one built from {1}"
_NO_KIND = "no kind of certificate speaks of {0}"
_NO_TABLE = "the checker holds no copy of the text's table to bind this name to"
WHY_NOT = {
    "lemma14.machines": _NO_KIND.format("the space that a machine uses"),
    "prop9.membership": _UNTIED.format("a simulation's tree", "a given machine"),
    "thm10.sampler": _UNTIED.format("a sampler's tree", "a given network"),
    "thm10.networks": _UNTIED.format("a sampler's tree", "a given network"),
    "thm10.coins": _UNTIED.format("a sampler's tree", "a given network"),
    "thm16.membership": _NO_KIND.format("the values that a sampler holds"),
    "slides.triangulation": _NO_KIND.format("triangulations or junction trees"),
    "slides.majority": _NO_KIND.format("the shape of a formula's graph"),
    "blog.table": _NO_TABLE,
    "blog.independence": _NO_TABLE,
    "blog.chain-rule": _NO_KIND.format("factorising a joint table"),
    "blog.separation": _NO_KIND.format("d-separation"),
    "lecture.elimination": _NO_KIND.format("what an algorithm does"),
    "lecture.polytree": _NO_KIND.format("polytrees"),
    "planted.calibration": _NO_KIND.format("posteriors over planted cliques"),
    "planted.pseudo": _NO_KIND.format("pseudo-expectations"),
}


def certificate_for(claim: Claim, finding: Finding) -> Certificate | str:
    """The certificate of a claim, or the reason why it has none."""
    return why_no_certificate(claim, finding) or bundle(_facts(claim.id, finding), claim.id)


def why_no_certificate(claim: Claim, finding: Finding) -> str | None:
    if finding.status in ("assumed", "undecided"):
        return f"the claim is {finding.status}, so there is nothing to certify"
    if claim.id not in STATEMENTS:
        return WHY_NOT.get(claim.id, "no kind of certificate can state it")
    refutes = any(f.get("failing") or f.get("verdict") == "refuted" for f in STATEMENTS[claim.id])
    if refutes == finding.holds:
        return f"it was {finding.status}, and a certificate under its name must say the opposite"
    return None


def reductions_of(name: str) -> list[Reduction[Any, Any]]:
    """The reduction behind each table of a claim."""
    return [built_in(own) if isinstance(own, str) else own for own in REDUCTIONS.get(name, ())]


def write_claim_certificate(
    folder: str | os.PathLike[str], name: str, certificate: Certificate
) -> Path:
    """Write NAME.json, or NAME.json.gz if it is large, and remove the other."""
    text = certificate_text(certificate)
    plain, packed = Path(folder, f"{name}.json"), Path(folder, f"{name}.json.gz")
    path, other = (plain, packed) if len(text) <= LARGEST_PLAIN_FILE else (packed, plain)
    write_atomically(path, text)
    other.unlink(missing_ok=True)
    return path


def _facts(name: str, finding: Finding) -> Iterator[Certificate]:
    reductions = iter(reductions_of(name))
    for wanted in STATEMENTS[name]:
        if wanted["kind"] == "sweep":
            yield _table(name, wanted, next(reductions), finding)
        elif wanted["kind"] == "proof":
            yield _proof(", ".join(wanted["statement"]), wanted["where"])
        else:
            dag: nx.DiGraph[int] = nx.empty_graph(len(wanted["graph"]["vertices"]), nx.DiGraph)
            dag.add_edges_from(wanted["graph"]["edges"])
            yield width_certificate(dag, widths(dag))


def _proof(statement: str, where: list[str]) -> Certificate:
    if not statement.startswith("acceptance"):
        return proof_certificate(prove(statement, where), statement, where)
    rule = next((_RULES[text] for text in where if text in _RULES), None)
    if rule is None:
        return acceptance_certificate([prove_acceptance(amplify, statement, where)])
    proof = prove_acceptance(threshold_rules.decide, statement, where, {"rule": rule})
    return acceptance_certificate([proof])


def _table(
    name: str, wanted: Data, reduction: Reduction[Any, Any], finding: Finding
) -> Certificate:
    blocks = [_whole_family(reduction, text) for text in wanted["families"]]
    if name in LARGER:
        count, size = LARGER[name]
        seeded = (reduction.source.random(Random(seed), **size) for seed in range(count))
        blocks.append(block_of(reduction, seeded, size))
    if finding.counterexample and not blocks:
        x = reduction.source.from_json(finding.counterexample.instance)
        blocks.append(block_of(reduction, [x], {}))
    return table_of(reduction, blocks, wanted["relations"], wanted["failing"])


def _whole_family(reduction: Reduction[Any, Any], text: str) -> Data:
    """From the checker's name for it, such as "graphs n=4 k=3". What is left out is 0."""
    name, *words = text.split()
    family = FAMILIES[name]
    size = dict.fromkeys(signature(family).parameters, 0)
    size |= {word.partition("=")[0]: int(word.partition("=")[2]) for word in words}
    # For Proposition 9 the whole run is a tail, taken in one step.
    tail = {"k": 1, "b": size["steps"], "d": 0} if reduction.name == "compress-machine" else {}
    with checker_steps():
        instances = [form_of(reduction.source).read(source, tail) for source in family(**size)]
    return {**block_of(reduction, instances, tail), "family": [name, size]}

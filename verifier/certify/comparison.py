"""Whether a valid certificate is about the user's own input, question and program.

Each function returns the first mismatch in words, or None.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from verifier.algebra.proof import facts_of
from verifier.certify.document import Certificate, checker_steps, facts_in
from verifier.certify.networks import network_data
from verifier.checker.explanation import symbolic_entry
from verifier.checker.networks import read_network
from verifier.model.errors import InputError
from verifier.model.expression import as_relations
from verifier.model.network import Network
from verifier.model.rational import fraction_text, rational

NETWORK_KINDS = ("inference", "explanation", "formula")


def network_mismatch(fact: Certificate, network: Network) -> str | None:
    """The same tables under the same names, in whatever order the variables are listed."""
    own = network_data(network)
    if own == fact["network"]:
        return None
    embedded, given = _tables_by_name(fact["network"]), _tables_by_name(own)
    for name in {**embedded, **given}:
        if name not in embedded or name not in given:
            return f"only {'the file' if name in given else 'the certificate'} has {name}"
        if embedded[name] != given[name]:
            return f"the states, parents or table of {name} differ"
    return None


def _tables_by_name(data: Any) -> dict[str, Any]:
    with checker_steps():
        network = read_network(data, symbolic_entry)
    names = list(network.names)
    labels = [f"variable {name!r}" for name in names]
    labels += [f"factor {number}" for number in range(len(network.tables) - len(names))]
    return {
        label: ([(names[v], network.states[v]) for v in table.scope], table[1:], network.bayesian)
        for label, table in zip(labels, network.tables, strict=True)
    }


def event_mismatch(fact: Certificate, part: str, asked: Mapping[str, Sequence[str]]) -> str | None:
    """`part` is "query" or "given". The query of an explanation is its assignment."""
    if fact["kind"] not in NETWORK_KINDS:
        return f"a {fact['kind']} certificate has no {part}"
    stated = fact.get(part)
    if stated is None:
        stated = {name: [state] for name, state in fact["claim"]["assignment"].items()}
    if {v: set(own) for v, own in stated.items()} == {v: set(own) for v, own in asked.items()}:
        return None
    return f"--{part}: expected {_event_text(asked)}, found {_event_text(stated)}"


def _event_text(event: Mapping[str, Sequence[str]]) -> str:
    return ", ".join(f"{name}={'|'.join(states)}" for name, states in event.items()) or "nothing"


def threshold_mismatch(fact: Certificate, threshold: object) -> str | None:
    asked, stated = rational(threshold), fact.get("threshold")
    if stated is not None and rational(stated) == asked:
        return None
    return f"--threshold: expected {fraction_text(asked)}, found {stated or 'none'}"


def relations_mismatch(fact: Certificate, part: str, texts: Sequence[str]) -> str | None:
    """`part` is "statement" or "where". Order, spacing and the side that a term is on are free."""
    if fact["kind"] != "proof":
        return f"a {fact['kind']} certificate has no --{part}"
    if _meaning(fact[part], fact["values"]) == _meaning(texts, fact["values"]):
        return None
    expected, found = (", ".join(own) or "nothing" for own in (texts, fact[part]))
    return f"--{part}: expected {expected}, found {found}"


def _meaning(texts: Sequence[str], values: Mapping[str, str]) -> set[Any]:
    relations = as_relations(list(texts), values)
    signs = (sign for relation in relations for sign in facts_of(relation))
    scaled = {(p / p.content if p else p, strict) for p, strict in signs}
    return scaled | {(d * d, True) for relation in relations for d in relation.divisors}


def replay_mismatch(certificate: Certificate, reductions: Sequence[Any]) -> str | None:
    """Every table in the certificate must be the output of one of the reductions."""
    tables = [fact for fact in facts_in(certificate) if fact["kind"] == "sweep"]
    for table in tables:
        faults = (_table_mismatch(table, reduction) for reduction in reductions)
        if (first := next(faults)) and all(faults):
            return first
    return None if tables else "the certificate has no table of sources and targets"


def _table_mismatch(table: Certificate, reduction: Any) -> str | None:
    from verifier.certify.instances import form_of, row_of
    from verifier.runtime.user_code import running_user_code

    source, target = form_of(reduction.source), form_of(reduction.target)
    if (source.name, target.name) != (table["source"], table["target"]):
        found = f"{table['source']} to {table['target']}"
        return f"{reduction.name} is from {source.name} to {target.name}, the table from {found}"
    for number, block in enumerate(table["blocks"]):
        for place, row in enumerate(block["rows"]):
            where = f"block {number}, row {place}"
            try:
                with running_user_code():
                    x = source.read(row[0], block["size"])
                    if source.write(x, str) != row[0]:
                        return f"{where}: the source is no {reduction.source.__name__} as written"
                    if row_of(reduction, row[0], block["size"]) != row:
                        return (
                            f"{where}: the target is not what {reduction.name} makes of the source"
                        )
            except InputError as error:
                return f"{where}: {reduction.name} fails on the source: {error}"
    return None

"""Check certificates with the independent checker, and say what each one establishes.

Exit 0 only if everything in every file is established. A folder stands for the .json and .json.gz
files under it. The options tie a certificate to your own file, question or program.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from verifier.checker.checking import Report, check_paths, exit_code
from verifier.checker.guards import INVALID
from verifier.cli.arguments import InputPath, add_repeated
from verifier.cli.network_options import add_network_options, read_network
from verifier.cli.outcome import Exit, Outcome
from verifier.cli.prove import allow_leading_minus
from verifier.model.errors import InputError
from verifier.model.network import Network
from verifier.model.variable import Variable

if TYPE_CHECKING:
    from verifier.certify import Certificate

EXAMPLE = """\
  verifier check certificates/thm10.majority.json
  verifier check answer.json --against rain.bif --query rain=yes --given wet=yes"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=InputPath, metavar="FILE_OR_DIR")
    parser.add_argument(
        "--against",
        type=InputPath,
        metavar="INPUT",
        help="confirm that it embeds this network, graph, machine or procedure (FILE.py:NAME)",
    )
    add_repeated(parser, "--replay", "REDUCTION", "confirm that the targets are its output")
    add_repeated(parser, "--query", "V=S", "confirm the query, and with it the evidence")
    add_repeated(parser, "--given", "V=S", "confirm the evidence")
    parser.add_argument("--threshold", metavar="Q", help="confirm the threshold")
    parser.add_argument("--statement", metavar="TEXT", help="confirm it, and with it the region")
    add_repeated(parser, "--where", "TEXT", "confirm the region")
    add_network_options(parser)
    allow_leading_minus(parser)


def run(args: argparse.Namespace) -> Outcome:
    wishes = _Wishes(args)
    reports = [
        wishes.applied(report)._replace(certificate=None) for report in check_paths(args.paths)
    ]
    code = Exit(exit_code(reports))
    data = {"valid": code == Exit.ANSWERED, "certificates": list(map(_report_data, reports))}
    lines = [line for report in reports for line in report.lines()]
    if len(reports) > 1:
        valid = sum(report.fact is not None for report in reports)
        lines.append(f"{valid} of {len(reports)} certificates are valid")
    blamed = next(report for report in reports if report.code == code)
    error = f"{blamed.file}: {blamed.reason}" if code in (Exit.BAD_INPUT, Exit.UNDECIDED) else None
    # A lone error is printed once, on standard error.
    return Outcome(data, [] if error and len(reports) == 1 else lines, code, error=error)


def _report_data(report: Report) -> dict[str, Any]:
    fact = report.fact
    return {
        "file": report.file,
        "valid": fact is not None,
        "verdict": fact and fact.verdict,
        "established": fact and fact.established,
        "not_established": list(fact.not_established) if fact else [],
        "reason": report.reason,
    }


class _Wishes:
    """What the options ask of every valid certificate."""

    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._reductions = []
        if args.replay:
            from verifier.certify import check_certifiable
            from verifier.reductions.catalogue import find_reduction

            self._reductions = list(map(find_reduction, args.replay))
            for reduction in self._reductions:
                check_certifiable(reduction)

    def applied(self, report: Report) -> Report:
        args = self._args
        asks = args.query or args.given or args.where or {args.threshold, args.statement} != {None}
        if report.fact is None or not (asks or args.against or args.replay):
            return report
        if mismatch := next(filter(None, self._mismatches(report.certificate, asks)), None):
            return Report(report.file, INVALID, mismatch)
        options = {"--against": args.against, "--replay": ", ".join(args.replay)}
        done = [f"(see {option})" for option, value in options.items() if value]
        gaps = tuple(gap for gap in report.fact.not_established if not gap.endswith(tuple(done)))
        confirmed = [f"the input is {args.against}"] if args.against else []
        confirmed += [f"the targets are those of {options['--replay']}"] if args.replay else []
        confirmed += ["the question is the one asked"] if asks else []
        text = f"{report.fact.established}\n  Outside the checker: {'; '.join(confirmed)}"
        return report._replace(fact=report.fact._replace(established=text, not_established=gaps))

    def _mismatches(self, certificate: Certificate, asks: object) -> Iterator[str | None]:
        from verifier.certify.comparison import replay_mismatch
        from verifier.certify.document import facts_in

        facts = list(facts_in(certificate))
        for fact in facts if self._args.against else ():
            fault = self._input_mismatch(fact)
            yield fault and f"--against {self._args.against}: {fault}"
        if self._reductions:
            fault = replay_mismatch(certificate, self._reductions)
            yield fault and f"--replay: {fault}"
        if asks:  # of several facts, one must answer the question
            faults = [next(filter(None, self._question_mismatches(fact)), None) for fact in facts]
            yield faults[0] if all(faults) else None

    def _question_mismatches(self, fact: Certificate) -> Iterator[str | None]:
        from verifier.certify import comparison

        args = self._args
        if args.query:
            yield comparison.event_mismatch(fact, "query", _event(fact, args.query))
        if args.query or args.given:
            yield comparison.event_mismatch(fact, "given", _event(fact, args.given))
        if args.threshold is not None:
            yield comparison.threshold_mismatch(fact, args.threshold)
        if args.statement is not None:
            yield comparison.relations_mismatch(fact, "statement", [args.statement])
        if args.statement is not None or args.where:
            yield comparison.relations_mismatch(fact, "where", args.where)

    @cached_property
    def _network(self) -> Network:
        return read_network(self._args.against, self._args)

    def _input_mismatch(self, fact: Certificate) -> str | None:
        from verifier.certify.comparison import NETWORK_KINDS, network_mismatch
        from verifier.formats.files import kind_of, load_graph

        path, kind = self._args.against, fact["kind"]
        if kind in NETWORK_KINDS:
            return network_mismatch(fact, self._network)
        if kind == "width":
            from verifier.certify.widths import graph_mismatch

            is_graph = kind_of(path) == "graph"
            return graph_mismatch(fact, load_graph(path)[0] if is_graph else self._network)
        if kind == "machine":
            from verifier.certify.machines import machine_data
            from verifier.formats.machine_json import load_machine

            same = machine_data(load_machine(path)) == fact["run"]["machine"]
            return None if same else "the machines differ"
        if kind == "proof" and fact["tree"] is not None:
            from verifier.certify.proofs import tree_mismatch
            from verifier.cli.accept_procedure import load_procedure

            return tree_mismatch(fact, load_procedure(path))
        return f"this {kind} certificate embeds no single input"


def _event(fact: Certificate, texts: list[str]) -> dict[str, list[str]]:
    """The options' states for each variable, read as `infer` reads them."""
    from verifier.certify.networks import event_data
    from verifier.cli.question_options import conjunction, read_states

    for text in texts:
        if "=" not in text:
            raise InputError(f"expected VARIABLE=STATE, found {text!r}")
    embedded = fact["network"]["variables"] if "network" in fact else []
    outline = Network(
        Variable(own["name"], own["states"], table={own["states"][0]: 1})
        for own in embedded
        if own["states"]
    )
    try:
        return event_data(outline, conjunction(read_states(outline, text) for text in texts))
    except InputError:  # a name that the certificate lacks is a mismatch, not a slip of usage
        return {text.partition("=")[0]: [text.partition("=")[2]] for text in texts}

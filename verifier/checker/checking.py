"""From files to reports. A kind's module is imported only when it is needed."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from .guards import INVALID, MALFORMED, MAX_STEPS, UNDECIDED, Fact, Refusal, require, steps_left
from .reading import look_up, read_file, typed

KINDS = ("inference", "explanation", "formula", "proof", "machine", "width", "sweep", "facts")
MODULES = {kind: kind for kind in KINDS} | {"formula": "explanation", "facts": "statements"}


class Report(NamedTuple):
    """What came of one file: a certificate and its fact, or an exit code and the reason."""

    file: str
    code: int
    reason: str | None = None
    fact: Fact | None = None
    certificate: Any = None

    def lines(self) -> list[str]:
        if self.fact is None:
            word = {INVALID: "INVALID", MALFORMED: "MALFORMED", UNDECIDED: "UNDECIDED"}[self.code]
            return [f"{self.file}: {word}: {self.reason}"]
        gaps = [f"  not established: {gap}" for gap in self.fact.not_established]
        return [f"{self.file}: valid, {self.fact.verdict}", f"  {self.fact.established}", *gaps]


def check_certificate(certificate: Any) -> Fact:
    steps_left.set(MAX_STEPS)
    version = typed(certificate, dict).get("format")
    require(type(version) is int and version == 1, "version of the format", 1, version, MALFORMED)
    return check_fact({key: value for key, value in certificate.items() if key != "format"})


def check_fact(data: Any) -> Fact:
    kind = typed(data, dict).get("kind")
    module = import_module(f".{look_up(kind, MODULES)}", __package__)
    fact: Fact = getattr(module, f"check_{kind}")({k: v for k, v in data.items() if k != "kind"})
    return fact


def check_paths(paths: Iterable[str]) -> Iterator[Report]:
    """A report on each file, and on each .json and .json.gz file under each folder."""
    for path in map(Path, paths):
        found = (f for f in path.rglob("*") if f.name.lower().endswith((".json", ".json.gz")))
        files = sorted(found) if path.is_dir() else [path]
        if not files:
            yield Report(str(path), MALFORMED, "the folder holds no certificate")
        for file in files:
            try:
                certificate = read_file(file)
                yield Report(str(file), 0, None, check_certificate(certificate), certificate)
            except Refusal as refusal:
                yield Report(str(file), *refusal.args)
            except RecursionError:
                yield Report(str(file), MALFORMED, "the JSON or a formula is nested too deeply")


def exit_code(reports: list[Report]) -> int:
    codes = {report.code for report in reports} or {MALFORMED}
    return next(code for code in (MALFORMED, INVALID, UNDECIDED, 0) if code in codes)

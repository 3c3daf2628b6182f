"""Which format a file is in. Extensions vary, so the content decides wherever it can."""

from __future__ import annotations

import re
from pathlib import PurePath

from verifier.formats.text import FilePath, decode
from verifier.model.errors import InputError

KINDS = {
    **dict.fromkeys(["BIF", "XML", "Hugin NET", "UAI"], "network"),
    **dict.fromkeys(["DIMACS", "graph6", "edge list"], "graph"),
    "DIMACS CNF": "cnf",
    "JSON": "json",
}
_EXTENSIONS = {
    ".bif": "BIF",
    **dict.fromkeys([".xml", ".xmlbif", ".bifxml", ".xdsl"], "XML"),
    ".net": "Hugin NET",
    ".uai": "UAI",
    ".json": "JSON",
    **dict.fromkeys([".clq", ".col", ".dimacs", ".gr"], "DIMACS"),
    **dict.fromkeys([".g6", ".graph6", ".s6", ".d6"], "graph6"),
    **dict.fromkeys([".edges", ".edgelist", ".el", ".csv", ".tsv"], "edge list"),
    ".cnf": "DIMACS CNF",
}
_COMMENTS = re.compile(rb"(?:\xef\xbb\xbf|\s++|(?://|[%#]|[cC]\b)[^\r\n]*+|/\*(?s:.*?)\*/)*+")
# Openings that no other format has.
_SIGNATURES = {
    "XML": rb"<[?!a-zA-Z]",
    "JSON": rb'[{[]\s*+["/#]',
    "BIF": rb"(?:network|variable)\b[^{]{0,200}\{|probability\s*+\(",
    "Hugin NET": rb"(?:net|class|node|discrete|continuous|decision|utility)\b[^{]{0,200}\{",
    "UAI": rb"(?i:BAYES|MARKOV)\s++[\d#]",
    "DIMACS CNF": rb"(?i:p[ \t]++w?cnf)\s",
    "DIMACS": rb"[pP][ \t]++[a-zA-Z]++[ \t]++\d++[ \t]++\d",
    "graph6": rb">>\w+6<<",
}
_UNREAD = {
    "a tree decomposition": rb"s[ \t]++td\s",
    "a binary DIMACS graph; convert it to text": rb"\d++\r?\n(?:c.*\n)*+p (?:edge|col) ",
    "a Pajek graph": rb"(?i:\*vertices)",
    "a network in the DSC format": rb"belief network\b",
}
# What is left when neither a signature nor the extension tells.
_LAST_RESORTS = {
    "JSON": rb"[{[]\s++\S",
    "graph6": rb"[?-~]++[ \t]*+(?:[\r\n]|\Z)",
    "edge list": (
        rb"[^\s,;]++[ \t,;]++[^\s,;]++"
        rb"(?:[ \t,;]++(?:[\d.]++|\{.*|(?i:weight)))?[ \t]*+(?:[\r\n#]|\Z)"
    ),
}


def extension(path: FilePath) -> str:
    """The last suffix before any `.gz`, in lower case."""
    return PurePath(PurePath(path).name.lower().removesuffix(".gz")).suffix


def detect(data: bytes, path: FilePath) -> str:
    """A key of `KINDS`."""
    comments = _COMMENTS.match(data)
    start = comments.end() if comments else 0
    head = data[start : start + 2**20]
    named = _EXTENSIONS.get(extension(path))
    if not data.strip(b"\xef\xbb\xbf \t\r\n"):
        raise InputError("the file is empty")
    if unread := _first_match(_UNREAD, head):
        raise InputError(f"cannot read this: it is {unread}")
    found = _first_match(_SIGNATURES, head) or named or _first_match(_LAST_RESORTS, head)
    if found is None:
        decode(data)  # a wrong encoding is the likelier cause, and has its own message
        raise InputError(
            "cannot tell its format; networks are read from BIF, XMLBIF, Hugin NET, XDSL, UAI and"
            " JSON, graphs from DIMACS, PACE, graph6 and edge lists, formulas from DIMACS CNF"
        )
    return found


def _first_match(patterns: dict[str, bytes], head: bytes) -> str | None:
    return next((name for name, pattern in patterns.items() if re.match(pattern, head)), None)

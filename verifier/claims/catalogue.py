"""Every claim, in the order of its source, and the choice of some by their names."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module

from verifier.claims.claim import Claim
from verifier.model.errors import InputError, nearest

_MODULES = (
    "thm6",
    "lemma8_bounds",
    "lemma8_machines",
    "prop9",
    "thm10_formulas",
    "thm10_membership",
    "thm10_hardness",
    "def11",
    "thm12",
    "thm16_membership",
    "thm16_hardness",
    "cited",
    "slides_triangulation",
    "slides",
    "blog",
    "lecture",
    "planted",
)
COMPANION_SOURCES = ("Slides", "Blog", "Lecture", "Planted clique")


def all_claims() -> list[Claim]:
    """Claims of one source stand together, and the paper's come first."""
    by_source: dict[str, dict[str, Claim]] = {}
    for module in _MODULES:
        for value in vars(import_module(f"verifier.claims.{module}")).values():
            if isinstance(value, Claim):
                by_source.setdefault(value.source, {})[value.id] = value
    return [claim for claims in by_source.values() for claim in claims.values()]


def select(names: Iterable[str] = ()) -> list[Claim]:
    """The claims with these names or in these groups, with their repairs. No names select all."""
    claims = all_claims()
    wanted: set[str] = set()
    for name in names:
        matching = {claim.id for claim in claims if f"{claim.id}.".startswith(f"{name.lower()}.")}
        if not matching:
            groups = (claim.id.partition(".")[0] for claim in claims)
            known = dict.fromkeys([*groups, *(claim.id for claim in claims)])
            raise InputError(f"no claim {name!r}; {nearest(name, known)}")
        wanted |= matching
    return [claim for claim in claims if not wanted or wanted & {claim.id, claim.repairs}]

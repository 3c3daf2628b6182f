"""The blog post on graphical models: its party example, the chain rule and d-separation."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product
from random import Random
from typing import Any

from verifier.claims.claim import Counterexample, Effort, Finding, claim
from verifier.families.acyclic import dag_parents
from verifier.formats.network_json import network_to_json
from verifier.inference import probability, weight
from verifier.inference.factorisation import factorise
from verifier.inference.independence import check_independence
from verifier.model.network import Network
from verifier.model.rational import decimal_text, fraction_text, rational
from verifier.model.row import Row
from verifier.model.variable import Variable

NAMES = ("P", "G", "H")
FORK = (("P", "G"), ("P", "H"))
PARTY_TABLE = dict(
    zip(
        product((0, 1), repeat=3),
        ("0.248", "0.097", "0.112", "0.043", "0.016", "0.054", "0.099", "0.331"),
        strict=True,
    )
)
# The evidence, and what the text prints for the probability of H = 1.
PRINTED: tuple[tuple[dict[str, int], str], ...] = (
    ({}, "0.525"),
    ({"G": 0}, "0.364"),
    ({"P": 1}, "0.77"),
    ({"G": 0, "P": 1}, "0.77"),
)
_DRAWS_OF_TABLES = 3


def party_network() -> Network:
    """The printed table itself, as a network on the complete DAG."""
    return factorise(NAMES, PARTY_TABLE, combinations(NAMES, 2)).network


def _rounds_to(value: Fraction, printed: str) -> bool:
    return round(value, len(printed.partition(".")[2])) == rational(printed)


def _refuted(reason: str, network: Network, **question: Any) -> Finding:
    instance = {"network": network_to_json(network), **question}
    return Finding("refuted", "The instance shown", counterexample=Counterexample(reason, instance))


@claim(
    "blog.table",
    "Blog",
    "The four probabilities of the party example round to the printed ones.",
    formulas=(
        r"\Pr(h^1) \approx 0.525, \quad \Pr(h^1 \mid g^0) \approx 0.364",
        r"\Pr(h^1 \mid p^1) \approx 0.77, \quad \Pr(h^1 \mid g^0, p^1) \approx 0.77",
    ),
)
def table(_: Effort) -> Finding:
    network = party_network()
    values = [probability(network, {"H": 1}, given) for given, _ in PRINTED]
    for value, (given, printed) in zip(values, PRINTED, strict=True):
        if not _rounds_to(value, printed):
            reason = f"The probability is {decimal_text(value)}, and the text has {printed}."
            return _refuted(reason, network, query={"H": 1}, given=given)
    return Finding("proved", f"The four exact values: {', '.join(map(fraction_text, values))}")


@claim(
    "blog.independence",
    "Blog",
    "The table is a distribution with G and H independent given P, rounded to three places.",
    formulas=(r"\Pr(P, G, H) = \Pr(P) \Pr(G \mid P) \Pr(H \mid P)",),
)
def independence(_: Effort) -> Finding:
    fitted = factorise(NAMES, PARTY_TABLE, FORK)
    if not check_independence(fitted.network, "G", "H", "P"):
        return _refuted("G and H are dependent given P in the factorisation.", fitted.network)
    for world, printed in PARTY_TABLE.items():
        cell = dict(zip(NAMES, world, strict=True))
        if not _rounds_to(value := weight(fitted.network, cell), printed):
            reason = f"The factorisation has {decimal_text(value)} where the table has {printed}."
            return _refuted(reason, fitted.network, query=cell)
    scope = "All 8 cells of its factorisation along G <- P -> H round to the printed ones"
    if fitted.distance:
        by_guns = [probability(party_network(), {"H": 1}, {"P": 1, "G": g}) for g in (0, 1)]
        scope += (
            "; the rounded table itself is not independent: Pr(h1 | g, p1) is "
            f"{' against '.join(map(fraction_text, by_guns))}, "
            f"and the total variation is {fraction_text(fitted.distance)}"
        )
    return Finding("proved", scope)


@claim(
    "blog.chain-rule",
    "Blog",
    "Every distribution factorises along the complete DAG.",
    formulas=(r"\mu(x_1, \ldots, x_n) = \prod_{k=1}^{n} \mu(x_k \mid x_1, \ldots, x_{k-1})",),
)
def chain_rule(effort: Effort) -> Finding:
    parts = effort.pick(2, 4, 8)
    tables = 0
    for shape in ((2, 2, 2), (3, 3)):
        names = [f"X_{i}" for i in range(1, len(shape) + 1)]
        for joint in _distributions(shape, parts):
            tables += 1
            network = factorise(names, joint, combinations(names, 2)).network
            for world, expected in joint.items():
                cell = dict(zip(names, world, strict=True))
                if weight(network, cell, method="enumeration") != expected:
                    reason = f"The factorisation misses the table's {fraction_text(expected)}."
                    return _refuted(reason, network, query=cell)
    return Finding(
        "checked",
        f"All {tables:,} distributions in multiples of 1/{parts}, zeros included, "
        "on three binary and on two ternary variables",
    )


def _distributions(shape: Sequence[int], parts: int) -> Iterator[dict[Any, Fraction]]:
    worlds = list(product(*map(range, shape)))
    for shares in map(Counter, combinations_with_replacement(worlds, parts)):
        yield {world: Fraction(shares[world], parts) for world in worlds}


@claim(
    "blog.separation",
    "Blog",
    "d-separation implies independence, and a connected pair is dependent for some tables.",
    formulas=(r"\Pr(X, Y \mid Z) = \Pr(X \mid Z) \Pr(Y \mid Z)",),
)
def separation(effort: Effort) -> Finding:
    largest = effort.pick(3, 4, 5)
    rng = Random(0)
    separated: Counter[bool] = Counter()
    for parents in (dag for n in range(2, largest + 1) for dag in dag_parents(n)):
        networks = [_with_random_tables(rng, parents) for _ in range(_DRAWS_OF_TABLES)]
        for question in _questions(networks[0].names):
            result = check_independence(networks[0], **question)
            separated[result.separated] += 1
            if result.separated and not result.independent:
                return _refuted("x and y are separated, yet dependent.", networks[0], **question)
            connected_in_vain = not result.separated and result.independent
            if connected_in_vain and all(check_independence(n, **question) for n in networks[1:]):
                return Finding("undecided", f"No tables tried make {result.trail} a dependence")
    return Finding(
        "checked",
        f"Every pair and every given set in every DAG with up to {largest} vertices, up to "
        "isomorphism, with binary variables and seeded tables; Yes means separated",
        yes=separated[True],
        no=separated[False],
    )


def _questions(names: Sequence[str]) -> Iterator[Mapping[str, Any]]:
    for x, y in combinations(names, 2):
        others = [name for name in names if name not in (x, y)]
        for count in range(len(others) + 1):
            for given in combinations(others, count):
                yield {"x": x, "y": y, "given": list(given)}


def _with_random_tables(rng: Random, parents: Sequence[Sequence[int]]) -> Network:
    def row() -> Row:
        share = rng.randrange(1, 101)
        return Row.scaled([share, 101 - share], 101)

    return Network(
        Variable(
            f"X_{child}",
            (0, 1),
            [f"X_{parent}" for parent in own],
            {key: row() for key in product((0, 1), repeat=len(own))},
        )
        for child, own in enumerate(parents)
    )

"""Identities and inequalities on a region, perhaps about a procedure's acceptance probability.

A *sign* (f, strict) says that f > 0, or that f >= 0. Each goal is proved by showing that no real
point satisfies the signs of the region and those of the goal's opposite.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import prod
from typing import Any

from .guards import Fact, plainly, require, same, spend, step
from .polynomials import OPPOSITE, Polynomial, Reader, plain_polynomial, polynomial
from .reading import below, fields, rational, sized, typed

Sign = tuple[Polynomial, bool]


def signs(formula: Any, comparison: str) -> list[Sign]:
    if comparison == "=":
        return [(formula, False), (-1 * formula, False)]
    if comparison == "!=":
        return [(formula * formula, True)]
    return [(formula if ">" in comparison else -1 * formula, "=" not in comparison)]


class Statement:
    """Wherever the region's formulas are defined and hold, so are and do all the others."""

    def __init__(self, statement: Any, where: Any, values: Any, tree: Any) -> None:
        self.reader = Reader({x: plain_polynomial(v) for x, v in typed(values, dict).items()})
        self.region = [link for text in typed(where, list) for link in self.reader.relations(text)]
        self.assumed = len(self.reader.divisors)
        self.weights: dict[str, Polynomial] = {}
        if tree is not None:
            self.reader.values["acceptance"] = self._acceptance(typed(tree, list))
        self.needed_by_tree = len(self.reader.divisors)
        self.conclusions = [r for t in typed(statement, list) for r in self.reader.relations(t)]
        require(self.conclusions, "something is stated", "a relation", statement)
        self.premises = [(prod(self.reader.cleared(w)), ">=") for w in self.weights.values()]

    def _acceptance(self, tree: list[Any]) -> Polynomial:
        """A node is a verdict, or pairs of a weight and an earlier node. The root is the last."""
        chances: list[Polynomial] = []
        for node in tree:
            branches = [] if type(node) is bool else typed(node, list)
            total, chance = polynomial(int(type(node) is bool)), polynomial(int(node is True))
            for text, child in (sized(pair, 2) for pair in branches):
                if typed(text, str) not in self.weights:
                    self.weights[text] = self.reader.formula(text)
                total += self.weights[text]
                chance += self.weights[text] * chances[below(child, len(chances))]
            require(self.reader.cleared(total + -1)[0] == 0, "branch weights sum to 1", 1, total)
            chances.append(chance)
        return chances[below(len(chances) - 1, len(chances))]

    def goals(self) -> Iterator[list[Sign]]:
        """For each goal, the signs that must not hold together: divisors, weights, conclusions."""
        known = [sign for relation in self.region for sign in signs(*relation)]
        for index, divisor in enumerate(self.reader.divisors):
            if index >= self.assumed:
                yield known + signs(divisor, "=")
            known += signs(divisor, "!=")
        for formula, comparison in self.premises + self.conclusions:
            yield known + signs(formula, OPPOSITE[comparison])

    def holds_at(self, point: Any, relations: list[Any], divisors: int | None) -> bool:
        """Whether the relations hold at the point, and so many of the divisors are not 0 there."""
        values = {x: rational(value) for x, value in typed(point, dict).items()}
        defined = [(divisor, "!=") for divisor in self.reader.divisors[:divisors]]
        required = (sign for relation in defined + relations for sign in signs(*relation))
        return all(f.at(values) > 0 if strict else f.at(values) >= 0 for f, strict in required)


def check_proof(data: Any) -> Fact:
    *parts, point, refutations = fields(data, "statement where values tree point refutations")
    (statement, where, values, tree), stated = parts, Statement(*parts)
    inside = stated.holds_at(point, stated.region, stated.assumed)
    require(inside, "the point lies in the region", where, point)
    bound = tree is None or "acceptance" not in point | values
    require(bound, "only the tree gives `acceptance` a value", "no other", point | values)
    gaps = () if tree is None else ("that the tree is any particular program (see --against)",)
    text = ", ".join(statement) + " for the embedded tree" * len(gaps)
    text += f" with {plainly(values)}" if values else ""
    text += f" where {', '.join(where)}" if where else " everywhere"
    if refutations is None:
        runs = stated.holds_at(point, stated.premises, stated.needed_by_tree)
        require(runs, "the weights are probabilities at the point", "0 or more", point)
        true = stated.holds_at(point, stated.conclusions, None)
        require(not true, "the statement fails at the point", "a counterexample", point)
        return Fact(f"False or undefined at {plainly(point)}: {text}", gaps, "refuted")
    goals = list(stated.goals())
    for number, steps in enumerate(sized(refutations, len(goals))):
        with step(f"goal {number}"):
            _refute(goals[number], typed(steps, list))
    return Fact(f"{text}; the region contains {plainly(point)}", gaps)


def _refute(known: list[Sign], steps: list[Any]) -> None:
    """A step splits a case into f > 0, which comes next, and -f >= 0, or else closes it."""
    cases = [known]
    for number, rule in enumerate(steps):
        with step(f"step {number}"):
            spend(len(known))
            known = cases.pop(below(len(cases) - 1, len(cases)))
            if isinstance(rule, str):
                cases += [known + signs(plain_polynomial(rule), side) for side in ("<=", ">")]
            else:
                _contradict(known, typed(rule, list))
    same("every case is closed", 0, len(cases))


def _contradict(known: list[Sign], terms: list[Any]) -> None:
    """Terms c * s^2 * (known signs) are >= 0, so if one is > 0 they cannot add up to 0."""
    sums: dict[tuple[int, ...], Polynomial] = defaultdict(Polynomial)
    positive = False
    for coefficient, root, factors in (sized(term, 3) for term in terms):
        require(rational(coefficient) > 0, "a coefficient is positive", "more than 0", coefficient)
        indices = tuple(below(factor, len(known)) for factor in typed(factors, list))
        positive |= root == "1" and all(known[index][1] for index in indices)
        sums[indices] += plain_polynomial(root) * plain_polynomial(root) * rational(coefficient)
    require(positive, "some term is positive", "a product of strict signs", terms)
    for length in range(max(map(len, sums), default=0), 0, -1):
        spend(len(sums) * length)
        for indices in [indices for indices in sums if len(indices) == length]:
            sums[indices[:-1]] += sums.pop(indices) * known[indices[-1]][0]
    same("the terms add up to 0", polynomial(0), sums[()])

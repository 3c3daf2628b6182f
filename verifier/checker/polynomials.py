"""Polynomials in normal form, and a reader of formulas. No text is ever evaluated as Python."""

import re
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from math import prod
from typing import Any

from .guards import MALFORMED, require, shown, spend
from .reading import look_up, rational, typed

TOKEN = re.compile(r"[0-9]+(?:\.[0-9]+)?|\w+|[<>!]=|\S")
OPPOSITE = {"<": ">=", "<=": ">", "=": "!=", "!=": "=", ">=": "<", ">": "<="}


class Polynomial:
    """Coefficients by monomial: the sorted symbols, with repeats. It can stand for an integer."""

    numerator, denominator = property(lambda self: self), 1

    def __init__(self, terms: Iterable[tuple[tuple[str, ...], Any]] = ()) -> None:
        sums: dict[tuple[str, ...], Any] = {}
        for monomial, value in terms:
            sums[monomial] = sums[monomial] + value if monomial in sums else value
        self.terms = {monomial: value for monomial, value in sums.items() if value}

    def bit_length(self) -> int:
        """The memory that it takes, roughly."""
        digits = sum((c.numerator * c.denominator).bit_length() for c in self.terms.values())
        return int(digits) + 64 * sum(map(len, self.terms)) + 1000 * len(self.terms)

    def __add__(self, other: Any) -> "Polynomial":
        spend(len(self.terms) + len(polynomial(other).terms))
        return Polynomial([*self.terms.items(), *polynomial(other).terms.items()])

    def __mul__(self, other: Any) -> "Polynomial":
        spend(self.bit_length() * (other := polynomial(other)).bit_length() // 200_000)
        ours, theirs = self.terms.items(), other.terms.items()
        return Polynomial((tuple(sorted(m + n)), c * d) for m, c in ours for n, d in theirs)

    __radd__, __rmul__ = __add__, __mul__

    def __eq__(self, other: Any) -> bool:
        return self.terms == polynomial(other).terms

    def __repr__(self) -> str:
        terms = sorted(self.terms.items())
        return " + ".join("*".join([shown(Fraction(c)), *m]) for m, c in terms) or "0"

    def at(self, point: dict[str, Fraction]) -> Any:
        spend(self.bit_length() // 100 * max(map(len, [(), *self.terms])))
        return sum(c * prod(look_up(x, point) for x in m) for m, c in self.terms.items())

    def constant(self) -> Fraction | None:
        return None if any(self.terms) else Fraction(self.terms.get((), 0))


def polynomial(value: Any) -> Polynomial:
    return value if isinstance(value, Polynomial) else Polynomial([((), value)])


def symbol(name: str) -> Polynomial:
    return Polynomial([((name,), 1)])


class Reader:
    """Reads formulas. The symbol "/i" stands for 1 / divisors[i], which holds no such symbol."""

    def __init__(self, values: dict[str, Polynomial]) -> None:
        self.values, self.divisors = values, list[Polynomial]()

    def cleared(self, formula: Polynomial) -> tuple[Polynomial, Polynomial]:
        """The formula as a numerator and a product of divisors."""
        spend(len(self.divisors) * (20 + len(formula.terms)))
        denominator = polynomial(1)
        for index, divisor in enumerate(self.divisors):
            name, by_power = f"/{index}", defaultdict(list)
            for monomial, value in formula.terms.items():
                others = tuple(x for x in monomial if x != name)
                by_power[len(monomial) - len(others)].append((others, value))
            formula = Polynomial(by_power[0])
            for power in range(1, max(by_power) + 1):
                formula = formula * divisor + Polynomial(by_power[power])
                denominator *= divisor
        return formula, denominator

    def relations(self, text: Any) -> list[tuple[Polynomial, str]]:
        """Each link of a chain such as 0 < x <= 1: a polynomial with the sign of left - right."""
        self._tokens = ["the end", *reversed(TOKEN.findall(typed(text, str)))]
        left, links = self._sum(), list[tuple[Any, str]]()
        while not links or not self._take("the end"):
            comparison, right = self._expect(*OPPOSITE), self._sum()
            links.append((prod(self.cleared(left + -1 * right)), comparison))
            left = right
        return links

    def formula(self, text: Any) -> Polynomial:
        self._tokens = ["the end", *reversed(TOKEN.findall(typed(text, str)))]
        formula = self._sum()
        self._expect("the end")
        return formula

    def _take(self, *words: str) -> str:
        return self._tokens.pop() if self._tokens[-1] in words else ""

    def _expect(self, *words: str) -> str:
        found = self._tokens.pop()
        require(found in words, "syntax of a formula", " or ".join(words), found, MALFORMED)
        return found

    def _sum(self) -> Polynomial:
        terms = list(self._product().terms.items())
        while self._take("+") or self._tokens[-1] == "-":
            terms += self._product().terms.items()
        return Polynomial(terms)

    def _product(self) -> Polynomial:
        result = self._power()
        while operator := self._take("*", "/"):
            result *= self._power() if operator == "*" else self._inverse(self._power())
        return result

    def _power(self) -> Polynomial:
        base = -1 * self._power() if self._take("-") else self._atom()
        if not self._take("^"):
            return base
        count: Any = self._power().constant()
        whole = count is not None and count.denominator == 1 and abs(count) <= 10_000
        require(whole, "an exponent is a whole number", "-10000 to 10000", count, MALFORMED)
        return polynomial(prod([self._inverse(base) if count < 0 else base] * int(abs(count))))

    def _atom(self) -> Polynomial:
        if self._tokens[-1].isidentifier():
            return self.values.get(name := self._tokens.pop(), symbol(name))
        if self._take("("):
            inner = self._sum()
            self._expect(")")
            return inner
        whole, _, decimals = self._tokens.pop().partition(".")
        number = rational(f"{whole}{decimals}/1{'0' * len(decimals)}")
        return polynomial(number.numerator if number.denominator == 1 else number)

    def _inverse(self, formula: Polynomial) -> Polynomial:
        divisor, multiple = self.cleared(formula)
        if constant := divisor.constant():
            return multiple * (1 / constant)
        self.divisors += [] if divisor in self.divisors else [divisor]
        return multiple * symbol(f"/{self.divisors.index(divisor)}")


def plain_polynomial(text: Any) -> Polynomial:
    reader = Reader({})
    formula = reader.formula(text)
    require(not reader.divisors, "a polynomial divides by no symbol", "none", text, MALFORMED)
    return formula

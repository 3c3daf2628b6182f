"""Giving each parameter of a procedure its value, or a symbol of its own name."""

from __future__ import annotations

import inspect
import numbers
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from verifier.chance.source import Procedure
from verifier.chance.symbols import ExactInteger, Guarded
from verifier.chance.weights import exact
from verifier.model.errors import InputError, nearest
from verifier.model.rational import is_number
from verifier.model.rational_function import RationalFunction
from verifier.model.symbolic import Symbolic


def arguments_for(procedure: Procedure, values: Mapping[str, object]) -> dict[str, Any]:
    """The keyword arguments after `chance`. What has no value and no default stays a symbol."""
    parameters = _parameters(procedure)
    for name in values:
        if name not in parameters:
            hint = nearest(name, parameters)
            raise InputError(f"the procedure has no parameter {name!r}; {hint}")
    arguments = {}
    for name, parameter in parameters.items():
        value = values.get(name, parameter.default)
        if value is parameter.empty:
            value = RationalFunction.symbol(name)
        try:
            arguments[name] = value if _takes_text(parameter) else _argument(value)
        except InputError as error:
            raise InputError(f"parameter {name}: {error}") from None
    # So that q="1 - p" follows p="1/3".
    known = {name: v for name, v in arguments.items() if isinstance(v, ExactInteger | Fraction)}
    for name, value in arguments.items():
        if isinstance(value, Guarded) and not known.keys().isdisjoint(value.function.symbols):
            arguments[name] = _argument(value.function.substitute(known))
    return arguments


def _parameters(procedure: Procedure) -> dict[str, inspect.Parameter]:
    if not callable(procedure):
        raise InputError(f"a procedure is a function, not {procedure!r}")
    parameters = list(inspect.signature(procedure).parameters.values())
    if not parameters or parameters[0].kind is inspect.Parameter.KEYWORD_ONLY:
        raise InputError("a procedure takes the source of chance first: def decide(chance, ...)")
    return {p.name: p for p in parameters[1:] if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}


def _takes_text(parameter: inspect.Parameter) -> bool:
    has_word = isinstance(parameter.default, str) and not is_number(parameter.default)
    return has_word or parameter.annotation in (str, "str")


def _argument(value: object) -> object:
    """Numbers and formulas made exact. Anything else, such as a network, is passed as it is."""
    is_quantity = isinstance(value, str | numbers.Real | Decimal | Symbolic)
    if isinstance(value, bool) or not (is_quantity or hasattr(value, "free_symbols")):
        return value
    quantity = exact(value)
    if not isinstance(quantity, Fraction):
        return Guarded(quantity)
    return ExactInteger(quantity.numerator) if quantity.denominator == 1 else quantity

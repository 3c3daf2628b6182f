"""A table of sources and targets: equal answers row by row, and no source left out."""

import json
from collections import Counter
from inspect import signature
from itertools import islice
from typing import Any

from .families import FAMILIES
from .guards import Fact, require, same, shown, step
from .polynomials import polynomial
from .problems import PROBLEMS, Solved
from .reading import below, fields, look_up, numbered, sized, typed
from .relations import RELATIONS

ANSWERS = "equal answers"
ANY_TARGET = "that the targets come from any particular construction (see --replay)"
CANONICAL = json.JSONEncoder(sort_keys=True).encode


def answer(instance: Solved) -> bool | None:
    """None if it depends on indeterminates."""
    margin = (polynomial(instance.value) + -1 * instance.bound).constant()
    return None if margin is None else margin > 0


def check_sweep(data: Any) -> Fact:
    source, target, names, blocks, claim = fields(data, "source target relations blocks claim")
    solvers = look_up(source, PROBLEMS), look_up(target, PROBLEMS)
    known = RELATIONS.get(f"{source} to {target}", {})
    relations: dict[str, Any] = {ANSWERS: lambda x, y: answer(x) == answer(y)}
    relations |= {name: look_up(name, known) for name in numbered(names)}
    yes, no, failing = fields(claim, "yes no failing")
    holding = [name for name in relations if name not in numbered(failing)]
    rebuilt = any(name.startswith("Theorem") for name in holding)
    # Equal polynomials mean equal answers only by the count identity of a rebuilt network.
    counted = rebuilt and any(name.startswith("Pr =") for name in holding)
    answers, failed, families = Counter[bool | None](), set[str](), []
    for number, block in enumerate(typed(blocks, list)):
        family, size, rows = fields(block, "family size rows")
        fields(size, " ".join(x for x, n in typed(size, dict).items() if type(n) is int))
        for place, row in enumerate(typed(rows, list)):
            with step(f"block {number}, row {place}"):
                x, y = (solve(side) for solve, side in zip(solvers, sized(row, 2), strict=True))
                decided = None not in (answer(x), answer(y))
                require(decided or counted, "symbols need a count identity", "one", holding)
                for name in (name for name, relation in relations.items() if not relation(x, y)):
                    found = f"a failure, with the values {shown(x.value)} and {shown(y.value)}"
                    require(name in failing, "a row is as stated", name, found)
                    failed.add(name)
            answers[answer(x)] += 1
        families += [] if family is None else [covered(family, [row[0] for row in rows])]
    require(answers, "the table has a row", "1 or more", 0)
    same("counts of Yes and No", [answers[True], answers[False]], [typed(yes, int), typed(no, int)])
    require(failed >= {*failing}, "what is said to fail does", failing, sorted(failed))
    text = f"From {source} to {target}, in {yes} Yes, {no} No and {answers[None]} symbolic rows"
    lists = {"always": holding, "not always": failing, "whole families of sources": families}
    text += "".join(f"; {label}: {', '.join(items)}" for label, items in lists.items() if items)
    gaps = ("anything about a source that is not in the table", ANY_TARGET)[: 1 if rebuilt else 2]
    findings = {"families": families, "failing": failing, "two_sided": len(answers) > 1}
    return Fact(text, gaps, "refuted" if failing else "holds", findings)


def covered(family: Any, sources: list[Any]) -> str:
    name, size = sized(family, 2)
    generate = look_up(name, FAMILIES)
    parameters = list(signature(generate).parameters)
    values = [below(value, 64) for value in fields(size, " ".join(parameters))]
    wanted = Counter(map(CANONICAL, islice(generate(*values), len(sources) + 1)))
    found = Counter(map(CANONICAL, sources))
    odd = [*(found - wanted), *(wanted - found)][:1]
    require(not odd, "the sources are the whole family", f"each of the {name} once", odd)
    return " ".join([name, *(f"{x}={size[x]}" for x in parameters if size[x])])

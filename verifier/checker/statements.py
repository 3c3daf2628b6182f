"""Several facts in one certificate, and what they must be if it bears the name of a claim."""

from typing import Any

from .checking import check_fact
from .families import pairs, subsets
from .guards import Fact, require, step
from .reading import fields, look_up, sized, typed
from .relations import RELATIONS


def _proof(statement: str, where: str, verdict: str = "holds") -> dict[str, Any]:
    texts = {"statement": statement.split(", "), "where": where.split(", ")}
    return {"kind": "proof", "values": {}, "verdict": verdict, **texts}


def _sweep(pair: str, families: list[str], without: str = "", failing: str = "") -> list[Any]:
    """All that is known of the pair of problems is stated, except `without`."""
    source, target = pair.split(" to ")
    relations = [name for name in RELATIONS[pair] if name not in without.split(", ")]
    fact = {"kind": "sweep", "source": source, "target": target, "relations": relations}
    outcome = {"failing": failing.split(", ")} if failing else {"failing": [], "two_sided": True}
    return [{**fact, "families": families, **outcome}]


def _widths(n: int, arcs: list[list[int]]) -> dict[str, Any]:
    graph = {"vertices": list(map(str, range(n))), "directed": True, "edges": arcs}
    return {"kind": "width", "graph": graph, "ordered": True}


def _rule(formula: str, where: str, *cases: tuple[str, str]) -> list[dict[str, Any]]:
    return [_proof(f"acceptance = {formula}{then}", where + case) for case, then in cases]


# Lemma 8: the machine accepts with p, on m coins, and x = 2^-m.
_CHANGED, _YES = "p*(1 - x/2)", ", 1/2 + x <= p <= 1"
_BOUNDS = [(_YES, " >= 1/2 + 3*x/4 - x^2/2 >= 1/2 + x/4"), (", 0 <= p <= 1/2", " <= 1/2 - x/4")]
# Theorem 10: p is Pr(h | e), e is Pr(e) and q is the threshold.
_OTHERS = "e*(1 - p)*(1 - 2*q)/(2 - 2*q)"
_RULES = {
    "no-evidence": ("p*(1 - q/2) + (1 - p)*(1/2 - q/2) = 1/2 + (p - q)/2", "e = 1, 0 <= q <= 1"),
    "high-threshold": ("(1 - e)/2 + e*p/(2*q) = 1/2 + e*(p - q)/(2*q)", "1/2 <= q <= 1"),
    "low-threshold": (f"(1 - e)/2 + e*p + {_OTHERS} = 1/2 + e*(p - q)/(2 - 2*q)", "0 <= q < 1/2"),
}
_UNIT = ", 0 <= p <= 1, 0 <= e <= 1"
_MAJORITY = [(f"{_UNIT}, e*(p - q) {sign} 0", f" {sign} 1/2") for sign in (">", "<=")]
_GRAPHS = [f"graphs n={n} k={k}" for n in range(1, 6) for k in range(1, 5)]
_ALL_GRAPHS = [f"graphs n={n} k={k} symbolic=1" for n in (4, 8) for k in range(1, 5)]
_COLOURED = [f"coloured_graphs k={k} r={r} m={m}" for k, r, m in ("112", "212", "132", "221")]
_NETWORKS, _TABLEAU = ["two_variables"], "machine to inference"
_FEW, _TIGHT = ["machines branching=1 length=1 steps=2"], "2|Q||Γ| values"
_TWO_STEPS, _TWO_CELLS = ["machines branching=2 steps=2"], ["machines branching=1 steps=3 cells=2"]
_FORMULAS = [f"monotone_formulas n={n}" for n in range(1, 6)]

STATEMENTS: dict[str, list[dict[str, Any]]] = {
    "thm6.hardness": _sweep("clique to inference", _GRAPHS),
    "thm6.count": _sweep("clique to inference", _ALL_GRAPHS),
    "thm6.membership": _sweep("inference to clique", _NETWORKS),
    "lemma8.bounds.printed": [
        *_rule(_CHANGED, "0 < x <= 1/2", (_YES, "")),
        _proof(f"{_CHANGED} >= 1/2 + 1/(4*x)", "x = 1/2, p = 1", "refuted"),
        _proof(f"{_CHANGED} <= 1/2 - 1/(4*x)", "x = 1/2, p = 1/2", "refuted"),
    ],
    **dict.fromkeys(["lemma8.bounds", "lemma14.bounds"], _rule(_CHANGED, "0 < x <= 1/2", *_BOUNDS)),
    "lemma8.machines": _sweep("machine to machine", _TWO_STEPS, "equal values"),
    "prop9.hardness": _sweep("machine to machine", _TWO_STEPS, "Lemma 8's value"),
    **{f"thm10.{name}": _rule(*rule, (_UNIT, "")) for name, rule in _RULES.items()},
    "thm10.majority": [fact for rule in _RULES.values() for fact in _rule(*rule, *_MAJORITY)],
    "thm10.hardness.printed": _sweep(_TABLEAU, [], _TIGHT, "equal answers, equal values"),
    "thm10.hardness": _sweep(_TABLEAU, _TWO_STEPS, _TIGHT),
    "thm10.states.printed": _sweep(_TABLEAU, [], failing=_TIGHT),
    **dict.fromkeys(["thm10.size", "thm10.states"], _sweep(_TABLEAU, _FEW, _TIGHT)),
    "def11.widths": [_widths(n, arcs) for n in range(1, 6) for arcs in subsets(pairs(n))],
    "thm12.hardness": _sweep("chained_clique to inference", _COLOURED, "t(G) <= 2k"),
    "thm12.width.printed": _sweep("chained_clique to inference", _COLOURED[3:], "", "t(G) <= 2k"),
    "thm12.width": _sweep("chained_clique to inference", _COLOURED[3:], "t(G) <= 2k"),
    "thm12.membership": _sweep("inference to chained_clique", _NETWORKS),
    **dict.fromkeys(["thm16.hardness", "thm16.size"], _sweep(_TABLEAU, _TWO_CELLS, _TIGHT)),
    "slides.monotone-2sat": 2 * _sweep("circuit to inference", _FORMULAS),
    "slides.map": _sweep("circuit to explanation", [f"circuits n=3 k={k} gates=2" for k in "123"]),
    "planted.degree": [_proof("(k - 1) + (n - k)/2 = (n + k)/2 - 1", "1 <= k <= n")],
}


def check_facts(data: Any) -> Fact:
    name, parts = fields(data, "name facts")
    require(typed(parts, list), "there is a fact", "1 or more", 0)
    required = [{}] * len(parts) if name is None else look_up(name, STATEMENTS)
    facts = []
    for number, part in enumerate(sized(parts, len(required))):
        with step(f"fact {number}"):
            facts.append(fact := check_fact(part))
            found = part | (fact.findings or {}) | {"verdict": fact.verdict}
            for key, value in required[number].items():
                require(found.get(key) == value, "the named claim is stated", value, found.get(key))
    texts = list(dict.fromkeys(fact.established for fact in facts))
    gaps = tuple(dict.fromkeys(gap for fact in facts for gap in fact.not_established))
    verdict = "refuted" if any(fact.verdict == "refuted" for fact in facts) else "holds"
    gaps += () if name is None else (f"any part of {name} that goes beyond these facts",)
    heading = "These facts:" if name is None else f"The facts that {name} calls for:"
    return Fact("\n  - ".join([heading, *texts]), gaps, verdict)

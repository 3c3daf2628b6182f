"""Cooper's reduction: fair coins for the variables, an OR for each clause, and an AND of those."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product

from verifier import Network, Problem, Variable, reduction
from verifier.problems import PositiveInference


@dataclass(frozen=True)
class ThreeSat(Problem):
    n: int
    clauses: tuple  # each has three literals; -2 is "not x2"

    default_sizes = {"n": 3, "m": range(1, 9)}

    def solutions(self):
        for values in product([False, True], repeat=self.n):
            if all(any(values[abs(v) - 1] == (v > 0) for v in c) for c in self.clauses):
                yield values

    @classmethod
    def family(cls, n, m):
        triples = combinations(range(1, n + 1), 3)
        clauses = [c for triple in triples for c in product(*((v, -v) for v in triple))]
        return (cls(n, chosen) for chosen in combinations(clauses, m))


def gate(name, parents, holds):
    return Variable(name, [False, True], parents, rule=lambda *values: {holds(values): 1})


def clause_gate(name, clause):
    wanted = [v > 0 for v in clause]
    parents = [f"x{abs(v)}" for v in clause]
    return gate(name, parents, lambda got: any(a == b for a, b in zip(got, wanted, strict=True)))


@reduction(
    identity=lambda x, y: (y.value(), Fraction(x.count(), 2**x.n)),
    backward=lambda x, y, world: tuple(world[f"x{v}"] for v in range(1, x.n + 1)),
)
def cooper(x: ThreeSat) -> PositiveInference:
    coins = [Variable(f"x{v}", [False, True], table=["1/2", "1/2"]) for v in range(1, x.n + 1)]
    clauses = [clause_gate(f"c{i}", clause) for i, clause in enumerate(x.clauses)]
    formula = gate("formula", [clause.name for clause in clauses], all)
    return PositiveInference(Network([*coins, *clauses, formula]), {"formula": True})

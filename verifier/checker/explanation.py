"""The same elimination with other weights: maxima for MPE and MAP, polynomials for formulas."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from .elimination import eliminate, restricted, scalar, weight
from .guards import Fact, plainly, require, same, shown
from .inference import ANY_NETWORK, both, described, follow_plans, read_plan
from .networks import Event, Key, Network, read_network
from .polynomials import plain_polynomial, polynomial
from .reading import fields, look_up, rational, typed


@dataclass(order=True)
class Best:
    """A greatest weight and whether several choices attain it. Adding takes the greater."""

    value: int
    tied: bool = False

    def bit_length(self) -> int:
        return self.value.bit_length()

    def __add__(self, other: Any) -> "Best":
        other = other or Best(0)
        return Best(self.value, True) if self.value == other.value else max(self, other)

    def __mul__(self, other: Any) -> "Best":
        return self if other == 1 else Best(self.value * other.value, self.tied or other.tied)

    __radd__, __rmul__ = __add__, __mul__


def greatest(network: Network, given: Event, over: set[int], order: Key) -> tuple[Fraction, bool]:
    """The greatest Pr(h, e) over the assignments h to `over`, and whether only one attains it."""
    everything = {v: set(range(len(network.states[v]))) for v in over}
    factors, denominator = restricted(network, everything | given)
    summed = eliminate(factors, [v for v in order if v not in over])
    lifted = [(scope, {key: Best(x) for key, x in rows.items()}) for scope, rows in summed]
    best = scalar([((), {(): Best(1)}), *eliminate(lifted, [v for v in order if v in over])])
    return (Fraction(best.value, denominator), not best.tied) if best else (Fraction(0), False)


def check_explanation(data: Any) -> Fact:
    source, given, plans, claim = fields(data, "network given plans claim")
    assignment, *claimed, unique = fields(claim, "assignment joint probability unique")
    network, query = read_network(source), {v: [s] for v, s in typed(assignment, dict).items()}
    maximising, summing = (read_plan(network, plan) for plan in fields(plans, "maximum evidence"))
    over = {look_up(name, network.names) for name in assignment}
    best, alone = greatest(network, network.event(given), over, maximising[0])
    require(best, "the evidence is possible", "Pr(e) > 0", best)
    attained = weight(network, both(network, query, given), *maximising)
    same("the assignment is a best one", best, attained)
    posterior = best / weight(network, network.event(given), *summing)
    same("Pr(h, e) and Pr(h | e)", [best, posterior], [rational(text) for text in claimed])
    same("there is no tie", alone, unique)
    text = f"{described(network)}, with e = {plainly(given)}: h = {plainly(assignment)} is"
    text += f" {'the only' if alone else 'a'} best choice for those; Pr(h, e) = {shown(best)}"
    return Fact(f"{text}, Pr(h | e) = {shown(posterior)}", (ANY_NETWORK,))


def symbolic_entry(text: Any) -> Any:
    entry = plain_polynomial(text)
    return entry if entry.constant() is None else entry.constant()


def check_formula(data: Any) -> Fact:
    source, *question, claim = fields(data, "network query given plans claim")
    *found, text = follow_plans(read_network(source, symbolic_entry), *question)
    claimed = [plain_polynomial(formula) for formula in fields(claim, "joint evidence")]
    same("the polynomials Pr(h, e) and Pr(e)", [polynomial(value) for value in found], claimed)
    return Fact(text, (ANY_NETWORK, "for which values the entries are probabilities"))

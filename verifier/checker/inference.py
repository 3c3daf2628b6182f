"""Pr(h, e), Pr(e), their ratio, and its comparison with a threshold."""

from typing import Any

from .elimination import weight
from .guards import Fact, plainly, require, same, shown, step
from .networks import Event, Key, Network, read_network
from .reading import fields, look_up, numbered, rational

ANY_NETWORK = "that the network is any particular file (see --against)"


def check_inference(data: Any) -> Fact:
    *question, threshold, claim = fields(data, "network query given plans threshold claim")
    joint, evidence, text = follow_plans(read_network(question[0]), *question[1:])
    claimed = fields(claim, "joint evidence probability exceeds")
    same("Pr(h, e)", joint, rational(claimed[0]))
    same("Pr(e)", evidence, rational(claimed[1]))
    posterior = joint / evidence if evidence else None
    same("Pr(h | e)", posterior, None if claimed[2] is None else rational(claimed[2]))
    exceeds = None if threshold is None else joint > rational(threshold) * evidence
    same("Pr(h, e) > q Pr(e)", exceeds, claimed[3])
    text += f", Pr(h | e) = {shown(posterior)}" if evidence else ""
    if threshold is not None:
        text += f"; Pr(h, e) {'>' if exceeds else '<='} {shown(rational(threshold))} Pr(e)"
    return Fact(text, (ANY_NETWORK,))


def follow_plans(network: Network, query: Any, given: Any, plans: Any) -> tuple[Any, Any, str]:
    """Pr(h, e), Pr(e), and a sentence that states them."""
    joint_plan, evidence_plan = fields(plans, "joint evidence")
    with step("plan for Pr(h, e)"):
        joint = weight(network, both(network, query, given), *read_plan(network, joint_plan))
    with step("plan for Pr(e)"):
        evidence = weight(network, network.event(given), *read_plan(network, evidence_plan))
    text = f"{described(network)}, with h = {plainly(query)} and e = {plainly(given)}:"
    return joint, evidence, f"{text} Pr(h, e) = {shown(joint)}, Pr(e) = {shown(evidence)}"


def both(network: Network, query: Any, given: Any) -> Event:
    first, second = network.event(query), network.event(given)
    return first | {v: states & first.get(v, states) for v, states in second.items()}


def read_plan(network: Network, plan: Any) -> tuple[Key, Key]:
    order, conditioned = (
        tuple(look_up(name, network.names) for name in numbered(names))
        for names in fields(plan, "order conditioned")
    )
    count = len(network.names)
    require(len(order) == count, "a plan eliminates every variable", count, len(order))
    return order, conditioned


def described(network: Network) -> str:
    reading = "each row divided by its sum" if network.bayesian else "Pr being unnormalised weight"
    return f"In a network of {len(network.names)} variables, {reading}"

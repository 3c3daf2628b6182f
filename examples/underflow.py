"""Testing floating-point inference against exact answers: run `pytest examples/underflow.py`.

Multiplying probabilities works on small networks and underflows on large ones. Adding logarithms
works on both.
"""

import math
from itertools import product

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from verifier import probability, strategies
from verifier.testing import assert_close


def worlds(net, evidence):
    """Each world that agrees with the evidence, with its table entries as floats."""
    for states in product(*([evidence[v.name]] if v.name in evidence else v.states for v in net)):
        world = dict(zip(net.names, states, strict=True))
        rows = {v.name: net.row(v.name, [world[parent] for parent in v.parents]) for v in net}
        yield world, [float(rows[name][state]) for name, state in world.items()]


def share(weights, query):
    total = sum(weight for _, weight in weights)
    agreeing = sum(weight for world, weight in weights if query.items() <= world.items())
    return agreeing / total if total else math.nan


def by_products(net, query, evidence):
    return share([(world, math.prod(entries)) for world, entries in worlds(net, evidence)], query)


def by_logarithms(net, query, evidence):
    logs = [(w, math.fsum(map(math.log, e))) for w, e in worlds(net, evidence) if all(e)]
    largest = max(log for _, log in logs)
    return share([(world, math.exp(log - largest)) for world, log in logs], query)


UNDERFLOWS = pytest.mark.xfail(raises=AssertionError, strict=True, reason="the products underflow")


@pytest.mark.parametrize("infer", [by_logarithms, pytest.param(by_products, marks=UNDERFLOWS)])
@settings(max_examples=20, deadline=None, derandomize=True, phases=[Phase.generate])
@given(st.data())
def test_posterior(infer, data):
    net = data.draw(strategies.networks([5, 80], parents=1, dyadic=True, rare=True))
    query, evidence = data.draw(strategies.queries(net, observed=1))
    assert_close(infer(net, query, evidence), probability(net, query, evidence), rel="1e-9")

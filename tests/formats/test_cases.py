"""Small files, each with a known kind of fault in other readers."""

from fractions import Fraction
from itertools import product

import networkx as nx
import pytest

from verifier import (
    ImpossibleEvidence,
    InputError,
    explain,
    load,
    load_cnf,
    load_evidence,
    load_graph,
    probability,
)
from verifier.inference import weight


@pytest.mark.parametrize(
    ("file", "query", "expected"),
    [
        ("01-shuffled-rows.bif", {"C": "y"}, "9/25"),
        ("02-table-order.bif", {"C": "y"}, "9/20"),
        ("02-table-order-bar.bif", {"C": "y"}, "9/20"),
        ("03-table-order-v03.xml", {"C": "y"}, "9/25"),
        ("03-table-order-v02.xml", {"C": "y"}, "9/20"),
        ("06-exact-sum.bif", {"A": "p"}, "7/10"),
        ("11-comma-in-state.bif", {"B": "y"}, "1/2"),
        ("13-parent-order.uai", {"2": "0"}, "9/25"),
        ("13-function-order.uai", {"0": "0"}, "3/8"),
        ("20-default-row.bif", {"C": "y"}, "27/100"),
        ("21-parent-order.xdsl", {"C": "y"}, "9/25"),
        ("21-deterministic.xdsl", {"C": "y"}, "3/20"),
        ("21-noisymax.xdsl", {"C": "y"}, "62/125"),
        ("22-parent-order.net", {"C": "y"}, "9/25"),
        ("23-unnormalised.uai", {"0": "0"}, "1/4"),
    ],
)
def test_probability(cases, file, query, expected):
    network = load(cases / file, strict=True)
    assert probability(network, query) == Fraction(expected)
    assert not network.notes


def test_impossible_evidence(cases):
    with pytest.raises(ImpossibleEvidence):
        probability(load(cases / "04-impossible-evidence.bif"), {"C": "y"}, {"A": "y", "B": "n"})


def test_rounded_row_is_rescaled_and_keeps_its_written_sum(cases):
    network = load(cases / "05-rounded-row.bif")
    assert probability(network, {"A": "y"}, {"B": "p"}) == Fraction(2, 5)
    assert network.notes == ("rescaled 1 row of B, which missed 1 by 0.001",)
    assert network.table("B").row((0,)).written_sum == Fraction(999, 1000)
    with pytest.raises(InputError, match=r"line 13: variable 'B', row \(y\).* 0\.999.*strict"):
        load(cases / "05-rounded-row.bif", strict=True)


def test_underflow(cases):
    network = load(cases / "07-underflow.bif")
    evidence = {name: "y" for name in network.names if name != "H"}
    assert weight(network, evidence) == Fraction(2**40 + 1, 2 * 10**400)
    assert probability(network, {"H": "y"}, evidence) == Fraction(1, 2**40 + 1)


def test_map_is_not_mpe(cases):
    network = load(cases / "09-map-vs-mpe.bif")
    assert explain(network).assignment == {"A": "y", "B": "p"}
    assert explain(network, over=["A"]).assignment == {"A": "n"}


def test_missing_row(cases):
    with pytest.raises(InputError, match=r"line 18: 'C' has no row for \(n, n\)"):
        load(cases / "12-missing-row.bif")


def test_unnormalised_total(cases):
    assert weight(load(cases / "23-unnormalised.uai"), {}) == Fraction(2, 5)


def test_noisy_max_rows(cases):
    network = load(cases / "21-noisymax.xdsl")
    rows = [network.row("C", states)["y"] for states in product("yn", repeat=2)]
    assert rows == list(map(Fraction, ["0.82", "0.91", "0.1", "0.55"]))


def test_evidence_forms(cases):
    network = load(cases / "13-parent-order.uai")
    for form in ("plain", "counted"):
        assert load_evidence(cases / f"13-parent-order.{form}.evid", network) == {"2": "0"}
    several = cases / "13-parent-order.two-samples.evid"
    weights = [weight(network, load_evidence(several, network, sample)) for sample in (1, 2)]
    assert weights == [Fraction(9, 25), Fraction(57, 100)]
    for sample in (None, 0, 3):
        with pytest.raises(InputError, match="2 samples"):
            load_evidence(several, network, sample)


@pytest.mark.parametrize(
    ("file", "clauses", "models"),
    [
        ("15-percent-trailer.cnf", 2, 5),
        ("16-opposite-units.cnf", 3, 0),
        ("16-empty-clause.cnf", 2, 0),
        ("19-no-instance.cnf", 3, 0),
    ],
)
def test_formulas(cases, file, clauses, models):
    formula, notes = load_cnf(cases / file)
    assert (len(formula.clauses), notes) == (clauses, [])
    assert sum(map(formula.evaluate, product([False, True], repeat=formula.variables))) == models


def test_graphs(cases):
    assert nx.utils.graphs_equal(load_graph(cases / "18-header-crlf.g6")[0], nx.cycle_graph(5))
    assert max(map(len, nx.find_cliques(load_graph(cases / "19-sound.clq")[0]))) == 2
    assert load_graph(cases / "19-unsound.clq")[0].subgraph([1, 2, 4]).number_of_edges() == 3
    for file, cause in [("18-byte-out-of-range.g6", "not '5'"), ("18-truncated.g6", "takes 3")]:
        with pytest.raises(InputError, match=cause):
            load_graph(cases / file)

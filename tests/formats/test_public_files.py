"""Files that other tools wrote, against their published or independently computed answers."""

from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import log10

import networkx as nx
import pytest

from verifier import InputError, load, load_cnf, load_evidence, load_graph, marginals, probability
from verifier.inference import max_weight, weight

ASIA, DOG = Fraction("0.4359706"), Fraction("0.39583")
REFUSED = {
    "bif/carpo.agrum.bif": "noisy-MAX",
    "xdsl/pinball-influence-diagram.genie.xdsl": "'BusinessDecision' .* 'decision'",
    "xmlbif/burglary.bnj.xml": "sum to 0.991",
    **dict.fromkeys(["uai/asia.agrum.uai", "uai/dog.agrum.uai"], "ambiguous"),
    **dict.fromkeys(["xdsl/asia.agrum.xdsl", "xdsl/alarm.agrum.xdsl"], "ambiguous"),
}


@pytest.fixture
def public(shared):
    return shared / "public"


def first_state(network, name):
    return probability(network, {name: network[name].states[0]})


def logarithm(value):
    return log10(value.numerator) - log10(value.denominator)


def agrees_with_printed(value, printed):
    """Within half a unit of the sixth significant digit."""
    return (
        abs(Fraction(value) - Fraction(printed))
        <= Fraction(10) ** (Decimal(printed).adjusted() - 5) / 2
    )


def test_every_network_opens_or_is_refused_with_its_cause(public):
    folders = ["bif", "net", "xdsl", "xmlbif"]
    paths = [*public.glob("uai*/*.uai"), *(p for f in folders for p in (public / f).iterdir())]
    for path in paths:
        if cause := REFUSED.get(path.relative_to(public).as_posix()):
            with pytest.raises(InputError, match=cause):
                load(path)
        else:
            assert len(load(path)) >= 2
    assert len(paths) > 50


@pytest.mark.parametrize(
    ("file", "name", "expected"),
    [
        ("bif/asia.agrum.bif", "dyspnoea", ASIA),
        ("bif/asia.bnlearn.bif", "dysp", ASIA),
        ("bif/asia.javabayes.bif", "Dyspnea", ASIA),
        ("net/asia.agrum.net", "dysp", ASIA),
        ("net/asia.hugin.net", "D", ASIA),
        ("net/asia.unbbayes.net", "D", ASIA),
        ("xmlbif/asia.agrum.bifxml", "dysp", ASIA),
        ("xmlbif/asia.javabayes-v02.xml", "Dyspnea", ASIA),
        ("uai/asia.merlin.uai", "7", ASIA),
        ("uai/asia.tensorinference.uai", "7", ASIA),
        ("bif/dog.javabayes.bif", "dog_out", DOG),
        ("xmlbif/dog.agrum.bifxml", "dog-out", DOG),
        ("xmlbif/dog.javabayes-v02.xml", "dog_out", DOG),
        ("xmlbif/dog.spec-v03.xml", "dog-out", DOG),
        ("net/cancer.samiam.net", "D", Fraction("0.32")),
        ("uai/cancer.merlin.uai", "3", Fraction("0.32")),
    ],
)
def test_known_marginal(public, file, name, expected):
    assert first_state(load(public / file), name) == expected


@pytest.mark.parametrize(
    ("file", "name", "meant", "by_specification"),
    [
        ("uai/asia.agrum.uai", "7", ASIA, "0.3974534"),
        ("xdsl/asia.agrum.xdsl", "dysp", ASIA, "0.3974534"),
        ("uai/dog.agrum.uai", "2", DOG, "0.40563"),
    ],
)
def test_parent_order_settles_files_of_agrum(public, file, name, meant, by_specification):
    assert first_state(load(public / file, parent_order="agrum"), name) == meant
    standard = load(public / file, parent_order="standard")
    assert first_state(standard, name) == Fraction(by_specification)


@pytest.mark.parametrize(
    ("first", "second", "order", "tolerance"),
    [
        ("bif/alarm.bnlearn.bif", "net/alarm.bnlearn.net", None, "0"),
        ("bif/alarm.bnlearn.bif", "xmlbif/alarm.agrum.bifxml", None, "3e-7"),
        ("bif/alarm.bnlearn.bif", "xdsl/alarm.agrum.xdsl", "agrum", "3e-7"),
        (
            "xdsl/cancer-noisyor.genie.xdsl",
            "xdsl/cancer-noisyor-expanded.genie.xdsl",
            None,
            "2e-16",
        ),
    ],
)
def test_same_network_in_two_files(public, first, second, order, tolerance):
    one, other = load(public / first), load(public / second, parent_order=order)
    for variable in one:
        for states in product(*(one[parent].states for parent in variable.parents)):
            given = dict(zip(variable.parents, states, strict=True))
            row = other.row(variable.name, [given[p] for p in other[variable.name].parents])
            for state, entry in one.row(variable.name, states).items():
                assert abs(entry - row[state]) <= Fraction(tolerance)


@pytest.mark.parametrize("name", ["Promedus_24", "Promedus_30", "Promedus_33", "Pedigree_11"])
def test_competition_answers(public, name):
    network = load(public / f"uai/{name}.uai")
    assert network.normalised
    derived = load(public / f"uai-derived/{name}.bayes.uai")
    assert network == derived
    evidence = load_evidence(public / f"uai/{name}.uai.evid", network)
    published = (public / f"uai/{name}.uai.PR").read_text().split()[1]
    assert agrees_with_printed(logarithm(weight(network, evidence)), published)
    posteriors = marginals(network, evidence)
    words = iter((public / f"uai/{name}.uai.MAR").read_text().split()[2:])
    for variable in network:
        printed = [next(words) for _ in range(int(next(words)))]
        if variable.name not in evidence:
            for state, text in zip(variable.states, printed, strict=True):
                assert agrees_with_printed(posteriors[variable.name][state], text)


def test_other_answers_under_evidence(public):
    asia = load(public / "uai/asia.merlin.uai")
    evidence = load_evidence(public / "uai/asia.merlin.uai.evid", asia)
    assert weight(asia, evidence) == Fraction(2757251, 25000000)
    promedus = load(public / "uai/Promedus_24.uai")
    evidence = load_evidence(public / "uai/Promedus_24.samplecount.evid", promedus)
    assert float(max_weight(promedus, evidence, None)) == pytest.approx(7.900840966e-7, 1e-9, 0)
    pedigree = load(public / "uai/pedigree1.merlin.uai")
    evidence = load_evidence(public / "uai/pedigree1.merlin.uai.evid", pedigree)
    assert round(logarithm(weight(pedigree, evidence)), 7) == -17.9320526


@pytest.mark.parametrize(
    ("file", "vertices", "edges", "clique"),
    [
        ("dimacs-graph/johnson8-2-4.clq", 28, 210, 4),
        ("dimacs-graph/johnson8-2-4.weighted.clq", 28, 210, 4),
        ("dimacs-graph/hamming6-4.clq", 64, 704, 4),
        ("dimacs-graph/myciel3.col", 11, 20, 2),
        ("dimacs-graph/myciel4.col", 23, 71, 2),
        ("dimacs-graph/queen5_5.col", 25, 160, 5),
        ("dimacs-graph/huck.col", 74, 301, 11),
        ("dimacs-graph/johnson8-4-4.clq", 70, 1855, 14),
        ("dimacs-graph/MANN_a9.clq", 45, 918, None),
        ("dimacs-graph/keller4.clq", 171, 9435, None),
        ("dimacs-graph/C125.9.clq", 125, 6963, None),
        ("pace/PetersenGraph.gr", 10, 15, 2),
    ],
)
def test_graphs(public, file, vertices, edges, clique):
    graph, _ = load_graph(public / file)
    assert (list(graph), graph.number_of_edges()) == (list(range(vertices)), edges)
    if clique:
        assert nx.max_weight_clique(graph, weight=None)[1] == clique


@pytest.mark.parametrize(("name", "models"), [("uf20-01", 8), ("uuf50-01", 0), ("uf50-01", None)])
def test_satlib(public, name, models):
    def count(clauses, free):
        if not clauses:
            return 2**free
        shortest = min(clauses, key=len)
        return sum(
            count([[x for x in c if x != -literal] for c in clauses if literal not in c], free - 1)
            for literal in ((shortest[0], -shortest[0]) if shortest else ())
        )

    formula, notes = load_cnf(public / f"cnf/{name}.cnf")
    found = count(formula.clauses, formula.variables)
    assert (found > 0 if models is None else found == models) and not notes

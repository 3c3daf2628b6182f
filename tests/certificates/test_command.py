"""From a command with --certificate to `verifier check` and each of its options."""

import json
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
RAIN, GARDEN, WALK = (EXAMPLES / name for name in ("rain.bif", "garden.bif", "walk.json"))
MAJORITY = f"{EXAMPLES / 'majority.py'}:majority"
QUESTION = ["--query", "rain=yes", "--given", "wet=yes"]
USER_FILE = """
from dataclasses import dataclass
import networkx as nx
from verifier import reduction
from verifier.problems import Clique

@dataclass(frozen=True)
class Mine(Clique):
    pass

@reduction
def to_mine(x: Clique) -> Mine:
    raise SystemError("the sweep started")

@reduction
def add_apex(x: Clique) -> Clique:
    graph = x.graph.copy()
    graph.add_edges_from((x.n, v) for v in x.graph)
    return Clique(graph, x.k + 1)

@reduction
def unchanged(x: Clique) -> Clique:
    return x

@reduction
def one_more(x: Clique) -> Clique:
    return Clique(x.graph, x.k + 1)

@reduction(parameter=lambda k: k - 1)
def wrong_bound(x: Clique) -> Clique:
    return x

@reduction
def crashes(x: Clique) -> Clique:
    raise ValueError("no")
"""


@pytest.fixture
def certified(cli, tmp_path):
    """Run a command with --certificate, and give the file's path."""

    def run(*words, exit=0):
        path = tmp_path / "certificate.json"
        done = cli(*words, "--certificate", path)
        assert done.exit == exit, done.err
        return path

    return run


@pytest.fixture
def user_file(tmp_path):
    (tmp_path / "mine.py").write_text(USER_FILE)
    return tmp_path / "mine.py"


def test_an_inference_certificate_from_start_to_end(cli, certified):
    path = certified("infer", RAIN, *QUESTION, "--threshold", "2/3")
    certificate = json.loads(path.read_text())
    assert certificate["format"] == 1
    claim = {"probability": "2/3", "evidence": "6/25", "joint": "4/25", "exceeds": False}
    assert certificate["claim"] == claim
    run = cli("check", path, "--json")
    [report] = run.json["certificates"]
    assert (run.exit, run.json["valid"]) == (0, True)
    assert report == {
        "file": str(path),
        "valid": True,
        "verdict": "holds",
        "established": "In a network of 2 variables, each row divided by its sum, with "
        "h = {rain = [yes]} and e = {wet = [yes]}: Pr(h, e) = 4/25, Pr(e) = 6/25, "
        "Pr(h | e) = 2/3; Pr(h, e) <= 2/3 Pr(e)",
        "not_established": ["that the network is any particular file (see --against)"],
        "reason": None,
    }
    tied = cli("check", path, "--against", RAIN, *QUESTION, "--threshold", "4/6", "--json")
    assert (tied.exit, tied.json["certificates"][0]["not_established"]) == (0, [])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--against", GARDEN], "--against"),
        (["--query", "rain=no", "--given", "wet=yes"], "--query: expected rain=no, found rain=yes"),
        (["--query", "rain=yes"], "--given: expected nothing, found wet=yes"),
        (["--given", "wet=yes,no"], "--given"),
        (["--given", "snow=yes"], "--given"),
        (["--threshold", "0.51"], "--threshold: expected 51/100, found 1/2"),
        (["--statement", "1 > 0"], "no --statement"),
        (["--replay", "clique-to-inference"], "no table"),
    ],
)
def test_another_question_is_a_mismatch(cli, certified, options, cause):
    path = certified("infer", RAIN, *QUESTION, "--threshold", "1/2")
    run = cli("check", path, *options, "--json")
    assert (run.exit, run.json["valid"]) == (1, False)
    assert cause in run.json["certificates"][0]["reason"]


@pytest.mark.parametrize(
    "options", [["--query", "rain"], ["--threshold", "x"], ["--against", "no"]]
)
def test_a_bad_option_is_bad_usage(cli, certified, options):
    assert cli("check", certified("infer", RAIN, *QUESTION), *options).exit == 2


def test_against_sees_one_changed_entry_and_ignores_the_format(cli, certified, tmp_path):
    path = certified("infer", RAIN, "--query", "rain=yes")
    cli("convert", RAIN, tmp_path / "rain.json")
    assert cli("check", path, "--against", tmp_path / "rain.json").exit == 0
    certificate = json.loads(path.read_text())
    certificate["network"]["variables"][1]["rows"][0][1] = ["1/2", "1/2"]
    path.write_text(json.dumps(certificate))
    assert cli("check", path).exit == 0
    run = cli("check", path, "--against", RAIN)
    assert run.exit == 1 and "variable 'wet' differ" in run.out


def test_rounded_rows_are_embedded_as_written(cli, certified, tmp_path):
    network = tmp_path / "die.bif"
    network.write_text(
        "network n {} variable d { type discrete [3] { a, b, c }; }"
        "probability (d) { table 0.33333, 0.33333, 0.33333; }"
    )
    path = certified("infer", network, "--query", "d=a")
    certificate = json.loads(path.read_text())
    assert certificate["network"]["variables"][0]["rows"] == [[[], ["33333/100000"] * 3]]
    assert certificate["claim"]["probability"] == "1/3"
    assert cli("check", path, "--against", network).exit == 0


def test_the_weights_of_a_markov_network_are_not_rescaled(cli, certified, tmp_path):
    network = tmp_path / "loop.uai"
    network.write_text("MARKOV 3 2 2 2 4 2 0 1 2 1 2 2 0 2 1 0" + " 4 2 1 1 2" * 3 + " 2 3 1")
    path = certified("infer", network, "--given", "0=0")
    assert json.loads(path.read_text())["claim"]["evidence"] == str(3 * (8 + 2 + 2 + 2))
    run = cli("check", path, "--against", network)
    assert run.exit == 0 and "unnormalised" in run.out


@pytest.mark.parametrize(
    ("command", "options"),
    [
        (["infer", GARDEN, "--marginals", "--given", "wet=yes"], QUESTION),
        (["infer", GARDEN, "--given", "slugs=some,many"], ["--given", "slugs=many,some"]),
        (["infer", RAIN, "--query", "wet=no", "--given", "wet=yes"], ["--given", "wet=yes"]),
        (["explain", GARDEN, "--given", "wet=yes"], ["--given", "wet=yes"]),
        (["explain", RAIN, "--over", "rain", "--given", "wet=yes"], QUESTION),
        (["width", GARDEN], []),
    ],
)
def test_each_certificate_about_a_network_is_tied_to_its_file(cli, certified, command, options):
    path = certified(*command)
    assert cli("check", path, "--against", command[1], *options).exit == 0
    assert cli("check", path, "--against", {RAIN: GARDEN, GARDEN: RAIN}[command[1]]).exit == 1


def test_a_width_of_a_graph(cli, certified, tmp_path):
    cycle, path_graph = tmp_path / "cycle.gr", tmp_path / "path.gr"
    cycle.write_text("p tw 4 4\n1 2\n2 3\n3 4\n4 1\n")
    path_graph.write_text("p tw 4 3\n1 2\n2 3\n3 4\n")
    path = certified("width", cycle)
    run = cli("check", path, "--against", cycle)
    assert run.exit == 0 and "2 <= pathwidth <= 2, 2 <= treewidth <= 2" in run.out
    assert "only the certificate has the edge" in cli("check", path, "--against", path_graph).out


def test_a_machine(cli, certified, tmp_path):
    path = certified("accept", "machine", WALK, "--steps", 3, "--input", "001")
    run = cli("check", path, "--against", WALK)
    assert run.exit == 0 and "with probability 1/4" in run.out
    (tmp_path / "other.json").write_text(WALK.read_text().replace('"L"', '"S"'))
    assert cli("check", path, "--against", tmp_path / "other.json").exit == 1


@pytest.mark.parametrize(
    ("statement", "where", "exit"),
    [
        ("3*x/4 - x**2/2 >= x/4", "0 < x <= 1/2", 0),
        ("x*(1 - x) <= 0.25", "0 <= x <= 3/4", 0),
        ("x*(1 - x) < 1/4", "0 <= x <= 3/4", 1),
        ("x/x + 1/(1 + 1/x) > 1 and x^-2 > 0", "x > 0", 0),
        ("x/x = 1", "x >= 0", 1),
        ("x > 0", "1/x > 0", 0),
        ("(x^2 - 1)/(x - 1) == x + 1", "x != 1", 0),
        ("x² + lambda² ≥ 2·x·lambda - 1e-3", "x = x", 0),
        ("x*y <= 1/4", "x + y = 1", 0),
    ],
)
def test_proofs_and_counterexamples(cli, certified, statement, where, exit):
    path = certified("prove", statement, "--where", where, exit=exit)
    run = cli("check", path, "--statement", statement, "--where", where, "--json")
    assert (run.exit, run.json["certificates"][0]["verdict"]) == (0, ["holds", "refuted"][exit])


def test_the_statement_is_certified_in_the_users_words(cli, certified):
    path = certified("prove", "(x + y)**2 >= 4*x*y")
    assert "(x + y)^2 >= 4*x*y everywhere" in cli("check", path).out


@pytest.mark.parametrize(
    ("options", "exit"),
    [
        (["--statement", "2*x^2 <= 2*x", "--where", "x <= 1", "--where", "x >= 0"], 0),
        (["--where", "0 <= x <= 1"], 0),
        (["--statement", "x^2 <= x"], 1),
        (["--statement", "x^2 < x", "--where", "0 <= x <= 1"], 1),
        (["--statement", "x^3/x <= x", "--where", "0 <= x <= 1"], 1),
        (["--statement", "x^2 <= x", "--where", "0 <= x <= 2"], 1),
        (["--query", "x=1"], 1),
        (["--against", RAIN], 1),
    ],
)
def test_a_statement_is_compared_with_its_region(cli, certified, options, exit):
    path = certified("prove", "x^2 <= x", "--where", "0 <= x <= 1")
    assert cli("check", path, *options).exit == exit


def test_a_procedure(cli, certified, tmp_path):
    goal = ["acceptance > p", "--where", "1/2 < p < 1"]
    path = certified("accept", "procedure", MAJORITY, "runs=3,5", "--prove", *goal)
    assert cli("check", path, "--against", MAJORITY, "--statement", *goal).exit == 0
    (tmp_path / "once.py").write_text("def once(chance, p, runs):\n    return chance.flip(p)\n")
    assert cli("check", path, "--against", tmp_path / "once.py").exit == 1
    path = certified("accept", "procedure", MAJORITY, "runs=1", "--prove", *goal, exit=1)
    assert "valid, refuted" in cli("check", path).out
    path = certified("accept", "procedure", MAJORITY, "runs=3", "p=2/3")
    assert cli("check", path, "--statement", "acceptance = 20/27").exit == 0


@pytest.mark.parametrize(
    ("name", "sizes", "family"),
    [
        ("clique-to-inference", "n=1..3 k=0..3", "graphs n=3 k=3"),
        ("clique-to-inference", "n=5 k=1..3 --symbolic", "graphs n=5 k=3 symbolic=1"),
        ("clique-to-inference", "n=4 k=3 --classes", None),
        ("inference-to-clique", "n=1..3 --random 8", None),
        ("chained-clique-to-inference", "k=1..2 r=1 m=2", "coloured_graphs k=2 r=1 m=2"),
        ("chained-clique-to-inference", "k=1..2 r=1..2 m=2 --random 25", None),
        ("chained-clique-to-inference", "k=1 r=3 m=2 --symbolic", "k=1 r=3 m=2 symbolic=1"),
        ("inference-to-chained-clique", "n=1..3 --random 8", None),
        ("machine-to-inference", "k=1 branching=1", "machines branching=1 length=1 steps=1"),
        ("bounded-machine-to-inference", "s=1 t=2 branching=1", "steps=2 cells=1"),
        ("compress-machine", "k=1 b=2 branching=1", None),
        ("monotone-2sat-to-inference", "n=3", "monotone_formulas n=3"),
        ("monotone-2sat-to-and-inference", "n=3", "monotone_formulas n=3"),
        ("emajsat-to-map", "n=2 k=0..2 gates=2", "circuits n=2 k=1 gates=2"),
    ],
)
def test_each_built_in_reduction(cli, certified, name, sizes, family):
    path = certified("sweep", name, *sizes.split(), "--jobs", 1)
    run = cli("check", path, "--replay", name)
    assert run.exit == 0, run.out
    assert family in run.out if family else "whole families" not in run.out


def test_a_sweeps_certificate_does_not_depend_on_the_jobs(certified):
    sweep = ["sweep", "clique-to-inference", "n=3..4", "k=3", "--random", 20, "--jobs"]
    assert certified(*sweep, 1).read_bytes() == certified(*sweep, 2).read_bytes()


def test_a_size_that_is_too_large_is_sampled_and_not_called_whole(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("verifier.certify.sweeps.MOST_ROWS_OF_A_SIZE", 50)
    path = tmp_path / "c.json.gz"
    run = cli("sweep", "clique-to-inference", "n=3..4", "k=3", "--jobs", 1, "--certificate", path)
    assert "40 of 64 at n=4 k=3" in run.err
    assert "whole families of sources: graphs n=3 k=3\n" in cli("check", path).out


def test_a_users_own_problem_is_refused_before_the_sweep(cli, user_file, tmp_path):
    run = cli("sweep", f"{user_file}:to_mine", "--certificate", tmp_path / "c.json")
    assert run.exit == 2 and "no certificate about Mine" in run.err and "started" not in run.err


def test_replay_ties_a_table_to_a_users_reduction(cli, certified, user_file):
    path = certified("sweep", f"{user_file}:add_apex", "n=1..3", "k=1..2", "--jobs", 1)
    assert "(see --replay)" in cli("check", path).out
    run = cli("check", path, "--replay", f"{user_file}:add_apex")
    assert run.exit == 0 and "(see --replay)" not in run.out
    for other, cause in [
        (f"{user_file}:unchanged", "block 0, row 0: the target is not what unchanged makes"),
        (f"{user_file}:crashes", "crashes fails on the source"),
        ("clique-to-inference", "the table from clique to clique"),
    ]:
        run = cli("check", path, "--replay", other)
        assert run.exit == 1 and cause in run.out


def test_a_counterexample_to_a_reduction(cli, certified, user_file):
    path = certified("sweep", f"{user_file}:one_more", "--jobs", 1, exit=1)
    run = cli("check", path, "--replay", f"{user_file}:one_more", "--json")
    assert (run.exit, run.json["certificates"][0]["verdict"]) == (0, "refuted")


def test_a_counterexample_that_no_kind_can_state_leaves_a_note(cli, user_file, tmp_path):
    run = cli(
        "sweep", f"{user_file}:wrong_bound", "--jobs", 1, "--certificate", tmp_path / "c.json"
    )
    assert run.exit == 1 and "only that two answers differ" in run.err
    assert not (tmp_path / "c.json").exists()

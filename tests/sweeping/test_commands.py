import gzip
import io
import json
import shlex
import sys
from pathlib import Path

import pytest

from verifier import load, probability

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
TRIANGLE = "p edge 4 4\ne 1 2\ne 1 3\ne 2 3\ne 3 4\n"
OWN = {"vertex_cover": ["n=1..4"], "cooper": [], "list_colouring": ["k=2..3", "m=1"]}


@pytest.fixture
def write(tmp_path):
    def written(name, text):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return written


@pytest.mark.parametrize("name", OWN)
def test_the_examples_hold(cli, name):
    run = cli("sweep", EXAMPLES / f"{name}.py", *OWN[name], "--jobs", 1, "--json")
    assert (run.exit, run.json["verdict"]) == (0, "holds")


@pytest.mark.parametrize("name", [*OWN, "broken"])
def test_the_examples_are_short(name):
    assert len((EXAMPLES / f"{name}.py").read_text().splitlines()) < 50


def test_a_counterexample_is_replayed_in_each_of_its_forms(cli, write, tmp_path):
    broken, saved = EXAMPLES / "broken.py", tmp_path / "saved.json"
    run = cli("sweep", broken, "--save", saved, "--json")
    found = run.json["counterexample"]
    assert (run.exit, found["size"]) == (1, {"n": 2, "k": 1})
    for path in (saved, write("whole.json", run.out), write("found.json", json.dumps(found))):
        replayed = cli("reduce", broken, path, "--json")
        assert (replayed.exit, replayed.json["agree"]) == (1, False)
    assert cli("reduce", broken, saved, "k=2").exit == 0


def test_cooper_with_or_for_and_never_holds(cli, write):
    text = (EXAMPLES / "cooper.py").read_text().replace("clauses], all)", "clauses], any)")
    path = write("cooper_or.py", text)
    assert cli("sweep", path, "m=1..7", "--answers-only", "--jobs", 1).exit == 3
    assert cli("sweep", path, "m=1..7", "--json").json["counterexample"]["check"] == "identity"
    assert cli("sweep", path, "m=8", "--answers-only", "--json").json["verdict"] == "refuted"


def test_a_file_with_several_reductions(cli, write):
    more = """
from verifier.reductions.clique_to_inference import clique_to_inference

@reduction
def one_short(x: VertexCover) -> VertexCover:
    print("noise")
    return VertexCover(x.graph, x.budget - 1)

chain = clique_to_cover >> one_short
"""
    path = write("several.py", (EXAMPLES / "vertex_cover.py").read_text() + more)
    run = cli("sweep", path, "n=1..3", "--json")
    verdicts = {each["reduction"]: each["verdict"] for each in run.json["reductions"]}
    assert verdicts == {"clique_to_cover": "holds", "chain": "refuted"}
    assert (run.exit, run.json["counterexample"]["link"]) == (1, "one_short")
    assert cli("sweep", f"{path}:clique_to_cover", "n=1..3").exit == 0
    assert "choose one" in cli("reduce", path, write("g.clq", TRIANGLE), "k=3").err


def test_with_no_reduction_the_built_in_ones_are_listed(cli):
    assert "n=1..5 k=1..4" in cli("sweep").out


def test_the_symbolic_sweep_is_exhaustive(cli):
    result = cli("sweep", "clique-to-inference", "n=8", "k=3", "--symbolic", "--json").json
    assert (result["verdict"], result["exhaustive"]) == ("holds", True)
    assert result["sizes"][0]["graphs"] == 2**28
    assert cli("sweep", "clique-to-inference", "n=2", "k=3", "--symbolic").exit == 3


def test_limits_leave_a_question_undecided(cli, write):
    symbolic = ("sweep", "clique-to-inference", "--symbolic", "--json")
    assert "time limit" in cli(*symbolic, "n=24", "k=7", "--timeout", 0.1).json["error"]
    run = cli(*symbolic, "n=5,101", "k=3")
    assert (run.exit, [size["size"]["n"] for size in run.json["sizes"]]) == (3, [5])
    assert cli("reduce", "clique-to-inference", write("g.clq", TRIANGLE), "k=1000000").exit == 3


@pytest.mark.parametrize("form", ["plain", "windows", "gzip", "pipe"])
def test_graph6_streams(cli, write, monkeypatch, form):
    text = b"Bw\nBg\n\nC~\nB?\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text)))
    path = {
        "plain": write("graphs", text),
        "windows": write("graphs.g6", b"\xef\xbb\xbf>>graph6<<" + text.replace(b"\n", b"\r\n")),
        "gzip": write("graphs.g6.gz", gzip.compress(text)),
        "pipe": "-",
    }[form]
    result = cli("sweep", "clique-to-inference", "k=2..3", "--instances", path, "--json").json
    counts = {tuple(size["size"].values()): (size["yes"], size["no"]) for size in result["sizes"]}
    assert counts == {(3, 2): (2, 1), (3, 3): (1, 2), (4, 2): (1, 0), (4, 3): (1, 0)}


def test_a_bad_graph6_line_is_named(cli, write):
    run = cli("sweep", "clique-to-inference", "--instances", write("g.g6", "Bw\nBww\n"))
    assert run.exit == 2 and "g.g6, line 2" in run.err


def test_a_folder_of_instances(cli, write):
    saved = {"problem": "Clique", "graph": {"vertices": 2, "edges": [[0, 1]]}, "k": 2}
    write("set/a.clq", TRIANGLE + "e 1 1\n")
    write("set/b.json", json.dumps(saved))
    folder = write("set/README.md", "# Graphs").parent
    result = cli("sweep", "clique-to-inference", "k=3..4", "--instances", folder, "--json").json
    assert (result["verdict"], result["yes"], result["no"]) == ("holds", 2, 1)
    assert any("README.md" in note for note in result["notes"])
    assert any("loop" in note for note in result["notes"])


def test_reduce_goes_there_and_back(cli, write, tmp_path):
    out, graph = tmp_path / "target.json", tmp_path / "graph.clq"
    run = cli(
        "reduce", "clique-to-inference", write("g.clq", TRIANGLE), "k=3", "--out", out, "--json"
    )
    assert run.json["source"].items() >= {"answer": True, "parameter": 3}.items()
    assert run.json["target"].items() >= {"parameter": 7, "probability": "3/32"}.items()
    assert str(probability(load(out), {"X_C": "True"})) == "3/32"
    assert cli("reduce", "inference-to-clique", out, "--out", graph, "--json").json["agree"]
    assert cli("reduce", EXAMPLES / "vertex_cover.py", write("h.clq", TRIANGLE), "k=4").exit == 0
    # One entry for each row of X_i_j, each state of X_i, and the row of X_C that is true.
    assert graph.read_text().startswith(f"p edge {3 * 16 + 3 * 4 + 1} ")


def test_reduce_reads_a_question_and_writes_a_network(cli, write, tmp_path):
    rain, question = EXAMPLES / "rain.bif", ["--query", "rain=yes", "--given", "wet=yes"]
    run = cli("reduce", "inference-to-clique", rain, *question, "--json")
    assert run.json["source"]["probability"] == "2/3"
    contradiction = cli(
        "reduce", "inference-to-clique", rain, *question, "--given", "rain=no", "--json"
    )
    assert contradiction.json["target"]["answer"] is False
    out = tmp_path / "network.bif"
    assert (
        cli("reduce", "clique-to-inference", write("g.clq", TRIANGLE), "k=2", "--out", out).exit
        == 0
    )
    assert str(probability(load(out), {"X_C": "True"})) == "1/2"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("sweep clique-to-inferense", "did you mean 'clique-to-inference'"),
        ("sweep clique-to-inference n=1-7", "n=1..7"),
        ("sweep clique-to-inference n=5..3", "is empty"),
        ("sweep clique-to-inference n=0", "from 1 to 12"),
        ("sweep clique-to-inference n=3 n=4", "given twice"),
        ("sweep clique-to-inference --symbolic --random 5", "cannot be combined"),
        ("sweep inference-to-clique --labelled", "not labelled"),
        ("sweep clique-to-inference n=3 --instances GRAPH", "comes from the instances"),
        ("sweep clique-to-inference --instances MISSING", "cannot read it"),
        ("reduce clique-to-inference GRAPH", "add k="),
        ("reduce clique-to-inference GRAPH k=2.5", "whole number"),
        ("reduce clique-to-inference GRAPH k=-1", "from 0 up"),
        ("reduce clique-to-inference GRAPH K=2", "did you mean 'k'"),
        ("reduce clique-to-inference GRAPH k=2 --query a=b", "no field 'query'"),
        ("reduce clique-to-inference GRAPH k=2 --out GRAPH", "also uses this file"),
        ("reduce clique-to-inference STRAY", "does not join two vertices"),
        ("reduce inference-to-clique STRAY", "holds a Clique"),
        ("reduce inference-to-clique RAIN", "add --query"),
    ],
)
def test_bad_input_is_one_message(cli, write, tmp_path, words, message):
    stray = {"problem": "Clique", "graph": {"vertices": 2, "edges": [[0, 2]]}, "k": 2}
    files = {
        "GRAPH": write("g.clq", TRIANGLE),
        "STRAY": write("stray.json", json.dumps(stray)),
        "RAIN": EXAMPLES / "rain.bif",
        "MISSING": tmp_path / "missing.g6",
    }
    run = cli(*(files.get(word, word) for word in words.split()))
    assert run.exit == 2 and message in run.err


def test_reduce_takes_the_options_for_networks(cli, write):
    text = (EXAMPLES / "rain.bif").read_text().replace("0.8", "0.79999", 1)
    words = ("reduce", "inference-to-clique", write("rounded.bif", text), "--query", "rain=yes")
    assert "rescaled" in cli(*words).err
    assert cli(*words, "--strict").exit == 2
    assert "this is BIF" in cli(*words, "--parent-order", "agrum").err
    run = cli("reduce", "clique-to-inference", write("g.clq", TRIANGLE), "k=3", "--strict")
    assert run.exit == 2 and "the file of a network" in run.err


def test_rescaling_in_a_saved_instance_is_noted(cli, write):
    coin = {"name": "c", "states": ["h", "t"], "table": ["0.5", "0.49999"]}
    saved = {"problem": "PositiveInference", "network": {"variables": [coin]}, "query": {"c": "h"}}
    run = cli("reduce", "inference-to-clique", write("saved.json", json.dumps(saved)))
    assert run.exit == 0 and "rescaled" in run.err


@pytest.mark.parametrize("hint", ["tuple", "list[int]", "frozenset[int]"])
def test_a_setting_may_be_a_collection(cli, write, hint):
    text = (EXAMPLES / "broken.py").read_text()
    text = text.replace("k: int\n\n    default", f"k: int\n    kept: {hint}\n\n    default")
    text = text.replace("(graph, x.k)", "(graph, sum(x.kept))")
    run = cli("reduce", write("kept.py", text), write("g.clq", TRIANGLE), "k=2", "kept=1,3")
    assert run.exit == 0 and "k = 4" in run.out


def test_the_command_to_replay_a_chain_runs_as_printed(cli, write, tmp_path):
    text = """
from verifier import reduction
from verifier.problems import Clique, PositiveInference
from verifier.reductions.clique_to_inference import clique_to_inference

class Question(PositiveInference):
    family = None

@reduction
def ask(x: Clique) -> Question:
    return Question(*vars(clique_to_inference(x)).values())

@reduction
def forget(x: Question) -> PositiveInference:
    return PositiveInference(x.network, {})

chain = ask >> forget
del ask
"""
    run = cli("sweep", write("my chain.py", text), "--save", tmp_path / "found.json")
    words = shlex.split(run.out.rpartition("To replay it: verifier")[2])
    assert (run.exit, cli(*words).exit) == (1, 1)


def test_an_error_in_a_saved_network_has_its_line(cli, write):
    coin = '{"name": "c", "states": ["h", "t"], "table": ["0.5", "0.4"]}'
    text = '{"problem": "PositiveInference", "query": {},\n"network": {"variables": [\n'
    run = cli("reduce", "inference-to-clique", write("saved.json", text + coin + "]}}"))
    assert run.exit == 2 and "saved.json, line 3" in run.err

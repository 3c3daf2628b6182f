import pytest
import sympy
import z3

from verifier.algebra.prover import read_statement
from verifier.algebra.smtlib import smtlib


def z3_says(script):
    solver = z3.Solver()
    solver.from_string(script)
    return str(solver.check())


def test_a_proof_comes_with_an_example(cli):
    run = cli("prove", "3*x/4 - x**2/2 >= x/4", "--where", "0 < x <= 1/2", "--json")
    assert run.exit == 0
    expected = {"verdict": "proved", "example": {"x": "1/4"}, "counterexample": None}
    assert run.json.items() >= expected.items()


def test_a_counterexample_is_exit_1(cli):
    run = cli("prove", "x*(1 - x) < 1/4")
    assert run.exit == 1
    assert run.out.splitlines() == [
        "refuted: -x^2 + x < 1/4",
        "at x = 1/2, the left side is 1/4 = 0.25 and the right side is 1/4 = 0.25",
    ]


def test_a_relation_may_begin_with_a_minus(cli):
    assert cli("prove", "-x^2>=-1", "--where", "-1<=x", "--where", "x<=1").exit == 0


@pytest.mark.parametrize("words", [["2x > 0"], ["x > 0", "--where", "1 < x < 0"], []])
def test_bad_input_is_exit_2(cli, words):
    run = cli("prove", *words, "--json")
    assert (run.exit, bool(run.json["error"])) == (2, True)


def test_undecided_is_exit_3_and_leaves_only_the_script(cli, tmp_path):
    script, certificate = tmp_path / "circle.smt2", tmp_path / "circle.json"
    options = ["--timeout", "0.05", "--smtlib", script, "--certificate", certificate, "--json"]
    run = cli("prove", "x^2 + y^2 != 3", *options)
    assert (run.exit, run.json["verdict"]) == (3, "undecided")
    assert "time limit" in run.json["error"]
    assert z3_says(script.read_text()) == "sat"
    assert not certificate.exists()


@pytest.mark.parametrize(
    ("statement", "where", "exit_code"),
    [
        ("x + 1/x >= 2", "x > 0", 0),
        ("x + 1/x > 2", "x > 0", 1),
        ("x/x = 1", "x >= 0", 1),
        ("0 < x <= 1/2", "1/x >= 2", 0),
        ("-1/(x - 1)^3 != -3/7", "x < 1", 0),
        ("x^2 + y^2 >= 2", "x*y = 1", 0),
        ("0 = 0", "-1 < 0", 0),
    ],
)
def test_z3_and_the_checker_agree_with_the_verdict(cli, tmp_path, statement, where, exit_code):
    script, certificate = tmp_path / "claim.smt2", tmp_path / "claim.json"
    run = cli(
        "prove", statement, "--where", where, "--smtlib", script, "--certificate", certificate
    )
    assert run.exit == exit_code
    assert z3_says(script.read_text()) == ["unsat", "sat"][exit_code]
    (checked,) = cli("check", certificate, "--json").json["certificates"]
    assert (checked["valid"], checked["verdict"]) == (True, ["holds", "refuted"][exit_code])


@pytest.mark.parametrize("name", ["true", "assert", "pi", "θ", "a|b\\", "x Real) (assert false"])
def test_names_stay_names_in_smtlib(name):
    symbol, other = sympy.Symbol(name), sympy.Symbol(f"${name}")
    assert z3_says(smtlib(read_statement(sympy.Eq(symbol, other)))) == "sat"
    assert z3_says(smtlib(read_statement(symbol > 0, symbol > 1))) == "unsat"

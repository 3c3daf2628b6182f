from fractions import Fraction
from pathlib import Path

import pytest
import sympy

from verifier import Network, Variable, save

EXAMPLES = Path(__file__).parents[2] / "examples"
RAIN = EXAMPLES / "rain.bif"
MAJORITY = f"{EXAMPLES / 'majority.py'}:majority"
QUESTION = (RAIN, "--query", "rain=yes", "--given", "wet=yes")


@pytest.fixture
def accept(cli):
    return lambda *words: cli("accept", *words, "--json")


def same(text, formula):
    return sympy.simplify(sympy.sympify(text) - sympy.sympify(formula)) == 0


def test_amplify(accept):
    answer = accept("amplify", "--probability", "3/4", "--coins", 2).json
    assert answer == {"acceptance": "21/32", "majority": True, "notes": []}
    assert same(accept("amplify").json["acceptance"], "p*(1 - x/2)")
    assert same(accept("amplify", "--coins", 200).json["acceptance"], "p*(1 - 2**-201)")
    ternary = accept("amplify", "--probability", "2/3", "--coins", 1).json
    assert (ternary["acceptance"], ternary["majority"]) == ("1/2", False)
    assert "no machine with 1 fair coin" in ternary["notes"][0]


def test_a_margin_that_rounding_hides_is_shown(cli):
    assert "-1/2147483648" in cli("accept", "amplify", "--probability", "1/2", "--coins", 29).out


def test_the_sampler_in_general(accept):
    answer = accept("sampler").json
    assert same(answer["acceptance"], "1/2 + (p - q)/2")
    assert same(answer["cases"]["evidence, q >= 1/2"], "1/2 + e*(p - q)/(2*q)")
    assert same(answer["cases"]["evidence, q < 1/2"], "1/2 + e*(p - q)/(2 - 2*q)")


@pytest.mark.parametrize(
    ("q", "expected"), [("1/2", "27/50"), ("2/3", "1/2"), ("1/4", "17/30"), ("1", "23/50")]
)
def test_the_sampler_on_a_network(accept, q, expected):
    answer = accept("sampler", *QUESTION, "--threshold", q).json
    assert answer["acceptance"] == expected
    assert answer["majority"] == (Fraction(2, 3) > Fraction(q))
    formula = sympy.sympify(accept("sampler", *QUESTION).json["acceptance"])
    assert formula.subs("q", sympy.Rational(q)) == sympy.Rational(expected)


def test_the_sampler_with_fair_coins(accept):
    # The dice have 5, 10 and 2 faces, so rho = 5/8 * 10/16.
    answer = accept("sampler", *QUESTION, "--threshold", "1/2", "--fair-coins").json
    assert Fraction(answer["acceptance"]) == Fraction(1, 2) + Fraction(25, 64) * Fraction(1, 25)


def test_a_network_may_have_its_own_symbol_q(accept, tmp_path):
    save(Network([Variable("A", ["no", "yes"], table=["1 - q", "q"])]), tmp_path / "a.json")
    answer = accept("sampler", tmp_path / "a.json", "--query", "A=yes").json
    assert same(answer["acceptance"], "1/2 + (q - q_)/2")


def test_the_machine_form_is_mounted(accept):
    answer = accept("machine", EXAMPLES / "walk.json", "--steps", 0).json
    assert (answer["acceptance"], answer["majority"]) == ("0", False)


def test_the_example_is_proved_for_each_value(accept):
    run = accept(
        "procedure", MAJORITY, "--prove", "acceptance > p", "runs=3,5,7", "--where", "1/2 < p < 1"
    )
    assert (run.exit, run.json["verdict"]) == (0, "proved")
    assert [case["values"] for case in run.json["cases"]] == [{"runs": n} for n in "357"]
    assert same(run.json["cases"][0]["acceptance"], "3*p**2 - 2*p**3")


def test_one_refuted_value_refutes_the_whole(accept):
    run = accept(
        "procedure", MAJORITY, "runs=3..5", "--prove", "acceptance > p", "--where", "1/2 < p < 1"
    )
    assert run.exit == 1
    assert [case["verdict"] for case in run.json["cases"]] == ["proved", "refuted", "proved"]


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (["runs=3,5", "--prove", "acceptance >= 20/27", "--where", "2/3 <= p <= 1"], 0),
        (["runs=101", "--prove", "acceptance > 0.999", "--where", "2/3 <= p <= 1"], 0),
        (["runs=3", "--prove", "acceptance > 20/27", "--where", "2/3 <= p <= 1"], 1),
        (["runs=3", "p=2/3"], 0),
    ],
)
def test_certificates_are_valid(accept, cli, tmp_path, words, code):
    path = tmp_path / "proof.json"
    assert accept("procedure", MAJORITY, *words, "--certificate", path).exit == code
    (checked,) = cli("check", path, "--json").json["certificates"]
    assert checked["valid"]
    assert checked["verdict"] == ("refuted" if code else "holds")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["amplify", "--probability", "1.5"], "between 0 and 1"),
        (["amplify", "--coins", "-1"], "whole number"),
        (["sampler", "--given", "wet=yes"], "need a NETWORK"),
        (["sampler", RAIN], "--query"),
        (["sampler", *QUESTION, "--fair-coins"], "--threshold"),
        (["procedure", MAJORITY, "runs"], "NAME=VALUE"),
        (["procedure", MAJORITY, "runs=3", "runs=5"], "twice"),
        (["procedure", MAJORITY, "runs=1..99999999999"], "range"),
        (["procedure", MAJORITY, "runs=3", "p=1/2,2"], "outside [0, 1] (with runs=3 p=2)"),
        (["procedure", MAJORITY, "runs=3", "--where", "p >= 0"], "outside [0, 1]"),
        (["procedure", MAJORITY + "_"], "did you mean 'majority'"),
        (["procedure", "absent.py:f"], "cannot read"),
    ],
)
def test_bad_input(accept, words, complaint):
    run = accept(*words)
    assert run.exit == 2
    assert complaint in run.json["error"]


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("def f(chance):\n    return True +\n", "line 2: SyntaxError"),
        ("x = 1\nimport no_such_module\n", "line 2: ModuleNotFoundError"),
        ("import sys\nsys.exit(0)\n", "line 2: SystemExit"),
        ("def f(chance):\n    return {}[3]\n", "line 2: KeyError: 3"),
        ("def f(chance, p):\n    return p > 0\n", "line 2: the procedure branches"),
    ],
)
def test_a_fault_in_the_file_is_placed(accept, tmp_path, source, complaint):
    (tmp_path / "mine.py").write_text(source)
    run = accept("procedure", f"{tmp_path / 'mine.py'}:f")
    assert run.exit == 2
    assert f"mine.py, {complaint}" in run.json["error"]


def test_a_file_may_print_import_its_neighbours_and_have_any_name(accept, tmp_path):
    (tmp_path / "bias_of_mine.py").write_text("BIAS = '1/3'\n")
    source = "from bias_of_mine import BIAS\ndef f(chance):\n print(1)\n return chance.flip(BIAS)"
    (tmp_path / "my file.py").write_text(source, encoding="utf-8-sig", newline="\r\n")
    assert accept("procedure", tmp_path / "my file.py").json["acceptance"] == "1/3"
    assert not (tmp_path / "__pycache__").exists()

import json
import shutil

import pytest

RAIN, GARDEN = "examples/rain.bif", "examples/garden.bif"


def test_a_posterior_with_its_evidence(cli):
    found = cli("infer", RAIN, "--query", "rain=yes", "--given", "wet=yes", "--json").json
    assert (found["probability"], found["evidence"], found["notes"]) == ("2/3", "6/25", [])


def test_asia(cli, shared):
    run = cli("infer", shared / "networks" / "asia.bif.gz", "--query", "dysp=yes")
    assert run.out == "Pr(dysp=yes) = 2179853/5000000 ≈ 0.435971\n"


@pytest.mark.parametrize(
    ("threshold", "exceeds"), [("0.24", False), ("0.23999999999999999999", True)]
)
def test_the_threshold_is_strict_and_exact(cli, threshold, exceeds):
    run = cli("infer", RAIN, "--query", "wet=yes", "--threshold", threshold, "--json")
    assert (run.exit, run.json["exceeds"]) == (0, exceeds)


def test_marginals_of_one_variable_or_of_all_unobserved(cli):
    expected = {"rain": {"no": "1/3", "yes": "2/3"}}
    for words in (["--query", "rain"], ["--marginals"]):
        assert (
            cli("infer", RAIN, *words, "--given", "wet=yes", "--json").json["marginals"] == expected
        )


def test_evidence_from_a_file_and_as_a_set(cli, tmp_path):
    (tmp_path / "e.json").write_text('{"wet": "no"}')
    words = ["--evidence", tmp_path / "e.json", "--given", "slugs=some,many", "--json"]
    assert cli("infer", GARDEN, *words).json["evidence"] == "41573/500000"


@pytest.mark.parametrize("given", [("wet=no", "slugs=many"), ("wet=no", "wet=yes")])
def test_impossible_evidence_has_probability_zero_and_no_posterior(cli, given):
    words = [GARDEN, "--given", "season=dry", *(f"--given={text}" for text in given), "--json"]
    run = cli("infer", *words)
    assert (run.exit, run.json["evidence"]) == (0, "0")
    for command in (["infer", "--query", "rain=yes"], ["infer", "--marginals"], ["explain"]):
        run = cli(*command, *words)
        assert run.exit == 2
        assert all(text in run.json["error"] for text in given)
        assert "season" not in run.json["error"]


def test_a_query_that_contradicts_the_evidence_or_itself_is_zero(cli):
    for other in ("--given", "--query"):
        run = cli("infer", RAIN, "--query", "wet=yes", other, "wet=no", "--json")
        assert run.json["probability"] == "0"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--query", "rian=yes"], "did you mean 'rain'"),
        (["--query", "rain=Yes"], "did you mean 'yes'"),
        (["--given", "rain"], "VARIABLE=STATE"),
        (["--threshold", "1/2"], "add --query"),
        (["--query", "rain=yes", "--threshold", "2"], "between 0 and 1"),
        (["--memory", "lots"], "amount of memory"),
        (["--query", "rain=yes", "--where", "p < 1"], "--threshold, which is missing"),
        (["--timeout", "-1"], "positive number"),
        (["--frobnicate"], "unrecognized"),
    ],
)
def test_mistakes_get_a_message(cli, words, message):
    run = cli("infer", RAIN, *words, "--json")
    assert run.exit == 2
    assert message in run.json["error"]
    assert message in run.err


def test_a_certificate_never_replaces_the_input(cli, tmp_path):
    path = shutil.copy(RAIN, tmp_path)
    assert cli("infer", path, "--query", "rain=yes", "--certificate", path).exit == 2
    assert cli("infer", path).exit == 0


def test_a_plan_is_printed_and_not_run(cli):
    found = cli(
        "infer", GARDEN, "--query", "rain=yes", "--given", "wet=yes", "--plan", "--json"
    ).json
    assert sorted(found["plan"]["order"]) == ["rain", "season", "sprinkler"]
    assert "probability" not in found


def test_for_which_p_the_posterior_exceeds_a_threshold(cli):
    words = ["--query", "ill=yes", "--given", "test=positive", "--threshold", "1/2"]
    run = cli("infer", "examples/screening.json", *words)
    assert run.out.splitlines()[-1].endswith("1/19 < p <= 1")


def test_explain(cli):
    assert json.loads(cli("explain", RAIN, "--given", "wet=yes", "--json").out) == {
        "assignment": {"rain": "yes"},
        "joint": "4/25",
        "probability": "2/3",
        "unique": True,
        "notes": [],
    }


@pytest.mark.parametrize("command", ["infer", "explain", "sample"])
def test_an_error_keeps_the_notes_on_the_input(cli, command):
    run = cli(command, "tests/formats/cases/05-rounded-row.bif", "--given", "A=what", "--json")
    (note,) = run.json["notes"]
    assert run.exit == 2
    assert note in run.err


def test_marginals_when_everything_is_observed(cli):
    words = ["--marginals", "--given", "season=dry", "--given", "rain=no", "--json"]
    words += ["--given", "sprinkler=off", "--given", "wet=no", "--given"]
    assert cli("infer", GARDEN, *words, "slugs=none").json["marginals"] == {}
    assert cli("infer", GARDEN, *words, "slugs=many").exit == 2

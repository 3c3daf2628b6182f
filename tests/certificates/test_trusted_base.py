"""The checker is small, stands alone, and refuses bad files with their cause."""

import ast
import gzip
import json
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from verifier.checker import checking, reading

CHECKER = Path(reading.__file__).parent
VALID = Path(__file__).parent / "valid"
FOR_INFERENCE = [
    "__init__",
    "__main__",
    "checking",
    "elimination",
    "guards",
    "inference",
    "networks",
    "reading",
]


def lines(paths):
    return [line for path in paths for line in path.read_text(encoding="utf-8").splitlines()]


def run_copy(folder, modules, *arguments):
    (folder / "checker").mkdir(exist_ok=True)
    for module in modules:
        shutil.copy(module, folder / "checker")
    command = [sys.executable, "-S", "-E", "-O", "-m", "checker", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_the_checker_fits_its_budget():
    whole = lines(CHECKER.rglob("*.py"))
    assert len(whole) <= 1500
    assert max(map(len, whole)) <= 100
    assert len(lines(CHECKER / f"{name}.py" for name in FOR_INFERENCE)) < 500


def test_it_imports_the_standard_library_and_itself_and_evaluates_nothing():
    for path in CHECKER.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert node.level == 1 or node.module.split(".")[0] in sys.stdlib_module_names
            elif isinstance(node, ast.Import):
                assert {alias.name for alias in node.names} <= sys.stdlib_module_names
            assert not isinstance(node, ast.Assert)
            assert getattr(node, "id", None) not in ("eval", "exec", "compile", "__import__")


def test_the_small_part_is_enough_for_an_inference_certificate(tmp_path):
    modules = [CHECKER / f"{name}.py" for name in FOR_INFERENCE]
    run = run_copy(tmp_path, modules, VALID / "inference.json")
    assert run.returncode == 0
    assert "Pr(h | e) = 2/3; Pr(h, e) > 1/2 Pr(e)" in run.stdout


def test_a_copy_has_the_same_exit_codes(tmp_path, valid, saved):
    def code(*paths):
        run = run_copy(tmp_path, CHECKER.glob("*.py"), *paths)
        assert not run.stderr
        return run.returncode

    wrong = saved(valid("inference", {"claim.probability": "1/3"}), "wrong.json")
    hopeless = saved(valid("inference", {"threshold": "1" * 10**6}), "hopeless.json")
    assert code(VALID) == 0
    assert code(VALID, wrong, hopeless) == 1
    assert code(wrong, tmp_path / "absent.json") == 2
    assert code(VALID, hopeless) == 3
    assert code() == 2


def test_the_module_runs_in_place(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["checker", str(VALID / "counterexample.json")])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_module("verifier.checker", run_name="__main__")
    assert "valid, refuted" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "cannot read it as JSON"),
        ('{"format": 1, "kind": "inf', "Unterminated string"),
        ("{}", "version of the format"),
        ("[]", "type of a value"),
        ('{"format": true}', "version of the format"),
        ('{"format": 1}', "type of a value"),
        ('{"format": 1, "kind": "os"}', "a known name"),
        ('{"format": 1, "format": 1}', "nothing is repeated"),
        ('{"format": 1.0}', "no floats"),
        ('{"format": NaN}', "no floats"),
        pytest.param("[" * 200_000, "nested too deeply", id="nesting"),
        pytest.param('{"format": ' + "9" * 5000 + "}", "digits", id="long integer"),
    ],
)
def test_a_malformed_file_is_exit_2_with_its_cause(cli, saved, text, cause):
    run = cli("check", saved(text), "--json")
    assert run.exit == 2 and not run.json["valid"]
    assert cause in run.json["error"] and "certificate.json" in run.json["error"]


def test_bad_gzip_is_refused(cli, tmp_path, valid, monkeypatch):
    packed, path = gzip.compress(json.dumps(valid("machine")).encode()), tmp_path / "c.json.gz"
    for content, code in [(packed, 0), (packed[:-9], 2), (packed[:12] + packed[40:], 2), (b"{", 2)]:
        path.write_bytes(content)
        assert cli("check", path).exit == code
    monkeypatch.setattr(reading, "MAX_BYTES", 10_000)
    path.write_bytes(gzip.compress(b" " * 1_000_000))
    assert "limit of bytes" in cli("check", path).err


def test_a_byte_order_mark_and_other_line_ends_change_nothing(cli, tmp_path, valid):
    text = json.dumps(valid("inference"), indent=1).replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        (tmp_path / "c.json").write_bytes(text.encode(encoding))
        assert cli("check", tmp_path / "c.json").exit == 0


def test_an_empty_folder_is_no_success(cli, tmp_path):
    (tmp_path / "README.md").write_text("nothing here")
    run = cli("check", tmp_path)
    assert run.exit == 2 and "holds no certificate" in run.err


def test_a_deep_formula_is_refused(valid, check):
    report = check(valid("proof", {"statement": ["(" * 5000 + "x" + ")" * 5000 + " > 0"]}))
    assert report.code == 2 and "nested too deeply" in report.reason


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("proof", {"statement": ["((9^9999)^9999)^9999 > x"]}),
        ("sweep", {"blocks.0.rows.0.0": {"n": 99_999, "k": 99_999, "edges": []}}),
        (
            "sweep",
            {
                "source": "circuit",
                "relations": [],
                "blocks.0.rows.0.0": {"n": 63, "k": 63, "gates": [], "threshold": "0"},
            },
        ),
        (
            "sweep",
            {
                "blocks.0.family": [
                    "machines",
                    {"branching": 63, "length": 0, "steps": 1, "cells": 0},
                ]
            },
        ),
    ],
)
def test_a_short_file_that_asks_for_endless_work_is_exit_3(
    valid, check, name, changes, monkeypatch
):
    monkeypatch.setattr(checking, "MAX_STEPS", 5_000_000)
    assert check(valid(name, changes)).code == 3


def test_a_table_past_the_memory_limit_is_refused_before_it_is_built(valid, check):
    coins = [f"c{i}" for i in range(40)]
    fair = {"states": ["0", "1"], "rows": [], "default": ["1/2", "1/2"]}
    variables = [{"name": name, "parents": [], **fair} for name in coins]
    variables.append({"name": "gate", "parents": coins, **fair})
    plan = {"order": [*coins, "gate"], "conditioned": []}
    changes = {"network.variables": variables, "query": {"gate": ["1"]}, "given": {}}
    report = check(valid("inference", {**changes, "plans": {"joint": plan, "evidence": plan}}))
    assert report.code == 3 and "limit of a table's bytes" in report.reason

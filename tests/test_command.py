import subprocess
import sys

import pytest

from verifier.cli.main import COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_every_help_has_an_example(cli, command):
    run = cli(command, "--help")
    assert run.exit == 0
    assert f"verifier {command}" in run.out.partition("example:")[2]


def test_a_mistyped_command_gets_the_nearest(cli):
    run = cli("adit", "--json")
    assert run.exit == 2
    assert "'audit'" in run.json["error"]


def test_starting_loads_nothing_heavy():
    code = "import sys, verifier.cli.main as m; m.main(['--help']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "verifier.cli.main" in loaded
    assert not {"sympy", "networkx", "numpy", "dask", "gmpy2"} & set(loaded.split())


def test_a_closed_pipe_ends_quietly():
    command = f"'{sys.executable}' -m verifier sample examples/rain.bif --count 999999 | head -n 1"
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr) == ("rain,wet", "")


def test_a_crash_is_not_taken_for_a_verdict(cli, monkeypatch):
    monkeypatch.setattr("verifier.cli.claims.select", lambda names: 1 / 0)
    run = cli("claims")
    assert run.exit == 70
    assert "nothing is claimed" in run.err

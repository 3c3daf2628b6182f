from fractions import Fraction

import numpy as np
import pytest

from verifier import (
    InputError,
    Network,
    Variable,
    from_pgmpy,
    from_pyagrum,
    load,
    marginals,
    save,
)

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")

AWKWARD = ["<5", ">=7.5", "a b", "größe", "雨", "table", "default1", "2e", "-1", "1.5", "x&<y>"]


def from_row(row):
    return Network([Variable.from_floats("A", range(len(row)), table=row)])


@pytest.mark.parametrize(
    ("row", "expected", "rescaled"),
    [
        ([0.1, 0.2, 0.7], ["0.1", "0.2", "0.7"], False),
        ([0.6, 0.4], ["0.6", "0.4"], False),
        (np.array([0.3, 0.7], dtype=np.float32), ["0.3", "0.7"], False),
        ([2**-40, 1 - 2**-40], [Fraction(1, 2**40), 1 - Fraction(1, 2**40)], False),
        ([0.5, Fraction(1, 3), "1/6"], ["1/2", "1/3", "1/6"], False),
        ([1 / 3, 2 / 3], ["1/3", "2/3"], True),
    ],
)
def test_floats_mean_what_they_print(row, expected, rescaled):
    network = from_row(row)
    assert network.tables[0].row(()).entries == tuple(map(Fraction, expected))
    assert bool(network.notes) == rescaled


@pytest.mark.parametrize("row", [[0.5, 0.4], [float("nan"), 1.0], [-0.5, 1.5], [[0.5], [0.5]]])
def test_floats_that_are_no_distribution(row):
    with pytest.raises(InputError, match="variable 'A', table"):
        from_row(row)


def test_floats_in_every_shape_of_table():
    root = Variable.from_floats("A", ["y", "n"], table={"y": 0.25, "n": 0.75})
    exact = Network([root, Variable("B", ["y", "n"], ["A"], [[1, 0], ["0.1", "0.9"]])])
    for table in (np.array([[1, 0], [0.1, 0.9]]), {"n": [0.1, 0.9], ("y",): {"y": 1.0}}):
        assert Network([root, Variable.from_floats("B", ["y", "n"], ["A"], table)]) == exact


def open_with_pgmpy(path):
    readers = pytest.importorskip("pgmpy.readwrite")
    reader = readers.BIFReader if path.suffix == ".bif" else readers.XMLBIFReader
    return from_pgmpy(reader(str(path)).get_model())


def open_with_pyagrum(path):
    return from_pyagrum(pytest.importorskip("pyagrum").loadBN(str(path)))


@pytest.mark.parametrize("extension", ["bif", "bifxml"])
@pytest.mark.parametrize("open_with", [open_with_pgmpy, open_with_pyagrum])
def test_peers_read_what_we_write(open_with, extension, tmp_path):
    size = len(AWKWARD)
    rows = [[Fraction(i, 50), 1 - Fraction(i, 50)] for i in range(3 * size)]
    network = Network(
        [
            Variable("0", AWKWARD, table=["0.1"] * (size - 2) + ["0.0999999", "1e-7"]),
            Variable("b", [0, 1, 2], table=["0.5", "0.125", "0.375"]),
            Variable("B", [False, True], ["b", "0"], rows),
        ]
    )
    path = tmp_path / f"out.{extension}"
    save(network, path)
    ours, theirs = marginals(load(path)), marginals(open_with(path))
    assert list(ours.values())[-1]["False"] == marginals(network)["B"][False]
    for name, distribution in ours.items():
        assert theirs[name] == pytest.approx(distribution, rel=1e-6, abs=0)


def test_other_objects_are_refused():
    for convert in (from_pgmpy, from_pyagrum):
        with pytest.raises(InputError, match="found dict"):
            convert({})

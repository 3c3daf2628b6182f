import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from verifier import InputError
from verifier.testing import assert_close

TINY = Fraction(1, 10**400)


@pytest.mark.parametrize(
    ("got", "exact"),
    [
        (0.1, "1/10"),
        (0.0, 0),
        (-0.0, 0),
        (TINY, TINY),
        (Decimal("1e-400"), TINY),
        (np.float32(0.5), "1/2"),
        (np.array([[0.25, 0.75]]), [["1/4", "3/4"]]),
        ({"rain": {"no": 1 / 3}}, {"rain": {"no": Fraction(1, 3)}}),
    ],
)
def test_close_values_pass(got, exact):
    assert_close(got, exact)


@pytest.mark.parametrize(
    ("got", "exact", "message"),
    [
        (0.0, TINY, "an underflow"),
        (5e-324, "3e-324", "relative error 0.647"),
        (math.nan, "1/2", "got nan"),
        (math.nan, 0, "got nan"),
        (Decimal("NaN"), "1/2", "NaN"),
        (math.inf, "1/2", "got inf"),
        (1e-300, 0, "expected 0"),
        (-0.5, "1/2", "relative error 2"),
        (None, 0, "got None"),
        ("0.5", "1/2", "got '0.5'"),
        (np.float32(0.1), "1/10", "relative error"),
        ([0.5], ["1/2", "1/2"], "length 2"),
        ([0.5], "1/2", r"got \[0.5\]"),
        ({"a": 1.0}, {"a": 1, "b": 0}, "expected the keys"),
        ({"a": [1.0, 0.5]}, {"a": [1, 0]}, r"at \['a'\]\[1\]"),
        ([0.0] * 15, [1] * 15, "and 5 more"),
    ],
)
def test_other_values_fail_and_say_why(got, exact, message):
    with pytest.raises(AssertionError, match=message):
        assert_close(got, exact)


def test_the_tolerance_is_exact():
    assert_close(0.625, "1/2", rel="1/4")
    assert_close(0.625, "1/2", rel=0.25)
    assert_close(0.5, "1/2", rel=0)
    with pytest.raises(AssertionError):
        assert_close(math.nextafter(0.625, 1), "1/2", rel="1/4")


@pytest.mark.parametrize("rel", [1, -1, math.nan, "tight"])
def test_a_tolerance_that_checks_nothing_is_refused(rel):
    with pytest.raises(InputError):
        assert_close(0.5, "1/2", rel=rel)


def test_swapped_arguments_are_refused():
    with pytest.raises(InputError, match="is a float"):
        assert_close(Fraction(1, 2), 0.5)

"""A fixture's expected.json, which people edit by hand."""

import pytest

from treeferee.errors import InputError
from treeferee.fixtures.checking import check


@pytest.mark.parametrize(
    ("right", "mistyped", "place"),
    [
        ('"placed"', '"Placed"', r"events\[0\].type"),
        ('"t": 3.7', '"t": NaN', r"events\[0\].t"),
        ('"t": 3.7', '"t": "0:04"', r"events\[0\].t"),
        ('"t": 3.7', '"t": 3,7', r"line \d+"),
        ('"corrected_at"', '"corrected"', "corrected_at"),
    ],
)
def test_a_slip_is_refused_with_its_place(fixtures, tmp_path, right, mistyped, place):
    text = (fixtures / "simulated-square" / "expected.json").read_text()
    (tmp_path / "expected.json").write_text(text.replace(right, mistyped, 1))
    with pytest.raises(InputError, match=f"expected.json: .*{place}"):
        check(tmp_path)

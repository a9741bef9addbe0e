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
        ('"player": "Ana"', '"player": "Anna"', r"events\[0\].player"),
        ('"card": "', '"card": "a ', r"events\[0\].card"),
        ('"corrected_at"', '"corrected"', "corrected_at"),
    ],
)
def test_a_slip_is_refused_with_its_place(fixtures, tmp_path, right, mistyped, place):
    text = (fixtures / "simulated-square" / "expected.json").read_text()
    (tmp_path / "expected.json").write_text(text.replace(right, mistyped, 1))
    with pytest.raises(InputError, match=f"expected.json: .*{place}"):
        check(tmp_path)


def test_each_bad_fixture_is_named_and_none_stops_the_rest(treeferee, tmp_path):
    result = treeferee("check", tmp_path / "first", tmp_path / "second")
    assert result.status == 2
    assert ["first" in result.err, "second" in result.err] == [True, True]

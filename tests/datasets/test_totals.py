from treeferee.datasets.simulator.totals import totals_of

TRUTH = [
    {"t": 5, "type": "placed", "player": "Ana", "card": "bat"},
    {"t": 9, "type": "penalty", "player": "Ben", "reason": "fell", "count": 3},
]
SCORES = {"Ana": 1, "Ben": 5}


def result(winners, ben=(5, 5)):
    return {"type": "result", "winners": winners, "ranges": {"Ana": [1, 1], "Ben": ben}}


def test_cards_that_a_correction_adds_are_charged_and_those_beyond_the_debt_are_unjust():
    calls = [
        TRUTH[0],
        TRUTH[1] | {"count": 1},
        {"t": 15, "type": "corrected", "player": "Ben", "count": 8},
        result(["Ana"], (11, 11)),
    ]
    totals = totals_of(TRUTH, SCORES, calls)
    assert (totals["placed_right"], totals["charged"], totals["unjust"]) == (1, 3, 6)
    assert (totals["named"], totals["wrong_winners"], totals["in_range"]) == (1, 0, 0)


def test_the_wrong_player_or_a_late_call_pays_no_debt():
    calls = [TRUTH[1] | {"player": "Ana"}, TRUTH[1] | {"t": 30}, result(["Ben"], (2, 6))]
    totals = totals_of(TRUTH, SCORES, calls)
    assert (totals["charged"], totals["unjust"]) == (0, 6)
    assert (totals["wrong_winners"], totals["in_range"]) == (1, 1)

import itertools
from dataclasses import replace
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from treeferee.game.baobab import observations as seen
from treeferee.game.baobab.cards import DECK_SIZE, CardType
from treeferee.game.baobab.observations import Astray, Chances, Fell, Landing, Played, Reach
from treeferee.game.baobab.rules import Baobab, Setup
from treeferee.game.entries import Correction, Strike
from treeferee.game.ledger import Ledger
from treeferee.wording.calls import sentence

NAMES = ("Ana", "Ben", "Cleo", "Dev")


def lying(key, ground_off=False, under=None, touches=(), **more):
    touching = tuple((other, 0.3) for other in touches)
    return Landing(key, float(not ground_off), touching, under, 0.3 * (under is not None), **more)


class Table:
    """Plays cards in turn, one each, unless told who plays."""

    def __init__(self, *cards, players=2, **options):
        self.game = Baobab(Setup(NAMES[:players], **options))
        self.keys = itertools.count()
        for card in cards:
            assert self.play(card, ground_off=True, under=0) == ["placed"]

    def say(self, observation):
        self.calls = self.game.apply(observation)
        return [call.reason or call.type for call in self.calls]

    def play(self, card, by=None, fallen=0, under=None, confirmed=False, is_plain=False, **how):
        key, turns = next(self.keys), self.game.turns
        reach = Reach((by or turns.allowed[-1 if turns.current else 0],), is_plain=is_plain)
        landing = lying(key, under=under if card in ("snake", "chameleon") else None, **how)
        said = self.say(Played(reach, CardType(card), landing, player=by if confirmed else None))
        if fallen:
            played = self.calls
            said += self.say(Fell(reach, fallen, with_card=True))
            self.calls = played + self.calls
        if card == "bees":
            self.game.apply(seen.BeesSeen(frozenset({key})))
        return said


def test_cards_found_after_a_collapse_are_added_to_it():
    table = Table(*["foliage"] * 6)
    assert table.play("foliage", fallen=3) == ["placed", "fell"]
    player = table.calls[-1].player
    other = next(name for name in NAMES if name != player)
    assert table.say(Fell(Reach((other,)), 2, is_more=True)) == ["corrected"]
    assert (table.calls[0].player, table.game.piles.penalties[player]) == (player, 5)


@pytest.mark.parametrize(("players", "each"), [(2, 54), (3, 36), (4, 27)])
def test_the_deal(players, each):
    assert set(Table(players=players).game.piles.draw.values()) == {each}


@pytest.mark.parametrize(
    ("before", "card", "how", "call"),
    [
        ("", "foliage", {}, "placed"),
        ("", "bat", {}, "placed"),
        ("", "flower", {}, "overhang"),
        ("", "monkey", {"ground_off": True}, "placed"),
        ("foliage", "snake", {"ground_off": True, "under": 0}, "snake"),
        ("foliage bat", "snake", {"ground_off": True}, "snake"),
        ("foliage bat", "snake", {"under": 1}, "overhang"),
        ("foliage bat", "snake", {"ground_off": True, "under": 1}, "placed"),
        ("bees", "foliage", {"touches": [0]}, "placed"),
        ("bees", "flower", {"touches": [0], "ground_off": True}, "placed"),
        ("bees", "leopard", {"touches": [0]}, "bee"),
        ("bees", "bees", {"touches": [0]}, "bee"),
        ("bees foliage", "toucan", {"touches": [1]}, "placed"),
        ("", "chameleon", {}, "placed"),
        ("monkey", "chameleon", {}, "overhang"),
        ("monkey chameleon", "chameleon", {}, "overhang"),
        ("monkey bat", "chameleon", {}, "placed"),
        ("foliage bat snake", "chameleon", {"ground_off": True}, "snake"),
        ("bees", "chameleon", {"touches": [0]}, "placed"),
        ("bees chameleon", "chameleon", {"touches": [0]}, "placed"),
        ("bees chameleon", "bat", {"touches": [1]}, "placed"),
        ("bees foliage", "chameleon", {"touches": [0]}, "bee"),
    ],
)
def test_placing(before, card, how, call):
    assert Table(*before.split()).play(card, **how) == [call]


def test_a_chameleon_copies_the_last_legal_card_even_if_it_fell():
    table = Table("monkey")
    table.say(Fell(Reach(("Ana",)), 1))
    table.say(Played(Reach(("Ben",)), CardType.BAT, Astray.MISSED))
    assert table.play("chameleon") == ["overhang"]


def test_bees_sleep_while_covered_and_wake_when_uncovered():
    table = Table("bees")
    table.say(seen.BeesSeen(frozenset()))
    assert table.play("bat", touches=[0]) == ["placed"]
    assert table.say(seen.BeesSeen(frozenset({0}))) == []
    assert table.play("bat", touches=[0]) == ["bee"]


def test_a_fall_is_one_penalty_beside_the_placement():
    table = Table("foliage", "bat", "bat")
    assert table.play("leopard", fallen=2) == ["placed", "fell"]
    assert sentence(table.calls[1]) == "Two cards fell. Ben has 2 penalty cards."


def test_a_wrong_card_is_paid_for_once():
    table = Table("foliage")
    table.play("flower")
    assert table.say(Fell(Reach(("Ben",)), 1, gone=frozenset({1}))) == []
    assert (table.game.piles.penalties["Ben"], table.game.on_tree) == (1, 1)


@pytest.mark.parametrize(
    ("strict", "calls", "penalties"), [(False, ["corrected", "placed"], 0), (True, [], 1)]
)
def test_a_wrong_card_may_be_put_right(strict, calls, penalties):
    table = Table(no_second_try=strict)
    table.play("flower", by="Ana")
    assert table.say(seen.Adjusted(lying(0, ground_off=True))) == calls
    assert table.game.piles.penalties["Ana"] == penalties


def test_a_sting_stands_and_so_does_a_fault_once_the_next_card_is_played():
    table = Table("bees")
    table.play("bat", touches=[0])
    assert table.say(seen.Adjusted(lying(1))) == []
    table.play("flower")
    table.play("foliage")
    assert table.say(seen.Adjusted(lying(2, ground_off=True))) == []


def test_the_other_house_rules():
    assert Table("bees", chameleon_avoids_bees=True).play("chameleon", touches=[0]) == ["bee"]
    table = Table("bat", fall_ends_turn=True)
    table.play("bat", fallen=1)
    assert table.game.turns.allowed == ["Ana"]


def test_turn_order_outweighs_an_arm_until_the_players_confirm_it():
    for confirmed, calls, player in (
        (False, ["question", "placed"], "Ben"),
        (True, ["fourth-card", "placed"], "Ana"),
    ):
        table = Table()
        said = [table.play("bat", by="Ana", confirmed=confirmed) for _ in range(4)]
        assert (said, table.calls[-1].player) == ([["placed"]] * 3 + [calls], player)
    table = Table(players=3)
    table.play("bat", by="Ben")
    assert table.play("bat", by="Ana", confirmed=True) == ["out-of-turn", "placed"]


def test_one_unseen_turn_does_not_spoil_the_next():
    table = Table(players=4)
    table.play("bat", by="Ana")
    assert table.play("bat", by="Cleo") == ["question", "placed"]
    assert (table.play("bat", by="Dev"), table.calls[0].player) == (["placed"], "Dev")


def test_a_fall_with_no_arm_is_asked_about_and_may_be_nobody_s_fault():
    table = Table("bat", "bat")
    assert (table.say(Fell(Reach(), 1)), table.calls[1].player) == (["question", "fell"], "Ben")
    assert (table.say(Fell(Reach(), 1, no_fault=True)), table.game.piles.set_aside) == (
        ["corrected"],
        1,
    )


def test_a_fall_is_charged_to_whoever_was_surely_at_the_tree_though_it_is_not_their_turn():
    table = Table("bat", "bat", players=4)
    table.say(Fell(Reach(("Dev",), is_plain=True), 2, is_theirs=True))
    assert table.game.piles.penalties == {"Ana": 0, "Ben": 0, "Cleo": 0, "Dev": 2}


def test_whoever_goes_out_need_not_win_and_a_tie_is_shared():
    table = Table(dealt=2)
    for player, fallen in (("Ana", 0), ("Ben", 0), ("Ana", 2)):
        table.play("bat", by=player, fallen=fallen)
    assert (table.game.scores, table.game.winners) == ({"Ana": 2, "Ben": 1}, ["Ben"])
    assert table.play("bat") == []
    table = Table(dealt=1)
    table.say(Played(Reach(("Ana",)), CardType.BAT, Astray.DECLINED))
    assert table.game.winners == ["Ana", "Ben"]


def test_the_long_game_goes_on_while_penalties_come_back():
    table = Table(dealt=1, long_game=True)
    table.say(Played(Reach(("Ana",)), CardType.BAT, Astray.MISSED))
    assert (table.game.finished, table.game.piles.draw["Ana"]) == (False, 1)
    table.play("bat", by="Ben")
    assert table.game.winners == ["Ben"]


def test_an_overrule_recomputes_everything_after_it():
    ledger = Ledger(partial(Baobab, Setup(NAMES[:2])))
    misread = Played(Reach(("Ana",)), CardType.MONKEY, lying(0, ground_off=True))
    ledger.observe(misread)
    assert (
        ledger.observe(Played(Reach(("Ben",)), CardType.CHAMELEON, lying(1)))[0].reason
        == "overhang"
    )
    changes = ledger.amend([Correction(0, replace(misread, card=CardType.BAT))])
    assert [call.type for (call,) in changes.values()] == ["corrected"] * 2
    assert (ledger.state.piles.penalties["Ben"], len(ledger.entries), ledger.entries[0]) == (
        0,
        3,
        misread,
    )
    with pytest.raises(ValueError, match="not an earlier observation"):
        ledger.amend([Strike(0), Strike(7)])
    assert len(ledger.entries) == 3


@st.composite
def observations(draw, key):
    name, keys = draw(st.sampled_from(NAMES[:2])), st.integers(0, key)
    landing = lying(
        key, draw(st.booleans()), draw(st.none() | keys), draw(st.frozensets(keys, max_size=2))
    )
    reach, told = st.just(Reach((name,))), st.sampled_from([None, name])
    played = st.builds(
        Played,
        reach=reach,
        card=st.sampled_from(CardType),
        outcome=st.sampled_from([landing, landing, landing, *Astray]),
        player=told,
        is_named=st.booleans(),
        ruling=st.sampled_from([None] * 8 + list(seen.Ruling)),
    )
    move = played | st.builds(
        Fell,
        reach=reach,
        count=st.sampled_from([0, 1, 3, 40]),
        gone=st.frozensets(keys, max_size=2),
        with_card=st.booleans(),
        player=told,
        is_counted=st.booleans(),
        no_fault=st.booleans(),
    )
    others = [
        seen.Adjusted(replace(landing, key=key - 1)),
        seen.TakenBack(draw(keys)),
        seen.BeesSeen(draw(st.frozensets(keys))),
        seen.Recount(name, draw(st.integers(1, 20)), draw(st.integers(0, 5))),
    ]
    return draw(move if draw(st.integers(0, 3)) else st.sampled_from(others))


@given(st.data(), st.integers(2, 4), st.integers(1, 27), st.tuples(*[st.booleans()] * 4))
def test_every_card_is_always_accounted_for(data, players, dealt, rules):
    start = partial(Baobab, Setup(NAMES[:players], dealt, *rules))
    ledger = Ledger(start)
    for key in range(data.draw(st.integers(1, 25))):
        ledger.observe(data.draw(observations(key)))
        game = ledger.state
        assert sum(game.scores.values()) + game.on_tree + game.piles.set_aside == DECK_SIZE
        assert min(*game.piles.draw.values(), *game.piles.penalties.values()) >= 0
    assert Ledger(start, ledger.entries).calls == ledger.calls


POSE = seen.Pose(0, (1, 0, 0, 0, 1, 0))


def test_in_a_joined_game_cards_may_fall_that_were_never_seen():
    table = Table()
    table.say(seen.TreeSeen(POSE, found=(seen.Found(90, CardType.BAT, POSE),), is_set_up=True))
    assert table.play("foliage", fallen=5) == ["placed", "fell"]
    game = table.game
    assert (game.piles.penalties["Ana"], game.on_tree) == (5, 0)
    assert sum(game.scores.values()) + game.piles.set_aside == DECK_SIZE


def test_the_tree_is_read_anew_only_until_the_first_card():
    table, bat = Table(), seen.Found(90, CardType.BAT, POSE)
    table.say(seen.TreeSeen(POSE, found=(bat,), is_set_up=True))
    table.say(seen.TreeSeen(POSE, is_set_up=True))
    assert (table.game.on_tree, table.game.piles.set_aside) == (0, 0)
    table.play("foliage")
    table.say(seen.TreeSeen(POSE, is_set_up=True))
    assert table.game.on_tree == 1


@pytest.mark.parametrize(("conceded", "penalties"), [(False, 0), (True, 1)])
def test_a_legal_card_that_is_conceded_is_a_penalty_and_sets_no_rule(conceded, penalties):
    table = Table("bat", "monkey")
    table.say(seen.TakenBack(1, conceded))
    assert table.game.piles.penalties["Ben"] == penalties
    assert table.game.situation.last_rule == ("bat" if conceded else "monkey")


def test_the_draw_pile_outweighs_the_count():
    table = Table("bat", dealt=1)
    assert table.say(seen.DrawPileSeen("Ana", is_empty=False)) == ["corrected"]
    assert not table.game.finished
    assert table.say(seen.DrawPileSeen("Ben", is_empty=True)) == ["corrected"]
    assert (table.game.finished, table.game.scores) == (True, {"Ana": 1, "Ben": 0})


def test_a_plain_arm_out_of_turn_is_believed_and_asked_about():
    table = Table("bat", players=3)
    assert table.play("bat", by="Cleo", is_plain=True) == ["question", "placed"]
    assert table.calls[-1].player == "Cleo"


@pytest.mark.parametrize(
    ("by", "after_s", "winner"),
    [(("Ana",), 1.5, "Ben"), ((), 4, None), (("Ana",), 20, "Ana"), (("Ben",), 1.5, "Ana")],
)
def test_a_fall_just_after_the_last_card_counts_and_tidying_up_does_not(by, after_s, winner):
    table = Table("bat", "bat", "bat", dealt=2)
    table.say(Fell(Reach(by), 2, after_s=after_s))
    assert table.game.winners == (winner and [winner])
    assert table.game.scores["Ana"] == (0 if winner == "Ana" else 2)


@pytest.mark.parametrize(
    ("after_s", "more", "score"),
    [(1.5, 2, 3), (1.5, 4, 1), (20, 2, 0)],
    ids=["spread", "tidied up meanwhile", "tidied up"],
)
def test_the_heap_of_the_last_card_is_counted_as_it_is_spread(after_s, more, score):
    table = Table(*["bat"] * 6, dealt=4)
    table.say(Fell(Reach(("Ben",)), 0, perhaps=3))
    table.play("bat", by="Ana")
    table.say(Fell(Reach(("Ana",)), 1, after_s=after_s, perhaps=3))
    table.say(Fell(Reach(("Ana",)), more, after_s=after_s + 6, is_more=True))
    assert table.game.finished
    assert table.game.scores["Ana"] == score


def test_a_wrong_card_that_is_moved_onto_bees_can_no_longer_be_put_right():
    table = Table("bees")
    assert table.play("monkey", by="Ben") == ["overhang"]
    assert table.say(seen.Adjusted(lying(1, ground_off=True, touches=[0]))) == ["corrected"]
    assert table.say(seen.Adjusted(lying(1, ground_off=True))) == []
    assert table.game.piles.penalties["Ben"] == 1


def test_a_nudge_does_not_withdraw_a_penalty_that_only_the_players_saw():
    table, landing = Table(), lying(0, ground_off=True)
    table.say(Played(Reach(("Ana",)), CardType.MONKEY, landing, ruling=seen.Ruling.OVERHANG))
    assert (table.say(seen.Adjusted(landing)), table.game.piles.penalties["Ana"]) == ([], 1)


@pytest.mark.parametrize(
    ("how", "calls"),
    [
        ({"under": 0}, ["snake"]),
        ({"under": 0, "is_shaky": True}, ["question", "placed"]),
        ({"under": 1}, ["question", "placed"]),  # the lowest card may lie hidden beneath it
    ],
)
def test_a_snake_needs_a_card_beneath_it(how, calls):
    table = Table("foliage", "bat")
    assert table.play("snake", ground_off=True, has_card_below=False, **how) == calls


@pytest.mark.parametrize(
    ("ground", "calls"),
    [
        (0.05, ["placed"]),
        (0.2, ["question", "placed"]),
        (None, ["question", "placed"]),
        (0.5, ["overhang"]),
    ],
)
def test_the_same_measurement_is_judged_by_whatever_the_card_is_called(ground, calls):
    bat = Played(Reach(("Ana",)), CardType.BAT, Landing(0, ground))
    assert Table().say(bat) == ["placed"]
    assert Table().say(replace(bat, card=CardType.MONKEY)) == calls


def finished_with(fall, dealt=12):
    """Ana goes out with Ben one card behind, after a fall of hers."""
    table = Table(*["bat"] * (2 * dealt - 2), dealt=dealt)
    table.say(fall)
    table.play("bat", by="Ana")
    return table


def test_cards_that_may_have_fallen_widen_a_range_and_leave_the_winner_open():
    game = (table := finished_with(Fell(Reach(("Ana",)), 0, perhaps=2))).game
    assert (game.scores, game.ranges) == ({"Ana": 0, "Ben": 1}, {"Ana": (0, 2), "Ben": (1, 1)})
    assert (game.finished, game.winners, game.must_count) == (True, None, ["Ana"])
    table.say(seen.Recount("Ana", 0, 2))
    assert (game.ranges["Ana"], game.winners, game.must_count) == ((2, 2), ["Ben"], [])


def test_a_range_that_cannot_change_the_outcome_needs_no_count():
    game = finished_with(Fell(Reach(("Ana",)), 2, perhaps=5)).game
    assert (game.ranges["Ana"], game.winners) == ((2, 7), ["Ben"])


def test_small_risks_add_up_to_a_card_either_way_until_the_piles_are_counted():
    table, ranges = Table(dealt=10), []
    for key in range(3):
        table.say(Played(Reach(("Ana",)), CardType.BAT, lying(key), risk=0.07))
        ranges.append(table.game.ranges["Ana"])
    assert ranges == [(9, 9), (8, 8), (6, 8)]
    table.say(seen.Recount("Ana", 7, 1))
    assert table.game.ranges == {"Ana": (8, 8), "Ben": (10, 10)}


def test_many_small_doubts_are_not_taken_to_go_all_one_way():
    table = Table(*["bat"] * 12)
    for _ in range(12):
        table.say(Fell(Reach(("Ana",)), 0, perhaps=1))
    least, most = table.game.ranges["Ana"]
    assert (least, most - least) == (table.game.scores["Ana"], 10)


def test_a_card_that_is_a_penalty_anyway_is_not_asked_about():
    game = Baobab(Setup(("Ana", "Ben")))
    game.apply(Played(Reach(("Ana",)), CardType.BEES, Landing(0)))
    game.apply(seen.BeesSeen(frozenset({0})))
    landing = Landing(1, 0.2, ((0, 0.2),), chances=Chances(1, 0.8, ((0, 0.99),)))
    calls = game.apply(Played(Reach(("Ben",)), CardType.MONKEY, landing))
    assert [call.reason for call in calls] == ["bee"]


@pytest.mark.parametrize(("doubts", "expected"), [(0, ["question", "placed"]), (1, ["placed"])])
def test_a_turn_is_not_asked_about_after_a_card_may_have_gone_unseen(doubts, expected):
    game = Baobab(Setup(("Ana", "Ben", "Cleo")))
    game.apply(Played(Reach(("Ana",), is_plain=True), CardType.BAT, lying(0)))
    for _ in range(doubts):
        game.apply(seen.Unexplained(by=("Ben",)))
    calls = game.apply(Played(Reach(("Cleo",), is_plain=True), CardType.BAT, lying(1)))
    assert ([call.type for call in calls], calls[-1].player) == (expected, "Cleo")


def test_a_count_that_is_asked_about_may_be_wrong_either_way():
    game = finished_with(Fell(Reach(("Ana",)), 2, on_table=1)).game
    assert (game.ranges["Ana"], game.winners) == ((1, 3), None)


def test_a_heap_that_is_spread_is_charged_as_it_shows():
    table, ana = Table(*["bat"] * 12), Reach(("Ana",))
    assert table.say(Fell(ana, 4, perhaps=5)) == ["question", "fell"]
    assert "Spread them out" in sentence(table.calls[0])
    assert table.say(Fell(ana, 3, is_more=True, perhaps=1)) == ["corrected"]
    assert (table.calls[0].count, table.game.ranges["Ana"]) == (3, (55, 56))


def test_the_camera_adds_nothing_to_a_heap_that_the_players_have_counted():
    table, ana = Table(*["bat"] * 12), Reach(("Ana",))
    table.say(Fell(ana, 8, perhaps=5, is_counted=True))
    assert table.say(Fell(ana, 3, is_more=True, perhaps=1)) == []
    assert table.game.ranges["Ana"] == (56, 56)


def test_nobody_is_charged_when_it_is_not_known_who_pays():
    table, either = Table(*["bat"] * 4), Reach(("Ana", "Ben"), is_unsure=True)
    assert table.say(Fell(either, 2)) == ["question"]
    assert table.say(Played(either, CardType.TOUCAN, Astray.MISSED)) == ["question"]
    assert table.game.piles.penalties == {"Ana": 0, "Ben": 0}
    assert table.game.ranges == {"Ana": (52, 54), "Ben": (52, 54)}
    assert table.say(Fell(either, 2, player="Ben")) == ["fell"]


def test_a_declined_card_that_is_taken_up_and_played_costs_nothing():
    table = Table("bat")
    table.say(Played(Reach(("Ben",)), CardType.BAT, Astray.DECLINED))
    assert (table.say(seen.TakenUp()), table.calls[0].count) == (["corrected"], -1)
    assert table.play("bat", by="Ben") == ["placed"]
    assert (table.game.scores["Ben"], table.say(seen.TakenUp())) == (53, [])


def test_the_last_cards_of_a_pile_that_is_seen_to_be_empty_may_have_been_penalties():
    table = Table("bat", dealt=3)
    table.say(seen.DrawPileSeen("Ana", is_empty=True))
    assert (table.game.ranges["Ana"], table.game.winners) == ((0, 2), ["Ana"])


@pytest.mark.parametrize(
    ("card", "chances", "expected"),
    [
        ("monkey", Chances(1, 0.1), ["placed"]),
        ("monkey", Chances(1, 0.7), ["question", "placed"]),
        ("monkey", Chances(1, 0.95), ["penalty"]),
        ("bat", Chances(1, 1, ((0, 0.1),)), ["placed"]),
        ("bat", Chances(1, 1, ((0, 0.7),)), ["question", "placed"]),
        ("bat", Chances(1, 1, ((0, 0.95),)), ["penalty"]),
    ],
)
def test_a_chance_outweighs_the_measurements_that_it_was_judged_from(card, chances, expected):
    game = Baobab(Setup(("Ana", "Ben")))
    game.apply(Played(Reach(("Ana",)), CardType.BEES, Landing(0)))
    game.apply(seen.BeesSeen(frozenset({0} if chances.on_bees else ())))
    landing = Landing(1, 0.5, ((0, 0.2),), chances=chances)
    calls = game.apply(Played(Reach(("Ben",)), CardType(card), landing))
    assert [call.type for call in calls] == expected


def test_a_declined_card_may_be_seen_to_be_gone_only_after_it_was_played():
    table = Table("bat")
    table.say(Played(Reach(("Ben",)), CardType.BAT, Astray.DECLINED))
    table.play("bat", by="Ben")
    table.play("foliage", by="Ben")
    assert (table.say(seen.TakenUp()), table.calls[0].count) == (["corrected"], -1)
    assert (table.game.piles.penalties["Ben"], table.game.scores["Ben"]) == (0, 52)


def test_a_decline_stands_once_a_card_of_another_type_has_been_played():
    table = Table("bat")
    table.say(Played(Reach(("Ben",)), CardType.BAT, Astray.DECLINED))
    table.play("foliage", by="Ben")
    assert (table.say(seen.TakenUp()), table.game.piles.penalties["Ben"]) == ([], 1)

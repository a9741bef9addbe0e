"""Arboretum situations that the simulated games do not play, staged as still views."""

import math

import cv2
import numpy as np
import pytest

from treeferee.datasets.simulator.arboretum import SimulatedArboretum
from treeferee.datasets.simulator.studio import Item
from treeferee.game.arboretum import observations as seen
from treeferee.games import registry
from treeferee.referee import simulated
from treeferee.wording.calls import sentence

pytestmark = pytest.mark.slow
SEATS = {"Ana": 0, "Ben": 1}


class Table:
    """Places are in cells, as each player sees them. Their discard pile is at (0, -3)."""

    def __init__(self):
        self.game = SimulatedArboretum(0, width_px=1920)
        self.studio, self.settings = self.game.studio, simulated.settings_of(self.game)
        self.cards = sorted(self.game._sprites, key=lambda card: (card.value, card.species))[6:]
        self.start()

    def start(self, entries=()):
        self.referee, self.presenter = registry.refereeing(self.settings, None, entries)
        return self.wait()

    def feed(self, frames):
        return [(c.reason or c.type, c.player) for f in frames for c in self.referee.feed(f)]

    def wait(self):
        self.studio.rearranged()
        return self.feed(self.studio.film(2.2))

    def card(self, name, row, column, card=None, turn=0.0):
        facing = math.pi * SEATS[name]
        centre = np.array([5 + 1.14 * column, 2.6 + 1.64 * row]) * math.cos(facing)
        return Item(self.game._sprites[card or self.cards.pop(0)], centre, facing + turn)

    def by_hand(self, name, *added, removed=()):
        arm = self.studio.arms[SEATS[name]]
        calls = self.feed(self.studio.reach(arm, (*added, *removed)[0].centre, 0.4))
        self.studio.things = [*(t for t in self.studio.things if t not in removed), *added]
        self.studio.rearranged()
        return calls + self.feed(self.studio.reach(arm, arm.shoulder, 0.4)) + self.wait()

    def draw(self, name):
        arm = self.studio.arms[SEATS[name]]
        calls = self.feed(self.studio.reach(arm, np.zeros(2), 0.4))
        return calls + self.feed(self.studio.reach(arm, arm.shoulder, 0.4))

    def turn(self, name, row, column):
        planted, discarded = self.card(name, row, column), self.card(name, 0, -3, turn=0.1 * column)
        calls = self.draw(name) + self.by_hand(name, planted) + self.by_hand(name, discarded)
        assert calls == [("planted", name), ("discarded", name)]
        return planted, discarded


@pytest.fixture
def table():
    return Table()


def test_moving_and_removing_planted_cards_are_fouls_but_sliding_is_not(table):
    first, _ = table.turn("Ana", 0, 0)
    table.turn("Ben", 0, 0)
    second, _ = table.turn("Ana", 0, 1)
    slid = [Item(item.sprite, item.centre + (0.4, 0.2)) for item in (first, second)]
    assert table.by_hand("Ana", *slid, removed=[first, second]) == []
    assert table.by_hand("Ana", removed=slid[1:]) == [("removed", "Ana")]
    assert table.by_hand("Ana", slid[1]) == []
    moved = Item(second.sprite, slid[0].centre + (0, 1.64))
    assert table.by_hand("Ana", moved, removed=slid[1:]) == [("moved", "Ana")]
    assert table.by_hand("Ana", slid[1], removed=[moved]) == []
    early = table.card("Ana", 0.1, 2.35)
    assert table.by_hand("Ana", early) == [("out-of-turn", "Ana")]
    assert table.by_hand("Ana", removed=[early]) == []
    table.turn("Ben", 0, 1)
    assert len(table.referee.ledger.state.board.grids["Ana"]) == 2


def test_a_card_from_inside_a_pile_and_two_moves_in_one_view(table):
    _, buried = table.turn("Ana", 0, 0)
    table.turn("Ben", 0, 0)
    table.turn("Ana", 0, 1)
    pulled = Item(buried.sprite, table.card("Ben", 0, 1).centre, math.pi)
    table.draw("Ben")
    assert table.by_hand("Ben", pulled, removed=[buried]) == [
        ("inside-pile", "Ben"),
        ("planted", "Ben"),
    ]
    both = table.card("Ben", 0, -3, turn=0.2), table.card("Ana", 1, 0)
    assert table.by_hand("Ben", *both) == [("discarded", "Ben"), ("planted", "Ana")]


def test_a_restart_finds_the_move_made_meanwhile(table):
    table.turn("Ana", 0, 0)
    table.turn("Ben", 0, 0)
    table.studio.things.append(table.card("Ana", 0, 1))
    table.studio.bump()
    assert table.start(table.referee.ledger.entries) == [("planted", "Ana")]
    assert table.by_hand("Ana", table.card("Ana", 0, -3, turn=0.2)) == [("discarded", "Ana")]


def test_a_renamed_card_is_not_called_again_after_a_pause(table):
    assert table.by_hand("Ana", table.card("Ana", 0, 0)) == [("planted", "Ana")]
    ledger = table.referee.ledger
    rename = {"do": "card", "position": len(ledger.entries) - 1, "card": str(table.cards[-3])}
    table.referee.amend(registry.PARTS["arboretum"].corrections(ledger).entries_for(rename))
    table.referee.look_afresh()
    assert table.wait() == []
    assert table.by_hand("Ana", table.card("Ana", 0, -3)) == [("discarded", "Ana")]
    assert list(ledger.state.board.player("Ana").grid.values()) == [table.cards[-3]]


def test_starting_in_mid_game(table):
    for name in SEATS:
        table.studio.things += [
            table.card(name, *cell) for cell in ((0, 0), (0, 1), (1, 1), (0, -3))
        ]
    assert table.start() == []
    table.turn("Ben", 0, 2)
    table.turn("Ana", 1, 0)
    grids = table.referee.ledger.state.board.grids.values()
    assert [len(grid) for grid in grids] == [4, 4]


def test_a_hand_laid_flat_is_neither_called_nor_shown(table):
    table.turn("Ana", 0, 0)
    table.turn("Ben", 0, 0)
    before = table.presenter.picture(table.studio.picture(), (960, 540))
    assert table.by_hand("Ana", *(table.card("Ana", 2.2, column) for column in range(-3, 4))) == []
    assert (table.presenter.picture(table.studio.picture(), (960, 540)) == before).all()


def test_a_single_card_of_a_hand_laid_by_the_table_s_edge_is_not_named(table):
    table.turn("Ana", 0, 0)
    table.turn("Ben", 0, 0)
    assert table.by_hand("Ana", table.card("Ana", 2.7, 0)) == []


def test_fanned_hands_are_read(table):
    table.game = SimulatedArboretum(0, turns=12, reveal="fan", width_px=1920)
    table.studio = table.game.studio
    table.start()
    table.feed(table.game.frames())
    hands = table.referee.ledger.state.board.hands
    assert [len(hand) for hand in hands.values()] == [7, 7]
    assert hands == table.game.game.board.hands


def test_hands_laid_down_a_card_at_a_time_end_a_game_whose_last_draw_went_unseen(table):
    table.turn("Ana", 0, 0)
    table.turn("Ben", 0, 0)
    table.referee.ledger.state.turns.left = 1
    shown = [("Ana", 2, 0), ("Ben", 2, 0), ("Ana", 2, 1)]
    calls = [call for at in shown for call in table.by_hand(at[0], table.card(*at))]
    assert calls == []
    assert table.referee.ledger.state.turns.over
    assert [len(place.hand) for place in table.referee.tracker.places] == [2, 1]


def test_a_draw_from_a_discard_pile_is_called_and_a_missing_second_draw_is_asked_about(table):
    _, discarded = table.turn("Ana", 0, 0)
    assert table.by_hand("Ana", removed=[discarded]) == [("drew", "Ben")]
    assert table.by_hand("Ben", table.card("Ben", 0, 0)) == [("planted", "Ben")]
    calls = table.by_hand("Ben", table.card("Ben", 0, -3))
    assert calls == [("question", "Ben"), ("discarded", "Ben")]


def test_cards_planted_half_on_their_neighbours_and_then_slid(table):
    first, _ = table.turn("Ana", 0, 0)
    table.turn("Ben", 0, 0)
    second, _ = table.turn("Ana", 0, 0.52)
    table.turn("Ben", 0.55, 0)
    slid = [Item(item.sprite, item.centre + (0.5, 0.15)) for item in (first, second)]
    assert table.by_hand("Ana", *slid, removed=[first, second]) + table.wait() == []
    grids = table.referee.ledger.state.board.grids
    assert [sorted(grid) for grid in grids.values()] == [[(0, 0), (0, 1)], [(0, 0), (1, 0)]]


def test_a_hidden_planting_goes_to_the_turn_that_lacked_one(table):
    table.turn("Ana", 0, 0)
    table.turn("Ben", 0, 0)
    hidden, mug = table.card("Ana", 0, 1), table.game._mug
    cover = Item(mug.sprite, hidden.centre + (0.3, 0), 1, 2.4, 0.3)
    assert table.draw("Ana") + table.by_hand("Ana", hidden, cover) == []
    assert table.by_hand("Ana", table.card("Ana", 0, -3, turn=0.2)) == [("discarded", "Ana")]
    calls = table.draw("Ben") + table.by_hand("Ben", table.card("Ben", 0, 1))
    assert calls == [("question", "Ana"), ("planted", "Ben")]
    assert table.by_hand("Ana", removed=[cover]) == [("planted", "Ana")]
    assert table.by_hand("Ben", table.card("Ben", 0, -3, turn=0.2)) == [("discarded", "Ben")]


def laid_out(table):
    cells = ((0, 0), (0, 1), (1, 1), (0, -3))
    cards = [table.card(name, *cell) for name in SEATS for cell in cells]
    table.studio.things += cards
    assert table.start() == []
    return cards


def test_the_last_game_s_cards_are_cleared_away_and_a_new_one_begins(table):
    assert table.by_hand("Ana", removed=laid_out(table)) == []
    table.turn("Ben", 0, 0)
    assert [len(grid) for grid in table.referee.ledger.state.board.grids.values()] == [0, 1]


def test_a_table_cleared_in_mid_game_is_one_question_and_may_be_put_back(table):
    cards = [*laid_out(table), *table.turn("Ana", 0, 2)]
    assert table.by_hand("Ana", removed=cards) == [("question", None)]
    assert table.by_hand("Ana", *cards) == []
    table.turn("Ben", 0, 2)


def test_the_finished_table_is_read_again_before_it_is_scored(table):
    laid_out(table)
    ledger = table.referee.ledger
    table.referee.tell(seen.Ended())
    unseen, *hands = table.cards[:15]
    table.studio.things.append(table.card("Ana", 0, 2, unseen))
    table.start(ledger.entries)  # a card laid while it was not looking, after play has ended
    for place in table.referee.tracker.places:
        place.hand.clear()
    for name, hand in (("Ana", hands[:7]), ("Ben", hands[7:])):
        table.referee.tell(seen.Revealed(name, tuple(hand), told=True))
    calls = table.referee.finish()
    assert f"with {unseen.title}" in sentence(calls[0])
    assert [call.type for call in calls[:2]] == ["corrected", "scoring"]
    assert unseen in table.referee.ledger.state.board.player("Ana").grid.values()


def test_a_mug_on_a_planted_card_or_on_a_pile_is_no_foul_and_no_draw(table):
    table.turn("Ana", 0, 0)
    table.turn("Ben", 0, 0)
    for card in table.turn("Ana", 0, 1):
        mug = Item(table.game._mug.sprite, card.centre, 1, 2.2, 0.3)
        assert table.by_hand("Ana", mug) + table.wait() == []
        assert table.by_hand("Ana", removed=[mug]) == []
    table.turn("Ben", 0, 1)


def test_a_discard_that_lies_exactly_on_another_of_its_species_is_no_foul(table):
    species = table.cards[-1].species
    first, second = (
        card for card in table.cards if card.species == species and card.value in (6, 8)
    )
    table.cards = [card for card in table.cards if card not in (first, second)]
    for column, card in enumerate((first, second)):
        top = table.card("Ana", 0, -3, card)
        calls = table.draw("Ana") + table.by_hand("Ana", table.card("Ana", 0, column))
        calls += table.by_hand("Ana", top) + table.draw("Ben")
        calls += table.by_hand("Ben", table.card("Ben", 0, column))
        assert calls == [("planted", "Ana"), ("discarded", "Ana"), ("planted", "Ben")]
        assert table.by_hand("Ben", table.card("Ben", 0, -3, turn=column / 9)) == [
            ("discarded", "Ben")
        ]
    assert table.referee.tracker.places[0].pile[-1].name == second


def test_a_discard_that_cannot_be_read_is_asked_about_and_no_foul(table):
    table.turn("Ana", 0, 0)
    table.turn("Ben", 0, 0)
    smudged = table.card("Ana", 0, -3, turn=0.2)
    smudged.sprite = cv2.blur(smudged.sprite, (len(smudged.sprite) // 2,) * 2)
    calls = table.draw("Ana") + table.by_hand("Ana", table.card("Ana", 0, 1))
    assert calls + table.by_hand("Ana", smudged) == [("planted", "Ana")]
    calls = table.draw("Ben") + table.by_hand("Ben", table.card("Ben", 0, 1))
    assert calls == [("question", "Ana"), ("planted", "Ben")]


def test_a_planting_whose_change_was_missed_is_searched_for(table):
    table.turn("Ana", 0, 0)
    table.turn("Ben", 0, 0)
    tracker, table.referee.tracker.feed = table.referee.tracker, lambda frame: None
    assert table.draw("Ana") + table.by_hand("Ana", table.card("Ana", 0, 1)) == []
    del tracker.feed
    calls = table.by_hand("Ana", table.card("Ana", 0, -3, turn=0.2))
    assert calls == [("discarded", "Ana"), ("planted", "Ana")]

import itertools

import pytest

from treeferee.game.arboretum import observations as seen
from treeferee.game.arboretum.cards import RETAIL_SPECIES, Card
from treeferee.game.arboretum.play import Arboretum, Setup
from treeferee.referee.report import call_json
from treeferee.wording.calls import sentence

NAMES = ("Ana", "Ben", "Cleo", "Dev")


class Table:
    def __init__(self, players=2, **options):
        self.game = Arboretum(Setup(NAMES[:players], **options))
        self._keys, self.key = itertools.count(), None

    def say(self, observation):
        self.calls = self.game.apply(observation)
        return [call.reason or call.type for call in self.calls]

    def _card(self, label):
        self.key = next(self._keys)
        return (
            Card.from_label(label)
            if label
            else Card(RETAIL_SPECIES[self.key // 8], self.key % 8 + 1)
        )

    def plant(self, name, label=None, cell=()):
        card, cell = (
            self._card(label),
            (0, len(self.game.board.grids[name])) if cell == () else cell,
        )
        return self.say(seen.Planted(name, self.key, card, cell))

    def discard(self, name, label=None):
        card = self._card(label)
        return self.say(seen.Discarded(name, self.key, card))

    def turns(self, *names):
        return [said for name in names for said in (*self.plant(name), *self.discard(name))]


@pytest.mark.parametrize(("players", "left"), [(2, 34), (3, 43), (4, 52)])
def test_the_draw_pile_is_counted_down_to_the_last_turn(players, left):
    table, said = Table(players), []
    assert table.game.turns.left == left
    for name in itertools.islice(itertools.cycle(NAMES[:players]), (left + 1) // 2):
        assert not table.game.turns.over
        said += table.turns(name)
    assert (table.game.turns.over, said.count("last-turn"), "question" in said) == (True, 1, False)


def test_a_draw_from_a_discard_pile_spares_the_deck():
    table = Table()
    table.turns("Ana")
    assert table.say(seen.Drawn(table.key)) == []
    table.turns("Ben")
    assert table.game.turns.left == 31


def test_draws_from_discard_piles_are_called_and_a_third_is_a_question():
    table = Table()
    table.turns("Ana", "Ben", "Ana")
    assert table.say(seen.Drawn(5, by="Ben")) == table.say(seen.Drawn(1, by="Ben")) == ["drew"]
    assert call_json(1, table.calls[0]) == {
        "t": 1,
        "type": "drew",
        "player": "Ben",
        "from": "Ana",
        "card": "blue-spruce:2",
        "text": "Ben drew Blue Spruce 2 from Ana's pile.",
    }
    assert table.say(seen.Drawn(3, by="Ben")) == ["drew", "question"]
    table.turns("Ben", "Ana")
    assert table.say(seen.Drawn(table.key, by="Ben")) == ["drew"]


def test_a_planting_seen_late_belongs_to_the_turn_that_lacked_one():
    table = Table()
    table.turns("Ana", "Ben")
    table.discard("Ana")
    assert table.turns("Ben") == ["question", "planted", "discarded"]
    assert table.plant("Ana", cell=None) == ["question"]  # it may lie beside the hidden one
    assert table.plant("Ana") == table.plant("Ana") == ["planted"]
    assert table.plant("Ana") == ["out-of-turn"]


def test_the_table_as_it_lies_at_the_end_is_what_is_scored():
    table = Table()
    table.plant("Ana", "oak:1")
    oaks = tuple(((0, key), key, Card("oak", 1 + key)) for key in (0, 1))
    assert table.say(seen.Surveyed("Ana", oaks)) == ["corrected"]
    assert sentence(table.calls[0]).endswith("with Oak 2.")
    assert table.game.pad.scores[0].paths["oak"].points == 3
    assert table.say(seen.Surveyed("Ana", oaks)) == []


def test_what_the_camera_sees_of_the_draw_pile_overrides_the_count():
    table = Table()
    table.turns("Ana")
    assert table.say(seen.DrawPile(left=False)) == ["last-turn"]
    assert table.say(seen.DrawPile(left=True)) == ["corrected"]
    table.turns("Ben")
    assert table.game.turns.left == 30
    table.say(seen.DrawPile(left=False))
    table.turns("Ana")
    assert table.game.turns.over


def test_a_draw_pile_picked_up_before_the_first_move_has_not_run_out():
    table = Table()
    assert table.say(seen.DrawPile(left=False)) == []
    table.turns("Ana")
    assert not table.game.turns.over


def test_fouls_that_are_put_right_leave_no_trace():
    table = Table()
    table.plant("Ana", "oak:1")
    table.discard("Ana")
    table.turns("Ben")
    assert table.plant("Ana", "oak:2", None) == ["not-adjacent"]
    assert table.plant("Ana", "oak:2") == ["planted"]
    assert table.say(seen.Disturbed(0, removed=False)) == ["moved"]
    assert table.say(seen.Disturbed(0, removed=True)) == ["removed"]
    table.discard("Ana")
    assert table.plant("Ana", "oak:8") == ["out-of-turn"]
    table.say(seen.PutBack(table.key))
    assert table.say(seen.Drawn(1)) == ["inside-pile"]
    table.say(seen.PutBack(1))
    assert table.turns("Ben") == ["planted", "discarded"]
    assert (table.game.pad.scores[0].paths["oak"].points, table.game.board.piles["Ana"][0]) == (
        3,
        1,
    )


def test_a_missing_discard_is_one_foul_whether_or_not_it_is_made_up():
    table = Table()
    table.plant("Ana")
    assert table.plant("Ben") == ["missing-discard", "planted"]
    assert table.discard("Ana") == table.discard("Ben") == ["discarded"]
    table.plant("Ana")
    assert table.turns("Ben", "Ana", "Ben") == ["missing-discard", *["planted", "discarded"] * 3]


def test_a_card_seen_twice_and_a_species_too_many_are_questions():
    table = Table()
    table.plant("Ana", "oak:3")
    assert table.discard("Ana", "oak:3") == ["question", "discarded"]
    for name, species in (("Ben", RETAIL_SPECIES[:2]), ("Ana", RETAIL_SPECIES[2:4])):
        table.plant(name, f"{species[0]}:1")
        table.discard(name, f"{species[1]}:1")
    assert table.plant("Ben", "willow:1") == ["planted"]
    assert table.discard("Ben", "maple:1") == ["question", "discarded"]


def test_paths_are_told_only_if_asked_for():
    for show in (False, True):
        table = Table(show_paths=show)
        table.turns("Ana", "Ben")
        table.plant("Ana")
        assert ("Blue Spruce 3" in sentence(table.calls[0]).removeprefix("Ana planted")) == show


def test_the_scoring_is_called_in_order_with_its_reasons():
    table = Table()
    table.plant("Ana", "oak:2")
    table.discard("Ana")
    table.turns("Ben")
    table.plant("Ana", "oak:5")
    table.say(seen.Revealed("Ana", (Card("oak", 1),)))
    table.say(seen.Revealed("Ben", (Card("oak", 8),)))
    texts = [sentence(call) for call in table.calls if call.type == "scoring"]
    assert [text.partition(":")[0] for text in texts] == ["Blue Spruce", "Oak"]
    assert "Ana's 1 cancels Ben's 8." in texts[1]
    assert "Ana scores 2 points" in texts[1]


def test_draws_that_nobody_is_seen_to_make_still_count_and_only_two_spare_the_deck():
    table = Table()
    table.turns("Ana", "Ben", "Ana", "Ben")
    table.plant("Ana")
    left = table.game.turns.left
    assert [table.say(seen.Drawn(key)) for key in (7, 5, 3, 1)] == [[], []] + [["question"]] * 2
    assert table.game.turns.left == left + 2


@pytest.mark.parametrize("discards", [False, True])
def test_a_card_left_beside_no_other_does_not_put_the_next_player_out_of_turn(discards):
    table = Table()
    table.turns("Ana", "Ben")
    assert table.plant("Ana", cell=None) == ["not-adjacent"]
    if discards:
        table.discard("Ana")
    assert (
        table.turns("Ben", "Ana")
        == ["missing-discard"] * (not discards)
        + [
            "planted",
            "discarded",
        ]
        * 2
    )
    assert table.plant("Ana") == ["planted"]  # it is put right at last


def test_a_game_that_an_unseen_draw_pile_ended_goes_on_when_the_pile_is_back():
    table = Table()
    table.turns("Ana")
    table.say(seen.DrawPile(left=False))
    table.turns("Ben")
    assert table.game.stage == "revealing"
    assert table.say(seen.DrawPile(left=True)) == ["corrected"]
    assert (table.turns("Ana"), table.game.turns.left) == (["planted", "discarded"], 28)


@pytest.mark.parametrize("end", [seen.Ended(), seen.Revealed("Ana", ())])
def test_a_card_laid_face_down_in_the_middle_does_not_undo_a_reveal(end):
    table = Table()
    table.turns("Ana")
    table.say(seen.DrawPile(left=False))
    table.say(end)
    assert (table.say(seen.DrawPile(left=True)), table.game.stage) == ([], "revealing")


@pytest.mark.parametrize("steps", [("plant", "discard"), ("discard", "plant")])
def test_a_card_of_an_unseen_turn_does_not_make_every_later_one_a_foul(steps):
    table = Table(3)
    table.turns("Ana", "Ben")
    assert table.plant("Ben") == ["out-of-turn"]
    said = [getattr(table, step)(name) for name in 3 * ("Cleo", "Ana", "Ben") for step in steps]
    assert "out-of-turn" not in itertools.chain(*said)
    assert table.game.turns.current == "Cleo"

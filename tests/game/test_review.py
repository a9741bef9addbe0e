"""Every claim of a review is checked by scoring the table that it describes."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from treeferee.game.arboretum import review
from treeferee.game.arboretum.cards import RETAIL_SPECIES, VALUES, Card
from treeferee.game.arboretum.scoring import score
from treeferee.game.arboretum.table import Player
from treeferee.games.arboretum.looking_back import analysis

DECK = [Card(species, value) for species in RETAIL_SPECIES[:7] for value in VALUES]
BY_TITLE = {card.title: card for card in DECK}
CLAIM = re.compile(
    r"Keeping the (.+? \d)(?: instead of the (.+? \d)|, and planting the (.+? \d) in its place,) "
    r"would have (won by \d+|lost by only \d+|won on the tie-break|drawn level)\."
)


def dealt(deck, names):
    players, discards = [], {}
    for name in names:
        grid = {divmod(place, 3): deck.pop() for place in range(8)}
        players.append(Player(name, grid, tuple(deck.pop() for _ in range(7))))
        discards[name] = [deck.pop() for _ in range(3)]
    return players, discards


def outcome(players, name):
    pad = score(players)
    totals = {one.player.name: one.total for one in pad.scores}
    lead = totals.pop(name) - max(totals.values())
    if lead:
        return f"won by {lead}" if lead > 0 else f"lost by only {-lead}"
    return "won on the tie-break" if pad.verdict.winners == (name,) else "drawn level"


@settings(max_examples=30)
@given(st.permutations(DECK), st.integers(2, 3))
def test_each_would_have_is_what_the_scorer_gives(deck, count):
    players, discards = dealt(list(deck), ("Ana", "Ben", "Cleo")[:count])
    pad = score(players)
    for seat, told in enumerate(analysis(pad, discards)["analysis"]):
        player, own = players[seat], pad.scores[seat]
        assert sum(stake["won"] for stake in told["stakes"].values()) == own.total
        for words in told["misses"]:
            keep, dropped, planted, claim = CLAIM.fullmatch(words).groups()
            keep, instead = BY_TITLE[keep], BY_TITLE[dropped or planted]
            assert keep in (discards[player.name] if dropped else player.grid.values())
            grid = {cell: instead if card == keep else card for cell, card in player.grid.items()}
            hand = (keep, *(card for card in player.hand if card != instead))
            assert len(hand) == 7
            changed = [*players[:seat], Player(player.name, grid, hand), *players[seat + 1 :]]
            assert outcome(changed, player.name) == claim


def test_a_path_that_was_denied_and_the_card_that_would_have_saved_it():
    ana = Player("Ana", {(0, 0): Card("maple", 1), (0, 1): Card("maple", 3)}, (Card("oak", 2),))
    ben = Player("Ben", {(0, 0): Card("willow", 2)}, (Card("maple", 4),))
    ben = Player("Ben", {**ben.grid, (0, 1): Card("cassia", 2), (0, 2): Card("oak", 5)}, ben.hand)
    pad = score([ana, ben])
    assert review.stake(pad, "Ana", "maple") == review.Stake(won=0, lost=3, denied=0)
    assert review.stake(pad, "Ben", "maple") == review.Stake(won=0, lost=0, denied=3)
    assert analysis(pad, {"Ana": [Card("maple", 6)]})["analysis"][0]["misses"] == [
        "Keeping the Maple 6 instead of the Oak 2 would have won by 3."
    ]

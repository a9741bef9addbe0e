"""The wording of the checks that need no photo, which the terminal and the page share."""

from collections.abc import Iterator, Sequence
from functools import reduce

from treeferee.game.arboretum.cards import species_title
from treeferee.game.arboretum.table import Player
from treeferee.game.phrases import Phrase, joined, phrase
from treeferee.game.words import listed
from treeferee.scoring.checks import Flaw, checks_of
from treeferee.scoring.kept_table import KeptTable, Matter
from treeferee.scoring.table_changes import place_of, with_typed


def label_title(label: str) -> str:
    """Spell a label for people: `blue-spruce:4` is "Blue Spruce 4"."""
    species, _, value = label.partition(":")
    return joined([species_title(species), value])


def twice(table: KeptTable, keys: Sequence[int]) -> Phrase:
    return phrase(
        "{card} appears twice, {where}, but the deck has only one. Which is wrong?",
        card=table.card(keys[0]).title,
        where=listed(dict.fromkeys(place_of(table, table.cards[key]) for key in keys)),
    )


def about_a_player(flaw: Flaw | Matter, player: Player) -> Iterator[Phrase]:
    """For a terminal: what cannot be so at the end of a real game, typed or photographed."""
    if flaw == Flaw.HAND_SIZE:
        advice = phrase("Is that all of it? It is scored as it is. If not, type the whole hand.")
        yield joined([hand_size(player), advice])
    elif flaw == Flaw.IN_PIECES:
        yield in_pieces(player)


def about_typed(players: Sequence[Player]) -> Iterator[str]:
    """A typed table may well be only a part of a game, so nothing is missed."""
    for check in checks_of(reduce(with_typed, players, KeptTable())):
        if check.player is not None:
            yield from about_a_player(check.about, players[check.player])
    for player in (player for player in players if player.hand == ()):  # which no photo can show
        yield from about_a_player(Flaw.HAND_SIZE, player)


def hand_size(player: Player) -> Phrase:
    held = len(player.hand or ())
    return phrase(
        "{player}'s hand should have 7 cards, and has {held}.", player=player.name, held=held
    )


def in_pieces(player: Player) -> Phrase:
    return phrase(
        "Not all of {player}'s planted cards touch. Is one missing or misplaced?",
        player=player.name,
    )

"""Questions about a table that cannot be as it was read."""

from collections import Counter
from collections.abc import Iterator

from treeferee.game.arboretum.board import Board
from treeferee.game.arboretum.cards import HAND_SIZE
from treeferee.game.arboretum.observations import Doubt
from treeferee.game.arboretum.said import Said
from treeferee.game.arboretum.table import is_connected, species_in_play
from treeferee.game.calls import Call, StoredQuestion, Topic, question

AT_THE_END = (Said.ASK_HAND_SIZE, Said.ASK_TWICE, Said.ASK_IN_PIECES)
_DOUBTS = {
    Topic.CARD: Said.ASK_HARD_TO_READ,
    Topic.HAPPENED: Said.ASK_BESIDE,
    Topic.PLACE: Said.ASK_REARRANGED,
    Topic.HAND: Said.ASK_HOLDS,
    Topic.DRAWS: Said.ASK_TOO_FEW_DRAWS,
}


def of_a_doubt(doubt: Doubt) -> Call:
    if doubt.text:
        return StoredQuestion(doubt.topic, doubt.text).call
    said = _DOUBTS[doubt.topic]
    return question(
        doubt.topic, said, doubt.player, None, doubt.key, cards=doubt.cards, drawn=doubt.drawn
    )


def of_a_new_card(board: Board, key: int) -> Iterator[Call]:
    card, others = board.cards[key], [board.cards[k] for k in board.on_table if k != key]
    species, most = {other.species for other in others}, species_in_play(len(board.grids))
    if card in others:
        yield question(Topic.CARD, Said.ASK_ON_TABLE_ALREADY, card=str(card), key=key)
    elif card.species not in species and len(species) == most:
        yield question(Topic.CARD, Said.ASK_SPECIES_TOO_MANY, card=str(card), key=key, most=most)


def at_the_end(board: Board) -> Iterator[Call]:
    """What would make the score wrong, once hands are known."""
    if not board.hands:
        return
    players = [board.player(name) for name in board.grids]
    for player in players:
        if player.hand is not None and len(player.hand) != HAND_SIZE:
            yield question(Topic.HAND, Said.ASK_HAND_SIZE, player.name, held=len(player.hand))
        if not is_connected(player.grid):
            yield question(Topic.UNEXPLAINED, Said.ASK_IN_PIECES, player.name)
    for card, times in Counter(card for player in players for card in player.cards).items():
        if times > 1:
            held = [player.name for player in players if card in (player.hand or ())]
            planted = [
                (name, key)
                for name, grid in board.grids.items()
                for key in grid.values()
                if board.cards[key] == card
            ]
            yield question(Topic.TWICE, Said.ASK_TWICE, card=str(card), held=held, planted=planted)

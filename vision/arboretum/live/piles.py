"""Follows the discard piles and the draw pile."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from treeferee.game.arboretum import observations as seen
from treeferee.game.arboretum.observations import Observation
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.game.calls import Topic
from treeferee.vision import geometry, masks
from treeferee.vision.arboretum.live.frame_reader import Reading
from treeferee.vision.arboretum.live.known_cards import (
    COVERS,
    ON_PILE,
    WHOLE,
    Piece,
    Place,
    is_one_of,
)
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import SURE, Odds
from treeferee.vision.track.rest_watcher import RestWatcher


class PileNews(NamedTuple):
    draws: list[Observation]
    top: Odds | None  # a card that is not one of those known to lie there
    is_understood: bool  # without that card: a known one is on top, or the pile is empty


def _top_of(place: Place, faces: Sequence[Odds]) -> Odds | None:
    here = (odds for odds in faces if place.is_on_pile(odds.card))
    return max(
        here, key=lambda o: (o.card.visible > WHOLE, o.corners_seen + o.clarity), default=None
    )


def _shown_again(pieces: Sequence[Piece], top: Odds) -> Piece | None:
    """Which of a pile's upper cards a face is."""
    for piece in reversed(pieces):
        species, label = piece.likeness(top)
        if label > 0.8 or (species > 0.5 and label > 0.02 and piece.lies_as(top.card)):
            return piece
    return None


def _taker(reached: Sequence[str], game: Snapshot) -> str | None:
    """Quick players draw before the last turn's second card has been seen."""
    if game.current is None or not game.has_moved or game.current in reached or not reached:
        return game.current
    return game.players[(game.players.index(game.current) + 1) % len(game.players)]


def follow_discards(
    place: Place,
    faces: Sequence[Odds],
    watcher: RestWatcher,
    game: Snapshot,
    reading: Reading,
) -> PileNews:
    """What has happened to a player's pile that has just been read."""
    top, upper = _top_of(place, faces), place.pile[-game.most_drawn - 1 :]
    # A card that is uncovered lies as it did, which tells more than a doubtful reading.
    unless_read = [] if top and top.shows_every_corner and top.clarity > SURE else upper[::-1]
    again = next((one for one in unless_read if one.shows_as_before(reading.pyramid)), None)
    is_whole = again is not None
    if top and not again and (again := _shown_again(upper, top)):
        again.see(top)
        if is_whole := top.card.visible > WHOLE:
            again.take_picture(reading.pyramid)
    drawn = place.pile[place.pile.index(again) + 1 :] if again and is_whole else []
    for piece in reversed(place.pile[: len(place.pile) - len(drawn)]):
        card = piece.card or place.pile_at
        if piece is again or not (card and watcher.is_bare(card, [top.card] if top else [])):
            break
        drawn.insert(0, piece)
    del place.pile[len(place.pile) - len(drawn) :]
    place.pile_at = (place.pile and place.pile[-1].card) or place.pile_at
    top = None if again else top
    early = {move.key for move in game.early}
    taker = _taker(reading.by(place.pile_at), game) if drawn and place.pile_at else game.current
    draws: list[Observation] = [
        seen.PutBack(piece.key) if piece.key in early else seen.Drawn(piece.key, by=taker)
        for piece in reversed(drawn)
    ]
    return PileNews(draws, top, bool(draws or is_whole) or watcher.is_bare(place.pile_outlines[-1]))


class DrawPile:
    def __init__(self, card: Detection | None, watcher: RestWatcher) -> None:
        self.card, self._watcher = card, watcher
        self._is_left = False
        self._turns_s: dict[str, float] = {}  # when each player last began to play

    def check_draws(self, moves: Sequence[Observation], game: Snapshot) -> Iterator[Observation]:
        """At each card of a turn. An arm may take two cards, so only its absence says anything."""
        made = (move.player for move in moves if isinstance(move, seen.Planted | seen.Discarded))
        player, watcher = next(made, None), self._watcher
        is_drawn = any(isinstance(move, seen.Drawn) for move in moves)
        if player is None or game.current not in (None, player) or (game.has_moved and is_drawn):
            return
        if not game.has_moved:
            self._turns_s[player] = watcher.activity.time_s
            return  # a draw from a discard pile may still come to light
        before_s = [time_s for name, time_s in self._turns_s.items() if name != player]
        if not (before_s and self.card and self._is_left) or game.drawn >= game.most_drawn:
            return
        now = watcher.activity.time_s
        # A card may be taken by its very edge.
        near = masks.grown(watcher.small_mask([self.card]), watcher.gate.card_px / 2)
        if (watcher.gate.still_for(now)[near] > now - max(before_s)).all():
            yield seen.Doubt(Topic.DRAWS, player=player, drawn=game.drawn)

    def accounts_for(self, change: Detection) -> bool:
        """Whether a change is only that a card has been drawn, so that nothing need be read."""
        lying = (card for card in self._watcher.lying if geometry.shared(change, card) > COVERS)
        return self._is_left and self.card is not None and is_one_of(self.card, lying)

    def follow(self, reading: Reading, changes: Sequence[Detection]) -> Iterator[Observation]:
        pile = self.card
        if pile is None or not geometry.shared_with_all(pile, changes):
            return
        backs = [card for card in reading.not_faces() if geometry.shared(pile, card) > ON_PILE]
        self.card = backs[-1] if backs else pile
        # A back that was lost sight of leaves something there that is not the table.
        is_left = bool(backs) or (self._is_left and not self._watcher.is_bare(pile))
        if is_left != self._is_left:
            self._is_left = is_left
            yield seen.DrawPile(left=is_left)

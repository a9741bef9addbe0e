"""Follows the discard piles and the draw pile."""

from collections.abc import Callable, Iterator, Sequence

from treeferee.game.arboretum import observations as seen
from treeferee.game.arboretum.observations import Observation
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.game.calls import Topic
from treeferee.vision import geometry
from treeferee.vision.arboretum.live.known_cards import ON_PILE, WHOLE, Piece, Place, Sightings
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Odds
from treeferee.vision.scene.scene import Scene
from treeferee.vision.scene.watcher import Watcher


def _shown_again(pieces: Sequence[Piece], top: Odds, rest: Sightings) -> Piece | None:
    """Which of a pile's upper cards a sighting is, by its track or else by its name."""
    for piece in reversed(pieces):
        species, label = piece.likeness(top)
        alike = label > 0.8 or (species > 0.5 and label > 0.02 and piece.lies_as(top.card))
        if alike or piece.own_sighting(rest) is top:
            return piece
    return None


def _taker(reached: Sequence[str], game: Snapshot) -> str | None:
    """Quick players draw before the last turn's second card has been seen."""
    if game.current is None or not game.has_moved or game.current in reached or not reached:
        return game.current
    return game.players[(game.players.index(game.current) + 1) % len(game.players)]


def follow_discards(
    place: Place,
    rest: Sightings,
    scene: Scene,
    game: Snapshot,
    by: Callable[[Detection], tuple[str, ...]],
) -> tuple[list[Observation], Odds | None]:
    """The draws from a player's pile, and a card newly on top of it, which stays in `rest`."""
    here = [odds for odds in rest if place.is_on_pile(odds.card)]
    depths = {track.id: depth for depth, track in enumerate(scene.tracks)}
    top = max(here, key=lambda odds: depths[rest[odds]], default=None)
    again = top and _shown_again(place.pile[-game.most_drawn - 1 :], top, rest)
    drawn: list[Piece] = []
    if top and again:
        again.see(top)
        again.track = rest[top]
        if top.card.visible > WHOLE:
            drawn = place.pile[place.pile.index(again) + 1 :]
    for piece in reversed(place.pile[: len(place.pile) - len(drawn)]):
        track = scene.track(piece.track)
        if piece is again or piece.track is None or (track and place.is_on_pile(track.card)):
            break
        drawn.insert(0, piece)
    del place.pile[len(place.pile) - len(drawn) :]
    place.pile_at = (place.pile and place.pile[-1].card) or place.pile_at
    top = None if again else top
    for odds in here:
        if odds is not top:
            del rest[odds]
    early = {move.key for move in game.early}
    taker = _taker(by(place.pile_at), game) if drawn and place.pile_at else game.current
    return [
        seen.PutBack(piece.key) if piece.key in early else seen.Drawn(piece.key, by=taker)
        for piece in reversed(drawn)
    ], top


class DrawPile:
    def __init__(self, card: Detection | None, watcher: Watcher) -> None:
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
        if (
            watcher.gate.still_for(now)[watcher.small_mask([self.card])] > now - max(before_s)
        ).all():
            yield seen.Doubt(Topic.DRAWS, player=player, drawn=game.drawn)

    def follow(self, faces: set[int]) -> Iterator[Observation]:
        """`faces` are the ids of the tracks that lie face up."""
        if self.card is None:
            return
        backs = [
            track
            for track in self._watcher.scene.tracks
            if track.id not in faces and geometry.shared(self.card, track.card) > ON_PILE
        ]
        self.card = backs[-1].card if backs else self.card
        # A back that was lost sight of leaves something there that is not the table.
        is_left = bool(backs) or (self._is_left and self._watcher.background.is_strange(self.card))
        if is_left != self._is_left:
            self._is_left = is_left
            yield seen.DrawPile(left=is_left)

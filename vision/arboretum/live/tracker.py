"""Follows a game of Arboretum in the scene, and reports what it sees to the rules."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from treeferee.game.arboretum import observations as seen
from treeferee.game.arboretum.observations import Observation
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.hardware.frame import Frame
from treeferee.models.crops import Pyramid
from treeferee.vision.arboretum.live import joining, piles, reveal
from treeferee.vision.arboretum.live.ending import Ending
from treeferee.vision.arboretum.live.frame_reader import Reading
from treeferee.vision.arboretum.live.known_cards import Piece, Place, Sightings
from treeferee.vision.arboretum.live.moves import Moves
from treeferee.vision.arboretum.live.planted import Planted
from treeferee.vision.arboretum.live.refits import Refits
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Odds, Reader
from treeferee.vision.scene import sight
from treeferee.vision.scene.framing import FirstLook
from treeferee.vision.scene.layers import stacked
from treeferee.vision.scene.sight import Problem
from treeferee.vision.scene.tracks import Kind, Report, Track
from treeferee.vision.scene.watcher import Watcher
from treeferee.vision.seats import Seats
from treeferee.vision.steps import Steps

ASPECT = 1.45  # between that of a bridge card and that of a poker card
PLAYED = 0.7  # of a card must show for it to have been played; less, and it is one of a fan
AT_THE_EDGE = 0.3  # cards from the edge of the picture
HAND_LIKE = 3  # this many unplaced cards at once are a hand, and nothing is said of them
SEARCH_EVERY_S = 4  # for a planting that a turn lacked
Seen = Iterator[Observation]


class ArboretumTracker:
    is_stale = False

    @classmethod
    def start(
        cls, reader: Reader, given: Mapping[str, float], look: FirstLook, game: Snapshot
    ) -> "ArboretumTracker | Problem":
        """`given` has the bearings of the players who named their seats."""
        pyramid, found = look.pyramid, [card for card in look.cards if not card.round]
        size_wh = np.array(pyramid.picture.shape[1::-1])
        if not found or (problem := sight.problem_with(found, ASPECT, size_wh)):
            return problem if found and problem else Problem.EMPTY
        cards = reader.read(pyramid, found)
        watcher = Watcher(look.frame, None, stacked([odds.card for odds in cards]))
        ids = {track.card: track.id for track in watcher.scene.tracks}
        lying = {odds: ids[odds.card] for odds in cards if odds.card in ids}
        return cls(watcher, reader, given, game, pyramid, lying)

    def __init__(
        self,
        watcher: Watcher,
        reader: Reader,
        given: Mapping[str, float],
        game: Snapshot,
        pyramid: Pyramid,
        cards: Sightings,
    ) -> None:
        self.watcher, self._scene = watcher, watcher.scene
        self._reading = reading = Reading(
            reader, watcher, Seats(game.players, given), game, pyramid
        )
        reading.faces = {cards[odds]: odds for odds in cards if odds.is_face}
        self._unread: set[int] = set()  # the ids of the tracks that have changed
        self._search_s = 0.0
        backs = (odds.card for odds in cards if odds.labels[-1] >= 0.5)
        middle = min(backs, key=lambda c: abs(c.centre / watcher.size_wh - 0.5).sum(), default=None)
        self._draw_pile = piles.DrawPile(middle, watcher)
        faces, unseen = list(reading.faces.values()), list[Odds]()
        self.steps = Steps[Snapshot, Observation]()
        if game.cards:
            self.places, unseen = joining.from_record(game, reader, faces)
        else:
            self.places = joining.from_picture(
                game.players, reading.seats, faces, watcher.size_wh, reading.new
            )
            reading.name(self.places)
            self.steps.add(lambda _: [joining.joined(place) for place in self.places if place.grid])
        if sitting := joining.bearings(self.places, watcher.size_wh):  # the picture may have turned
            reading.seats = Seats(game.players, sitting)
        joining.bind(self.places, self._scene)
        self._planted = Planted(self.places, self._scene)
        self._refits = Refits(self.places, watcher, reading)
        self._moves = Moves(self.places, reading)
        self._ending = Ending(self.places, reading, watcher, self._moves)
        self._keep_pictures(faces)
        # They were played while no tracker followed the game.
        self._meanwhile = set() if game.over else set(unseen)
        self.steps.add(partial(self._follow, {o: cards[o] for o in unseen if o.card.visible > 0.9}))

    def public(self) -> list[Piece]:
        """The cards that are no secret: those planted or discarded, or named in a foul."""
        return [p for at in self.places for p in (*at.grid.values(), *at.pile[-1:], *at.fouls)]

    def _keep_pictures(self, faces: Sequence[Odds]) -> None:
        cards = [odds.card for odds in faces]
        for piece in self.public():
            if piece.card in cards:
                piece.take_picture(self._reading.pyramid)

    def adopt(self, game: Snapshot) -> None:
        joining.adopt(self.places, game, self._reading.reader)
        joining.bind(self.places, self._scene)

    def finish(self) -> None:
        self.steps.add(partial(self._ending.score, at_any_rate=True))

    def feed(self, frame: Frame, report: Report) -> None:
        self._unread |= {one.track.id for one in report.changes if one.kind != Kind.REMOVED}
        self._unread |= {track.id for track in report.stirred}
        self._refits.note(report)
        due = [place for place in self.places if place.is_unsettled and self._is_in_view(place)]
        has_rested = self._ending.has_come_to_rest()
        if due or has_rested or report.changes or report.stirred or report.is_strange:
            self._reading.pyramid = Pyramid(self.watcher.steadied(frame.picture()))
            self._look(due)
        elif self._planted.is_in_doubt:
            self.steps.add(lambda _: self._planted.fouls(self._is_in_view, frame.time_s))
        if has_rested:
            self.steps.add(self._ending.search)

    def _unread_tracks(self) -> list[Track]:
        return [track for track in self._scene.tracks if track.id in self._unread]

    def _look(self, touched: Sequence[Place]) -> None:
        refitted: Sightings = {}
        for place in touched:
            refitted |= self._refits.refit(place, self._unread_tracks())
        if self._planted.may_be_cleared:
            self._unread.update(refitted.values())
            return
        tracks = [track for track in self._unread_tracks() if not self._refits.must_wait(track)]
        self._unread -= {track.id for track in tracks}
        self.steps.add(partial(self._follow, self._reading.read(tracks) | refitted))

    def _is_in_view(self, place: Place) -> bool:
        where = self.watcher.small_mask(place.outlines)
        return self.watcher.gate.is_clear(where, self.watcher.activity.time_s)

    def _unplaced(self) -> Sightings:
        """The faces on the table that are in no arboretum and on no pile."""
        placed = {piece.track for place in self.places for piece in place.pieces()}
        return {
            odds: identity
            for identity, odds in self._reading.faces.items()
            if identity not in placed
            and odds.is_face
            and not any(place.is_on_pile(odds.card) for place in self.places)
        }

    def _may_be_played(self, card: Detection, game: Snapshot) -> bool:
        """At the edge of the picture, the hand that holds a card may be out of sight."""
        room_px = min(card.corners.min(), (self.watcher.size_wh - card.corners).min())
        may_be_held = room_px < AT_THE_EDGE * card.size_px
        shows = card.visible > PLAYED or self._moves.may_be_late(card, game)
        return shows and not (may_be_held and self._moves.is_out_of_turn(card, game))

    def _follow(self, sightings: Sightings, game: Snapshot) -> Seen:
        """Account for the known cards, and leave the new ones to a step each."""
        rest, tops = dict(sightings), []
        yield from self._planted.follow(rest, game, self.watcher.activity.time_s)
        if self._planted.is_cleared:
            self.is_stale = game.current is None and not game.over
            return
        if self._planted.is_in_doubt:
            self.watcher.audit_soon(0.3)
        yield from self._draw_pile.follow(set(self._reading.faces))
        for place in self.places:
            draws, top = piles.follow_discards(place, rest, self._scene, game, self._reading.by)
            yield from draws
            tops += [top] if top else []
        others = [odds for odds in rest if odds not in tops]
        fresh = [odds for odds in others if self._may_be_played(odds.card, game)]
        strays = [odds for odds in others if not self._moves.cell(odds.card)]
        if len(strays) >= HAND_LIKE:
            fresh = []
        if strays and game.may_be_over and not game.over and not tops:
            # Hands may be laid down a card at a time, when the end of play has gone unseen.
            fresh, shown = [odds for odds in fresh if odds not in strays], self._unplaced()
            if len(shown) >= HAND_LIKE:
                rest |= shown
                yield seen.Ended()
        if len(fresh) + len(tops) > 1:  # then a draw in between may have gone unseen too
            for piece in (p for place in self.places for p in place.pile[-game.most_drawn :]):
                piece.maybe_drawn = True
        self._keep_pictures([odds for odds in sightings if odds.is_face])
        self.steps.add(partial(self._play, [*fresh, *tops], list(rest)))

    def _play(self, cards: list[Odds], rest: list[Odds], game: Snapshot) -> Seen:
        cards = [odds for odds in cards if odds in self._meanwhile or not game.over]
        if cards:
            first = self._moves.first_of(cards, game)
            if first in self._meanwhile:
                yield from self._moves.catch_up(first, game)
            else:
                moves = list(self._moves.play(first, game))
                yield from self._draw_pile.check_draws(moves, game)
                yield from moves
            cards, rest = ([odds for odds in some if odds is not first] for some in (cards, rest))
            self.steps.add(partial(self._play, cards, rest))
            return
        if game.over:
            self._ending.see([odds for odds in rest if odds.is_face], game)
        else:
            self._search_for_plantings(game)
            if not game.may_be_over:
                self._ending.lay_in_play = [odds.card for odds in self._reading.faces.values()]
            yield from self._planted.connect()
        yield from self._reading.name(self.places)
        if game.over and reveal.are_whole(self.places, game):
            self.steps.add(self._ending.score)
        played = [piece.card for piece in self.public() if piece.card]
        self.watcher.focus_on([*played, *filter(None, [self._draw_pile.card])])

    def _search_for_plantings(self, game: Snapshot) -> None:
        """The scene may take a card for the one that it overlaps, but its corners tell."""
        now = self.watcher.activity.time_s
        lacking = [place for place in self.places if place.name in game.unplanted and place.grid]
        for place in filter(self._is_in_view, lacking if now >= self._search_s else ()):
            self._search_s, place.is_unsettled = now + SEARCH_EVERY_S, True

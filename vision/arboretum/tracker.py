"""Follows a game of Arboretum in the scene, and reports what it sees to the rules."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from treeferee.game.arboretum import observations as seen
from treeferee.game.arboretum.observations import Observation
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.hardware.frame import Frame
from treeferee.models import crops
from treeferee.models.crops import Pyramid
from treeferee.vision import geometry
from treeferee.vision.arboretum import joining, piles, reveal
from treeferee.vision.arboretum.ending import Ending
from treeferee.vision.arboretum.moves import Moves
from treeferee.vision.arboretum.pieces import Piece, Place, Sightings, name_all
from treeferee.vision.arboretum.planted import Planted
from treeferee.vision.arboretum.whole_table import read_round
from treeferee.vision.detect.finder import find_cards, outline_card
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import SURE, Odds, Reader
from treeferee.vision.scene import sight
from treeferee.vision.scene.any_game import stacked
from treeferee.vision.scene.sight import Problem
from treeferee.vision.scene.tracks import Kind, Report, Track
from treeferee.vision.scene.watcher import Watcher
from treeferee.vision.seats import Seats, bearing_of
from treeferee.vision.steps import Steps

ASPECT = 1.45  # between that of a bridge card and that of a poker card
LEGIBLE = 0.5  # of a card must show for it to be read
PLAYED = 0.7  # of a card must show for it to have been played; less, and it is one of a fan
AT_THE_EDGE = 0.3  # cards from the edge of the picture
HAND_LIKE = 3  # this many unplaced cards at once are a hand, and nothing is said of them
MEMORY_S = 15  # the arm that brought a card was there no longer ago than this
SEARCH_EVERY_S = 4  # for a planting that a turn lacked
Seen = Iterator[Observation]


class ArboretumTracker:
    is_stale = False

    @classmethod
    def start(
        cls, reader: Reader, seats: Seats, frame: Frame, game: Snapshot
    ) -> "ArboretumTracker | Problem":
        pyramid = Pyramid(frame.picture())
        found = [card for card in find_cards(pyramid) if not card.round]
        size_wh = np.array(pyramid.picture.shape[1::-1])
        if not found or (problem := sight.problem_with(found, ASPECT, size_wh)):
            return problem if found and problem else Problem.EMPTY
        cards = reader.read(pyramid, found)
        watcher = Watcher(frame, None, stacked([odds.card for odds in cards]))
        ids = {track.card: track.id for track in watcher.scene.tracks}
        lying = {odds: ids[odds.card] for odds in cards if odds.card in ids}
        return cls(watcher, reader, seats, game, pyramid, lying)

    def __init__(
        self,
        watcher: Watcher,
        reader: Reader,
        seats: Seats,
        game: Snapshot,
        pyramid: Pyramid,
        cards: Sightings,
    ) -> None:
        self.watcher, self._scene, self._reader, self._seats = watcher, watcher.scene, reader, seats
        self._species, self._pyramid = game.species_in_play, pyramid
        self._keys = itertools.count(1 + max([-1, *game.cards]))
        self._search_s = 0.0
        self._faces = {cards[odds]: odds for odds in cards if odds.is_face}  # by the tracks' ids
        backs = (odds.card for odds in cards if odds.labels[-1] >= 0.5)
        middle = min(backs, key=lambda c: abs(c.centre / watcher.size_wh - 0.5).sum(), default=None)
        self._draw_pile = piles.DrawPile(middle, watcher)
        faces, unseen = list(self._faces.values()), list[Odds]()
        self.steps = Steps[Snapshot, Observation]()
        if game.cards:
            self.places, unseen = joining.from_record(game, reader, faces)
        else:
            self.places = joining.from_picture(
                game.players, seats, faces, watcher.size_wh, self._new
            )
            name_all(reader, self._pieces(), self._species)
            self.steps.add(lambda _: [joining.joined(place) for place in self.places if place.grid])
        joining.bind(self.places, self._scene)
        self._planted = Planted(self.places, self._scene)
        self._moves = Moves(self.places, self._new, self._name, self._by)
        self._ending = Ending(self.places, reader, watcher, self._moves)
        self._keep_pictures(faces)
        self.steps.add(partial(self._follow, {o: cards[o] for o in unseen if o.card.visible > 0.9}))

    def _new(self, odds: Odds) -> Piece:
        piece = Piece.first_seen(next(self._keys), odds)
        piece.track = next((i for i, other in self._faces.items() if other is odds), None)
        piece.take_picture(self._pyramid)
        return piece

    def _pieces(self) -> list[Piece]:
        return [piece for place in self.places for piece in place.pieces()]

    def _name(self) -> Seen:
        held = [piece for place in self.places for piece in place.hand]
        renamed = name_all(self._reader, self._pieces(), self._species)
        yield from (seen.Renamed(piece.key, piece.name) for piece in renamed if piece not in held)

    def _by(self, card: Detection, player: str | None = None) -> tuple[str, ...]:
        """Whose arm brought a card. If the turn order says whose, that shows where they sit."""
        size, since_s = self.watcher.size_wh, self.watcher.activity.time_s - MEMORY_S
        x, y = card.centre / size
        origin = self.watcher.reaches.origin((x, y), 0.5 * card.size_px / size[0], since_s)
        if player and origin:
            self._seats.learn({player: bearing_of(origin)})
        return self._seats.players_at(origin, learn=False)

    def public(self) -> list[Piece]:
        """The cards that are no secret: those planted or discarded, or named in a foul."""
        return [p for at in self.places for p in (*at.grid.values(), *at.pile[-1:], *at.fouls)]

    def _keep_pictures(self, faces: Sequence[Odds]) -> None:
        cards = [odds.card for odds in faces]
        for piece in self.public():
            if piece.card in cards:
                piece.take_picture(self._pyramid)

    def adopt(self, game: Snapshot) -> None:
        joining.adopt(self.places, game, self._reader)
        joining.bind(self.places, self._scene)

    def finish(self) -> None:
        self.steps.add(partial(self._ending.score, self._pyramid))

    def _reread(self, odds: Odds) -> Odds:
        """Numerals need an exact outline, so a doubtful card gets another from the full picture."""
        if odds.clarity > SURE or odds.labels[-1] > 0.5:
            return odds
        card = outline_card(self._pyramid, odds.card.corners)
        again = self._reader.read(
            self._pyramid, [replace(card, visible=odds.card.visible)] if card else []
        )
        return max([odds, *again], key=lambda one: one.clarity)

    def _read(self, tracks: Sequence[Track]) -> Sightings:
        """The faces among these tracks."""
        picture = Detection((crops.UNIT * self.watcher.size_wh).astype(np.float32))
        cards = {}
        for track in tracks:
            # What is merely out of the picture lies under nothing.
            uncovered = track.card.visible / max(geometry.shared(track.card, picture), 0.6)
            if (showing := self._scene.showing(track)) > LEGIBLE:
                cards[track.id] = replace(track.card, visible=min(showing, uncovered))
        read = map(self._reread, self._reader.read(self._pyramid, list(cards.values())))
        sightings = zip(read, cards, strict=True)
        faces = {odds: i for odds, i in sightings if odds.labels[-1] < 0.5 and odds.belongs > 0.2}
        self._faces = {
            i: o for i, o in self._faces.items() if i not in cards and self._scene.track(i)
        }
        self._faces |= {identity: odds for odds, identity in faces.items()}
        return faces

    def feed(self, frame: Frame, report: Report) -> None:
        if report.changes or report.stirred or report.is_strange:
            self._pyramid = Pyramid(self.watcher.steadied(frame.picture()))
            changed = {one.track.id for one in report.changes if one.kind != Kind.REMOVED}
            changed |= {track.id for track in report.stirred}
            tracks = [track for track in self._scene.tracks if track.id in changed]
            self.steps.add(partial(self._follow, self._read(tracks)))
        elif self._planted.is_in_doubt:
            self.steps.add(lambda _: self._planted.fouls(self._is_in_view, frame.time_s))

    def _is_in_view(self, place: Place) -> bool:
        cards = [piece.card for piece in place.grid.values() if piece.card]
        return self.watcher.gate.is_clear(
            self.watcher.small_mask(cards), self.watcher.activity.time_s
        )

    def _unplaced(self) -> Sightings:
        """The faces on the table that are in no arboretum and on no pile."""
        placed = {piece.track for piece in self._pieces()}
        return {
            odds: identity
            for identity, odds in self._faces.items()
            if identity not in placed
            and odds.is_face
            and not any(place.is_on_pile(odds.card) for place in self.places)
        }

    def _may_be_played(self, card: Detection, game: Snapshot) -> bool:
        """At the edge of the picture, the hand that holds a card may be out of sight."""
        room_px = min(card.corners.min(), (self.watcher.size_wh - card.corners).min())
        may_be_held = room_px < AT_THE_EDGE * card.size_px
        return card.visible > PLAYED and not (
            may_be_held and self._moves.is_out_of_turn(card, game)
        )

    def _follow(self, sightings: Sightings, game: Snapshot) -> Seen:
        """Account for the known cards, and leave the new ones to a step each."""
        rest, tops = dict(sightings), []
        yield from self._planted.follow(rest, game, self.watcher.activity.time_s)
        if self._planted.is_cleared:
            self.is_stale = game.current is None and not game.over
            return
        if self._planted.is_in_doubt:
            self.watcher.audit_soon(0.3)
        yield from self._draw_pile.follow(set(self._faces))
        for place in self.places:
            draws, top = piles.follow_discards(place, rest, self._scene, game, self._by)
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
        if cards and not game.over:
            first = self._moves.first_of(cards, game)
            moves = list(self._moves.play(first, game))
            made = [move for move in moves if isinstance(move, seen.Planted | seen.Discarded)]
            is_drawn = any(isinstance(move, seen.Drawn) for move in moves)
            if (
                made
                and game.current in (None, made[0].player)
                and not (game.has_moved and is_drawn)
            ):
                yield from self._draw_pile.check_draws(made[0].player, game)
            yield from moves
            cards, rest = ([odds for odds in some if odds is not first] for some in (cards, rest))
            self.steps.add(partial(self._play, cards, rest))
            return
        if game.over:
            self._ending.see(self._pyramid, [odds for odds in rest if odds.is_face], game)
        else:
            yield from self._find_late_plantings(game)
            if not game.may_be_over:
                self._ending.lay_in_play = [odds.card for odds in self._faces.values()]
            yield from self._planted.connect()
        yield from self._name()
        if game.over and reveal.are_whole(self.places, game):
            self.finish()
        played = [piece.card for piece in self.public() if piece.card]
        self.watcher.focus_on([*played, *filter(None, [self._draw_pile.card])])

    def _find_late_plantings(self, game: Snapshot) -> Seen:
        """The scene may take a card for the one that it overlaps, but its corners tell."""
        now = self.watcher.activity.time_s
        lacking = [place for place in self.places if place.name in game.unplanted]
        for place in filter(self._is_in_view, lacking if now >= self._search_s else ()):
            self._search_s = now + SEARCH_EVERY_S
            near = [piece.card for piece in place.grid.values() if piece.card]
            shown = reveal.unplayed(self.places, read_round(self._reader, self._pyramid, [], near))
            late = (odds for odds in shown if self._moves.may_be_late(odds.card, game))
            if odds := next((odds for odds in late if odds.clarity > SURE), None):
                yield from self._moves.plant_late(odds)
                joining.bind(self.places, self._scene)
                return

"""Follows a game of Arboretum from frames, and reports what it sees to the rules."""

import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from treeferee.game.arboretum import observations as seen
from treeferee.game.arboretum.cards import VALUES
from treeferee.game.arboretum.observations import Observation
from treeferee.game.arboretum.play import Arboretum
from treeferee.game.arboretum.turns import species_in_play
from treeferee.hardware.frame import Frame
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import texture
from treeferee.vision.arboretum import joining, reveal
from treeferee.vision.arboretum.fans import Fans
from treeferee.vision.arboretum.looking import TOUCHED, Look
from treeferee.vision.arboretum.moves import Moves
from treeferee.vision.arboretum.pieces import Piece, Place, carried, name_all, shared
from treeferee.vision.detect.finder import find_cards
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Odds, Reader
from treeferee.vision.motion.gate import Gate
from treeferee.vision.motion.reach import Reaches
from treeferee.vision.motion.steady import CARD_AREA, SteadyTable
from treeferee.vision.seats import Seats, bearing_of

MEMORY_S = 15  # what an arm still hides may have been put there this long ago


def _is_face(odds: Odds) -> bool:
    return odds.belongs > 0.5 and odds.labels[-1] < 0.5


class ArboretumTracker:
    @classmethod
    def start(
        cls, reader: Reader, seats: Seats, frame: Frame, game: Arboretum
    ) -> "ArboretumTracker | None":
        """None if there is not yet a card on the table."""
        pyramid = Pyramid(frame.picture())
        cards = reader.read(pyramid, [card for card in find_cards(pyramid) if not card.round])
        return cls(reader, seats, frame, game, cards) if cards else None

    def __init__(
        self, reader: Reader, seats: Seats, frame: Frame, game: Arboretum, cards: Sequence[Odds]
    ) -> None:
        self._reader, self._seats, picture = reader, seats, frame.picture()
        self._species = species_in_play(len(game.setup.players))
        self._size = np.array(picture.shape[1::-1])
        surest = max(card.card.confidence for card in cards)
        card_px = np.median(
            [odds.card.size_px for odds in cards if odds.card.confidence > surest - 0.02]
        )
        self.table = SteadyTable(picture, float(card_px))
        self._gate, self._reaches, self._since_s = (
            Gate(frame),
            Reaches(frame.small.shape),
            frame.time_s,
        )
        self._keys = itertools.count(1 + max([-1, *game.cards]))
        self._fans = Fans(len(reader.labels) // len(VALUES), reader.numeral_window)
        faces = [odds for odds in cards if _is_face(odds)]
        backs = [odds.card for odds in cards if odds.labels[-1] >= 0.5]
        self._draw_pile = min(
            backs,
            key=lambda card: float(np.abs(card.centre / self._size - 0.5).sum()),
            default=None,
        )
        self._news: list[Observation] = [seen.DrawPile(left=True)] if self._draw_pile else []
        self._drawn_out = False
        self._unseen: list[Detection] = []  # played while nobody was looking
        if game.cards:
            self.places, strangers = joining.from_record(game, reader, faces)
            self._unseen = [odds.card for odds in strangers if odds.card.visible > 0.9]
        else:
            self.places = joining.from_picture(
                game.setup.players, seats, faces, self._size, self._new
            )
            name_all(reader, self._pieces(), self._species)
            self._news += [self._joined(place) for place in self.places if place.grid]
        self._moves = Moves(self.places, self._new, self._name, self._by)
        self._take_pictures(pyramid := Pyramid(picture))
        for odds in faces:
            self._fans.learn(pyramid, odds)

    @staticmethod
    def _joined(place: Place) -> Observation:
        grid = tuple((cell, piece.key, piece.name) for cell, piece in place.grid.items())
        return seen.Joined(place.name, grid, tuple((piece.key, piece.name) for piece in place.pile))

    def _new(self, odds: Odds) -> Piece:
        return Piece.first_seen(next(self._keys), odds)

    def _pieces(self) -> list[Piece]:
        return [piece for place in self.places for piece in place.pieces()]

    def _name(self) -> Iterator[Observation]:
        held = [piece for place in self.places for piece in place.hand]
        renamed = name_all(self._reader, self._pieces(), self._species)
        yield from (seen.Renamed(piece.key, piece.name) for piece in renamed if piece not in held)

    def _by(self, card: Detection, player: str | None = None) -> tuple[str, ...]:
        """Whose arm brought a card. If the turn order says whose, that shows where they sit."""
        x, y = card.centre / self._size
        origin = self._reaches.origin((x, y), 0.5 * card.size_px / self._size[0], self._since_s)
        if player and origin:
            self._seats.learn({player: bearing_of(origin)})
        return self._seats.players_at(origin, learn=False)

    def public(self) -> list[Piece]:
        """The cards that are no secret: those planted or discarded, or named in a foul."""
        return [p for at in self.places for p in (*at.grid.values(), *at.pile[-1:], *at.fouls)]

    def shown(self) -> list[Detection]:
        return [piece.card for piece in self.public() if piece.card]

    def _take_pictures(
        self, pyramid: Pyramid, seen_now: Collection[Detection] | None = None
    ) -> None:
        for piece in self.public():
            if piece.card and (seen_now is None or piece.card in seen_now):
                piece.take_picture(pyramid)

    def adopt(self, game: Arboretum) -> None:
        joining.adopt(self.places, game, self._reader)

    def feed(self, frame: Frame, game: Arboretum) -> Iterator[Observation]:
        """`game` must take in each observation before the next is asked for."""
        news, self._news = self._news, []
        yield from news
        activity = self._gate.feed(frame)
        if activity.moving is not None and activity.foreground is not None:
            self._reaches.feed(frame.time_s, activity.moving, activity.foreground)
        if activity.look:
            yield from self._look(frame, activity.busy, game)

    def finish(self, game: Arboretum) -> Iterator[Observation]:
        return reveal.hands(self.places, game, final=True)

    def _follow_camera(self, bump: Array) -> None:
        to_view = np.diag([self.table.scale, self.table.scale, 1])
        matrix = np.linalg.inv(to_view) @ bump @ to_view
        for piece in self._pieces():
            piece.card = piece.card and carried(piece.card, matrix)
        for place in self.places:
            place.pile_at = place.pile_at and carried(place.pile_at, matrix)
        self._draw_pile = self._draw_pile and carried(self._draw_pile, matrix)

    def _sparing_half_seen_slides(self, look: Look) -> Look:
        """Leave for later an arboretum that has slid and still has an arm on it."""
        view = look.view
        for place in self.places:
            cards = [piece.card for piece in place.grid.values() if piece.card]
            moved = sum(look.share(card, view.changed) > TOUCHED for card in cards)
            if moved > 1 and any(map(look.hidden, cards)):
                whole = texture.grown(look.mask(cards), 25)
                view = replace(view, arms=view.arms | whole, changed=view.changed & ~whole)
        return replace(look, view=view)

    def _look(self, frame: Frame, busy: Array, game: Arboretum) -> Iterator[Observation]:
        view = self.table.look(frame.time_s, frame.picture(), busy)
        if view.bump is not None:
            self._follow_camera(view.bump)
        look = Look(view, self.table.scale, self.shown(), self.table.first)
        look = look.with_freed(None if game.turns.over else self._moves.awaits)
        look = self._sparing_half_seen_slides(look).also([*self._moves.to_check(), *self._unseen])
        self._unseen = []
        if game.turns.over:
            look = reveal.with_whole_hands(look, self.places)
        if texture.area(look.view.changed) > 0.1 * CARD_AREA:
            found = look.cards()
            if not game.turns.over:  # a fan is a large thing that is not found as cards
                look = look.without_covered(found, self._draw_pile)
            cards = self._reader.read(view.full, [card for card in found if look.touched(card)])
            yield from self._check_draw_pile(look, cards)
            faces = [
                odds for odds in cards if odds.labels[-1] < 0.5 or self._moves.expects(odds.card)
            ]
            for odds in faces:
                self._fans.learn(view.full, odds)
            rest = yield from self._moves.follow(look, faces, game)
            if game.turns.over:
                shown = [odds for odds in rest if _is_face(odds)]
                shown = reveal.with_fans(look, shown, self._fans, self.places)
                reveal.lay_down(self.places, look, shown, self._by, self._new)
            self._take_pictures(view.full, [odds.card for odds in faces if _is_face(odds)])
            yield from self._name()
            yield from reveal.hands(self.places, game, final=False)
        self._since_s = max(self._since_s, view.time_s - MEMORY_S * bool(look.view.arms.any()))
        self.table.accept(look.view, texture.grown(look.mask(self.shown()), 25))
        self._gate.accept(
            frame, cv2.resize((~look.view.arms).astype(np.uint8), frame.small.shape[::-1])
        )

    def _check_draw_pile(self, look: Look, cards: Sequence[Odds]) -> Iterator[Observation]:
        pile = self._draw_pile
        if pile is None or not look.touched(pile):
            return
        backs = [
            odds.card for odds in cards if not _is_face(odds) and shared(pile, odds.card) > 0.2
        ]
        if backs:
            self._draw_pile = max(backs, key=lambda card: card.visible)
        if backs and self._drawn_out:  # it was only picked up
            self._drawn_out = False
            yield seen.DrawPile(left=True)
        elif not backs and not self._drawn_out and look.unlike_first(pile) > 0.6:
            self._drawn_out = True
            yield seen.DrawPile(left=False)

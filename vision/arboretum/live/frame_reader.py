"""Reads the cards in the newest picture, makes pieces of them, and says who laid them."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from treeferee.game.arboretum.observations import Renamed
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.game.bearings import Arm
from treeferee.models import crops
from treeferee.models.crops import Pyramid
from treeferee.vision import geometry
from treeferee.vision.arboretum.live.known_cards import Piece, Place, name_all
from treeferee.vision.arboretum.reading.whole_table import read_round
from treeferee.vision.detect.outlining import outline_card
from treeferee.vision.detect.photos import find_cards
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Odds, Reader
from treeferee.vision.seats import Seats, bearing_of
from treeferee.vision.track.rest_watcher import TOUCHED, RestWatcher

MEMORY_S = 15  # the arm that brought a card was there no longer ago than this
SPOTS_APART = 1.5  # cards between the spots round which a large change is searched for corners


class Reading:
    def __init__(
        self, reader: Reader, watcher: RestWatcher, seats: Seats, game: Snapshot, pyramid: Pyramid
    ) -> None:
        self.reader, self._watcher, self.seats = reader, watcher, seats
        self.pyramid = pyramid  # the newest picture that was worth reading, in the table's pixels
        self.faces: list[Odds] = []  # all that lie face up, as they were last read
        self._species = game.species_in_play
        self._keys = itertools.count(1 + max([-1, *game.cards]))

    def new(self, odds: Odds) -> Piece:
        piece = Piece.first_seen(next(self._keys), odds)
        piece.take_picture(self.pyramid)
        return piece

    def name(self, places: Sequence[Place]) -> Iterator[Renamed]:
        pieces = [piece for place in places for piece in place.pieces()]
        held = [piece for place in places for piece in place.hand]
        renamed = name_all(self.reader, pieces, self._species)
        return (Renamed(piece.key, piece.name) for piece in renamed if piece not in held)

    def by(self, card: Detection, player: str | None = None) -> tuple[str, ...]:
        """Whose arm brought a card. If the turn order says whose, that shows where they sit."""
        watcher = self._watcher
        size, since_s = watcher.size_wh, watcher.activity.time_s - MEMORY_S
        x, y = card.centre / size
        origin = watcher.reaches.origin((x, y), 0.5 * card.size_px / size[0], since_s)
        if player and origin:
            self.seats.note(Arm(bearing_of(origin), player, is_sure=True))
        return self.seats.players_at(origin)

    def _spots_in(self, place: Detection) -> Iterator[Detection]:
        """Squares of a card's size, all over a place of any size."""
        card_px, (a, b, _, d) = self._watcher.card_px, place.corners
        counts = (math.ceil(math.dist(a, end) / (SPOTS_APART * card_px)) for end in (b, d))
        for across, down in itertools.product(*((np.arange(n) + 0.5) / n for n in counts)):
            middle = a + across * (b - a) + down * (d - a)
            yield Detection((middle + (crops.UNIT - 0.5) * card_px).astype(np.float32))

    def _exact(self, box: Detection) -> Detection:
        """Numerals need a more exact outline than tracking does."""
        closer = outline_card(self.pyramid, box.corners, quickly=True)
        return replace(box, corners=closer.corners) if closer else box

    def within(self, places: Sequence[Detection]) -> list[Odds]:
        """The faces that lie on some places: the tracker's cards, and others by their corners."""

        def is_there(card: Detection) -> bool:
            return geometry.shared_with_all(card, places) > TOUCHED

        boxed = [self._exact(card) for card in self._watcher.lying if is_there(card)]
        near = [spot for place in places for spot in self._spots_in(place)]
        seen = read_round(self.reader, self.pyramid, boxed, near)
        faces = [odds for odds in seen if odds.is_face and is_there(odds.card)]
        self.faces = [*(odds for odds in self.faces if not is_there(odds.card)), *faces]
        return faces

    def afresh(self) -> list[Odds]:
        """All the cards, found as in a photo, with no help from the tracker."""
        boxed = [card for card in find_cards(self.pyramid) if not card.round]
        return read_round(self.reader, self.pyramid, boxed, self._watcher.lying)

"""Reads the cards in the newest picture, makes pieces of them, and says who laid them."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from treeferee.game.arboretum.observations import Renamed
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.game.bearings import Arm
from treeferee.models import crops, detecting
from treeferee.models.crops import Pyramid
from treeferee.vision import geometry
from treeferee.vision.arboretum.live.known_cards import COVERS, WHOLE, Piece, Place, name_all
from treeferee.vision.arboretum.reading.whole_table import ONE_PLACE, read_round
from treeferee.vision.detect.outlining import outline_card
from treeferee.vision.detect.passes import pass_over
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import SURE, Odds, Reader
from treeferee.vision.seats import Seats, bearing_of
from treeferee.vision.track.rest_watcher import RestWatcher, lies_on

MEMORY_S = 15  # the arm that brought a card was there no longer ago than this
SAME_OUTLINE = 0.9  # the overlap of two readings of one card
SPOTS_APART = 1.3  # cards between the spots round which a large change is searched for corners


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
        closer = outline_card(self.pyramid, box.corners)
        return replace(box, corners=closer.corners) if closer else box

    def _clearest(self, odds: Odds) -> Odds:
        """A box may take in a part of the card beneath, so a doubtful card is read without it."""
        is_glimpsed = odds.is_face and odds.card.visible < WHOLE
        if odds.clarity > SURE or odds.labels[-1] > 0.5 or is_glimpsed:
            return odds
        again = read_round(self.reader, self.pyramid, [], [odds.card])
        same = (
            other
            for other in again
            if other.card.visible > WHOLE and geometry.shared(other.card, odds.card) > ONE_PLACE
        )
        return max((odds, *same), key=lambda one: one.clarity)

    def within(self, places: Sequence[Detection]) -> list[Odds]:
        """The faces that lie on some places: the tracker's cards, and others by their corners."""
        boxed = [self._exact(card) for card in self._watcher.lying if lies_on(card, places)]
        spots = [spot for place in places for spot in self._spots_in(place)]
        seen = read_round(self.reader, self.pyramid, boxed, spots)
        faces = [odds for odds in map(self._clearest, seen) if odds.is_face]
        faces = crops.distinct(faces, [odds.card.corners for odds in faces], SAME_OUTLINE)
        self.faces = [*(odds for odds in self.faces if not lies_on(odds.card, places)), *faces]
        return faces

    def not_faces(self) -> list[Detection]:
        """The tracker's cards that lie face down, or could not be read."""
        return [
            card
            for card in self._watcher.lying
            if all(geometry.shared(card, odds.card) < COVERS for odds in self.faces)
        ]

    def afresh(self, but_for: Sequence[Detection] = ()) -> list[Odds]:
        """The cards on the table, but for some, found with no help from the tracker."""
        passed = pass_over(self.pyramid, detecting.CARD_PX / self._watcher.card_px)
        likely = (box for box in passed.cards if box.confidence > 0.5 and not box.round)
        wanted = (box for box in likely if geometry.shared_with_all(box, but_for) < COVERS)
        return read_round(self.reader, self.pyramid, [*map(self._exact, wanted)], but_for=but_for)

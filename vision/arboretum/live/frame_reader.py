"""Reads the scene's cards in the newest picture, makes pieces of them, and says who laid them."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from treeferee.game.arboretum.observations import Renamed
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.game.bearings import Arm
from treeferee.models import crops
from treeferee.models.crops import Pyramid
from treeferee.vision import geometry
from treeferee.vision.arboretum.live.known_cards import Piece, Place, Sightings, name_all
from treeferee.vision.arboretum.reading.whole_table import read_round
from treeferee.vision.detect.finder import find_cards_among
from treeferee.vision.detect.outlining import outline_card
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import SURE, Odds, Reader
from treeferee.vision.scene.tracks import Track
from treeferee.vision.scene.watcher import Watcher
from treeferee.vision.seats import Seats, bearing_of

LEGIBLE = 0.5  # of a card must show for it to be read
MEMORY_S = 15  # the arm that brought a card was there no longer ago than this
AROUND = 2.3  # cards round an arboretum's middles, which takes in a slide and a new planting


class Reading:
    def __init__(
        self, reader: Reader, watcher: Watcher, seats: Seats, game: Snapshot, pyramid: Pyramid
    ) -> None:
        self.reader, self._watcher, self.seats = reader, watcher, seats
        self.pyramid = pyramid  # the newest picture that was worth reading, in the table's pixels
        self.faces: dict[int, Odds] = {}  # by the tracks' ids
        self._species = game.species_in_play
        self._keys = itertools.count(1 + max([-1, *game.cards]))

    def new(self, odds: Odds) -> Piece:
        piece = Piece.first_seen(next(self._keys), odds)
        piece.track = next((i for i, other in self.faces.items() if other is odds), None)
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

    def _reread(self, odds: Odds) -> Odds:
        """Numerals need an exact outline, so a doubtful card gets another from the full picture."""
        if odds.clarity > SURE or odds.labels[-1] > 0.5:
            return odds
        card = outline_card(self.pyramid, odds.card.corners)
        again = self.reader.read(
            self.pyramid, [replace(card, visible=odds.card.visible)] if card else []
        )
        return max([odds, *again], key=lambda one: one.clarity)

    def read(self, tracks: Sequence[Track]) -> Sightings:
        """The faces among these tracks."""
        picture = Detection((crops.UNIT * self._watcher.size_wh).astype(np.float32))
        scene, cards = self._watcher.scene, {}
        for track in tracks:
            # What is merely out of the picture lies under nothing.
            uncovered = track.card.visible / max(geometry.shared(track.card, picture), 0.6)
            if (showing := scene.showing(track)) > LEGIBLE:
                cards[track.id] = replace(track.card, visible=min(showing, uncovered))
        read = map(self._reread, self.reader.read(self.pyramid, list(cards.values())))
        sightings = zip(read, cards, strict=True)
        faces = {odds: i for odds, i in sightings if odds.labels[-1] < 0.5 and odds.belongs > 0.2}
        self.faces = {i: o for i, o in self.faces.items() if i not in cards and scene.track(i)}
        self.faces |= {identity: odds for odds, identity in faces.items()}
        return faces

    def afresh(self, near: Sequence[Detection] = ()) -> list[Odds]:
        """The cards `near` some others, or else all, found with no help from the scene."""
        card_px, size_wh = self._watcher.card_px, self._watcher.size_wh
        centres = np.array([card.centre for card in near] or [np.zeros(2), size_wh])
        start = (centres.min(0) - AROUND * card_px).clip(0, size_wh - card_px)
        end = (centres.max(0) + AROUND * card_px).clip(card_px, size_wh)
        boxed = find_cards_among(self.pyramid, start, end, card_px)
        return read_round(self.reader, self.pyramid, boxed, near)

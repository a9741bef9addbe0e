"""Cuts labelled reference pictures out of a photo of rows, or out of a folder of pictures."""

from dataclasses import dataclass, field
from pathlib import Path

from treeferee import detections
from treeferee.errors import InputError
from treeferee.game.phrases import joined, phrase, plural
from treeferee.game.words import cards as in_cards
from treeferee.hardware.photos import read_photo
from treeferee.models.crops import Array, Pyramid
from treeferee.teaching import labels
from treeferee.teaching.doubts import Doubt
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import Game, Reference
from treeferee.vision.decks.teaching import margins, rows, singles
from treeferee.vision.detect.photos import find_cards
from treeferee.vision.detection import Detection

SMALL_PX = 60  # a card narrower than this in the photo has lost its small marks
SINGLE_SIDE_PX = 1200  # a single card's picture is kept no larger while the folder is read
_NO_EDGE = phrase("No card's edge was found, so the whole picture is taken as the card")
_CHECK_THE_TABLE = "lay the cards apart, clear other cards away, and try again"
_CHECK_THE_LIST = (
    "check that your list has one name for each card, with commas between them; "
    "if it has, lay the cards apart and clear other cards away"
)


@dataclass
class Taken:
    references: list[Reference]
    round: bool
    doubts: list[Doubt] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)  # how many cards lay in each row of a photo
    cropped: bool = False  # no card's edge was found, so each whole picture is taken as a card


class MiscountError(InputError):
    """The photo holds more or fewer cards than there are labels."""

    def __init__(self, rows: list[int], labels: int, proof: Array, *, typed: bool) -> None:
        in_rows = rows[1:] and phrase("(rows of {rows})", rows=joined(rows, ", "))
        super().__init__(
            phrase(
                "found {cards} for {labels}, so nothing was taught",
                cards=joined([in_cards(sum(rows)), in_rows]),
                labels=plural("{count} label", "{count} labels", labels),
            ),
            terminal=_CHECK_THE_LIST if typed else f"{_CHECK_THE_TABLE}; or give --labels",
            page=_CHECK_THE_LIST if typed else _CHECK_THE_TABLE,
        )
        self.proof = proof  # the photo, with what was found drawn on it


def no_cards(photo: Path) -> InputError:
    return InputError("no cards in the picture", "lay them apart on a plain table", where=photo)


def _mostly_round(cards: list[Detection]) -> bool:
    return 2 * sum(card.round for card in cards) > len(cards)


def _proof(pyramid: Pyramid, laid: list[list[Detection]], names: list[str]) -> Array:
    cards = [card for row in laid for card in row]
    shown = [
        detections.DetectedCard(
            card, names[index] if index < len(names) else None, sure=index < len(names)
        )
        for index, card in enumerate(cards)
    ]
    return detections.draw(pyramid.picture, shown)


def from_photo(photo: Path, typed: str | None, game: Game | None) -> Taken:
    given = None if typed is None else labels.typed_labels(typed, game)
    pyramid = Pyramid(read_photo(photo))
    cards, doubts = margins.made_whole(pyramid, find_cards(pyramid, thoroughly=True)), []
    if given and len(given) == 1 and (not cards or singles.is_printed_panel(cards[0], pyramid)):
        taken = from_files([(given[0], photo)])
        if taken.cropped:
            taken.doubts.append(Doubt(f"{_NO_EDGE}: {given[0]}."))
        return taken
    if not cards:
        raise no_cards(photo)
    block = rows.main_block(cards)
    names = given or labels.default_labels(game, len(block))
    if len(cards) > len(block) == len(names):
        apart = in_cards(len(cards) - len(block))
        doubts.append(
            Doubt(phrase("Left out, since they lie apart from the rows: {cards}.", cards=apart))
        )
        cards = block
    laid = rows.in_rows(cards)
    lengths = [len(row) for row in laid]
    if len(cards) != len(names):
        proof = _proof(pyramid, laid, names)
        raise MiscountError(lengths, len(names), proof, typed=given is not None).at(photo)
    ordered = [rows.as_laid(card) for row in laid for card in row]
    references = [
        Reference(name, pictures.cut(pyramid, card))
        for name, card in zip(names, ordered, strict=True)
    ]
    if covered := [r for r, card in zip(references, ordered, strict=True) if card.visible < 0.8]:
        doubts.append(Doubt.about(covered, phrase("Partly covered or out of the picture")))
    if min(card.size_px for card in cards) < SMALL_PX:
        small = phrase("The cards are small in this photo. Move closer, and teach fewer at a time.")
        doubts.append(Doubt(small))
    return Taken(references, _mostly_round(cards), doubts, lengths)


def from_files(files: list[tuple[str, Path]]) -> Taken:
    # Each picture is cut both ways, since only the whole set tells whether they were cropped.
    found, as_photos, as_crops = [], [], []
    for label, file in files:
        whole = Pyramid(read_photo(file))
        pyramid = Pyramid(whole.scaled(min(1, SINGLE_SIDE_PX / max(whole.picture.shape[:2]))))
        card = singles.card_in(pyramid)
        found += [card] if card else []
        as_crops.append(Reference(label, pictures.cut(*singles.whole_picture(pyramid))))
        as_photos.append(
            Reference(label, pictures.cut(pyramid, rows.as_laid(card))) if card else None
        )
    if 2 * len(found) <= len(files):
        return Taken(as_crops, round=False, cropped=True)
    references = [photo or crop for photo, crop in zip(as_photos, as_crops, strict=True)]
    taken = Taken(references, _mostly_round(found))
    if whole_ones := [crop for photo, crop in zip(as_photos, as_crops, strict=True) if not photo]:
        taken.doubts.append(Doubt.about(whole_ones, _NO_EDGE))
    return taken

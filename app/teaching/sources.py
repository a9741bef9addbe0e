"""Cuts labelled reference pictures out of a photo of rows, or out of a folder of pictures."""

from dataclasses import dataclass, field
from pathlib import Path

from treeferee import decks, detections
from treeferee.errors import InputError
from treeferee.hardware.photos import read_photo, write_photo
from treeferee.models.crops import Pyramid
from treeferee.teaching import labels
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import Game, Reference
from treeferee.vision.decks.teaching import outline_repair, rows, singles
from treeferee.vision.detect.finder import find_cards
from treeferee.vision.detection import Detection

SMALL_PX = 60  # a card narrower than this in the photo has lost its small marks
SINGLE_SIDE_PX = 1200  # a single card's picture is kept no larger while the folder is read


@dataclass
class Taken:
    references: list[Reference]
    round: bool
    warnings: list[str] = field(default_factory=list)


class MiscountError(InputError):
    def __init__(self, message: str, proof: Path) -> None:
        super().__init__(message)
        self.proof = proof


def _mostly_round(cards: list[Detection]) -> bool:
    return 2 * sum(card.round for card in cards) > len(cards)


def _miscount(
    photo: Path, pyramid: Pyramid, laid: list[list[Detection]], names: list[str]
) -> InputError:
    cards = [card for row in laid for card in row]
    shown = [
        detections.DetectedCard(
            card, names[index] if index < len(names) else None, sure=index < len(names)
        )
        for index, card in enumerate(cards)
    ]
    proof = decks.data_folder() / "found.jpg"
    proof.parent.mkdir(parents=True, exist_ok=True)
    write_photo(proof, detections.draw(pyramid.picture, shown))
    return MiscountError(
        f"{photo}: found {len(cards)} cards (rows of {', '.join(str(len(row)) for row in laid)}) "
        f"for {len(names)} labels, so nothing was taught. "
        f"{proof} shows them. Lay the cards apart, clear other cards away, or give --labels",
        proof,
    )


def from_photo(photo: Path, typed: str | None, game: Game | None) -> Taken:
    given = None if typed is None else labels.typed_labels(typed, game)
    pyramid = Pyramid(read_photo(photo))
    cards, warnings = find_cards(pyramid), []
    if given and len(given) == 1 and (not cards or singles.is_printed_panel(cards[0], pyramid)):
        return from_files([(given[0], photo)])
    if not cards:
        raise InputError(f"{photo}: no cards in the picture; lay them apart on a plain table")
    block = rows.main_block(cards)
    names = given or labels.default_labels(game, len(block))
    if len(cards) > len(block) == len(names):
        warnings.append(
            f"Left out, since they lie apart from the rows: {len(cards) - len(block)} more cards."
        )
        cards = block
    laid = rows.in_rows(outline_repair.evened(pyramid, cards))
    if len(cards) != len(names):
        raise _miscount(photo, pyramid, laid, names)
    ordered = [rows.as_laid(card) for row in laid for card in row]
    if covered := [name for name, card in zip(names, ordered, strict=True) if card.visible < 0.8]:
        warnings.append(f"Partly covered or out of the picture: {', '.join(covered)}.")
    if min(card.size_px for card in cards) < SMALL_PX:
        warnings.append(
            "The cards are small in this photo. Move closer, and teach fewer at a time."
        )
    references = [
        Reference(name, pictures.cut(pyramid, card))
        for name, card in zip(names, ordered, strict=True)
    ]
    return Taken(references, _mostly_round(cards), warnings)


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
        return Taken(as_crops, round=False)
    references = [photo or crop for photo, crop in zip(as_photos, as_crops, strict=True)]
    taken = Taken(references, _mostly_round(found))
    if whole_ones := [
        crop.label for photo, crop in zip(as_photos, as_crops, strict=True) if not photo
    ]:
        taken.warnings.append(
            "No card's edge was found, so the whole picture is taken as the card: "
            f"{', '.join(whole_ones)}."
        )
    return taken

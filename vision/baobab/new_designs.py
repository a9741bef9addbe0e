"""A card whose design was not taught is still a card. It is followed by its own picture."""

import math
from dataclasses import replace

from treeferee.models.crops import Array, Pyramid
from treeferee.vision import masks
from treeferee.vision.baobab import crown, faces
from treeferee.vision.baobab.change import Change
from treeferee.vision.baobab.faces import Fit
from treeferee.vision.baobab.judges import SURE
from treeferee.vision.baobab.tree import TreeCard
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import Reference
from treeferee.vision.detection import Detection
from treeferee.vision.identify.catalogue import Catalogue

FAMILIAR = 5  # as the embedder's vote, which forgives a blur that spoils the correlations


def is_plain(fit: Fit) -> bool:
    """Colour has no say, since a card of plain foliage has none to compare."""
    return fit.vote > FAMILIAR or fit.pattern > crown.PLAINLY


def _one_met_before(
    card: Detection, catalogue: Catalogue, change: Change, where: Array
) -> Fit | None:
    """A picture from this game that plainly fits."""
    strangers = range(catalogue.taught, len(catalogue.references))
    tried = (
        faces.fit_of(card, at, catalogue, change.after, change.contrast, where) for at in strangers
    )
    return next(filter(is_plain, tried), None)


def _box_of(card: Detection, change: Change) -> Detection | None:
    boxes = crown.boxes_within(faces.round_about(card), change.after)
    near = (b for b in boxes if math.dist(b.centre, card.centre) < crown.SAME_PLACE * masks.CARD_PX)
    return next((box for box in near if box.confidence > 0.5), None)


def look_closer(
    card: Detection,
    fits: list[Fit],
    catalogue: Catalogue,
    change: Change,
    showing: Array,
    *,
    is_round: bool,
) -> tuple[list[Fit], Detection | None]:
    """For a card of which no fit is plain: its best fits, and its outline if it is a new design.

    The crown network's outline is rough, and does not say how a square card is turned. So a card
    is not taken for a new design until the pictures have been tried in the detector's box too.
    """
    evidence, outline = (catalogue, change.after, change.contrast, showing), None
    if min(card.confidence, card.visible) >= SURE:
        outline = card if is_round else None
        if box := _box_of(card, change):
            outline = replace(card, corners=box.corners)
            if any(map(is_plain, again := faces.fits_of(outline, *evidence))):
                return again, None
    if (met := _one_met_before(outline or card, catalogue, change, showing > 0.5)) is None:
        return fits, outline
    label = catalogue.references[met.reference].label
    return [met, *(fit for fit in fits if catalogue.references[fit.reference].label != label)], None


def take_its_picture(one: TreeCard, outline: Detection, catalogue: Catalogue, view: Array) -> None:
    """It keeps the name that it is likeliest to have."""
    like = catalogue.references[one.reference]
    reference = Reference(like.label, pictures.cut(Pyramid(view), outline), like.outline)
    one.reference, one.fit = catalogue.add_stranger(reference), 1
    one.card = replace(one.card, corners=outline.corners)

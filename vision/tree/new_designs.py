"""A card whose design was not taught is still a card. It is followed by its own picture."""

import math
from dataclasses import replace

from treeferee.models.crops import Array, Pyramid
from treeferee.vision import masks
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import BACK, Reference
from treeferee.vision.detection import Detection
from treeferee.vision.identify.catalogue import Catalogue
from treeferee.vision.tree import crown, faces
from treeferee.vision.tree.change import Change
from treeferee.vision.tree.faces import Fit
from treeferee.vision.tree.judges import SURE
from treeferee.vision.tree.tree import TreeCard

FAMILIAR = 5  # as the embedder's vote, which forgives a blur that spoils the correlations


def _is_plain(fit: Fit) -> bool:
    return fit.vote > FAMILIAR or min(fit.pattern, fit.colour) > crown.PLAINLY


def with_one_met_before(
    fits: list[Fit], card: Detection, catalogue: Catalogue, change: Change, where: Array
) -> list[Fit]:
    """The best for each label, as before. A picture from this game is tried if no other fits."""
    if any(map(_is_plain, fits)):
        return fits
    strangers = range(catalogue.taught, len(catalogue.references))
    tried = (
        faces.fit_of(card, at, catalogue, change.after, change.contrast, where) for at in strangers
    )
    if (met := next(filter(_is_plain, tried), None)) is None:
        return fits
    label = catalogue.references[met.reference].label
    return [met, *(fit for fit in fits if catalogue.references[fit.reference].label != label)]


def outline_if_new(
    card: Detection, fit: Fit, catalogue: Catalogue, change: Change, *, is_round: bool
) -> Detection | None:
    """Of a card that shows whole, and that its likeliest picture does not plainly fit. The crown
    network does not say how a square card is turned, so that needs the detector's box."""
    is_a_back = catalogue.references[fit.reference].label == BACK
    if min(card.confidence, card.visible) < SURE or is_a_back or _is_plain(fit):
        return None
    boxes = crown.boxes_within(faces.round_about(card), change.after)
    near = (b for b in boxes if math.dist(b.centre, card.centre) < crown.SAME_PLACE * masks.CARD_PX)
    return next((box for box in near if box.confidence > 0.5), card if is_round else None)


def take_its_picture(one: TreeCard, outline: Detection, catalogue: Catalogue, view: Array) -> None:
    """It keeps the name that it is likeliest to have."""
    like = catalogue.references[one.reference]
    reference = Reference(like.label, pictures.cut(Pyramid(view), outline), like.outline)
    one.reference, one.fit = catalogue.add_stranger(reference), 1
    one.card = replace(one.card, corners=outline.corners)

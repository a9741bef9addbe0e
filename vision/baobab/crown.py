"""Reads a crown that is already there, and finds the game's own cards in it again."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from treeferee.game.baobab.snapshot import Snapshot
from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision import geometry, masks
from treeferee.vision.baobab import faces
from treeferee.vision.baobab.change import Change, enlarged
from treeferee.vision.baobab.faces import Fit
from treeferee.vision.baobab.poses import card_at
from treeferee.vision.baobab.tin import Setting
from treeferee.vision.baobab.tree import SHAPE, Tree, TreeCard
from treeferee.vision.decks.deck import BACK
from treeferee.vision.detect.sightings import pass_round
from treeferee.vision.detection import Detection
from treeferee.vision.identify.catalogue import Catalogue

SIZES = (0.9, 1.6)  # of a card on the tree, against one on the table
AGREES = 0.4  # the correlation of patterns from which a card is taken to be there
PLAINLY = 0.65  # and from which it lies on top
SAME_PLACE = 0.15  # cards between one that shows and the game's record of it


def boxes_within(where: Array, picture: Array) -> list[Detection]:
    """The detector's boxes that lie mostly within a mask of the arena, the uppermost first."""
    rows, columns = masks.window_round(where, 0)
    part = np.array([(columns.start, rows.start), (columns.stop, rows.stop)])
    boxes = (
        box
        for box in pass_round(picture, part, masks.CARD_PX, 0.4).cards
        if SIZES[0] < box.size_px / masks.CARD_PX < SIZES[1]
        and masks.share(where, masks.filled(SHAPE, box.outline).view(bool)) > 0.6
    )
    return sorted(boxes, key=lambda box: -box.confidence * box.visible)


def _cards_showing(view: Change, catalogue: Catalogue) -> list[Fit]:
    """The taught cards that can be made out on the tree, from the bottom up."""
    tree, found = enlarged(view.crown) > 0.5, list[Fit]()
    for box in boxes_within(tree, view.after) if tree.any() else ():
        own = np.float32(1) * masks.filled(SHAPE, box.outline) * tree
        fits = faces.fits_of(box, catalogue, view.after, view.contrast, own)
        found.append(max(fits, key=lambda fit: fit.pattern + fit.colour))
    faces_up = (fit for fit in found if catalogue.references[fit.reference].label != BACK)
    best = sorted((fit for fit in faces_up if fit.pattern > AGREES), key=lambda fit: -fit.pattern)
    return crops.distinct(best, [fit.card.corners for fit in best], 0.8)[::-1]


def _drifts(recorded: Sequence[TreeCard], showing: Sequence[Fit]) -> Iterator[Array]:
    """How the tree may have moved since its poses were noted."""
    for old in recorded:
        to_card = np.linalg.inv(crops.card_to_picture(old.card.corners))
        for new in (fit for fit in showing if fit.reference == old.reference):
            yield crops.card_to_picture(new.card.corners) @ to_card


def _matched(
    recorded: Sequence[TreeCard], showing: Sequence[Fit], drift: Array
) -> dict[Fit, TreeCard]:
    return {
        new: old
        for old in recorded
        for new in showing
        if new.reference == old.reference
        and geometry.travel(old.card.carried(drift), new.card) < SAME_PLACE
    }


def read_crown(
    view: Change, setting: Setting, catalogue: Catalogue, game: Snapshot
) -> tuple[Tree, list[TreeCard], float | None]:
    """Returns the tree, those of its cards that the game does not know, and by how much the
    picture has turned, if a card tells."""
    showing = _cards_showing(view, catalogue)
    last = len(catalogue.references) - 1
    # The game's poses are in the pixels of an earlier picture, so they start from its own tin.
    earlier = setting
    if game.tin:
        lid = card_at(game.tin, round_card=True)
        earlier = replace(
            setting, lid=lid, card_px=setting.card_px * lid.size_px / setting.lid.size_px
        )
    recorded = [
        TreeCard(one.key, one.pose.reference % (last + 1), card_at(one.pose, round_card=True))
        for one in game.stack
        if game.has_begun and one.pose and one.pose.reference <= last
    ]
    drift = max(
        [earlier.to_arena, *_drifts(recorded, showing)],
        key=lambda drift: len(_matched(recorded, showing, drift)),
    )
    known = _matched(recorded, showing, drift)
    turn = geometry.turn_at(drift, earlier.lid.centre) if known else None
    for old in recorded:
        old.card = old.card.carried(drift)
    for fit, old in known.items():
        old.card = fit.card
    new = (f for f in showing if f not in known and (f.pattern > PLAINLY or not game.has_begun))
    strangers = [TreeCard(game.next_key + n, fit.reference, fit.card) for n, fit in enumerate(new)]
    return Tree(catalogue, [*recorded, *strangers]), strangers, turn

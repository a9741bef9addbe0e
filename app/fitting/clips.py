"""Runs the detector over simulated clips, and says which true card each sighting is of."""

from dataclasses import dataclass

import numpy as np

from treeferee.datasets.simulator.dealing import Dealing, TrueCard, TrueFrame
from treeferee.models import crops
from treeferee.models.crops import Pyramid
from treeferee.vision import masks
from treeferee.vision.detect.looks import Look
from treeferee.vision.detect.sightings import Sighting, pass_round, sightings_of
from treeferee.vision.detection import Detection

IS_OF_IT = 0.62  # the overlap from which a box is of a true card
MOSTLY, UNTOUCHED = 0.75, 0.04  # of a card in full view: shows, and is under an arm
HALF = 0.5  # of a card that is nearly in full view
EVERY = 12  # frames between the pictures that are kept, to look at a place as it was


@dataclass(frozen=True, eq=False)
class Labelled:
    time_s: float
    sighting: Sighting
    truth: TrueCard | None  # None if the box is of no card
    is_uncovered: bool  # no arm is over the box

    @property
    def is_at_rest(self) -> bool:
        card = self.truth
        return bool(card and card.is_lying and card.showing > MOSTLY and card.under_arm < UNTOUCHED)

    @property
    def is_borderline(self) -> bool:
        """It lies still and nearly in full view, so that either answer would do."""
        card = self.truth
        is_nearly = card and card.is_lying and card.showing > HALF and card.under_arm < UNTOUCHED
        return bool(is_nearly) and not self.is_at_rest


@dataclass(frozen=True)
class Clip:
    card_px: float
    frames: list[list[Labelled]]
    places: list[tuple[Look, Look, bool]]  # one now and earlier, and whether the same lay there


def _true_card(box: Detection, cards: list[TrueCard]) -> TrueCard | None:
    """Of those that it fits, the one that shows most. A held card is over all that lie."""
    outlines = (Detection(card.corners, box.round).outline for card in cards)
    fitting = [
        card
        for card, outline in zip(cards, outlines, strict=True)
        if crops.overlap(box.outline, outline) > IS_OF_IT
    ]
    return max(fitting, key=lambda card: (not card.is_lying, card.showing), default=None)


def _labelled(sighting: Sighting, truth: TrueFrame) -> Labelled:
    face = masks.filled(truth.arms.shape, sighting.card.outline) > 0
    is_uncovered = masks.share(truth.arms > 0, face) < UNTOUCHED
    return Labelled(
        truth.frame.time_s, sighting, _true_card(sighting.card, truth.cards), is_uncovered
    )


def _as_it_was(one: Labelled, then: TrueFrame, picture: Pyramid) -> tuple[Look, Look, bool] | None:
    """None if the place was partly changed, which is neither the same nor new."""
    before, now = _labelled(one.sighting, then), one.truth
    looks = one.sighting.look, Look.at(picture, one.sighting.card.corners)
    if now is None:
        is_bare = all(crops.overlap(one.sighting.card.corners, c.corners) == 0 for c in then.cards)
        return (
            (*looks, True)
            if is_bare and before.is_uncovered and one.sighting.outscored == 0
            else None
        )
    if before.truth is None or before.truth.design != now.design:
        return (*looks, False)
    is_unmoved = np.array_equal(before.truth.corners, now.corners)
    return (*looks, True) if is_unmoved and before.is_at_rest else None


def watched(seed: int) -> Clip:
    rng, dealing = np.random.default_rng([seed, 12]), Dealing(seed)
    frames, places = list[list[Labelled]](), list[tuple[Look, Look, bool]]()
    kept = list[tuple[TrueFrame, Pyramid]]()
    sizes = dealing.card_px * np.exp(rng.normal(0, 0.2)) * np.array([1, 2][: rng.integers(1, 3)])
    before = None
    for number, truth in enumerate(dealing.frames()):
        picture = truth.frame.picture()
        before = picture if before is None else before
        whole = np.array([(0, 0), picture.shape[1::-1]])
        passes = [pass_round(picture, whole, size_px) for size_px in sizes.tolist()]
        seen, before = sightings_of(passes, picture, before, lambda box: True), picture
        frames.append([_labelled(one, truth) for one in seen])
        if number % EVERY == 0:
            clear = [
                one for one in frames[-1] if one.is_at_rest or (one.is_uncovered and not one.truth)
            ]
            found = (_as_it_was(one, *earlier) for one in clear for earlier in kept[-4::3])
            places += filter(None, found)
            kept.append((truth, Pyramid(picture)))
    return Clip(dealing.card_px, frames, places)

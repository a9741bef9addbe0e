"""From a labelled clip, the measurements and the right answers for each of the tracker's judges."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from treeferee.datasets import glimpses
from treeferee.fitting.clips import Clip, Labelled
from treeferee.models import crops
from treeferee.models.crops import Pyramid
from treeferee.models.small_net import SmallNet
from treeferee.vision import geometry
from treeferee.vision.detect.looks import Look
from treeferee.vision.track import measurements
from treeferee.vision.track.linking import Linker, is_in_reach

Example = tuple[list[float], bool]
GAPS = (1, 1, 1, 2, 3, 5)  # frames between two sightings that may be linked
LIKENESSES = 40  # pairs from each clip
DECKS = 4  # more for each clip, of which pairs are drawn to be hard
# The detector was trained on this same art, and is far less sure of many a real card. In this
# share of the clips its scores are cut, to within this range of what they were.
DOUBTED, DOUBT = 0.35, (0.4, 0.8)
# A false box that lies by itself is told by its place having looked so before, whatever is judged
# of its rest. So only this share of those count against a box with low scores.
SCENERY_KEPT, ALONE = 0.15, 0.1
SIZE_UNKNOWN = 0.3  # the share of examples in which no card has yet shown how large they are


def _are_one(first: Labelled, second: Labelled) -> bool:
    if first.truth and second.truth:
        return first.truth.id == second.truth.id
    is_in_place = crops.overlap(first.sighting.card.corners, second.sighting.card.corners) > 0.6
    return is_in_place and not (first.truth or second.truth)


def links(clip: Clip, rng: np.random.Generator) -> Iterator[Example]:
    for number, frame in enumerate(clip.frames[max(GAPS) :: 2]):
        earlier = clip.frames[max(GAPS) + 2 * number - rng.choice(GAPS)]
        for old, new in ((old, new) for old in earlier for new in frame):
            if is_in_reach(old.sighting, new.sighting):
                seconds = new.time_s - old.time_s
                yield (
                    measurements.of_a_link(old.sighting, new.sighting, seconds),
                    _are_one(old, new),
                )


def _doubted(one: Labelled, share: float) -> Labelled:
    """With the detector less sure of a true card."""
    if one.truth is None:
        return one
    seen = one.sighting
    card = replace(seen.card, confidence=share * seen.card.confidence)
    return replace(one, sighting=replace(seen, card=card))


def rests(clip: Clip, rng: np.random.Generator, link: SmallNet) -> Iterator[Example]:
    """They are of the trails that the linker makes, mistakes and all."""
    linker, doubt = Linker(link), rng.uniform(*DOUBT) if rng.random() < DOUBTED else 1
    for labelled in filter(None, clip.frames):
        frame = [_doubted(one, doubt) for one in labelled]
        trails = linker.feed(frame[0].time_s, [one.sighting for one in frame])
        for trail, one in zip(trails, frame, strict=True):
            is_scenery = one.is_uncovered and not one.truth and one.sighting.outscored < ALONE
            if is_scenery and rng.random() > SCENERY_KEPT:
                continue
            if len(trail.recent) > 1 and not one.is_borderline:
                usual_px = clip.card_px * np.exp(rng.normal(0, 0.08))
                size = None if rng.random() < SIZE_UNKNOWN else float(usual_px)
                yield measurements.of_rest(trail, size), one.is_at_rest


def likenesses(clip: Clip, rng: np.random.Generator) -> Iterator[Example]:
    """Cards that lay in one place are the ones that get compared, and the hardest to tell apart."""
    clear = [one for frame in clip.frames for one in frame if one.is_at_rest]
    for _ in range(LIKENESSES if clear else 0):
        first, *others = (clear[at] for at in rng.integers(len(clear), size=4))
        second = min(others, key=lambda one: geometry.apart(first.sighting.card, one.sighting.card))
        second = second if rng.random() < 0.6 else others[0]
        assert first.truth
        assert second.truth
        looks = first.sighting.look, second.sighting.look
        yield measurements.of_a_likeness(*looks), first.truth.design == second.truth.design
    for at in rng.permutation(len(clip.places))[: LIKENESSES // 2]:
        now, before, is_same = clip.places[at]
        yield measurements.of_a_likeness(now, before), is_same
    for seed in rng.integers(2**31, size=DECKS).tolist():
        for *pair, is_same in glimpses.pairs(seed):
            drawn = [Look.at(Pyramid(one.picture), one.corners) for one in pair]
            yield measurements.of_a_likeness(*drawn), is_same

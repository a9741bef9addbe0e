"""Sorts what the scene has seen happen into cards added, shifted, gone and on the table."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from treeferee.models import crops
from treeferee.vision import geometry
from treeferee.vision.baobab.crown import LID, Crown
from treeferee.vision.scene.tracks import Track

PLAINLY_RAISED = 1.1  # cards on the tree are nearer the camera, and this much larger can be told
WELL_OVER = 0.5  # of a card
REACH = 1.3  # cards from the nearest on the tree: what holds a card up may be hidden
SUPPORT = 0.08  # of a card: with less over the tree, nothing would hold it up
BURIED = 0.25  # of a card: with less showing, it cannot be told whether it is still there
SHIFT = 0.7  # cards; one that reappears further than this from where it was is another of its type


@dataclass
class Outcome:
    """The difference between two states of the scene. Lists are from the bottom up."""

    added: list[Track] = field(default_factory=list)  # to the tree
    shifted: list[Track] = field(default_factory=list)  # on the tree, as they lie now
    gone: list[Track] = field(default_factory=list)  # from the tree, as they lay there
    buried: list[Track] = field(default_factory=list)  # those gone that hardly showed before
    arrivals: list[Track] = field(default_factory=list)  # on the table
    pushed: list[Track] = field(default_factory=list)  # from one place on the table to another
    lifted: list[Track] = field(default_factory=list)  # from the table, as they lay there

    @property
    def on_tree(self) -> bool:
        return bool(self.added or self.shifted or self.gone)


def _height(track: Track, crown: Crown) -> float | None:
    """From 0 on the table to 1 on the tree, by a card's size. None if the two are too alike."""
    nearest = sorted(crown.cards, key=lambda other: math.dist(other.card.centre, track.card.centre))
    raised_px = float(np.median([other.card.size_px for other in nearest[:5]] or crown.card_px))
    # The size on the table was taken from the piles, whose top cards are a little raised too.
    low_px = min(crown.card_px, track.card.size_px)
    if raised_px < PLAINLY_RAISED * low_px:
        return None
    return (track.card.size_px - low_px) / (raised_px - low_px)


def is_on_tree(track: Track, crown: Crown, tracks: Sequence[Track], *, dropped: bool) -> bool:
    """A card well over the crown is on it. At its edge, one on the table is smaller.

    Where sizes do not tell, one under the edge was slid in, unless something has `dropped`.
    """
    lower = {other.id for other in tracks[: tracks.index(track)]}
    overlaps = dict(zip([crown.lid, *crown.cards], crown.overlaps(track)[LID:], strict=True))
    over = sum(share for other, share in overlaps.items() if other.id in lower)
    whole = sum(overlaps.values())
    if over < WELL_OVER and (height := _height(track, crown)) is not None:
        return height > 0.5 and any(
            geometry.apart(track.card, one.card) < REACH for one in overlaps
        )
    return bool(whole > SUPPORT and (whole - over < SUPPORT / 2 or over > WELL_OVER or not dropped))


def _slid_off(added: Sequence[Track], crown: Crown, staying: list[Track]) -> list[Track]:
    """One reach plays one card. Any other that lies low or at the edge fell from the tree, if the
    tree had one of its type."""
    if len(added) < 2:
        return []
    standing = crown.with_cards(staying)

    def support(track: Track) -> float:
        height = _height(track, standing)
        return sum(standing.overlaps(track)[LID:]) * (height is None or height > 0.5)

    had = {track.template.reference for track in crown.cards} | {-1}  # any may land face down
    return [
        track
        for track in sorted(added, key=support)[:-1]
        if support(track) < WELL_OVER and track.template.reference in had
    ]


def carried_along(crown: Crown, lid: Track, tracks: Sequence[Track]) -> list[Track]:
    """The crown's cards, moved as its lid has. Where the scene agrees, its own tracks are given."""
    was, now = (crops.card_to_picture(one.card.corners) for one in (crown.lid, lid))
    by_id, cards = {track.id: track for track in tracks}, []
    for old in crown.cards:
        moved = replace(old, card=old.card.carried(now @ np.linalg.inv(was)))
        new = by_id.get(old.id)
        cards.append(new if new and geometry.travel(new.card, moved.card) < 0.01 else moved)
    return cards


def compare(
    before: Mapping[int, Track],
    tracks: Sequence[Track],
    crown: Crown,
    illegal: Collection[int],
    *,
    thrown: bool,
) -> Outcome:
    """`crown` is the tree as it was. `illegal` has the ids of cards that may be put right."""
    outcome, now = Outcome(), {track.id: track for track in tracks}
    on_tree = {track.id for track in crown.cards}
    staying = [
        now[old.id]
        for old in crown.cards
        if old.id in now and geometry.apart(old.card, now[old.id].card) < SHIFT / 2
    ]
    dropped = thrown or len(staying) < len(crown.cards)
    for track in tracks:
        old = before.get(track.id)
        if track.fixed or (old and old.card is track.card):
            continue
        others = [other for other in (*staying, *outcome.added) if other is not track]
        raised = is_on_tree(track, crown.with_cards(others), tracks, dropped=dropped)
        if old and old.id in on_tree:
            travel = geometry.apart(old.card, track.card)
            stayed = travel < SUPPORT and track.card.size_px * PLAINLY_RAISED > old.card.size_px
            if stayed or (raised and (travel < SHIFT or old.id in illegal)):
                outcome.shifted.append(track)
                continue
            outcome.gone.append(old)
        if raised:
            outcome.added.append(track)
        elif old and old.id not in on_tree:
            outcome.pushed.append(track)
        else:
            outcome.arrivals.append(track)
    for track in _slid_off(outcome.added, crown, staying):
        outcome.added.remove(track)
        outcome.arrivals.append(track)
    for old in before.values():
        if old.id not in now:
            (outcome.gone if old.id in on_tree else outcome.lifted).append(old)
    outcome.buried = [
        old for old in crown.cards if old.id not in now and crown.showing(old) < BURIED
    ]
    return outcome

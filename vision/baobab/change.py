"""Sorts what changed between two still views into cards added, shifted, gone and on the table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from treeferee.models.crops import Array
from treeferee.vision import texture
from treeferee.vision.baobab import landing, search, table_cards
from treeferee.vision.baobab.cards import Art, Lying
from treeferee.vision.baobab.landing import Measured
from treeferee.vision.baobab.search import Fit, Sighting
from treeferee.vision.baobab.stack import LID, TABLE, Stack
from treeferee.vision.baobab.table_cards import Around, Arrival, Spot
from treeferee.vision.motion import steady
from treeferee.vision.motion.steady import CARD_AREA, CARD_PX, View

RAISED = 0.94  # of the size of those on the tree: a card on the table is further away, and smaller
SUPPORT = 0.08  # of a card: with less over the tree, nothing would hold it up
SHIFT = 0.7  # cards; one that reappears this near where its type vanished has slid there
JOLT = (0.3, math.radians(20))  # how far a knock moves and turns a card
DROP = 1.8  # cards from the tree, within which a dropped card comes to lie
CERTAIN = 0.16  # of a card: with less of it missed, only a card on the table proves it gone


@dataclass
class Change:
    time_s: float = 0
    added: list[tuple[Sighting, Measured]] = field(default_factory=list)
    shifted: list[tuple[Lying, Lying]] = field(default_factory=list)  # as it was, and as it is
    gone: list[Lying] = field(default_factory=list)
    maybe_gone: list[Lying] = field(default_factory=list)
    arrivals: list[Arrival] = field(default_factory=list)
    emptied: list[Spot] = field(default_factory=list)
    unexplained: float = 0  # in cards, on the tree

    @property
    def on_tree(self) -> bool:
        return bool(self.added or self.shifted or self.gone)


def _is_on_tree(seen: Fit, stack: Stack, crown: Array) -> bool:
    if not stack.cards:
        return bool((seen.agrees & crown[seen.window]).sum() > SUPPORT * CARD_AREA)
    if seen.card.art.type is None and seen.agrees.sum() < 0.6 * seen.inside.sum():
        return False  # a back's size is known only roughly, but none is ever slid in
    usual = float(np.median([other.size_px for other in stack.cards[-9:]]))
    return (
        seen.card.size_px > RAISED * usual
        and texture.area(seen.card.mask(crown.shape) & crown) > SUPPORT * CARD_AREA
    )


def _jolted(seen: Fit, stack: Stack, owners: Array, changed: Array, *, alone: bool) -> Lying | None:
    """The card of the stack that a sighting is of, if a knock has moved it a little."""
    new = seen.card
    for old in sorted(stack.cards, key=lambda old: math.dist(old.centre, new.centre)):
        distance = math.dist(old.centre, new.centre) / CARD_PX
        turn = abs(np.angle((new.matrix[:, 0] @ (1, 1j)) / (old.matrix[:, 0] @ (1, 1j))))
        if old.art is not new.art or distance > JOLT[0] or turn > JOLT[1]:
            continue
        # A new card may by chance lie like an old one. Then it shows far more than that did,
        # or the old one still peeps out.
        showed = owners == stack.cards.index(old) + 2
        peeping = showed & ~changed & ~texture.grown(new.mask(stack.shape), 1)
        as_much = showed.sum() > 0.6 * seen.agrees.sum() or (not alone and distance < JOLT[0] / 2)
        if as_much and not (alone and peeping.sum() > 0.025 * CARD_AREA):
            return old
    return None


def _pair_shifts(change: Change) -> None:
    for entry in list(change.added):
        new = entry[0].fit.card
        slid = [
            old
            for old in change.gone
            if old.art.type == new.art.type and math.dist(old.centre, new.centre) < SHIFT * CARD_PX
        ]
        if slid:
            old = min(slid, key=lambda old: math.dist(old.centre, new.centre))
            change.added.remove(entry)
            change.gone.remove(old)
            change.shifted.append((old, Lying(new.art, new.matrix, old.key)))


def _sort_out_tree(change: Change, on_tree: list[Sighting], stack: Stack, view: View) -> Array:
    """Fill in what was shifted, added and lost, and return where the tree now is."""
    owners, new = stack.owners(), []
    for seen in on_tree:
        old = _jolted(seen.fit, stack, owners, view.changed, alone=len(on_tree) == 1)
        if old and old not in dict(change.shifted):
            change.shifted.append((old, Lying(old.art, seen.fit.card.matrix, old.key)))
        else:
            new.append(seen)
    moved, covering = stack.with_moved(dict(change.shifted)), np.zeros(stack.shape, bool)
    for seen in new:
        measured = landing.measure(seen.fit, moved, view.changed)
        sticking_out = seen.fit.agrees & (owners[seen.fit.window] == TABLE)
        # Nothing is slid in without showing at the edge; that is an old card, uncovered.
        if measured.under is None or sticking_out.sum() > SUPPORT / 2 * CARD_AREA:
            change.added.append((seen, measured))
            covering |= texture.grown(measured.on_top, 2)
    for card, missed in moved.missing(view, covering):
        if card in stack.cards:
            (change.gone if missed > CERTAIN else change.maybe_gone).append(card)
    left = [card for card in moved.cards if card not in (*change.gone, *change.maybe_gone)]
    return np.asarray((moved.owners(left) != TABLE) | covering)


def _left(change: Change, stack: Stack) -> list[Lying]:
    moved = dict(change.shifted)
    return [moved.get(card, card) for card in stack.cards if card not in change.gone]


def explain(view: View, arts: Sequence[Art], stack: Stack, table: Around, first: Array) -> Change:
    """`first` is the table as it was before play."""
    change, crown = Change(view.time_s), stack.owners() != TABLE
    explained, greens = np.zeros_like(crown), []
    on_tree: list[Sighting] = []
    on_table: list[Sighting] = []
    # What is not the bare table or lid.
    occupied = steady.changes(first, view.picture, view.changed | crown)
    for seen in search.sightings(
        arts, view, view.changed & occupied, crown | table.mask(crown.shape)
    ):
        explained |= seen.fit.card.mask(crown.shape)
        greens.append(np.median(view.texture.colour[seen.fit.window][seen.fit.agrees], axis=0))
        if not stack.same_as(seen.fit, view):
            (on_tree if _is_on_tree(seen.fit, stack, crown) else on_table).append(seen)
    tree = _sort_out_tree(change, on_tree, stack, view)
    for fit in (seen.fit for seen in on_table if not table.knows(seen.fit.card)):
        if table.has_just_seen(fit.card, view.time_s):
            table.remember([Arrival(fit.card.centre, fit.card)], view.time_s)
        elif (fit.agrees & ~tree[fit.window]).sum() > max(
            0.6 * fit.agrees.sum(), SUPPORT * CARD_AREA
        ):
            change.arrivals.append(Arrival(fit.card.centre, fit.card))
    vacated = crown & ~tree
    for card in (*change.gone, *dict(change.shifted)):
        vacated |= card.mask(crown.shape)
    puzzling = view.changed & crown & ~texture.grown(explained | vacated, 3)
    if stack.lid_seen_bare:  # then where a card is gone from it, the lid must show again
        lid = stack.owners(_left(change, stack)) == LID
        puzzling |= view.changed & vacated & lid & occupied & ~explained
    change.unexplained = texture.area(texture.opened(puzzling, 9)) / CARD_AREA
    _pair_shifts(change)
    green = table_cards.leaf_coloured(
        view, np.median(greens or [art.colour for art in arts], axis=0)
    )
    leftover = green & occupied & (view.changed | vacated) & ~texture.grown(tree | explained, 3)
    if not change.gone:  # anything green, such as a mug, may be put down further off
        leftover &= (
            cv2.distanceTransform((~crown).astype(np.uint8), cv2.DIST_L2, 3) < DROP * CARD_PX
        )
    change.arrivals += table_cards.unread_cards(leftover & ~view.arms)
    change.emptied = table.emptied(view, texture.closed(green, 15) | explained, tree)
    return change

"""Sorts what changed between two still views into cards added, shifted, gone and on the table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from treeferee.models.crops import Array
from treeferee.vision.tree import around, landing, search
from treeferee.vision.tree.around import Around, Arrival, Spot
from treeferee.vision.tree.cards import Art, Lying
from treeferee.vision.tree.landing import Measured
from treeferee.vision.tree.search import Fit, Sighting
from treeferee.vision.tree.stack import TABLE, Stack
from treeferee.vision.video import steady, texture
from treeferee.vision.video.steady import CARD_AREA, CARD_PX, View

RAISED = 0.94  # of the size of those on the tree: a card on the table is further away, and smaller
SUPPORT = 0.08  # of a card: with less over the tree, nothing would hold it up
SHIFT = 0.7  # cards; one that reappears this near where its type vanished has slid there
JOLT = (0.3, math.radians(20))  # how far a knock moves and turns a card
CERTAIN = 0.16  # of a card: with less of it missed, only a card on the table proves it gone


@dataclass
class Change:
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
        and (seen.card.mask(crown.shape) & crown).sum() > SUPPORT * CARD_AREA
    )


def _jolted(seen: Fit, stack: Stack, showing: Array, *, alone: bool) -> Lying | None:
    """The card of the stack that a sighting is of, if a knock has moved it a little."""
    new, options = seen.card, []
    for old, area in zip(stack.cards, showing, strict=True):
        distance = math.dist(old.centre, new.centre) / CARD_PX
        turn = abs(np.angle((new.matrix[:, 0] @ (1, 1j)) / (old.matrix[:, 0] @ (1, 1j))))
        # A new card may by chance lie like a buried one, but then it shows far more.
        plausible = area > 0.6 * seen.agrees.sum() or (not alone and distance < JOLT[0] / 2)
        if old.art is new.art and distance < JOLT[0] and turn < JOLT[1] and plausible:
            options.append((distance, old))
    return min(options, key=lambda option: option[0])[1] if options else None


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


def explain(view: View, arts: Sequence[Art], stack: Stack, table: Around, first: Array) -> Change:
    """`first` is the table as it was before play."""
    change, owners = Change(), stack.owners()
    crown = owners != TABLE
    covering, explained = np.zeros_like(crown), np.zeros_like(crown)
    greens, on_tree = [], []
    occupied = steady.changes(first, view.picture, view.texture)  # not the bare table or lid
    for seen in search.sightings(
        arts, view, view.changed & occupied, crown | table.mask(crown.shape)
    ):
        explained |= seen.fit.card.mask(crown.shape)
        greens.append(np.median(view.texture.colour[seen.fit.window][seen.fit.agrees], axis=0))
        if stack.same_as(seen.fit, view):
            continue
        if _is_on_tree(seen.fit, stack, crown):
            on_tree.append(seen)
        else:
            change.arrivals.append(Arrival(seen.fit.card.centre, seen.fit.card.art.type))
    showing = np.bincount(owners.ravel(), minlength=len(stack.cards) + 2)[2:]
    for seen in on_tree:
        old = _jolted(seen.fit, stack, showing, alone=len(on_tree) == 1)
        if old and old not in dict(change.shifted):
            change.shifted.append((old, Lying(old.art, seen.fit.card.matrix, old.key)))
    moved = stack.with_moved(dict(change.shifted))
    for seen in on_tree:
        if not any(new.matrix is seen.fit.card.matrix for _, new in change.shifted):
            measured = landing.measure(seen.fit, moved, view.changed)
            sticks_out = (seen.fit.agrees & ~crown[seen.fit.window]).sum() > SUPPORT / 2 * CARD_AREA
            if measured.under is not None and not sticks_out:
                continue  # nothing is slid in without showing at the edge: an old card, uncovered
            change.added.append((seen, measured))
            covering |= texture.grown(measured.on_top, 2)
    for card, missed in moved.missing(view, covering):
        if card in stack.cards:
            (change.gone if missed > CERTAIN else change.maybe_gone).append(card)
    tree = (
        moved.owners([c for c in moved.cards if c not in (*change.gone, *change.maybe_gone)])
        != TABLE
    ) | covering
    vacated = crown & ~tree
    for card in (*change.gone, *dict(change.shifted)):
        vacated |= card.mask(crown.shape)
    change.unexplained = float(
        texture.opened(view.changed & crown & ~texture.grown(explained | vacated, 3), 9).sum()
        / CARD_AREA
    )
    _pair_shifts(change)
    green = around.leaf_coloured(view, np.median(greens or [art.colour for art in arts], axis=0))
    leftover = green & (view.changed | vacated) & ~texture.grown(tree | explained, 3) & ~view.arms
    if leftover.sum() > around.SLIVER * CARD_AREA:
        change.arrivals += around.unread_cards(leftover & occupied)
    change.emptied = table.emptied(view, texture.closed(green, 15) | explained, tree)
    return change

"""The belief: which cards lie on the table, where, and on top of which others."""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from treeferee.models.crops import Array
from treeferee.vision import geometry, masks
from treeferee.vision.detection import Detection
from treeferee.vision.identify.catalogue import Catalogue
from treeferee.vision.identify.template import Template
from treeferee.vision.motion.background import View
from treeferee.vision.scene.explanations import Hypothesis
from treeferee.vision.scene.layers import UNKNOWN, Layer, Proposal, owners_of
from treeferee.vision.scene.tracks import Change, Kind, Track

CARRIED_S = 4  # a card that was taken away this recently may turn up elsewhere


def _captured(layer: Layer, view: View, owners: Array, hidden: Array) -> Template:
    return Template.captured(view.picture, layer.card, (owners == layer.number) & ~hidden)


class Scene:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.tracks: list[Track] = []  # from the bottom up
        self._lifted_s: dict[Track, float] = {}
        self._ids = itertools.count(1)

    @property
    def lifted(self) -> list[Track]:
        return list(self._lifted_s)

    def track(self, identity: int | None) -> Track | None:
        return next((track for track in self.tracks if track.id == identity), None)

    def showing(self, track: Track) -> float:
        """The share of a card that no other covers."""
        above = self.tracks[self.tracks.index(track) + 1 :]
        to_grid = geometry.scaling(32 / track.card.size_px)
        corner = track.card.carried(to_grid).corners.min(0)
        face = masks.filled((72, 72), track.card.carried(to_grid).outline - corner)
        area = np.count_nonzero(face)
        for other in (other for other in above if geometry.shared(track.card, other.card)):
            masks.filled(face.shape, other.card.carried(to_grid).outline - corner, face, 0)
        return int(np.count_nonzero(face)) / max(int(area), 1)

    def lay_out(
        self, view: View, base: Detection | None, cards: Sequence[Proposal], hidden: Array
    ) -> None:
        """Add these cards, from the bottom up, as they look in a view."""
        things = [Proposal(base, None), *cards] if base else cards
        layers = [Layer(number, thing, view) for number, thing in enumerate(things, 1)]
        owners = owners_of(layers, view.shape)
        for layer in layers:
            card, template = layer.source.card, layer.template
            template = template or _captured(layer, view, owners, hidden)
            self.tracks.append(Track(next(self._ids), card, template, fixed=card is base))

    def exchange(self, old: Track, new: Track) -> None:
        self.tracks[self.tracks.index(old)] = new

    def drop(self, cards: Collection[Detection]) -> None:
        """Stop following cards that do not show."""
        self.tracks = [track for track in self.tracks if track.card not in cards]

    def carry(self, tracks: Sequence[Track], movement: Array) -> list[Change]:
        """Move tracks together, by a homography of the table's pixels."""
        moved = [replace(track, card=track.card.carried(movement)) for track in tracks]
        for old, new in zip(tracks, moved, strict=True):
            self.exchange(old, new)
        pairs = zip(tracks, moved, strict=True)
        return [Change(Kind.MOVED, new, geometry.travel(old.card, new.card)) for old, new in pairs]

    def forget_lifted(self, now: float) -> None:
        self._lifted_s = {t: at_s for t, at_s in self._lifted_s.items() if now - at_s < CARRIED_S}

    def _insert(self, track: Track, layer: Layer, hypothesis: Hypothesis) -> None:
        """Right under the layer that is next above it, of those already in the scene."""
        above = hypothesis.layers[hypothesis.layers.index(layer) + 1 :]
        sources = {other.source.card for other in above}
        depths = (depth for depth, other in enumerate(self.tracks) if other.card in sources)
        self.tracks.insert(next(depths, len(self.tracks)), track)

    def _place(self, layer: Layer, view: View, best: Hypothesis, hidden: Array) -> Change:
        card, template, old = layer.source.card, layer.template, layer.proposal.moves
        if template is None or (old is None and template.reference < 0):
            template = _captured(layer, view, owners_of(best.layers, view.shape), hidden)
        old = old or next((t for t in reversed(self._lifted_s) if t in layer.proposal.alike), None)
        is_guessed = not (layer.proposal.is_recognised or layer.proposal.moves)
        track = Track(old.id if old else next(self._ids), card, template, is_guessed=is_guessed)
        self._insert(track, layer, best)
        if old is None:
            return Change(Kind.LAID, track)
        self._lifted_s.pop(old, None)
        return Change(Kind.MOVED, track, geometry.travel(old.card, card))

    def believe(
        self, hypotheses: Sequence[Hypothesis], view: View, hidden: Array, now: float
    ) -> list[Change]:
        """Take the first of some rival hypotheses as true, and return what it says happened."""
        best, changes = _strangers_in_order(hypotheses[0]), []
        for layer in sorted(best.removed, key=lambda layer: -layer.number):
            self.tracks = [track for track in self.tracks if track.id != layer.track.id]
            changes.append(Change(Kind.REMOVED, layer.track))
            if not best.covers(layer):
                self._lifted_s[layer.track] = now  # it was not merely turned over
        placed = [layer for layer in best.layers if layer in best.placed]
        moved = {layer.identity for layer in placed}
        self.tracks = [track for track in self.tracks if track.id not in moved]
        for layer in placed:
            change = self._place(layer, view, best, hidden)
            changes.append(replace(change, rival=_rival(change.track, hypotheses[1:])))
        return changes

    def learn(self, layers: Sequence[Layer], view: View, owners: Array, unclear: Array) -> None:
        """Take a new picture of each card of which more shows than has ever been seen."""
        for layer in layers:
            if layer.track in self.tracks and layer.track.template.seen is not None:
                shows = (
                    (owners[layer.window] == layer.number) & layer.inner & ~unclear[layer.window]
                )
                news = shows & (layer.verdicts == UNKNOWN)
                known = layer.inner & (layer.verdicts != UNKNOWN)
                if masks.cards_of(news) > 0.1 + masks.cards_of(known & ~shows):
                    template = _captured(layer, view, owners, unclear)
                    self.exchange(layer.track, replace(layer.track, template=template))


def _strangers_in_order(hypothesis: Hypothesis) -> Hypothesis:
    """New cards with unknown faces fit in any order, so the one that shows most goes on top."""
    strangers = [layer for layer in hypothesis.layers if layer.template is None]
    rising = iter(sorted(strangers, key=lambda layer: layer.card.visible))
    layers = (next(rising) if layer in strangers else layer for layer in hypothesis.layers)
    return replace(hypothesis, layers=tuple(layers))


def _rival(track: Track, others: Sequence[Hypothesis]) -> Track | None:
    for proposal in (layer.proposal for other in others for layer in other.placed):
        template = proposal.template
        if (
            template
            and template.reference not in (-1, track.template.reference)
            and geometry.apart(proposal.card, track.card) < 0.1
        ):
            return Track(track.id, proposal.card, template)
    return None

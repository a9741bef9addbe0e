"""Reads the table from one frame: the tin, the piles, and the crown as it is."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from treeferee.game.baobab.snapshot import Snapshot
from treeferee.hardware.frame import Frame
from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import geometry
from treeferee.vision.baobab import tin
from treeferee.vision.baobab.crown import Crown, card_at
from treeferee.vision.baobab.heap import read_heap
from treeferee.vision.baobab.tree import Tree
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import BACK, Deck, Reference
from treeferee.vision.decks.teaching import shapes
from treeferee.vision.detect.finder import find_cards
from treeferee.vision.detection import Detection
from treeferee.vision.identify.catalogue import Catalogue
from treeferee.vision.identify.matcher import Matcher
from treeferee.vision.identify.reader import fits_badly
from treeferee.vision.scene import sight
from treeferee.vision.scene.any_game import stacked
from treeferee.vision.scene.layers import Proposal
from treeferee.vision.scene.sight import Problem
from treeferee.vision.scene.tracks import Track
from treeferee.vision.scene.watcher import Watcher

SAME_PLACE = 0.12  # cards between one that shows and the game's record of it
ON_THE_LID = 1.2  # cards from the tin's middle, within which one is taken to be on the tree

Start = tuple[Watcher, Tree]


def _catalogue(pyramid: Pyramid, deck: Deck, piles: Sequence[Detection]) -> Catalogue:
    """If the deck has no back, the draw piles show what one looks like."""
    references = list(deck.references)
    if BACK not in deck.labels:
        matcher = Matcher(references, round_cards=deck.round)
        bests = (matcher.contest(matcher.matches(pyramid, pile.corners))[0] for pile in piles)
        backs = [pile for pile, best in zip(piles, bests, strict=True) if fits_badly(best)]
        if backs:
            back = Reference(BACK, pictures.cut(pyramid, max(backs, key=lambda b: b.confidence)))
            references.append(
                replace(back, outline=shapes.round_edge(back)) if deck.round else back
            )
    return Catalogue(references, round_cards=deck.round)


def _recorded(game: Snapshot, catalogue: Catalogue, deck: Deck) -> dict[int, Proposal]:
    """The cards on the tree by their keys, as the game last had them."""
    templates = dict(enumerate(catalogue.templates[: len(deck.references)]))
    return {
        card.key: Proposal(card_at(pose, round_card=deck.round), templates.get(pose.reference))
        for card in game.stack
        if game.has_begun and (pose := card.pose)
    }


def _drift(recorded: Iterable[Proposal], showing: Sequence[Proposal]) -> Array | None:
    """How the tree has moved since its poses were noted, or None if none of its cards shows."""
    pairs = [
        (old.card, new.card) for old in recorded for new in showing if old.template is new.template
    ]
    options = [
        crops.card_to_picture(new.corners) @ np.linalg.inv(crops.card_to_picture(old.corners))
        for old, new in pairs
    ]

    def support(drift: Array) -> int:
        return len(
            {new for old, new in pairs if geometry.travel(old.carried(drift), new) < SAME_PLACE}
        )

    return max([np.eye(3), *options], key=support) if pairs else None


def _on_tree(showing: Sequence[Proposal], lid: Detection, card_px: float) -> list[Proposal]:
    """Without those that lie on the table beside it."""
    up = [one for one in showing if math.dist(one.card.centre, lid.centre) < ON_THE_LID * card_px]
    least_px = (card_px + float(np.median([one.card.size_px for one in up] or math.inf))) / 2
    return [one for one in showing if one in up or one.card.size_px > least_px]


def _matched(recorded: Mapping[int, Proposal], showing: Sequence[Proposal]) -> dict[Detection, int]:
    """The game's key for each of the cards that show, if it has one."""
    pairs = [
        (geometry.travel(old.card, new.card), key, new.card)
        for key, old in recorded.items()
        for new in showing
        if old.template is new.template
    ]
    keys: dict[Detection, int] = {}
    for travel, key, card in sorted(pairs, key=lambda pair: pair[0]):
        if travel < 1 and card not in keys and key not in keys.values():
            keys[card] = key
    return keys


def _start(
    frame: Frame, pyramid: Pyramid, deck: Deck, setting: tin.Setting, game: Snapshot
) -> Start | None:
    catalogue, lid = _catalogue(pyramid, deck, setting.piles), setting.lid
    showing = read_heap(pyramid.picture, catalogue, lid.centre, setting.card_px, setting.crown)
    recorded = _recorded(game, catalogue, deck)
    is_heap = any(
        geometry.shared(a.card, b.card) > 0.1 for a, b in itertools.combinations(showing, 2)
    )
    if not (setting.is_lid_seen or is_heap or (showing and recorded)):
        return None
    if (drift := _drift(recorded.values(), showing)) is not None:
        recorded = {
            key: replace(old, card=old.card.carried(drift)) for key, old in recorded.items()
        }
        if game.tin and not setting.is_lid_seen:
            lid = card_at(game.tin, round_card=True).carried(drift)
    elif not setting.is_lid_seen:
        lid = tin.lid_under([one.card for one in showing], setting.card_px)
    up = _on_tree(showing, lid, setting.card_px)
    lying = [*stacked(setting.piles), *(one for one in showing if one not in up)]
    watcher = Watcher(frame, setting.card_px, [*lying, *up], catalogue, lid)
    keys, tracks = _matched(recorded, up), watcher.scene.tracks
    hidden = {key: old for key, old in recorded.items() if key not in keys.values()}
    buried = [Track(0, old.card, old.template) for old in hidden.values() if old.template]
    keys |= {old.card: key for key, old in hidden.items()}
    cards = [track for track in tracks if any(track.card is one.card for one in up)]
    crown = Crown(tracks[0], cards, setting.card_px, buried)
    return watcher, Tree(crown, keys, catalogue, len(deck.references))


def read_table(frame: Frame, deck: Deck, game: Snapshot) -> Start | Problem:
    pyramid = Pyramid(frame.picture())
    cards = find_cards(pyramid)
    sides = crops.sides(pictures.opened(deck.references[0])[1])
    aspect, size_wh = max(sides) / min(sides), np.array(pyramid.picture.shape[1::-1])
    for setting in tin.settings(pyramid, cards):
        if problem := sight.problem_with(setting.piles, aspect, size_wh):
            return problem
        if setting.card_px < sight.SMALLEST_CARD_PX:
            return Problem.SMALL
        if started := _start(frame, pyramid, deck, setting, game):
            return started
    return sight.problem_with(cards, aspect, size_wh) or Problem.EMPTY

"""Reads the table from one frame: before play, or in mid-game from the game's own record."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from treeferee.game.baobab.snapshot import Snapshot
from treeferee.hardware.frame import Frame
from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import geometry, masks
from treeferee.vision.baobab import tin
from treeferee.vision.baobab.crown import card_at
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import BACK, Deck, Reference
from treeferee.vision.decks.teaching import shapes
from treeferee.vision.detect.finder import find_cards
from treeferee.vision.detection import Detection
from treeferee.vision.identify import keypoints
from treeferee.vision.identify.catalogue import Catalogue
from treeferee.vision.identify.matcher import Matcher
from treeferee.vision.identify.reader import fits_badly
from treeferee.vision.masks import CARD_PX
from treeferee.vision.scene import sight
from treeferee.vision.scene.any_game import stacked
from treeferee.vision.scene.layers import Proposal
from treeferee.vision.scene.sight import Problem
from treeferee.vision.scene.watcher import Watcher

USUAL_RAISE = 1.15  # how much larger a card on the tree looks, if none lies on the table

Start = tuple[Watcher, dict[int, int]]
"""A watcher, and the game's key for each track on the tree, by the track's id."""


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


def _drift(
    pyramid: Pyramid, catalogue: Catalogue, stack: Sequence[Proposal], card_px: float
) -> Array | None:
    """How the tree has moved since its poses were noted, or None if none of its cards shows."""
    to_picture = geometry.scaling(card_px / CARD_PX)
    shape = tuple(round(side * CARD_PX / card_px) for side in pyramid.picture.shape[:2])
    crown = np.zeros(shape, np.uint8)
    for old in stack:
        masks.filled(shape, old.card.carried(np.linalg.inv(to_picture)).outline, crown)
    if not crown.any():
        return None
    near = masks.grown(crown, 2 * CARD_PX)
    pairs = [
        (old.card, Detection(crops.mapped(corners, to_picture)))
        for template, corners in keypoints.search(catalogue.keypoints, pyramid, to_picture, near)
        for old in stack
        if old.template is template
    ]
    options = [
        crops.card_to_picture(new.corners) @ np.linalg.inv(crops.card_to_picture(old.corners))
        for old, new in pairs
    ]

    def support(drift: Array) -> int:
        return sum(geometry.travel(old.carried(drift), new) < 0.07 for old, new in pairs)

    return max([np.eye(3), *options], key=support) if pairs else None


def _resumed(
    frame: Frame, pyramid: Pyramid, deck: Deck, cards: Sequence[Detection], game: Snapshot
) -> Start | None:
    """Rebuild the crown from the game's record, and line it up with the picture."""
    poses = {card.key: card.pose for card in game.stack if card.pose}
    if game.tin is None or not poses:
        return None
    crown = [card_at(pose, round_card=deck.round) for pose in poses.values()]
    raised_px = crown[-1].size_px
    piles = [c for c in cards if all(math.dist(c.centre, o.centre) > raised_px for o in crown)]
    card_px = float(np.median([pile.size_px for pile in piles] or raised_px / USUAL_RAISE))
    catalogue = _catalogue(pyramid, deck, piles)
    templates = dict(enumerate(catalogue.templates[: len(deck.references)]))
    stack = [
        Proposal(card, templates.get(pose.reference))
        for card, pose in zip(crown, poses.values(), strict=True)
    ]
    drift = _drift(pyramid, catalogue, stack, card_px)
    if drift is None and any(proposal.template for proposal in stack):
        return None
    drift = np.eye(3) if drift is None else drift
    stack = [replace(proposal, card=proposal.card.carried(drift)) for proposal in stack]
    lid = card_at(game.tin, round_card=True).carried(drift)
    piles = [pile for pile in piles if all(not geometry.shared(pile, one.card) for one in stack)]
    watcher = Watcher(frame, card_px, [*stacked(piles), *stack], catalogue, lid)
    keys = {proposal.card: key for proposal, key in zip(stack, poses, strict=True)}
    return watcher, {t.id: keys[t.card] for t in watcher.scene.tracks if t.card in keys}


def read_table(frame: Frame, deck: Deck, game: Snapshot) -> Start | Problem:
    pyramid = Pyramid(frame.picture())
    cards = find_cards(pyramid)
    resumed = _resumed(frame, pyramid, deck, cards, game)
    setting = None if resumed else tin.find_setting(pyramid, cards)
    sides = crops.sides(pictures.opened(deck.references[0])[1])
    size_wh = np.array(pyramid.picture.shape[1::-1])
    if problem := sight.problem_with(
        setting.piles if setting else cards, max(sides) / min(sides), size_wh
    ):
        return problem
    if resumed or setting is None:
        return resumed or Problem.EMPTY
    if setting.card_px < sight.SMALLEST_CARD_PX:
        return Problem.SMALL
    catalogue = _catalogue(pyramid, deck, setting.piles)
    return Watcher(frame, setting.card_px, stacked(setting.piles), catalogue, setting.lid), {}

"""Reads the table from one frame: the tin, the piles, and the crown as it is."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from treeferee.game.baobab.snapshot import Snapshot
from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import geometry
from treeferee.vision.baobab import tin
from treeferee.vision.baobab.crown import Crown
from treeferee.vision.baobab.heap import read_heap
from treeferee.vision.baobab.lying import Lying, read_lying
from treeferee.vision.baobab.trails import HELD
from treeferee.vision.baobab.tree import Tree
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import BACK, Deck
from treeferee.vision.detection import Detection
from treeferee.vision.identify.catalogue import Catalogue
from treeferee.vision.identify.matcher import Matcher
from treeferee.vision.identify.naming import Reader
from treeferee.vision.identify.reader import fits_badly
from treeferee.vision.scene.finder import SURELY_A_CARD
from treeferee.vision.scene.layers import Proposal, stacked
from treeferee.vision.scene.tracks import Track
from treeferee.vision.scene.watcher import Watcher
from treeferee.vision.tree.poses import card_at
from treeferee.vision.tree.start import with_a_back
from treeferee.vision.viewing import visibility
from treeferee.vision.viewing.framing import FirstLook
from treeferee.vision.viewing.visibility import Problem

SAME_PLACE = 0.12  # cards between one that shows and the game's record of it
SAME_CARD = 0.3  # cards between two outlines of one
ON_THE_LID = 1.2  # cards from the tin's middle, within which one is taken to be on the tree


@dataclass(frozen=True)
class Start:
    watcher: Watcher
    tree: Tree
    lying: Lying
    in_hand: list[Track]  # at the tree, and not yet let go
    is_mirrored: bool


def _untaught_backs(
    pyramid: Pyramid, deck: Deck, setting: tin.Setting, game: Snapshot
) -> list[Detection]:
    """A back may pass for a face, but before the first card is played only backs look alike."""
    if BACK in deck.labels:
        return []
    matcher, piles = Matcher(deck.references, round_cards=deck.round), setting.piles
    bests = [matcher.contest(matcher.matches(pyramid, pile.corners))[0] for pile in piles]
    unlike_any = [pile for pile, best in zip(piles, bests, strict=True) if fits_badly(best)]
    if unlike_any or game.has_begun or setting.crown:
        return unlike_any
    faces = [best.reference for best in bests]
    return [pile for pile, face in zip(piles, faces, strict=True) if faces.count(face) > 1]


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


def _label(one: Proposal, catalogue: Catalogue) -> str | None:
    return catalogue.references[one.template.reference].label if one.template else None


def _without_the_lid(
    showing: Sequence[Proposal], recorded: Mapping[int, Proposal], catalogue: Catalogue
) -> list[Proposal]:
    """It may bear the design of a card's back, but no new back gets under the known cards."""
    known = _matched(recorded, showing)
    lowest = next((depth for depth, one in enumerate(showing) if one.card in known), 0)
    return [
        one
        for depth, one in enumerate(showing)
        if depth >= lowest or _label(one, catalogue) != BACK
    ]


def _in_a_hand(
    showing: Sequence[Proposal], cards: Sequence[Detection], recorded: Mapping[int, Proposal]
) -> list[Proposal]:
    """A card that is being played just now has still to be called."""
    known, held = _matched(recorded, showing), [card for card in cards if card.held > HELD]
    return [
        one
        for one in showing
        if one.card not in known
        and any(geometry.apart(one.card, card) < SAME_CARD for card in held)
    ]


def _not_paid_for(
    up: Sequence[Proposal], recorded: Mapping[int, Proposal], catalogue: Catalogue, game: Snapshot
) -> list[Proposal]:
    """A card that fell may lie half under the crown, where it looks like a part of it."""
    known, paid_for = _matched(recorded, up), game.surroundings.paid_for
    return [one for one in up if one.card in known or _label(one, catalogue) not in paid_for]


def _start(
    look: FirstLook, deck: Deck, reader: Reader, setting: tin.Setting, game: Snapshot
) -> Start | None:
    pyramid, backs = look.pyramid, _untaught_backs(look.pyramid, deck, setting, game)
    catalogue = Catalogue(with_a_back(pyramid, deck, backs), round_cards=deck.round)
    lid = setting.lid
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
    showing = _without_the_lid(showing, recorded, catalogue)
    held = _in_a_hand(showing, look.cards, recorded)
    at_rest = [one for one in showing if one not in held]
    up = _not_paid_for(_on_tree(at_rest, lid, setting.card_px), recorded, catalogue, game)
    lying = [*stacked(setting.piles), *(one for one in at_rest if one not in up)]
    watcher = Watcher(look.frame, setting.card_px, [*lying, *up, *held], catalogue, lid)
    keys, tracks = _matched(recorded, up), watcher.scene.tracks
    hidden = {key: old for key, old in recorded.items() if key not in keys.values()}
    buried = [Track(0, old.card, old.template) for old in hidden.values() if old.template]
    keys |= {old.card: key for key, old in hidden.items()}
    cards = [track for track in tracks if any(track.card is one.card for one in up)]
    crown = Crown(tracks[0], cards, setting.card_px, buried)
    tree = Tree(crown, keys, catalogue, len(deck.references))
    turn = None if drift is None else geometry.turn_at(drift, lid.centre)
    in_hand = [track for track in tracks if any(track.card is one.card for one in held)]
    on_table = [track for track in tracks[1:] if track not in (*cards, *in_hand)]
    piles = read_lying(look, reader, on_table, tree, turn, game)
    face_up = piles.face_up - {track.id for track in on_table if track.card in backs}
    return Start(watcher, tree, replace(piles, face_up=face_up), in_hand, look.is_mirrored)


def _are_of_another_shape(piles: Sequence[Detection], deck: Deck) -> bool:
    shapes_seen = {pile.round for pile in piles if pile.confidence > SURELY_A_CARD}
    return shapes_seen == {not deck.round}


def read_table(look: FirstLook, deck: Deck, reader: Reader, game: Snapshot) -> Start | Problem:
    pyramid, cards = look.pyramid, look.cards
    sides = crops.sides(pictures.opened(deck.references[0])[1])
    aspect, size_wh = max(sides) / min(sides), np.array(pyramid.picture.shape[1::-1])
    for setting in tin.settings(pyramid, cards):
        if _are_of_another_shape(setting.piles, deck):
            return Problem.OTHER_CARDS
        if problem := visibility.problem_with(setting.piles, aspect, size_wh):
            return problem
        if setting.card_px < visibility.SMALLEST_CARD_PX:
            return Problem.SMALL
        if started := _start(look, deck, reader, setting, game):
            return started
    return visibility.problem_with(cards, aspect, size_wh) or Problem.EMPTY

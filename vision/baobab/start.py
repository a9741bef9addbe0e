"""Reads the table from one frame: the tin, the piles, and the crown as it is.

Nothing that was done while the camera looked away is charged, and nothing is charged twice.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from treeferee.game.baobab import observations as seen
from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Observation, Pose
from treeferee.game.baobab.snapshot import Snapshot
from treeferee.game.bearings import Turned
from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision.baobab import crown, turning
from treeferee.vision.baobab.change import (
    OVER_THE_LID,
    TIN,
    UNDER_AN_ARM,
    Change,
    cards_in,
    near,
)
from treeferee.vision.baobab.comparer import Comparer
from treeferee.vision.baobab.debts import Debts
from treeferee.vision.baobab.judges import SURE
from treeferee.vision.baobab.on_table import OnTable
from treeferee.vision.baobab.pile_top import CloseUp
from treeferee.vision.baobab.poses import pose_of
from treeferee.vision.baobab.table import NEAREST_PILE, PenaltyPile, Table
from treeferee.vision.baobab.tin import Setting, find_setting
from treeferee.vision.baobab.tree import Tree, TreeCard
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import BACK, Deck, Reference
from treeferee.vision.decks.teaching import shapes
from treeferee.vision.detection import Detection
from treeferee.vision.identify.catalogue import Catalogue
from treeferee.vision.identify.naming import Reader
from treeferee.vision.identify.reader import DOUBTED
from treeferee.vision.identify.tuned import Tuned
from treeferee.vision.viewing import visibility
from treeferee.vision.viewing.framing import FirstLook
from treeferee.vision.viewing.visibility import Problem

UNSEEN_CARDS = 20  # that a crown is supposed to hide, if the game was joined


@dataclass(frozen=True, eq=False)
class Start:
    setting: Setting
    size_wh: Array
    tree: Tree
    table: Table
    debts: Debts
    view: Change  # in which nothing has changed
    on_table: OnTable
    turned: Turned  # since the table was last seen
    strangers: list[TreeCard]  # on the tree, and not known to the game
    has_begun: bool
    unseen_cards: int
    taught: int  # how many of the catalogue's pictures are the deck's own
    tuned: Tuned | None = None  # the deck's own model, if it has one
    is_round: bool = True  # its cards

    def pose_of(self, one: TreeCard) -> Pose:
        reference = one.reference if one.reference < self.taught else -1
        return pose_of(one.card.carried(self.setting.from_arena), reference)

    def places_of(self, cards: Sequence[TreeCard]) -> seen.TreeSeen:
        poses = tuple((one.key, self.pose_of(one)) for one in cards)
        return seen.TreeSeen(pose_of(self.setting.lid), poses)

    def as_found(self, game: Snapshot) -> Iterator[Observation]:
        """Tells the game how the tree lies."""
        tin, tree = pose_of(self.setting.lid), self.tree
        yield self.places_of([one for one in tree.cards if one not in self.strangers])
        labels = {one: tree.label_of(one) for one in self.strangers}
        found = tuple(
            seen.Found(one.key, None if label == BACK else CardType(label), self.pose_of(one))
            for one, label in labels.items()
        )
        if found or not game.has_begun:
            yield seen.TreeSeen(tin, (), found, is_set_up=not game.has_begun)
        if found and game.has_begun:
            yield seen.Unexplained(while_away=True)


def labels_of(
    look: FirstLook, reader: Reader, cards: Sequence[Detection], *, has_begun: bool
) -> dict[Detection, str]:
    """A card that cannot be read is taken to lie face down. Before the game nearly all do."""
    least = DOUBTED if has_begun else SURE
    return {
        card: reader.labels[int(odds.labels.argmax())] if odds.belongs > least else BACK
        for card, odds in zip(cards, reader.read(look.pyramid, cards), strict=True)
    }


def with_a_back(pyramid: Pyramid, deck: Deck, backs: Sequence[Detection]) -> list[Reference]:
    """If the deck has no back, the draw piles show what one looks like."""
    references = list(deck.references)
    if backs and BACK not in deck.labels:
        back = Reference(BACK, pictures.cut(pyramid, max(backs, key=lambda one: one.confidence)))
        references.append(replace(back, outline=shapes.round_edge(back)) if deck.round else back)
    return references


def _turned(
    look: FirstLook, piles: Sequence[seen.Pile], crown_turn: float | None, game: Snapshot
) -> Turned:
    expected = Turned(0, look.is_mirrored != game.surroundings.is_mirrored)
    # Before the game the piles are still being put down, so they tell nothing of a turn.
    if look.is_same_view or not game.has_begun:
        return expected
    return turning.turn_between(game.surroundings.piles, piles, crown_turn, expected)


def _top_of(
    card: Detection, look: FirstLook, setting: Setting, catalogue: Catalogue
) -> PenaltyPile:
    """How it lies tells it from another of its type that is put on it."""
    close_up = CloseUp.of(card, look.pyramid.picture, setting.card_px_at(card.centre))
    fit = close_up.top(card, catalogue)
    return PenaltyPile(catalogue.references[fit.reference].label, fit)


def _start(
    look: FirstLook, deck: Deck, reader: Reader, setting: Setting, view: Change, game: Snapshot
) -> Start:
    now, before = look.frame.time_s, game.surroundings
    labels = labels_of(look, reader, setting.piles, has_begun=game.has_begun)
    backs = [card for card, label in labels.items() if label == BACK]
    # The crown network does not say which way a square card is turned, so all angles are tried.
    catalogue = Catalogue(with_a_back(look.pyramid, deck, backs), round_cards=True)
    tree, strangers, crown_turn = crown.read_crown(view, setting, catalogue, game)
    piles = {
        card: turning.pile_at(card, setting.lid, setting.card_px, is_face_up=label != BACK)
        for card, label in labels.items()
    }
    turned = _turned(look, list(piles.values()), crown_turn, game)

    def is_loose(card: Detection) -> bool:
        gaps = (turning.distance(old, piles[card], turned) for old in before.piles)
        is_new = min(gaps, default=math.inf) > turning.SAME_PILE
        is_awaited = labels[card] != BACK and bool(before.paid_for)
        return game.has_begun and is_new and (setting.distance(card) < NEAREST_PILE or is_awaited)

    piled = [card for card in labels if not is_loose(card)]
    tops = {c: _top_of(c, look, setting, catalogue) for c in piled if c not in backs}
    table = Table(setting, [card for card in piled if card in backs], tops)
    on_table = OnTable.in_view(view, [card.carried(setting.to_arena) for card in piled])
    # What was paid for and does not show on a pile may be under the crown, or in a hand.
    is_paid = {labels[card] for card in table.penalty_piles}.intersection(before.paid_for)
    unpaid = [*([] if is_paid else before.paid_for), *(labels[c] for c in labels if c not in piled)]
    debts = Debts()
    debts.note(None, now).labels = unpaid or [None] * round(on_table.number)
    is_joined = game.was_joined or (bool(strangers) and not game.has_begun)
    size_wh, taught = np.array(look.pyramid.picture.shape[1::-1]), len(deck.references)
    return Start(
        setting,
        size_wh,
        tree,
        table,
        debts,
        view,
        on_table,
        turned,
        strangers,
        game.has_begun,
        UNSEEN_CARDS * is_joined,
        taught,
        Tuned.of(deck),
        deck.round,
    )


def read_table(look: FirstLook, deck: Deck, reader: Reader, game: Snapshot) -> Start | Problem:
    sides = crops.sides(pictures.opened(deck.references[0])[1])
    aspect, size_wh = max(sides) / min(sides), np.array(look.pyramid.picture.shape[1::-1])
    is_crowned = game.has_begun and bool(game.stack)
    if (setting := find_setting(look.pyramid, look.cards, is_crowned=is_crowned)) is None:
        return visibility.problem_with(look.cards, aspect, size_wh) or Problem.EMPTY
    is_alike = [pile.round == deck.round for pile in setting.piles if pile.confidence > 0.8]
    if 2 * sum(is_alike) < len(is_alike):
        return Problem.OTHER_CARDS
    if problem := visibility.problem_with(setting.piles, aspect, size_wh):
        return problem
    if setting.card_px < visibility.SMALLEST_CARD_PX:
        return Problem.SMALL
    view = Comparer.first_view(look.frame.time_s, setting.arena_in(look.pyramid.picture, np.eye(3)))
    if cards_in(view.hidden & near(TIN, OVER_THE_LID)) > UNDER_AN_ARM:
        return Problem.BLOCKED  # what the arm hides would later pass for a card played
    return _start(look, deck, reader, setting, view, game)

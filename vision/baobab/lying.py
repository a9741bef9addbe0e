"""Makes sense of the cards that lie round the tree when the table is read afresh.

Nothing that was done while the camera looked away is charged, and nothing is charged twice.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from treeferee.game.baobab.observations import Pile
from treeferee.game.baobab.snapshot import Snapshot
from treeferee.game.bearings import Turned
from treeferee.vision.baobab.tree import Tree
from treeferee.vision.decks.deck import BACK
from treeferee.vision.identify.naming import Reader
from treeferee.vision.scene.tracks import Track
from treeferee.vision.tree import turning
from treeferee.vision.tree.start import labels_of
from treeferee.vision.viewing.framing import FirstLook

FURTHEST_FALL = 2.6  # cards from the tin's middle, as a rule


@dataclass(frozen=True)
class Lying:
    turned: Turned  # since the table was last seen
    face_up: frozenset[int]  # the ids of tracks
    loose: frozenset[int]  # of those that fell or missed, and are on no pile
    paid_for: list[str | None]  # the cards that may yet be put on a penalty pile at no cost


def _labels(look: FirstLook, reader: Reader, tracks: Sequence[Track]) -> dict[Track, str | None]:
    """None for a card that lies face down, or cannot be read."""
    names = labels_of(look, reader, [track.card for track in tracks])
    return {track: None if names[track.card] == BACK else names[track.card] for track in tracks}


def _loose(piles: Mapping[Track, Pile], game: Snapshot, turned: Turned) -> list[Track]:
    """The cards that lie where no pile did, but for a draw pile that has been moved."""
    return [
        track
        for track, pile in piles.items()
        if all(
            turning.distance(old, pile, turned) > turning.SAME_PILE
            for old in game.surroundings.piles
        )
        and (
            abs(complex(pile.across, pile.down)) < FURTHEST_FALL
            or (pile.is_face_up and game.surroundings.paid_for)
        )
    ]


def read_lying(
    look: FirstLook,
    reader: Reader,
    tracks: Sequence[Track],
    tree: Tree,
    crown_turn: float | None,
    game: Snapshot,
) -> Lying:
    """`tracks` are those on the table, and `crown_turn` is how far the tree's cards have turned."""
    labels, before, crown = _labels(look, reader, tracks), game.surroundings, tree.crown
    face_up = frozenset(track.id for track, label in labels.items() if label)
    is_anew = look.is_mirrored != before.is_mirrored
    if not game.has_begun:  # the piles are still being put down, so they tell nothing of a turn
        return Lying(Turned(0, is_anew), face_up, frozenset(), [])
    piles = {
        track: turning.pile_at(track.card, crown.lid.card, crown.card_px, is_face_up=bool(label))
        for track, label in labels.items()
    }
    turned = Turned(0, is_anew)
    if not look.is_same_view:
        turned = turning.turn_between(before.piles, list(piles.values()), crown_turn, turned)
    loose = _loose(piles, game, turned)
    on_piles = {label for track, label in labels.items() if label and track not in loose}
    # What was paid for and does not show may be under the crown, or in a hand.
    unseen = [] if on_piles.intersection(before.paid_for) else list(before.paid_for)
    showing = {tree.keys.get(track.card) for track in crown.cards}
    unseen += [card.card for card in game.stack if card.illegal and card.key not in showing]
    seen = [labels[track] for track in loose]
    paid_for = seen + [label for label in unseen if label not in seen]
    return Lying(turned, face_up, frozenset(track.id for track in loose), paid_for)

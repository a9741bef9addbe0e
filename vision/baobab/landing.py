"""Measures how a new card lies on the tree. The rules judge the measurements."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from treeferee.game.baobab.limits import COVERED, TOUCH
from treeferee.game.baobab.observations import Landing
from treeferee.vision.baobab.crown import TABLE, Crown
from treeferee.vision.decks.deck import Polygon
from treeferee.vision.detection import Detection
from treeferee.vision.scene.tracks import Track

NO_KEY = -1  # a card gets its key once it is on the tree
BLIND = Landing(NO_KEY, is_blind=True)
"""For a card that has landed and cannot be made out there. It is given the doubt."""


def kinder(now: Landing, earlier: Landing, fallen: Collection[int]) -> Landing:
    """The kinder of a measure and that against the crown as it was before the move.

    A card whose neighbour has just fallen may have been under it.
    """
    grounds = [one.ground_on_tree for one in (now, earlier) if one.ground_on_tree is not None]
    lost = (key for key in fallen if dict(earlier.touching).get(key, 0) > COVERED.high)
    return replace(now, ground_on_tree=min(grounds, default=None), possible_cover=next(lost, None))


def measure(
    track: Track,
    ground: Polygon | None,
    crown: Crown,
    above: Sequence[Track],
    keys: Mapping[Detection, int],
) -> Landing:
    """`crown` is without the card, `above` are those over it, and `keys` is by where they lie."""
    overlaps = dict(zip(crown.cards, crown.overlaps(track)[2:].tolist(), strict=True))
    covering = [other for other in crown.cards if other in above and overlaps[other] > TOUCH.low]
    covered = sum(overlaps[other] for other in covering)
    under = covering[0] if covered > COVERED.low else None
    lower = crown.with_cards(crown.cards[: crown.cards.index(under)]) if under else crown
    below = dict(zip(lower.cards, lower.overlaps(track)[2:].tolist(), strict=True))
    touching = {keys[other.card]: min(share, overlaps[other]) for other, share in below.items()}
    if under:
        touching[keys[under.card]] = overlaps[under]
    on_tree = None
    if ground:
        owners = crown.owners_under(track, ground)
        on_tree = round(float((owners != TABLE).sum() / max(owners.size, 1)), 4)
    return Landing(
        NO_KEY,
        on_tree,
        tuple((key, round(share, 4)) for key, share in touching.items() if share),
        keys[under.card] if under else None,
        round(covered, 4),
        has_card_below=sum(below.values()) > TOUCH.low,
    )

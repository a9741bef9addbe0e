"""Reads the hands as they are laid down: in rows, in fans or a species at a time."""

import math
from collections.abc import Callable, Iterator, Sequence

from treeferee.game.arboretum.cards import HAND_SIZE, VALUES, Card
from treeferee.game.arboretum.observations import Doubt, Observation, Revealed
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.game.calls import Topic
from treeferee.vision import geometry
from treeferee.vision.arboretum.live import grids
from treeferee.vision.arboretum.live.known_cards import COVERS, WHOLE, Piece, Place
from treeferee.vision.arboretum.reading.whole_table import SAME_CARD
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Odds

REACHED = 0.6  # a card counts as this much nearer to the player whose arm seemed to lay it


def _distance(place: Place, card: Detection) -> float:
    """How far a card is from a player's, counting those that face the other way as further."""
    theirs = [piece.card for piece in (*place.grid.values(), *place.hand) if piece.card]
    return min(
        (
            math.dist(c.centre, card.centre) * (1.3 - 0.3 * math.cos(geometry.offset(c, card)[2]))
            for c in theirs
        ),
        default=math.inf,
    )


def to_read_again(place: Place, changes: Sequence[Detection]) -> list[Detection]:
    """A hand that is short or fanned, if anything has changed beside it."""
    if len(place.hand) == HAND_SIZE and not any(piece.glimpsed for piece in place.hand):
        return []
    cards = [piece.card for piece in place.hand if piece.card]
    return cards if any(geometry.shared_with_all(card, changes) for card in cards) else []


def _is_played(place: Place, card: Detection) -> bool:
    is_planted = any(geometry.shared(card, one) > COVERS for one in place.outlines)
    return is_planted or place.is_on_pile(card)


def unplayed(places: Sequence[Place], seen: Sequence[Odds]) -> list[Odds]:
    """The faces that are in no arboretum and on no pile."""
    return [o for o in seen if o.is_face and not any(_is_played(at, o.card) for at in places)]


def _is_seen_again(card: Detection, seen: Sequence[Odds]) -> bool:
    return any(geometry.shared(card, odds.card) > 0.3 for odds in seen)


def lay_down(
    places: Sequence[Place],
    seen: Sequence[Odds],
    by: Callable[[Detection], tuple[str, ...]],
    new: Callable[[Odds], Piece],
) -> None:
    """Add newly shown cards to the hands. A card once shown stays, even if it is picked up."""
    for place in places:
        place.hand = [
            piece
            for piece in place.hand
            if not (piece.glimpsed and piece.card and _is_seen_again(piece.card, seen))
        ]
    whole = [odds for odds in seen if odds.card.visible >= WHOLE]
    matched = grids.match([p for place in places for p in place.hand if not p.glimpsed], whole)
    for piece, odds in matched.items():
        piece.see(odds)
    whole_cards = [p.card for place in places for p in place.hand if p.card and not p.glimpsed]
    for odds in sorted(seen, key=lambda odds: -odds.clarity):
        if odds in matched.values() or any(
            geometry.apart(odds.card, card) < SAME_CARD for card in whole_cards
        ):
            continue
        arms = by(odds.card)
        distances = {
            place.name: _distance(place, odds.card) * (REACHED if place.name in arms else 1)
            for place in places
        }
        short = [place for place in places if len(place.hand) < HAND_SIZE]
        if short:
            min(short, key=lambda place: distances[place.name]).hand.append(new(odds))


def _by_elimination(places: Sequence[Place], place: Place) -> list[Card]:
    """A short hand's missing cards, if they are the only ones in play that were never seen."""
    seen = {piece.name for other in places for piece in other.pieces()}
    unseen = [
        Card(species, value)
        for species in sorted({card.species for card in seen})
        for value in VALUES
    ]
    unseen = [card for card in unseen if card not in seen]
    return unseen if len(unseen) == HAND_SIZE - len(place.hand) else []


def are_whole(places: Sequence[Place], game: Snapshot) -> bool:
    return all(len(p.hand) == HAND_SIZE or p.name in game.told_hands for p in places)


def hands(places: Sequence[Place], game: Snapshot) -> Iterator[Observation]:
    """Report what has been shown of the hands."""
    for place in places:
        shown = [piece.name for piece in place.hand]
        hand = tuple(sorted(shown + _by_elimination(places, place))) if shown else ()
        if hand and hand != game.hands.get(place.name) and place.name not in game.told_hands:
            if unsure := tuple(piece.name for piece in place.hand if not piece.sure):
                yield Doubt(Topic.HAND, cards=unsure, player=place.name)
            yield Revealed(place.name, hand)

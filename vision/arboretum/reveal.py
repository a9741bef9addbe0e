"""Reads the hands as they are laid down: in rows, in fans or a species at a time."""

import math
from collections.abc import Callable, Iterator, Sequence

from treeferee.game.arboretum.cards import HAND_SIZE, VALUES, Card
from treeferee.game.arboretum.observations import Doubt, Observation, Revealed
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.game.calls import Topic
from treeferee.game.words import listed
from treeferee.models.crops import Pyramid
from treeferee.vision import geometry, masks
from treeferee.vision.arboretum import grids
from treeferee.vision.arboretum.fans import Fans
from treeferee.vision.arboretum.pieces import WHOLE, Piece, Place
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import SURE, Odds
from treeferee.vision.motion.background import Background
from treeferee.vision.scene.watcher import Watcher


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


def may_have_changed(place: Place, watcher: Watcher) -> bool:
    """Whether the newest frame shows a change beside a hand that is short or fanned."""
    if len(place.hand) == HAND_SIZE and not any(piece.glimpsed for piece in place.hand):
        return False
    outlines = [piece.card.outline for piece in place.hand if piece.card]
    for look in watcher.looks:
        near = masks.grown(look.changed & ~look.hidden, masks.CARD_PX / 2)
        if look.is_eventful and any((look.view.mask(one) & near).any() for one in outlines):
            return True
    return False


def with_fans(
    seen: list[Odds], known: list[Detection], fans: Fans, pyramid: Pyramid, background: Background
) -> list[Odds]:
    """Add the cards that lie fanned under whole ones, in place of any half-read ones there."""
    whole = [odds for odds in seen if odds.card.visible >= WHOLE]
    # Parts of several cards may pass for a whole one, but not for one that is clearly read.
    clear = [odds for odds in whole if odds.labels.max() * odds.belongs > SURE]
    occupied = masks.closed(background.occupied(), 9)

    def under(top: Odds) -> list[Odds]:
        others = background.mask([*known, *(odds.card for odds in clear if odds is not top)])
        new = masks.opened(occupied & ~masks.grown(others, 2), 5)  # without the gaps in a row
        return fans.under(
            pyramid, top.card, lambda part: masks.share(new, background.mask([part])) > 0.6
        )

    shown: list[Odds] = []
    for odds in (*clear, *(odds for odds in seen if odds not in clear)):
        fanned = [other.card for other in shown if other not in seen]
        if odds in clear or all(geometry.apart(odds.card, other) > 0.5 for other in fanned):
            shown += [odds, *(under(odds) if odds in whole else ())]
    return shown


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
    for odds in (odds for odds in seen if odds not in matched.values()):
        short = [place for place in places if len(place.hand) < HAND_SIZE]
        reached = [place for place in short if place.name in by(odds.card)]
        if short:
            min(reached or short, key=lambda place: _distance(place, odds.card)).hand.append(
                new(odds)
            )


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


def hands(places: Sequence[Place], game: Snapshot, *, final: bool) -> Iterator[Observation]:
    """Report the hands once all are whole, or at the very end whatever has been shown."""
    whole = all(len(p.hand) == HAND_SIZE or p.name in game.told_hands for p in places)
    if not (whole or final):
        return
    for place in places:
        shown = [piece.name for piece in place.hand]
        hand = tuple(sorted(shown + _by_elimination(places, place))) if shown else ()
        if hand and hand != game.hands.get(place.name) and place.name not in game.told_hands:
            if unsure := [piece.name.title for piece in place.hand if not piece.sure]:
                yield Doubt(
                    Topic.HAND, f"Does {place.name} hold {listed(unsure)}?", player=place.name
                )
            yield Revealed(place.name, hand)

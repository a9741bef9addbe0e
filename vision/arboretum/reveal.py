"""Reads the hands as they are laid down: in rows, in fans or a species at a time."""

import math
from collections.abc import Callable, Iterator, Sequence

from treeferee.game.arboretum.cards import HAND_SIZE, VALUES, Card
from treeferee.game.arboretum.observations import Doubt, Observation, Revealed
from treeferee.game.arboretum.play import Arboretum
from treeferee.game.calls import Topic
from treeferee.game.words import listed
from treeferee.vision import geometry, texture
from treeferee.vision.arboretum import grids
from treeferee.vision.arboretum.fans import Fans
from treeferee.vision.arboretum.looking import Look
from treeferee.vision.arboretum.pieces import WHOLE, Piece, Place, shared
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Odds
from treeferee.vision.motion import steady
from treeferee.vision.motion.steady import CARD_PX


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


def with_whole_hands(look: Look, places: Sequence[Place]) -> Look:
    """A fan is read from its top card, so a change beside any of it has it all read again."""
    near = texture.grown(look.view.changed, 0.5 * CARD_PX)
    for place in places:
        cards = [piece.card for piece in place.hand if piece.card]
        if any(p.glimpsed for p in place.hand) and any(look.share(card, near) for card in cards):
            look = look.also(cards)
    return look


def with_fans(look: Look, seen: list[Odds], fans: Fans, places: Sequence[Place]) -> list[Odds]:
    """Add the cards that lie fanned under whole ones, in place of any half-read ones there."""
    whole = [odds for odds in seen if odds.card.visible >= WHOLE]
    laid = [p.card for place in places for p in place.hand if p.card and not p.glimpsed]
    explained = look.mask([*look.known, *laid, *(odds.card for odds in whole)])
    new = texture.closed(steady.changes(look.first, look.view.picture), 9) & ~texture.grown(
        explained, 2
    )
    new = texture.opened(new, 5)  # without the gaps between cards in a row
    fanned = [
        odds
        for top in whole
        for odds in fans.under(look.view.full, top.card, lambda part: look.share(part, new) > 0.6)
    ]
    apart = [
        o
        for o in seen
        if o not in whole
        and all(math.dist(o.card.centre, f.card.centre) > 0.5 * o.card.size_px for f in fanned)
    ]
    return whole + fanned + apart


def lay_down(
    places: Sequence[Place],
    look: Look,
    seen: Sequence[Odds],
    by: Callable[[Detection], tuple[str, ...]],
    new: Callable[[Odds], Piece],
) -> None:
    """Add newly shown cards to the hands. A card once shown stays, even if it is picked up."""
    for place in places:
        old = [p for p in place.hand if p.glimpsed and look.touched(p.card)]
        if any(p.card and shared(p.card, odds.card) > 0.3 for p in old for odds in seen):
            place.hand = [piece for piece in place.hand if piece not in old]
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


def hands(places: Sequence[Place], game: Arboretum, *, final: bool) -> Iterator[Observation]:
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

"""What decided a finished game. Every figure comes from scoring the table again."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from treeferee.game.arboretum.cards import Card
from treeferee.game.arboretum.scoring import ScorePad, score
from treeferee.game.arboretum.table import Player

SHOWN = 2  # misses for each player


@dataclass(frozen=True)
class Stake:
    """One player's part in one species, in points."""

    won: int
    lost: int  # their path, for want of the right to score it
    denied: int  # what the others would have scored but for the cards that they held


@dataclass(frozen=True)
class Miss:
    """One card kept in place of another, which then goes where the first went."""

    player: str
    keep: Card
    instead: Card
    was_planted: bool  # the card to keep, or else it was discarded
    lead: int  # over the best of the others; below nothing if they would still have lost
    wins: bool  # alone


def _with(pad: ScorePad, changed: Player) -> ScorePad:
    players = [changed if one.player.name == changed.name else one.player for one in pad.scores]
    return score(players, pad.species)


def stake(pad: ScorePad, name: str, species: str) -> Stake:
    own = next(one for one in pad.scores if one.player.name == name)
    hand = tuple(card for card in own.player.hand or () if card.species != species)
    without = _with(pad, replace(own.player, hand=hand))
    # If nobody held any, everyone would score, so it is the others' gain alone that is counted.
    denied = sum(
        max(other.earned(species) - now.earned(species), 0)
        for now, other in zip(pad.scores, without.scores, strict=True)
        if now is not own
    )
    path = own.paths.get(species)
    return Stake(own.earned(species), (path.points if path else 0) - own.earned(species), denied)


def _lead(pad: ScorePad, name: str) -> int:
    totals = {one.player.name: one.total or 0 for one in pad.scores}
    return totals.pop(name) - max(totals.values())


def _swaps(pad: ScorePad, player: Player, discarded: Sequence[Card]) -> Iterator[Miss]:
    cells = {card: cell for cell, card in player.grid.items()}
    for instead in player.hand or ():
        for keep in (*discarded, *cells):
            hand = tuple(keep if card == instead else card for card in player.hand or ())
            grid = {**player.grid, cells[keep]: instead} if keep in cells else player.grid
            other = _with(pad, Player(player.name, grid, hand))
            wins = bool(other.verdict and other.verdict.winners == (player.name,))
            yield Miss(player.name, keep, instead, keep in cells, _lead(other, player.name), wins)


def misses(pad: ScorePad, discards: Mapping[str, Sequence[Card]]) -> list[Miss]:
    """The best single swaps of those who did not win alone, if everyone else played the same.

    `discards` are the cards that each discarded and that nobody picked up.
    """
    found: list[Miss] = []
    in_play = {card for one in pad.scores for card in one.player.cards}
    for player in (one.player for one in pad.scores):
        if pad.verdict is None or len(pad.scores) < 2 or pad.verdict.winners == (player.name,):
            continue
        spare = [card for card in discards.get(player.name, ()) if card not in in_play]
        lead, best = _lead(pad, player.name), dict[Card, Miss]()
        better = (miss for miss in _swaps(pad, player, spare) if miss.wins or miss.lead > lead)
        for miss in sorted(
            better, key=lambda miss: (-miss.lead, not miss.wins, miss.instead.value)
        ):
            best.setdefault(miss.keep, miss)
        found += list(best.values())[:SHOWN]
    return found

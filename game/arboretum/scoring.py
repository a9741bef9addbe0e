"""The right to score each species, the totals and the winner, each with its reason."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from treeferee.game.arboretum.cards import MAX_PLAYERS, RETAIL_SPECIES, Card
from treeferee.game.arboretum.paths import Path, best_paths
from treeferee.game.arboretum.table import Player
from treeferee.game.words import counted, listed


@dataclass(frozen=True)
class Right:
    """Who may score a species."""

    holders: tuple[str, ...]
    reason: str


@dataclass(frozen=True)
class PlayerScore:
    """One column of the score pad. `rights` and `total` are None until every hand is known."""

    player: Player
    paths: Mapping[str, Path]
    rights: tuple[str, ...] | None

    @property
    def total(self) -> int | None:
        if self.rights is None:
            return None
        return sum(path.points for species, path in self.paths.items() if species in self.rights)


@dataclass(frozen=True)
class Verdict:
    winners: tuple[str, ...]
    reason: str


@dataclass(frozen=True)
class ScorePad:
    """A scored table. `rights` and `verdict` are None until every hand is known."""

    species: tuple[str, ...]  # those on the table, in score pad order
    scores: tuple[PlayerScore, ...]
    rights: Mapping[str, Right] | None
    verdict: Verdict | None


def right_to_score(species: str, hands: Mapping[str, Sequence[Card]]) -> Right:
    """The highest sum in hand has it. An 8 counts nothing if an opponent holds the 1."""
    held = {name: [c.value for c in hand if c.species == species] for name, hand in hands.items()}
    if not any(held.values()):
        return Right(tuple(hands), "Nobody holds any, so everyone may score.")
    sums, sentences = {}, []
    for name, values in held.items():
        rivals = [other for other in held if other != name and 1 in held[other]]
        cancelled = 8 in values and bool(rivals)
        sums[name] = sum(value for value in values if not (cancelled and value == 8))
        if cancelled:
            sentences.append(f"{rivals[0]}'s 1 cancels {name}'s 8.")
    best = max(sums.values())
    holders = tuple(name for name in hands if sums[name] == best)
    claim = f"{listed(holders)} {'holds' if len(holders) == 1 else 'tie with'} {best} in hand"
    beaten = [f"{name}'s {sums[name]}" for name in hands if held[name] and name not in holders]
    sentences.append(f"{claim}, against {listed(beaten)}." if beaten else f"{claim}.")
    return Right(holders, " ".join(sentences))


def _verdict(scores: Sequence[PlayerScore]) -> Verdict:
    top = max(score.total or 0 for score in scores)
    leaders = [score.player for score in scores if score.total == top]
    variety = max(player.species_planted for player in leaders)
    winners = tuple(player.name for player in leaders if player.species_planted == variety)
    points = counted(top, "point")
    if len(leaders) == 1:
        return Verdict(winners, f"{winners[0]} wins with {points}.")
    tie = f"{listed(player.name for player in leaders)} tie on {points}."
    if len(winners) == 1:
        return Verdict(
            winners, f"{tie} {winners[0]} wins with the most species planted, {variety}."
        )
    return Verdict(winners, f"{tie} {listed(winners)} share the win, with {variety} species each.")


def score(players: Sequence[Player], order: Sequence[str] = RETAIL_SPECIES) -> ScorePad:
    """Score a finished table. Species that `order` leaves out come last."""
    if not 1 <= len(players) <= MAX_PLAYERS:
        raise ValueError(f"Arboretum is scored for 1 to {MAX_PLAYERS} players, not {len(players)}")
    if len({player.name for player in players}) < len(players):
        raise ValueError("two players have the same name")
    present = {card.species for player in players for card in player.cards}
    species = (*(name for name in order if name in present), *sorted(present.difference(order)))
    hands = {player.name: player.hand for player in players if player.hand is not None}
    rights = None
    if len(hands) == len(players):
        rights = {name: right_to_score(name, hands) for name in species}
    scores = []
    for player in players:
        paths = best_paths(player.grid)
        own = (
            None
            if rights is None
            else tuple(s for s in species if player.name in rights[s].holders)
        )
        scores.append(PlayerScore(player, {s: paths[s] for s in species if s in paths}, own))
    return ScorePad(species, tuple(scores), rights, None if rights is None else _verdict(scores))

"""The right to score each species, the totals and the winner, each with its reason."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from treeferee.game.arboretum.cards import MAX_PLAYERS, RETAIL_SPECIES, Card
from treeferee.game.arboretum.paths import Path, best_paths
from treeferee.game.arboretum.table import Player
from treeferee.game.phrases import joined, phrase
from treeferee.game.words import listed, points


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
        return sum(map(self.earned, self.paths))

    def earned(self, species: str) -> int:
        counts = species in self.paths and species in (self.rights or ())
        return self.paths[species].points if counts else 0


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
        return Right(tuple(hands), phrase("Nobody holds any, so everyone may score."))
    sums, sentences = {}, []
    for name, values in held.items():
        rivals = [other for other in held if other != name and 1 in held[other]]
        cancelled = 8 in values and bool(rivals)
        sums[name] = sum(value for value in values if not (cancelled and value == 8))
        if cancelled:
            sentences.append(
                phrase("{rival}'s 1 cancels {player}'s 8.", rival=rivals[0], player=name)
            )
    best = max(sums.values())
    holders = tuple(name for name in hands if sums[name] == best)
    if len(holders) == 1:
        claim = phrase("{player} holds {sum} in hand", player=holders[0], sum=best)
    else:
        claim = phrase("{players} tie with {sum} in hand", players=listed(holders), sum=best)
    if beaten := [
        phrase("{player}'s {sum}", player=name, sum=sums[name])
        for name in hands
        if held[name] and name not in holders
    ]:
        claim = phrase("{claim}, against {others}", claim=claim, others=listed(beaten))
    return Right(holders, joined([*sentences, joined([claim, "."], "")]))


def _verdict(scores: Sequence[PlayerScore]) -> Verdict:
    top = max(score.total or 0 for score in scores)
    leaders = [score.player for score in scores if score.total == top]
    variety = max(player.species_planted for player in leaders)
    winners = tuple(player.name for player in leaders if player.species_planted == variety)
    if len(leaders) == 1:
        return Verdict(
            winners, phrase("{player} wins with {points}.", player=winners[0], points=points(top))
        )
    tie = phrase(
        "{players} tie on {points}.",
        players=listed(one.name for one in leaders),
        points=points(top),
    )
    if len(winners) == 1:
        then = phrase(
            "{player} wins with the most species planted, {species}.",
            player=winners[0],
            species=variety,
        )
    else:
        then = phrase(
            "{players} share the win, with {species} species each.",
            players=listed(winners),
            species=variety,
        )
    return Verdict(winners, joined([tie, then]))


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

"""A finished game of Arboretum: its review, and what the record keeps of it."""

from collections.abc import Mapping, Sequence

from treeferee.game.arboretum import review
from treeferee.game.arboretum.cards import Card
from treeferee.game.arboretum.play import Arboretum
from treeferee.game.arboretum.review import Miss
from treeferee.game.arboretum.scoring import ScorePad
from treeferee.game.calls import Call
from treeferee.game.phrases import Phrase, phrase
from treeferee.games.parts import Feats, Json


def _outcome(miss: Miss) -> Phrase:
    if miss.lead > 0:
        return phrase("would have won by {margin}", margin=miss.lead)
    if miss.lead < 0:
        return phrase("would have lost by only {margin}", margin=-miss.lead)
    return (
        phrase("would have won on the tie-break") if miss.wins else phrase("would have drawn level")
    )


def _worded(miss: Miss) -> Phrase:
    keep, instead, outcome = miss.keep.title, miss.instead.title, _outcome(miss)
    if miss.was_planted:
        return phrase(
            "Keeping the {keep}, and planting the {instead} in its place, {outcome}.",
            keep=keep,
            instead=instead,
            outcome=outcome,
        )
    return phrase(
        "Keeping the {keep} instead of the {instead} {outcome}.",
        keep=keep,
        instead=instead,
        outcome=outcome,
    )


def analysis(pad: ScorePad, discards: Mapping[str, Sequence[Card]]) -> Json:
    misses, players = review.misses(pad, discards), []
    for name in (one.player.name for one in pad.scores):
        stakes = {species: vars(review.stake(pad, name, species)) for species in pad.species}
        players.append(
            {
                "name": name,
                "stakes": {species: one for species, one in stakes.items() if any(one.values())},
                "misses": [_worded(miss) for miss in misses if miss.player == name],
            }
        )
    return {"analysis": players}


def feats_of(pad: ScorePad) -> dict[str, Feats]:
    """A path counts for the record only if it scored."""
    feats = {}
    for one in pad.scores:
        scored = (path for species, path in one.paths.items() if one.earned(species))
        best = max(scored, key=lambda path: path.points, default=None)
        cards = tuple(map(str, best.cards)) if best else ()
        feats[one.player.name] = Feats(best.points if best else 0, cards)
    return feats


class ArboretumLookingBack:
    graphed = phrase("Points of each player's paths, and at the end those that count")

    def moment(self, game: Arboretum) -> Json:
        scores = game.pad.scores
        paths = [sum(path.points for path in one.paths.values()) for one in scores]
        return {
            "scores": [
                all_of if one.total is None else one.total
                for one, all_of in zip(scores, paths, strict=True)
            ],
            "grids": [
                [{"cell": cell, "card": str(card)} for cell, card in one.player.grid.items()]
                for one in scores
            ],
        }

    def in_the_end(self, game: Arboretum, calls: Sequence[Call]) -> Json:
        piles, cards = game.board.piles, game.board.cards
        return analysis(game.pad, {name: [cards[key] for key in piles[name]] for name in piles})

    def feats(self, game: Arboretum, calls: Sequence[Call]) -> dict[str, Feats]:
        return feats_of(game.pad)

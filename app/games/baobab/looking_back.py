"""A finished game of Baobab: its review, and what the record keeps of it."""

from collections.abc import Sequence

from treeferee.game.baobab.rules import Baobab
from treeferee.game.baobab.said import Said
from treeferee.game.calls import Call, CallType
from treeferee.game.phrases import phrase
from treeferee.games.parts import Feats, Json


class BaobabLookingBack:
    graphed = phrase("Cards left. Fewest wins")

    def moment(self, game: Baobab) -> Json:
        return {"scores": list(game.scores.values())}

    def in_the_end(self, game: Baobab, calls: Sequence[Call]) -> Json:
        return {}

    def feats(self, game: Baobab, calls: Sequence[Call]) -> dict[str, Feats]:
        """A card succeeds if it ends up rightly placed, even at the second try."""
        feats = {name: Feats() for name in game.setup.players}
        for call in calls:
            card, player = call.card or call.facts.get("name"), call.facts.get("by", call.player)
            change: dict[object, tuple[int, int]] = {
                CallType.PLACED: (1, 1),
                CallType.PENALTY: (0, 1),
                Said.PUT_RIGHT: (0, -1),  # it is called as placed next
                Said.CONCEDED: (-1, 0),
            }
            placed, played = change.get(call.said) or change.get(call.type) or (0, 0)
            if card and player and (placed or played):
                before = feats[player].cards.get(card, (0, 0))
                feats[player].cards[str(card)] = (max(before[0] + placed, 0), before[1] + played)
        return feats

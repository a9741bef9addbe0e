"""What learners are told in Baobab, in a child's words. Less is said of a rule once it is known."""

from collections import Counter
from collections.abc import Mapping

from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Observation
from treeferee.game.baobab.rules import Baobab
from treeferee.game.baobab.said import Said
from treeferee.game.calls import Call, CallType
from treeferee.game.ledger import Ledger
from treeferee.game.phrases import joined, phrase, plural
from treeferee.games.parts import CardLesson, Practice, Spoken

# By how many times more a player has got a card right than wrong.
RULE_UNTIL, NAME_UNTIL = 2, 4
NAMES = {
    CardType.FOLIAGE: phrase("Leaves!"),
    CardType.FLOWER: phrase("A flower!"),
    CardType.MONKEY: phrase("A monkey!"),
    CardType.SNAKE: phrase("A snake!"),
    CardType.BEES: phrase("Bees!"),
    CardType.TOUCAN: phrase("A toucan!"),
    CardType.LEOPARD: phrase("A leopard!"),
    CardType.BAT: phrase("A bat!"),
    CardType.CHAMELEON: phrase("A chameleon!"),
}
_ANYWHERE = phrase("Put it anywhere on the tree.")
_HANGING = phrase("Let its ground hang over the edge.")
RULES = {
    CardType.FOLIAGE: _ANYWHERE,
    CardType.FLOWER: _HANGING,
    CardType.MONKEY: _HANGING,
    CardType.SNAKE: phrase("Slide it between two cards, with its ground sticking out."),
    CardType.BEES: _ANYWHERE,
    CardType.TOUCAN: phrase("Throw it from a foot away."),
    CardType.LEOPARD: phrase("Slam it down from a foot above."),
    CardType.BAT: phrase("Shut your eyes, and drop it."),
}
_FOR_A_CHAMELEON = RULES | {
    CardType.FLOWER: (_LIGHT_PART := phrase("Let its light part hang over the edge.")),
    CardType.MONKEY: _LIGHT_PART,
    CardType.SNAKE: phrase("Slide it between two cards, with its light part sticking out."),
}
_WHY = {
    Said.MISSED: phrase("oops, it did not stay on the tree."),
    Said.DECLINED: phrase("a card that you do not play is yours to keep."),
    Said.TOUCHES_BEES: phrase("ouch! Only leaves and flowers may touch the bees."),
    Said.TOO_FEW_FOR_A_SNAKE: phrase("a snake needs two cards to hide between."),
    Said.NOT_BETWEEN: phrase("it needs one card under it, and one on top."),
    Said.GROUND_ON_TREE: phrase("that part must hang in the air, over the edge."),
    Said.WRONG_TECHNIQUE: phrase("that card has to fly."),
}


class BaobabLessons:
    def __init__(self, ledger: Ledger[Observation, Baobab], practice: Practice) -> None:
        self._ledger, self._practice = ledger, practice

    def _skills(self) -> Mapping[tuple[str | None, str | None], int]:
        """Earlier games count only so far, so that a slip brings the rule back."""
        skills = Counter[tuple[str | None, str | None]]()
        for player, cards in self._practice().items():
            skills.update({(player, card): min(max(n, 0), NAME_UNTIL) for card, n in cards.items()})
        for call in (call for calls in self._ledger.calls.values() for call in calls):
            if call.type == CallType.PLACED:
                skills[call.player, call.card] += 1
            elif call.type == CallType.PENALTY and call.said != Said.MISSED:
                skills[call.facts.get("by"), call.card] = 0
        return skills

    def of_a_card(self, label: str, holders: tuple[str, ...]) -> CardLesson:
        """A chameleon gets the rule itself, and not the name of the card that it copies."""
        game, card = self._ledger.state, CardType(label)
        situation = game.situation
        rule = situation.rule_for(card) or CardType.FOLIAGE
        how = (_FOR_A_CHAMELEON if card == CardType.CHAMELEON else RULES)[rule]
        if rule == CardType.SNAKE and game.on_tree < 2:
            how = phrase("There is nowhere to hide yet, so put it on your pile.")
        stings = situation.active_bees and situation.fears_bees(card)
        whole = joined([NAMES[card], how, stings and phrase("Keep off the bees!")])
        skills = self._skills()
        skill = min(skills[name, card] for name in holders or game.turns.allowed)
        is_new = skill < RULE_UNTIL or (card == CardType.CHAMELEON and skill < 2 * NAME_UNTIL)
        said = whole if is_new else NAMES[card] if skill < NAME_UNTIL else ""
        return CardLesson(card, rule, whole, said)

    def after(self, call: Call, brief: list[Spoken]) -> list[Spoken]:
        if call.said == Said.FELL:
            why: str = plural(
                "a card fell off. Put it on your pile.",
                "{count} cards fell off. Put them on your pile.",
                call.count or 1,
            )
        elif call.type == CallType.PENALTY:
            may_mend = call.said in (Said.NOT_BETWEEN, Said.GROUND_ON_TREE)
            again = may_mend and self._ledger.state.may_try_again
            then = phrase("Try again.") if again else phrase("Put it on your pile.")
            why = joined([_WHY[Said(call.said)], then])
        else:
            return brief
        return [Spoken(joined([call.player, why], ": ")), *brief[1:]]

    def prompt(self) -> str:
        """Only before the first card."""
        if self._ledger.state.turns.current is not None:
            return ""
        turn = phrase("On your turn, take one, two or three cards, and play them one by one.")
        return joined([turn, phrase("Show me each one, and I will say how.")])

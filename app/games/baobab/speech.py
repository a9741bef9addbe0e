"""What is said aloud in a game of Baobab, where a card may come every two seconds."""

from collections.abc import Iterator

from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Observation
from treeferee.game.baobab.rules import Baobab
from treeferee.game.baobab.said import Said
from treeferee.game.baobab.turns import CARDS_A_TURN
from treeferee.game.calls import Call, CallType, Topic
from treeferee.game.ledger import Ledger
from treeferee.game.phrases import Phrase, joined, known, phrase, plural
from treeferee.game.words import listed
from treeferee.games.baobab.page import whose_turn
from treeferee.games.parts import CHIME, Spoken, in_brief

LAST_CARDS = 3
_FAULTS = {
    Said.MISSED: phrase("missed!"),
    Said.DECLINED: phrase("not played!"),
    Said.TOUCHES_BEES: phrase("bees!"),
    Said.TOO_FEW_FOR_A_SNAKE: phrase("no room!"),
    Said.NOT_BETWEEN: phrase("not between!"),
    Said.GROUND_ON_TREE: phrase("ground on!"),
    Said.WRONG_TECHNIQUE: phrase("wrong throw!"),
}
# The table answers a question: a card that is taken back is a penalty, one that stays is none, and
# what lies on the piles is counted in the end.
_ON_THE_TABLE = {
    phrase("Ground over the tree? Then take it back."): (
        Said.ASK_GROUND_NEAR,
        Said.ASK_GROUND_UNCLEAR,
    ),
    phrase("On the bees? Then take it back."): (
        Said.ASK_BEE_NEAR,
        Said.ASK_BEE_FAINT,
        Said.ASK_BEE_UNCLEAR,
    ),
    phrase("Not between two cards? Then take it back."): (
        Said.ASK_SNAKE_UNCOVERED,
        Said.ASK_SNAKE_NEAR,
        Said.ASK_SNAKE_ON_LID,
    ),
    phrase("Too close? Then take it back."): (
        Said.ASK_LAID,
        Said.ASK_SHORT_THROW,
        Said.ASK_LOW_DROP,
    ),
    phrase("I missed that. If it is wrong, take it back."): (
        Said.ASK_FACE_UNSEEN,
        Said.ASK_RIVAL,
        Said.ASK_NEW_DESIGN,
        Said.ASK_CHANGED,
        Said.ASK_CHANGED_WHILE_AWAY,
    ),
    phrase("Whose was that? Put it on your pile."): (
        Said.ASK_WHOSE_CARD,
        Said.ASK_WHOSE_FALL,
        Said.ASK_BLAME,
        Said.ASK_LOST,
    ),
    phrase("Spread them out, and I will count."): (
        Said.ASK_TO_SPREAD,
        Said.ASK_COLLAPSE,
        Said.ASK_FALL_UNSEEN,
        Said.ASK_FALL_TOO_MANY,
    ),
    phrase("Mind whose turn it is, and play on."): (
        Said.ASK_NOT_THEIR_TURN,
        Said.ASK_OTHER_ARM,
        Said.ASK_NO_ARM,
    ),
}
TO_DO = {said: words for words, questions in _ON_THE_TABLE.items() for said in questions}
_SMALL_DOUBTS = (Topic.CARD, Topic.UNEXPLAINED)
_TAKE_IT = phrase("Take it back.")


def _to(player: str | None, *parts: str) -> Spoken:
    """The name comes first, so that its owner looks up."""
    return Spoken(joined([player, joined(parts)], ": "))


class BaobabNarrator:
    hesitation_s = 12.0

    def __init__(self, ledger: Ledger[Observation, Baobab]) -> None:
        self._ledger = ledger
        self._leader: str | None = None

    def _penalty(self, call: Call) -> Spoken:
        if call.said == Said.FELL:
            fell = plural("one fell! Take it.", "{count} fell! Take them.", call.count or 1)
            return _to(call.player, fell)
        may_mend = call.said in (Said.NOT_BETWEEN, Said.GROUND_ON_TREE)
        then = phrase("Try again.") if may_mend and self._ledger.state.may_try_again else _TAKE_IT
        return _to(call.player, _FAULTS[Said(call.said)], then)

    def _copied(self, call: Call) -> Iterator[Phrase]:
        game = self._ledger.state
        is_a_chameleon = call.said == Said.PLACED and call.card == CardType.CHAMELEON
        if is_a_chameleon and game.situation.last_rule and not game.finished:
            yield phrase("Copies the {card}.", card=known(game.situation.last_rule))

    def _news(self, call: Call) -> Iterator[Phrase]:
        """What the players cannot see for themselves."""
        game = self._ledger.state
        if game.finished:
            if game.must_count:
                yield phrase(
                    "It is close. {players}: pick up both your piles, and lay the cards out apart. "
                    "I will count them.",
                    players=listed(game.must_count),
                )
            return
        # The lead changes with every turn, unless it is by more than a turn's cards.
        leader = min(game.scores, key=game.scores.__getitem__)
        second = min(one.least for name, one in game.ranges.items() if name != leader)
        if second - game.ranges[leader].most > CARDS_A_TURN and leader != self._leader:
            self._leader = leader
            yield phrase("{player} leads.", player=leader)
        left = game.piles.draw[call.player] if call.player and call.card else None
        if left in (1, LAST_CARDS):
            yield plural(
                "{player}: last card!", "{player}: {count} cards left.", left, player=call.player
            )

    def brief(self, call: Call) -> Iterator[Spoken]:
        if call.type == CallType.PENALTY:
            yield self._penalty(call)
        elif call.type == CallType.PLACED:
            yield CHIME
            for copied in self._copied(call):
                yield Spoken(copied, is_aside=True, is_for_learners=False)
        elif call.said == Said.PUT_RIGHT:
            yield _to(call.player, phrase("that counts."))
        elif call.said == Said.MORE_FELL:
            yield _to(call.player, phrase("take {number} more.", number=call.count))
        elif call.said == Said.ASK_STILL_UNNAMED:
            return  # the table has heard of that design once, and the page shows the doubt
        elif call.said in TO_DO:
            is_aside = call.topic in _SMALL_DOUBTS or call.said == Said.ASK_FALL_UNSEEN
            yield Spoken(TO_DO[Said(call.said)], is_aside=is_aside)
        elif call.said == Said.PILE_EMPTY:
            yield from in_brief(call)
            yield from map(Spoken, self._news(call))
        else:
            yield from in_brief(call)
        if call.type in (CallType.PENALTY, CallType.PLACED):
            is_over = self._ledger.state.finished
            yield from (
                Spoken(news, is_aside=not is_over, is_scoring=is_over) for news in self._news(call)
            )

    def more_about(self, call: Call) -> tuple[str, str]:
        is_placed = call.type == CallType.PLACED
        return "", joined([*self._copied(call), *self._news(call)]) if is_placed else ""

    def reminder(self, *, for_learners: bool) -> str:
        game = self._ledger.state
        rule = None if for_learners else game.situation.last_rule
        copies = rule and phrase("A chameleon now copies the {card}.", card=known(rule))
        return joined([joined([whose_turn(game), "."], ""), copies])

"""Baobab's sentences."""

from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.piles import Standing
from treeferee.game.baobab.said import Said
from treeferee.game.calls import Call
from treeferee.game.words import counted
from treeferee.wording.templates import filled

_NUMBERS = ("One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten")
_WHO = "Did {player} play that card?"
_BEE = "Does the {card} touch the bee card?"
_GROUND = "Does the {card}'s ground hang off the tree?"
_SNAKE = "Is the {card} between two cards?"
_UNCLEAR = "The camera cannot make it out."
SENTENCES = {
    Said.PLACED: "{player} placed the {card}.",
    Said.STOPPED: "The players have ended the game.",
    Said.AGREED: "The counts are agreed.",
    Said.MISSED: "{by}'s {card} missed the tree.",
    Said.DECLINED: "{by} did not play the {card}.",
    Said.TOUCHES_BEES: "The {card} card touches an active bee card.",
    Said.TOO_FEW_FOR_A_SNAKE: "{subject} needs two cards on the tree to go between.",
    Said.NOT_BETWEEN: "{subject} is not between two cards.",
    Said.GROUND_ON_TREE: "{subject} must have all its {part} hanging off the tree.",
    Said.WRONG_TECHNIQUE: "The {card} was not played as its rule says.",
    Said.FELL: "{number} {noun} fell.",
    Said.FOURTH_CARD: "{player} has played a fourth card; a turn has three at most.",
    Said.OUT_OF_TURN: "{player} has played out of turn.",
    Said.MORE_FELL: "{number} more {noun} had fallen.",
    Said.SET_ASIDE: "{number} {noun} fell, through nobody's fault.",
    Said.PUT_RIGHT: "{player} put the {name} right, so its penalty is withdrawn.",
    Said.MOVED_ONTO_BEES: "{player} has moved the {card} onto active bees, so its penalty stands.",
    Said.CONCEDED: "{player} took the {name} back as a penalty.",
    Said.PILE_EMPTY: "{player}'s draw pile is empty.",
    Said.PILE_NOT_EMPTY: "{player}'s draw pile is not empty yet.",
    Said.COUNTED_DRAW: "{player} has {draw:# card} to draw.",
    Said.COUNTED_PENALTIES: "{player} has {penalties:# penalty card}.",
    Said.COUNTED_BOTH: "{player} has {draw:# card} to draw and {penalties:# penalty card}.",
    Said.ASK_NOT_THEIR_TURN: _WHO + " It was not their turn.",
    Said.ASK_OTHER_ARM: _WHO + " It seemed to come from {arm}, out of turn.",
    Said.ASK_NO_ARM: _WHO + " No arm was seen.",
    Said.ASK_BLAME: "Cards fell with no arm near. Is it {player}'s penalty?",
    Said.ASK_FACE_UNSEEN: "The card's face was not seen. Is it a toucan?",
    Said.ASK_RIVAL: "Is that card the {card}? It could be the {rival}.",
    Said.ASK_LOST: "Did the {card} miss the tree? It cannot be seen anywhere.",
    Said.ASK_LAID: "Was the {card} laid on the tree by hand?",
    Said.ASK_BEE_FAINT: _BEE + " It lies on that card, but hardly any bee seems to have shown.",
    Said.ASK_BEE_NEAR: _BEE + " {share:.0%} of it seems to lie on the bees.",
    Said.ASK_BEE_UNCLEAR: f"{_BEE} {_UNCLEAR}",
    Said.ASK_GROUND_NEAR: _GROUND + " {share:.0%} of the ground seems to be over the tree.",
    Said.ASK_GROUND_UNCLEAR: f"{_GROUND} {_UNCLEAR}",
    Said.ASK_SNAKE_UNCOVERED: _SNAKE + " No card shows on top of it now.",
    Said.ASK_SNAKE_NEAR: _SNAKE + " Only {share:.0%} of it seems to be covered.",
    Said.ASK_SNAKE_ON_LID: _SNAKE + " Only the lid seems to be under it.",
    Said.ASK_COLLAPSE: "How many cards fell? It looks like {cards}.",
    Said.ASK_FALL_UNSEEN: (
        "Did {cards:# card} fall? {left} left the tree, and {on_table} can be seen on the table."
    ),
    Said.ASK_FALL_TOO_MANY: (
        "How many cards fell? It looks like {left}, but the tree was known to hold {cards}."
    ),
    Said.ASK_CHANGED: (
        "Something changed on the tree that could not be made out. Was a card played?"
    ),
    Said.ASK_CHANGED_WHILE_AWAY: "The tree is not as it was. Was a card played meanwhile?",
}
REMINDERS = {
    CardType.FOLIAGE: "Anywhere on the tree. It may cover bees.",
    CardType.FLOWER: "All its ground must hang off the tree. It may cover bees.",
    CardType.MONKEY: "All its ground must hang off the tree.",
    CardType.SNAKE: "Slide it between two cards, with its ground hanging off.",
    CardType.BEES: "While a bee shows, only foliage and flowers may touch this card.",
    CardType.TOUCAN: "Throw it like a disc, from 30 cm away.",
    CardType.LEOPARD: "Slam it down from 30 cm above the tin.",
    CardType.BAT: "Shut your eyes, then reach out and drop it.",
    CardType.CHAMELEON: "It follows the rule of the card before it.",
}


def _standing(standing: Standing) -> str:
    if standing.is_draw_pile:
        return f"{standing.player} has {counted(standing.cards, 'card')} left."
    return f"{standing.player} has {counted(standing.cards, 'penalty card')}."


def sentence(said: Said, call: Call) -> str:
    card, rule, count = call.card or "card", call.facts.get("rule"), call.count or 1
    words = {
        "card": card,
        "subject": f"The {card}" if rule in (card, None) else f"The {card}, copying the {rule},",
        "part": "lighter part" if card == CardType.CHAMELEON else "ground",
        "number": _NUMBERS[count - 1] if count <= len(_NUMBERS) else count,
        "noun": "card" if count == 1 else "cards",
    }
    text, standing = filled(SENTENCES[said], call, words), call.facts.get("standing")
    return f"{text} {_standing(standing)}" if standing else text

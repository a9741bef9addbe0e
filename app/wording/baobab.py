"""Baobab's sentences."""

from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Fell, Played
from treeferee.game.baobab.piles import Standing
from treeferee.game.baobab.said import Said
from treeferee.game.calls import Call
from treeferee.game.phrases import Phrase, joined, known, phrase, plural
from treeferee.game.words import cards
from treeferee.wording.templates import filled, template

SENTENCES = {
    Said.PLACED: template("{player} placed the {card}."),
    Said.STOPPED: template("The players have ended the game."),
    Said.AGREED: template("The counts are agreed."),
    Said.MISSED: template("{by}'s {card} missed the tree."),
    Said.DECLINED: template("{by} did not play the {card}."),
    Said.TOUCHES_BEES: template("The {card} card touches an active bee card."),
    Said.TOO_FEW_FOR_A_SNAKE: template("{subject} needs two cards on the tree to go between."),
    Said.NOT_BETWEEN: template("{subject} is not between two cards."),
    Said.GROUND_ON_TREE: template("{subject} must have all its {part} hanging off the tree."),
    Said.WRONG_TECHNIQUE: template("The {card} was not played as its rule says."),
    Said.FELL: "{fell}.",
    Said.FOURTH_CARD: template("{player} has played a fourth card; a turn has three at most."),
    Said.OUT_OF_TURN: template("{player} has played out of turn."),
    Said.MORE_FELL: "{more_fell}",
    Said.SET_ASIDE: template("{fell}, through nobody's fault."),
    Said.PUT_RIGHT: template("{player} put the {name} right, so its penalty is withdrawn."),
    Said.MOVED_ONTO_BEES: template(
        "{player} has moved the {card} onto active bees, so its penalty stands."
    ),
    Said.CONCEDED: template("{player} took the {name} back as a penalty."),
    Said.TAKEN_UP: template("{player} was only thinking, so that penalty is withdrawn."),
    Said.PILE_EMPTY: template("{player}'s draw pile is empty."),
    Said.PILE_NOT_EMPTY: template("{player}'s draw pile is not empty yet."),
    Said.COUNTED_DRAW: template("{player} has {to_draw} to draw."),
    Said.COUNTED_PENALTIES: template("{player} has {penalty_cards}."),
    Said.COUNTED_BOTH: template("{player} has {to_draw} to draw and {penalty_cards}."),
    Said.ASK_NOT_THEIR_TURN: template("Did {player} play that card? It was not their turn."),
    Said.ASK_OTHER_ARM: template(
        "Did {player} play that card? It seemed to come from {arm}, out of turn."
    ),
    Said.ASK_NO_ARM: template("Did {player} play that card? No arm was seen."),
    Said.ASK_BLAME: template("Cards fell with no arm near. Is it {player}'s penalty?"),
    Said.ASK_WHOSE_CARD: template("The {card} is a penalty. Who played it?"),
    Said.ASK_WHOSE_FALL: template("Cards fell. Whose penalty are they?"),
    Said.ASK_TO_SPREAD: template("How many cards fell? Spread them out, and I will count them."),
    Said.ASK_FACE_UNSEEN: template("The card's face was not seen. Is it a toucan?"),
    Said.ASK_NEW_DESIGN: template("That card's picture is new to me. Which card is it?"),
    Said.ASK_STILL_UNNAMED: template("Nobody has named that picture yet. Which card is it?"),
    Said.ASK_RIVAL: template("Is that card the {card}? It could be the {rival}."),
    Said.ASK_LOST: template("Did the {card} miss the tree? It cannot be seen anywhere."),
    Said.ASK_LAID: template("Was the {card} laid on the tree by hand?"),
    Said.ASK_SHORT_THROW: template(
        "Was the {card} thrown from too near? It seemed {cm:.0f} cm from the tin."
    ),
    Said.ASK_LOW_DROP: template(
        "Was the {card} let go too low? It seemed {cm:.0f} cm above the lid."
    ),
    Said.ASK_BEE_FAINT: template(
        "Does the {card} touch the bee card? It lies on that card, but hardly any bee "
        "seems to have shown."
    ),
    Said.ASK_BEE_NEAR: template(
        "Does the {card} touch the bee card? {share:.0%} of it seems to lie on the bees."
    ),
    Said.ASK_BEE_UNCLEAR: template(
        "Does the {card} touch the bee card? The camera cannot make it out."
    ),
    Said.ASK_GROUND_NEAR: template(
        "Does the {card}'s ground hang off the tree? {share:.0%} of the ground "
        "seems to be over the tree."
    ),
    Said.ASK_GROUND_UNCLEAR: template(
        "Does the {card}'s ground hang off the tree? The camera cannot make it out."
    ),
    Said.ASK_SNAKE_UNCOVERED: template(
        "Is the {card} between two cards? No card shows on top of it now."
    ),
    Said.ASK_SNAKE_NEAR: template(
        "Is the {card} between two cards? Only {share:.0%} of it seems to be covered."
    ),
    Said.ASK_SNAKE_ON_LID: template(
        "Is the {card} between two cards? Only the lid seems to be under it."
    ),
    Said.ASK_COLLAPSE: template("How many cards fell? It looks like {cards}."),
    Said.ASK_FALL_UNSEEN: template(
        "Did {counted} fall? {left} left the tree, and {on_table} can be seen on the table."
    ),
    Said.ASK_FALL_TOO_MANY: template(
        "How many cards fell? It looks like {left}, but the tree was known to hold {cards}."
    ),
    Said.ASK_CHANGED: template(
        "Something changed on the tree that could not be made out. Was a card played?"
    ),
    Said.ASK_CHANGED_WHILE_AWAY: template(
        "The tree is not as it was. Was a card played meanwhile?"
    ),
}
REMINDERS = {
    CardType.FOLIAGE: phrase("Anywhere on the tree. It may cover bees."),
    CardType.FLOWER: phrase("All its ground must hang off the tree. It may cover bees."),
    CardType.MONKEY: phrase("All its ground must hang off the tree."),
    CardType.SNAKE: phrase("Slide it between two cards, with its ground hanging off."),
    CardType.BEES: phrase("While a bee shows, only foliage and flowers may touch this card."),
    CardType.TOUCAN: phrase("Throw it like a disc, from 30 cm away."),
    CardType.LEOPARD: phrase("Slam it down from 30 cm above the tin."),
    CardType.BAT: phrase("Shut your eyes, then reach out and drop it."),
    CardType.CHAMELEON: phrase("It follows the rule of the card before it."),
}


_NUMBERS = (
    phrase("Two"), phrase("Three"), phrase("Four"), phrase("Five"), phrase("Six"),
    phrase("Seven"), phrase("Eight"), phrase("Nine"), phrase("Ten"),
)  # fmt: skip


def penalty_cards(count: int) -> Phrase:
    return plural("{count} penalty card", "{count} penalty cards", count)


def _standing(standing: Standing) -> Phrase:
    if standing.is_draw_pile:
        return phrase(
            "{player} has {cards} left.", player=standing.player, cards=cards(standing.cards)
        )
    return phrase(
        "{player} has {cards}.", player=standing.player, cards=penalty_cards(standing.cards)
    )


def _words(call: Call) -> dict[str, object]:
    facts, count = call.facts, call.count or 1
    card, rule = known(call.card) if call.card else phrase("card"), facts.get("rule")
    number = _NUMBERS[count - 2] if 2 <= count < 2 + len(_NUMBERS) else count
    subject = phrase("The {card}", card=card)
    if rule not in (card, None):
        subject = phrase("The {card}, copying the {rule},", card=card, rule=known(str(rule)))
    return {
        "card": card,
        "subject": subject,
        "part": phrase("lighter part") if call.card == CardType.CHAMELEON else phrase("ground"),
        "fell": plural("One card fell", "{number} cards fell", count, number=number),
        "more_fell": plural(
            "One more card had fallen.", "{number} more cards had fallen.", count, number=number
        ),
        "counted": cards(facts.get("cards") or 0),
        "to_draw": cards(facts.get("draw") or 0),
        "penalty_cards": penalty_cards(facts.get("penalties") or 0),
        "share": min(facts.get("share", 0), 1),  # a card high on the tree looks larger than one
        **{name: known(facts[name]) for name in ("name", "rival") if name in facts},
    }


def uncounted(move: Played | Fell, *, is_paid: bool) -> Phrase:
    """Why a move gave no call. A fall `is_paid` if it came during play."""
    player = move.player or next(iter(move.reach.by), phrase("Someone"))
    if isinstance(move, Played):
        return phrase(
            "{player} played the {card} after the game had ended, so it does not count.",
            player=player,
            card=known(move.card) if move.card else phrase("card"),
        )
    if not move.count:
        return phrase("No card fell, so there is no penalty.")
    if is_paid:
        return phrase(
            "{cards} left the tree. There is no penalty, since no rightly placed card fell.",
            cards=cards(move.count),
        )
    return phrase(
        "{cards} left the tree after the game had ended, so there is no penalty.",
        cards=cards(move.count),
    )


def sentence(said: Said, call: Call) -> Phrase:
    standing = call.facts.get("standing")
    return joined([filled(SENTENCES[said], call, _words(call)), standing and _standing(standing)])

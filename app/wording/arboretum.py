"""Arboretum's sentences."""

from collections.abc import Collection, Mapping

from treeferee.game.arboretum.cards import HAND_SIZE, Card, species_title
from treeferee.game.arboretum.paths import Path
from treeferee.game.arboretum.said import Said
from treeferee.game.arboretum.table import Cell, Grid, neighbours
from treeferee.game.arboretum.turns import DRAWS
from treeferee.game.calls import Call
from treeferee.game.phrases import Phrase, joined, phrase, plural
from treeferee.game.words import cards, listed, points
from treeferee.wording.templates import filled, template

SENTENCES = {
    Said.PLANTED: template("{player} planted {card}."),
    Said.DISCARDED: template("{player} discarded {card}."),
    Said.DREW: template("{player} drew {card} from {source}'s pile."),
    Said.DREW_OWN: template("{player} drew {card} from their own pile."),
    Said.LAST_TURN: template(
        "The draw pile is empty. This is the last turn; then lay your hands face up."
    ),
    Said.LAST_TURN_OF: template(
        "The draw pile is empty. This is {whose}'s last turn; then lay your hands face up."
    ),
    Said.ENDED: template("The players have ended the game. Lay your hands face up."),
    Said.HAND_TOLD: template("{player}'s hand is tapped in."),
    Said.SPECIES: "{more}",
    Said.NOT_ADJACENT: template(
        "{player} must plant {card} beside another card of their arboretum."
    ),
    Said.OUT_OF_TURN: template("{player} has played {card} out of turn."),
    Said.MISSING_DISCARD: template("{player} has not discarded."),
    Said.INSIDE_PILE: template(
        "{card} was inside {owner}'s discard pile, and only the top card may be drawn."
    ),
    Said.DISTURBED: template(
        "{player}'s {card} has been {more}. Planted cards stay where they are."
    ),
    Said.PILE_IS_BACK: template("The draw pile is back, so play goes on."),
    Said.PLAY_ON: template("The game is not over, so play goes on."),
    Said.SWAPPED: template(
        "{player} planted {planted} and discarded {discarded}, not the other way round."
    ),
    Said.RENAMED: template("The card called {old} is {card}."),
    Said.SURVEYED: template("{player}'s arboretum is scored as it lies: {more}."),
    Said.HAND_CHANGED: template("{player}'s hand has changed. It is scored {more}."),
    Said.ASK_HARD_TO_READ: template("Is that card {more}? It is hard to read."),
    Said.ASK_BESIDE: template("Is {more} planted right beside another card? It is taken to be."),
    Said.ASK_BESIDE_HIDDEN: template(
        "Is {card} beside a hidden card of {player}'s? Please uncover it."
    ),
    Said.ASK_REARRANGED: template(
        "Have cards of {player}'s arboretum changed places? It counts as it lies."
    ),
    Said.ASK_PLACE_TAKEN: template("Where did {player} plant {card}? Another card has its place."),
    Said.ASK_ON_TABLE_ALREADY: template(
        "Is that {card}? One is on the table already, so one of them is misread."
    ),
    Said.ASK_SPECIES_TOO_MANY: template(
        "Is that {card}? It makes one species more than the {most} in play."
    ),
    Said.ASK_NO_PLANTING: template(
        "Did {player} plant a card? None was seen. It counts once it shows."
    ),
    Said.ASK_NO_DISCARD: template("Did {player} discard a card? None was seen."),
    Said.ASK_TURN_UNSEEN: template("Did {player} finish their turn? Play goes on from {next}."),
    Said.ASK_TOO_FEW_DRAWS: template("Did {player} draw {draws} cards? {more} was seen."),
    Said.ASK_TOO_MANY_DRAWS: template(
        "Has {player} drawn {drawn} cards? A turn has {draws} draws."
    ),
    Said.ASK_CLEARED: template("The cards have been cleared away. New game?"),
    Said.ASK_HOLDS: template("Does {player} hold {more}?"),
    Said.ASK_HAND_SIZE: template("Is that {player}'s hand? It has {more}, and a hand has {hand}."),
    Said.ASK_TWICE: template("{card} is {more}, and there is only one. Which is wrong?"),
    Said.ASK_IN_PIECES: template(
        "{player}'s arboretum is not in one piece. Is a card missing from it?"
    ),
}
# Calls with this sentence are in journals, and past games are shown in today's language.
STORED_ONLY = template("{player}'s hand has changed. The scoring again:")
STRUCK_BEFORE = phrase(
    "It was struck before, but it is on the table. If it is not in play, take it away and strike "
    "this call too."
)


def route(path: Path) -> Phrase:
    """A path's values, naming only the cards of other species."""
    return joined((c.value if c.species == path.species else c.title for c in path.cards), " > ")


def paths_so_far(paths: Mapping[str, Path]) -> Phrase:
    each = [joined([species_title(name), path.points]) for name, path in sorted(paths.items())]
    return phrase("Best paths: {paths}.", paths=joined(each, ", ") or phrase("none yet"))


def left_to_draw(count: int) -> Phrase:
    return plural("{count} card left to draw.", "{count} cards left to draw.", count)


def _come_and_gone(old: Collection[Card], new: Collection[Card]) -> list[Phrase]:
    come = [phrase("with {card}", card=card.title) for card in new if card not in old]
    return come + [phrase("without {card}", card=card.title) for card in old if card not in new]


def _differences(before: Grid, now: Grid) -> str:
    old, new = ({card: cell for cell, card in grid.items()} for grid in (before, now))
    moved = [card for card in new if old.get(card, new[card]) != new[card]]
    changes = _come_and_gone(old, new)
    changes += [phrase("with {card} in another place", card=card.title) for card in moved]
    return listed(changes or [phrase("with a card that it has twice")])


def _scores(name: str, path: Path | None) -> Phrase:
    if path is None:
        return phrase("{player} has no path.", player=name)
    return phrase(
        "{player} scores {points} for {path}.",
        player=name,
        points=points(path.points),
        path=route(path),
    )


def beside(step: Cell, other: str) -> Phrase:
    """Where a place lies that is one step down and across from another."""
    return {
        (-1, 0): phrase("above {other}", other=other),
        (1, 0): phrase("below {other}", other=other),
        (0, -1): phrase("left of {other}", other=other),
        (0, 1): phrase("right of {other}", other=other),
    }[step]


def place_of(grid: Grid, cell: Cell) -> str:
    """Where a card lies, by one of its neighbours. It is empty for a card that has none."""
    for row, column in filter(grid.__contains__, neighbours(cell)):
        return beside((cell[0] - row, cell[1] - column), grid[row, column].title)
    return ""


def in_hand(name: str) -> Phrase:
    return phrase("in {player}'s hand", player=name)


def in_arboretum(name: str) -> Phrase:
    return phrase("in {player}'s arboretum", player=name)


def _more(said: Said, call: Call) -> str:
    """The part of a sentence that takes more than filling a blank."""
    facts = call.facts
    match said:
        case Said.SPECIES:
            scores = [_scores(*scorer) for scorer in facts["scorers"].items()]
            return joined(
                [species_title(facts["species"]), joined([facts["right"].reason, *scores])], ": "
            )
        case Said.SURVEYED:
            return _differences(facts["before"], facts["now"])
        case Said.HAND_CHANGED:
            changes = _come_and_gone(facts["before"], facts["now"])
            return listed(changes or [phrase("with a card that it has twice")])
        case Said.DISTURBED:
            return phrase("moved") if call.reason == "moved" else phrase("removed")
        case Said.ASK_HARD_TO_READ | Said.ASK_BESIDE | Said.ASK_HOLDS:
            return listed(card.title for card in facts["cards"])
        case Said.ASK_TOO_FEW_DRAWS:
            return phrase("Only one") if facts["drawn"] else phrase("None")
        case Said.ASK_HAND_SIZE:
            return cards(facts["held"])
        case Said.ASK_TWICE:
            planted = (in_arboretum(name) for name, _ in facts["planted"])
            return listed([*map(in_hand, facts["held"]), *planted])
    return ""


def _afterwards(said: Said, call: Call) -> str:
    if said == Said.PLANTED and call.facts["paths"] is not None:
        return paths_so_far(call.facts["paths"])
    return left_to_draw(call.facts["left"]) if said == Said.DISCARDED and call.facts["left"] else ""


def sentence(said: Said, call: Call) -> Phrase:
    words: dict[str, object] = {
        name: fact.title for name, fact in call.facts.items() if isinstance(fact, Card)
    }
    words |= {"card": call.card and Card.from_label(call.card).title, "more": _more(said, call)}
    words |= {"draws": DRAWS, "hand": HAND_SIZE}
    why_again = call.facts.get("was_struck") and STRUCK_BEFORE
    return joined([filled(SENTENCES[said], call, words), why_again, _afterwards(said, call)])

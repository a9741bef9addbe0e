"""Arboretum's sentences."""

from collections.abc import Mapping

from treeferee.game.arboretum.cards import HAND_SIZE, Card, species_title
from treeferee.game.arboretum.paths import Path
from treeferee.game.arboretum.said import Said
from treeferee.game.arboretum.table import Grid
from treeferee.game.arboretum.turns import DRAWS
from treeferee.game.calls import Call
from treeferee.game.words import counted, listed
from treeferee.wording.templates import filled

_THEN_HANDS = "last turn; then lay your hands face up."
SENTENCES = {
    Said.PLANTED: "{player} planted {card}.{more}",
    Said.DISCARDED: "{player} discarded {card}.{more}",
    Said.DREW: "{player} drew {card} from {source}'s pile.",
    Said.DREW_OWN: "{player} drew {card} from their own pile.",
    Said.LAST_TURN: "The draw pile is empty. This is the " + _THEN_HANDS,
    Said.LAST_TURN_OF: "The draw pile is empty. This is {whose}'s " + _THEN_HANDS,
    Said.ENDED: "The players have ended the game. Lay your hands face up.",
    Said.SPECIES: "{more}",
    Said.NOT_ADJACENT: "{player} must plant {card} beside another card of their arboretum.",
    Said.OUT_OF_TURN: "{player} has played {card} out of turn.",
    Said.MISSING_DISCARD: "{player} has not discarded.",
    Said.INSIDE_PILE: (
        "{card} was inside {owner}'s discard pile, and only the top card may be drawn."
    ),
    Said.DISTURBED: "{player}'s {card} has been {reason}. Planted cards stay where they are.",
    Said.PILE_IS_BACK: "The draw pile is back, so play goes on.",
    Said.PLAY_ON: "The game is not over, so play goes on.",
    Said.SWAPPED: (
        "{player} planted {planted.title} and discarded {discarded.title}, not the other way round."
    ),
    Said.RENAMED: "The card called {old.title} is {card}.",
    Said.SURVEYED: "{player}'s arboretum is scored as it lies: {more}.",
    Said.HAND_CHANGED: "{player}'s hand has changed. The scoring again:",
    Said.ASK_HARD_TO_READ: "Is that card {more}? It is hard to read.",
    Said.ASK_BESIDE: "Is {more} planted right beside another card? It is taken to be.",
    Said.ASK_BESIDE_HIDDEN: "Is {card} beside a hidden card of {player}'s? Please uncover it.",
    Said.ASK_REARRANGED: "Have cards of {player}'s arboretum changed places? It counts as it lies.",
    Said.ASK_PLACE_TAKEN: "Where did {player} plant {card}? Another card has its place.",
    Said.ASK_ON_TABLE_ALREADY: (
        "Is that {card}? One is on the table already, so one of them is misread."
    ),
    Said.ASK_SPECIES_TOO_MANY: "Is that {card}? It makes one species more than the {most} in play.",
    Said.ASK_NO_PLANTING: "Did {player} plant a card? None was seen. It counts once it shows.",
    Said.ASK_NO_DISCARD: "Did {player} discard a card? None was seen.",
    Said.ASK_TURN_UNSEEN: "Did {player} finish their turn? Play goes on from {next}.",
    Said.ASK_TOO_FEW_DRAWS: "Did {player} draw {draws} cards? {more} was seen.",
    Said.ASK_TOO_MANY_DRAWS: "Has {player} drawn {drawn} cards? A turn has {draws} draws.",
    Said.ASK_CLEARED: "The cards have been cleared away. New game?",
    Said.ASK_HOLDS: "Does {player} hold {more}?",
    Said.ASK_HAND_SIZE: "Is that {player}'s hand? It has {held:# card}, and a hand has {hand}.",
    Said.ASK_TWICE: "{card} is {more}, and there is only one. Which is wrong?",
    Said.ASK_IN_PIECES: "{player}'s arboretum is not in one piece. Is a card missing from it?",
}


def route(path: Path) -> str:
    """A path's values, naming only the cards of other species."""
    return " > ".join(str(c.value) if c.species == path.species else c.title for c in path.cards)


def paths_so_far(paths: Mapping[str, Path]) -> str:
    points = [f"{species_title(name)} {path.points}" for name, path in sorted(paths.items())]
    return f"Best paths: {', '.join(points) or 'none yet'}."


def _differences(before: Grid, now: Grid) -> str:
    old, new = ({card: cell for cell, card in grid.items()} for grid in (before, now))
    changes = (
        [f"with {card.title}" for card in new if card not in old]
        + [f"without {card.title}" for card in old if card not in new]
        + [f"with {c.title} in another place" for c in new if old.get(c, new[c]) != new[c]]
    )
    return listed(changes or ["with a card that it has twice"])


def _scores(name: str, path: Path | None) -> str:
    if path is None:
        return f"{name} has no path."
    return f"{name} scores {counted(path.points, 'point')} for {route(path)}."


def _more(said: Said, call: Call) -> str:
    """The part of a sentence that takes more than filling a blank."""
    facts = call.facts
    match said:
        case Said.PLANTED if facts["paths"] is not None:
            return f" {paths_so_far(facts['paths'])}"
        case Said.DISCARDED if facts["left"]:
            return f" {counted(facts['left'], 'card')} left to draw."
        case Said.SPECIES:
            scores = " ".join(_scores(*scorer) for scorer in facts["scorers"].items())
            return f"{species_title(facts['species'])}: {facts['right'].reason} {scores}"
        case Said.SURVEYED:
            return _differences(facts["before"], facts["now"])
        case Said.ASK_HARD_TO_READ | Said.ASK_BESIDE | Said.ASK_HOLDS:
            return listed(card.title for card in facts["cards"])
        case Said.ASK_TOO_FEW_DRAWS:
            return "Only one" if facts["drawn"] else "None"
        case Said.ASK_TWICE:
            held = [f"in {name}'s hand" for name in facts["held"]]
            return listed([*held, *(f"in {name}'s arboretum" for name, _ in facts["planted"])])
    return ""


def sentence(said: Said, call: Call) -> str:
    card = Card.from_label(call.card).title if call.card else ""
    words = {"card": card, "more": _more(said, call), "draws": DRAWS, "hand": HAND_SIZE}
    return filled(SENTENCES[said], call, words)

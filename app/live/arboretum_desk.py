"""Arboretum on the page. Nothing here shows a hand before the reveal."""

from collections.abc import Sequence
from typing import Any

from treeferee.errors import InputError
from treeferee.game.arboretum import announcing
from treeferee.game.arboretum import observations as seen
from treeferee.game.arboretum.cards import HAND_SIZE, Card
from treeferee.game.arboretum.observations import Discarded, Planted
from treeferee.game.arboretum.scoring import ScorePad
from treeferee.game.arboretum.table import neighbours
from treeferee.game.arboretum.turns import Step
from treeferee.game.calls import Call, Topic
from treeferee.game.ledger import Correction, Entry
from treeferee.game.words import counted
from treeferee.live.desk import Json, added, answer, new_key, observed
from treeferee.live.fields import Fields
from treeferee.referee.arboretum import ArboretumReferee
from treeferee.scoring import report
from treeferee.typed.cards import parse_card
from treeferee.vision.arboretum.tracker import ArboretumTracker

MAX_CELL = 99
_REMINDER = "Draw two, plant one beside another of yours, and discard one."


def pad_view(pad: ScorePad, questions: Sequence[str] = ()) -> Json:
    return report.as_json(pad, questions) | {"species": pad.species}


class ArboretumDesk:
    def __init__(self, referee: ArboretumReferee) -> None:
        self._referee, self._ledger = referee, referee.ledger

    @property
    def stage(self) -> str:
        game = self._ledger.state
        if len(game.hands) == len(game.setup.players):
            return "scored"
        return "revealing" if game.turns.over else "playing"

    def _hand(self, name: str) -> list[str]:
        game, tracker = self._ledger.state, self._referee.tracker
        places = tracker.places if isinstance(tracker, ArboretumTracker) else ()
        shown = [piece.label for place in places if place.name == name for piece in place.hand]
        return [str(card) for card in game.hands[name]] if name in game.hands else sorted(shown)

    def _player(self, name: str, total: int | None) -> Json:
        game = self._ledger.state
        grid = game.player(name).grid
        return {
            "name": name,
            "score": total,
            "turn": name == game.turns.current and not game.turns.over,
            "grid": [[*cell, str(card)] for cell, card in grid.items()],
            "pile": [str(game.cards[key]) for key in reversed(game.piles[name])],
            "hand": self._hand(name) if game.turns.over else None,
            "paths": announcing.paths_so_far(grid) if game.setup.show_paths else None,
        }

    def view(self) -> Json:
        game = self._ledger.state
        turns, pad = game.turns, game.pad
        if turns.over:
            turn = "Lay your hands face up"
        elif turns.current is None:
            turn = "Whoever last watered a plant starts"
        else:
            todo = " and ".join(step.value for step in Step if step not in turns.done)
            turn = f"{turns.current} to {todo}"
        notes = [f"{counted(turns.left, 'card')} left to draw."] if turns.left else []
        if turns.current is None:
            notes.insert(0, announcing.set_up(len(game.setup.players)))
        notes += ["This is the last turn."] * turns.last + [_REMINDER]
        return {
            "turn": turn,
            "players": [self._player(score.player.name, score.total) for score in pad.scores],
            "notes": [] if turns.over else notes,
            "species": game.setup.species,
            "pad": pad_view(pad) if pad.verdict else None,
        }

    def _move_of(self, key: int | None) -> int | None:
        moves = self._ledger.standing.items()
        return next(
            (at for at, move in moves if isinstance(move, Planted | Discarded) and move.key == key),
            None,
        )

    def details(self, position: int) -> Json | None:
        move = self._ledger.standing[position]
        if not isinstance(move, Planted | Discarded):
            return None
        planted = isinstance(move, Planted)
        return {
            "player": move.player,
            "card": str(self._ledger.state.cards.get(move.key, move.card)),
            "kind": "planted" if planted else "discarded",
            "cell": move.cell if isinstance(move, Planted) else None,
        }

    def answers(self, position: int, question: Call) -> list[Json]:
        doubt = self._ledger.standing[position]
        if question.topic == Topic.HAND:
            retype = {"do": "type-hand", "player": getattr(doubt, "player", None)}
            return [answer("Yes"), answer("No, change it", retype)]
        if question.topic == Topic.CLEARED:
            return [answer("Play on"), answer("New game", {"do": "new-game"})]
        if question.topic == Topic.DRAWS:
            return [answer("Play on")]
        move = self._move_of(getattr(doubt, "key", None))
        if question.topic == Topic.UNEXPLAINED or move is None:
            return [answer("Play on"), answer("Add their move", {"do": "add", "before": position})]
        other = answer("No, change it", {"do": "change", "position": move})
        if rival := getattr(doubt, "rival", None):
            rename = {"do": "move", "position": move, "card": str(rival)}
            return [answer("Yes"), answer(f"It is {rival.title}", rename), other]
        return [answer("Yes"), other]

    def _card(self, text: str) -> Card:
        return parse_card(text, self._ledger.state.setup.species)

    def _move(self, edit: Fields, old: Planted | Discarded | None) -> Planted | Discarded:
        players = self._ledger.state.setup.players
        player = old.player if old and "player" not in edit else edit.choice("player", players)
        card = old.card if old and "card" not in edit else self._card(edit.text("card"))
        key = old.key if old else new_key(self._ledger)
        kind = "planted" if isinstance(old, Planted) else "discarded"
        if "kind" in edit or not old:
            kind = edit.choice("kind", ("planted", "discarded"))
        if kind == "discarded":
            return Discarded(player, key, card)
        if isinstance(old, Planted) and old.player == player and "row" not in edit:
            return Planted(player, key, card, old.cell)
        taken = {cell for cell, other in self._ledger.state.grids[player].items() if other != key}
        if taken and "row" not in edit:
            raise InputError("tap the place where it was planted")
        row, column = (
            edit.number(name, -MAX_CELL, MAX_CELL) if taken else 0 for name in ("row", "column")
        )
        if taken and ((row, column) in taken or not taken & set(neighbours((row, column)))):
            raise InputError("choose a free place beside another card")
        return Planted(player, key, card, (row, column))

    def _typed_hand(self, edit: Fields) -> seen.Revealed:
        game = self._ledger.state
        player = edit.choice("player", game.setup.players)
        hand = tuple(sorted({self._card(text) for text in edit.texts("cards")}))
        planted = {card for name in game.grids for card in game.player(name).grid.values()}
        if twice := [card for card in hand if card in planted]:
            raise InputError(
                f"{twice[0].title} is planted; if that is a misreading, change it first"
            )
        if len(hand) > 2 * HAND_SIZE:
            raise InputError(f"a hand has {HAND_SIZE} cards")
        return seen.Revealed(player, hand, told=True)

    def entries_for(self, edit: Fields) -> list[Entry[Any]]:
        action = edit.choice("do", ("move", "hand", "end"))
        if action != "move":
            return [seen.Ended() if action == "end" else self._typed_hand(edit)]
        position, old = observed(self._ledger, edit) if "position" in edit else (None, None)
        if position is not None and not isinstance(old, Planted | Discarded):
            raise InputError("that call can only be withdrawn")
        move = self._move(edit, old)
        named = [seen.Renamed(move.key, move.card, told=True)] if "card" in edit else []
        return [added(edit, move) if position is None else Correction(position, move), *named]


def withdrawn(observation: seen.Observation) -> seen.Observation | None:
    """What is left of an observation when its call is withdrawn: a card drawn is still gone."""
    return seen.Drawn(observation.key, unseen=True) if isinstance(observation, seen.Drawn) else None

"""Baobab on the page."""

from dataclasses import replace
from typing import Any

from treeferee.errors import InputError
from treeferee.game.baobab.cards import DECK_SIZE, CardType
from treeferee.game.baobab.observations import (
    Astray,
    Landing,
    Move,
    Observation,
    Recount,
    Ruling,
    Stop,
)
from treeferee.game.baobab.rules import Baobab
from treeferee.game.calls import Call, CallType, Topic
from treeferee.game.ledger import Correction, Entry, Ledger
from treeferee.live.desk import Json, added, answer, new_key, observed
from treeferee.live.fields import Fields

NO_CARD = "none"
VERDICTS = (*Ruling, *Astray, NO_CARD)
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


class BaobabDesk:
    def __init__(self, ledger: Ledger[Observation, Baobab]) -> None:
        self._ledger = ledger

    @property
    def stage(self) -> str:
        return "checking" if self._ledger.state.finished else "playing"

    def view(self) -> Json:
        game = self._ledger.state
        current, allowed = game.turns.current, game.turns.allowed
        if current is None:
            turn = "The youngest player starts"
        elif len(allowed) > 1:
            turn = f"{current} plays on, or {allowed[1]} begins"
        else:
            turn = f"{allowed[0]}'s turn"
        copied = game.situation.last_rule
        notes = [f"A chameleon now copies the {copied}."] if copied else []
        players = [
            {
                "name": name,
                "score": game.scores[name],
                "draw": game.draw[name],
                "penalties": game.penalties[name],
                "turn": current is not None and name == allowed[0],
            }
            for name in game.setup.players
        ]
        return {
            "turn": turn,
            "players": players,
            "notes": notes + ["Bees are showing."] * bool(game.situation.active_bees),
            "reminders": REMINDERS,
        }

    def details(self, position: int) -> Json | None:
        move, calls = self._ledger.standing[position], self._ledger.calls[position]
        if not isinstance(move, Move):
            return None
        decided = [call for call in calls if call.type in (CallType.PLACED, CallType.PENALTY)]
        reasons = [call.reason or Ruling.LEGAL for call in decided if call.reason != "fell"]
        payer = next((call.player for call in decided), None)
        return {
            "player": move.by[0] if move.confirmed or (move.pays and move.by) else payer,
            "card": move.card,
            "verdict": reasons[0] if reasons else NO_CARD,
            "fallen": move.fallen,
            "pays": move.pays,
            "no_fault": move.no_fault,
        }

    def answers(self, position: int, question: Call) -> list[Json]:
        now, players = self.details(position), self._ledger.state.setup.players
        if now is None:
            return [answer("No card was played"), answer("Add the card", {"do": "add"})]

        def change(label: str, **fields: Any) -> Json:
            same = all(now[name] == value for name, value in fields.items())
            return answer(label, None if same else {"do": "move", "position": position, **fields})

        match question.topic:
            case Topic.CARD:
                return [change(card.title(), card=card) for card in CardType]
            case Topic.PLAYER:
                return [change(name, player=name) for name in players]
            case Topic.BLAME:
                blamed = [change(name, player=name, no_fault=False) for name in players]
                return [*blamed, change("Nobody's", no_fault=True)]
            case Topic.FALLEN:
                fewest = max(0, now["fallen"] - 2)
                return [change(str(count), fallen=count) for count in range(fewest, fewest + 5)]
            case Topic.BEE | Topic.OVERHANG | Topic.SNAKE | Topic.TECHNIQUE:
                fine = now["verdict"] if now["verdict"] != question.topic else Ruling.LEGAL
                asks_of_a_fault = question.topic in (Topic.BEE, Topic.TECHNIQUE)
                yes, no = (question.topic, fine) if asks_of_a_fault else (fine, question.topic)
                return [change("Yes", verdict=yes), change("No", verdict=no)]
        return [answer("Yes"), answer("No", {"do": "withdraw", "position": position})]

    def _with_verdict(self, move: Move, verdict: str) -> Move:
        if verdict == NO_CARD:
            return replace(move, outcome=None, ruling=None)
        if verdict in tuple(Astray):
            return replace(move, outcome=Astray(verdict), ruling=None)
        landing = (
            move.outcome if isinstance(move.outcome, Landing) else Landing(new_key(self._ledger))
        )
        return replace(move, outcome=landing, ruling=Ruling(verdict))

    def _changed(self, move: Move, edit: Fields) -> Move:
        players = self._ledger.state.setup.players
        if "player" in edit:
            move = replace(move, by=(edit.choice("player", players),), confirmed=True)
        if "card" in edit:
            move = replace(move, card=edit.choice("card", list(CardType)))
        if "verdict" in edit:
            move = self._with_verdict(move, edit.choice("verdict", VERDICTS))
        if "fallen" in edit:
            move = replace(move, fallen=edit.number("fallen", 0, DECK_SIZE))
        if "pays" in edit:
            move = replace(move, pays=edit.choice("pays", (*players, "")) or None)
        if "no_fault" in edit:
            move = replace(move, no_fault=edit.flag("no_fault"))
        if isinstance(move.outcome, Landing) and not move.card and "verdict" in edit:
            raise InputError("say which card it was")
        return move

    def _recount(self, edit: Fields) -> Recount:
        game = self._ledger.state
        player = edit.choice("player", game.setup.players)
        penalties = (
            edit.number("penalties", 0, DECK_SIZE)
            if "penalties" in edit
            else game.penalties[player]
        )
        return Recount(player, edit.number("draw", 0, DECK_SIZE), penalties)

    def entries_for(self, edit: Fields) -> list[Entry[Any]]:
        action = edit.choice("do", ("move", "recount", "end"))
        if action != "move":
            return [Stop() if action == "end" else self._recount(edit)]
        if "position" not in edit:
            move = self._changed(Move(), edit)
            if not move.by or not (move.outcome or move.fallen):
                raise InputError("say who played, and what happened")
            return [added(edit, move)]
        position, move = observed(self._ledger, edit)
        if not isinstance(move, Move):
            raise InputError("that call can only be withdrawn")
        return [Correction(position, self._changed(move, edit))]

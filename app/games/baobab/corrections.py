"""What players can change in a game of Baobab, and the answers to its questions."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import dropwhile, takewhile
from typing import Annotated, Any, Literal

import msgspec

from treeferee.errors import InputError
from treeferee.game.baobab import observations as seen
from treeferee.game.baobab.cards import DECK_SIZE, CardType
from treeferee.game.baobab.observations import Astray, Fell, Landing, Observation, Played, Ruling
from treeferee.game.baobab.rules import USUALLY_THROWN, Baobab
from treeferee.game.baobab.said import Said
from treeferee.game.calls import Call, CallType, Topic
from treeferee.game.entries import Entry
from treeferee.game.ledger import Ledger, Stage
from treeferee.game.phrases import known, phrase
from treeferee.games.baobab import counts
from treeferee.games.parts import Edit, Json, MoveEdit, answer, checked, new_key
from treeferee.wording.baobab import uncounted

Cards = Annotated[int, msgspec.Meta(ge=0, le=DECK_SIZE)]
Verdict = Literal["legal", "overhang", "snake", "bee", "technique", "missed", "declined"]
COUNTS_OFFERED = 5


class CardEdit(MoveEdit, tag="card"):
    player: str | None = None
    card: CardType | None = None
    verdict: Verdict | None = None
    pays: str | None = None  # empty for whoever played it


class FallEdit(MoveEdit, tag="fall"):
    count: Cards | None = None
    player: str | None = None  # empty for nobody


class Count(msgspec.Struct, forbid_unknown_fields=True):
    player: str
    draw: Cards | None = None
    penalties: Cards | None = None


class RecountEdit(Edit, tag="recount"):
    counts: list[Count]


class End(Edit, tag="end"):
    pass


class Agree(Edit, tag="agree"):
    pass


AnyEdit = CardEdit | FallEdit | RecountEdit | End | Agree


class BaobabCorrections:
    def __init__(self, ledger: Ledger[Observation, Baobab]) -> None:
        self._ledger = ledger

    def subject(self, position: int, call: Call) -> int:
        return position

    def details(self, position: int) -> Json | None:
        move, calls = self._ledger.record.observations[position], self._ledger.calls[position]
        decided = (call for call in calls if call.type not in (CallType.QUESTION, CallType.FOUL))
        call = next(decided, None)
        if isinstance(move, Fell):
            player = "" if move.no_fault else call and call.player
            count = call.count if call else 0 if calls and not move.reach.is_unsure else move.count
            return {"do": "fall", "count": count, "player": player}
        if not isinstance(move, Played):
            return None
        return {
            "do": "card",
            "player": call.facts.get("by", call.player) if call else move.player,
            "card": move.card or (USUALLY_THROWN if isinstance(move.outcome, Landing) else None),
            "verdict": (call.reason or Ruling.LEGAL) if call else None,
            "pays": move.pays or "",
        }

    def remark(self, position: int) -> str:
        ledger = self._ledger
        move = ledger.record.observations[position]
        calls = [*ledger.calls[position], *ledger.struck_calls.get(position, ())]
        if not isinstance(move, Played | Fell):
            return ""
        if not calls:
            is_paid = isinstance(move, Fell) and not self._had_ended(position)
            return uncounted(move, is_paid=is_paid)
        payers = {call.player for call in calls if call.type == CallType.PENALTY}
        was_changed = position in ledger.record.corrected or position in ledger.record.struck
        if was_changed and payers & self._penalties_counted_after(position):
            return phrase("The pile was counted later, and that count stands.")
        return ""

    def _had_ended(self, position: int) -> bool:
        return next((game.finished for at, game in self._ledger.states() if at == position), False)

    def _penalties_counted_after(self, position: int) -> set[str]:
        """Whose pile for penalties the players have counted since."""
        order, standing = list(self._ledger.record.observations), self._ledger.standing
        later = (standing.get(at) for at in order[order.index(position) + 1 :])
        pile = "draw" if self._ledger.state.setup.long_game else "penalties"
        recounts = (count for count in later if isinstance(count, seen.Recount))
        return {count.player for count in recounts if pile in counts.counted_piles(count)}

    @staticmethod
    def _to_whose_card(position: int, question: Call, name: str) -> Json:
        """Only the players' word makes a foul, so to confirm a card out of turn is an edit too."""
        edit = {"do": "card", "position": position, "player": name}
        if name != question.player:
            return answer(name, edit)
        if question.said == Said.ASK_NOT_THEIR_TURN:
            return answer(name, edit) | {"note": phrase("a foul")}
        return answer(name)

    def _added_to(self, position: int) -> int:
        """How many more cards of a fall the camera has counted since."""
        later = dropwhile(lambda entry: entry[0] != position, self._ledger.standing.items())
        falls = [move for _, move in later if isinstance(move, Fell)][1:]
        return sum(fall.count for fall in takewhile(lambda fall: fall.is_more, falls))

    def answers(self, position: int, question: Call) -> list[Json]:
        now, players = self.details(position), self._ledger.state.setup.players
        if now is None:
            add = {"open": "add", "before": position}
            nothing = answer(phrase("No card was played"), {"do": "strike", "position": position})
            return [nothing, answer(phrase("Add the card"), form=add)]

        move = self._ledger.record.observations[position]

        def change(label: str, field: str, value: object) -> Json:
            """To confirm a count or a design that is in doubt is an edit too, since it narrows a
            range or teaches a picture."""
            edit = {"do": now["do"], "position": position, field: value}
            settles = field == "count" and isinstance(move, Fell) and move.perhaps
            settles = settles or (field == "card" and isinstance(move, Played) and move.is_a_guess)
            return answer(label, None if now.get(field) == value and not settles else edit)

        match question.topic:
            case Topic.CARD if now["do"] == "card":
                return [change(known(card.title()), "card", card) for card in CardType]
            case Topic.PLAYER:
                return [self._to_whose_card(position, question, name) for name in players]
            case Topic.BLAME:
                return [
                    change(name or phrase("Nobody's"), "player", name) for name in (*players, "")
                ]
            case Topic.FALLEN if now["do"] == "fall":
                fewest = max(0, now["count"] + self._added_to(position) - COUNTS_OFFERED // 2)
                offered = {
                    *range(fewest, fewest + COUNTS_OFFERED),
                    question.facts.get("left", fewest),
                }
                other = answer(
                    phrase("Another number"), form={"open": "change", "position": position}
                )
                return [*(change(str(count), "count", count) for count in sorted(offered)), other]
            case Topic.BEE | Topic.OVERHANG | Topic.SNAKE | Topic.TECHNIQUE if now["do"] == "card":
                fine = now["verdict"] if now["verdict"] != question.topic else Ruling.LEGAL
                asks_of_a_fault = question.topic in (Topic.BEE, Topic.TECHNIQUE)
                yes, no = (question.topic, fine) if asks_of_a_fault else (fine, question.topic)
                return [change(phrase("Yes"), "verdict", yes), change(phrase("No"), "verdict", no)]
        return [answer(phrase("Yes")), answer(phrase("No"), {"do": "strike", "position": position})]

    def _unclaimed_landing(self, edit: CardEdit) -> Landing:
        """A card that the camera came upon since the last one played is the one that it missed."""
        found: seen.Found | None = None
        for at, observation in self._ledger.standing.items():
            if at in (edit.position, edit.before):
                break
            if isinstance(observation, Played):
                found = None
            elif isinstance(observation, seen.TreeSeen) and not observation.is_set_up:
                found = next((one for one in observation.found if one.card == edit.card), found)
            if at == edit.after:
                break
        return Landing(found.key, pose=found.pose) if found else Landing(new_key(self._ledger))

    def _played(self, edit: CardEdit) -> Played:
        played: Played | None = edit.old(self._ledger, Played)
        if played is None:
            if not (edit.player and edit.verdict):
                raise InputError("say who played the card, and what happened to it")
            played = Played(seen.Reach(), None, Astray.MISSED)
        if edit.player:
            played = replace(played, player=edit.player)
        if edit.card:
            played = replace(played, card=edit.card, is_named=True)
        if edit.pays is not None:
            played = replace(played, pays=edit.pays or None)
        if edit.verdict is None:
            return played
        if edit.verdict in tuple(Astray):
            return replace(played, outcome=Astray(edit.verdict), ruling=None, is_lost=False)
        if not isinstance(played.outcome, Landing):
            if not played.card:
                raise InputError("say which card it was")
            played = replace(played, outcome=self._unclaimed_landing(edit))
        return replace(played, ruling=Ruling(edit.verdict))

    def _fall(self, edit: FallEdit) -> Fell:
        fall: Fell | None = edit.old(self._ledger, Fell)
        if fall is None:
            if not edit.count or edit.player is None:
                raise InputError("say how many cards fell, and whose penalty they are")
            fall = Fell(seen.Reach(), 0)
        if edit.count is not None:
            fall = replace(fall, count=edit.count, is_counted=True)
        if edit.player is not None:
            fall = replace(fall, player=edit.player or None, no_fault=not edit.player)
        return fall

    def entries_for(self, edit: Json) -> list[Entry[Any]]:
        match change := checked(edit, AnyEdit):
            case CardEdit():
                return [change.entry(self._played(change))]
            case FallEdit():
                return [change.entry(self._fall(change))]
            case RecountEdit():
                counted = (c for c in change.counts if (c.draw, c.penalties) != (None, None))
                return [seen.Recount(c.player, c.draw, c.penalties) for c in counted]
            case End():
                return [] if self._ledger.state.finished else [seen.Stop()]
        if not self._ledger.state.finished:
            raise InputError("the game is not over")
        if self._ledger.state.must_count:
            raise InputError("it is too close to name a winner until the piles are counted")
        return [] if self._ledger.state.stage == Stage.SCORED else [seen.Agreed()]

    def basis(self, edit: Json) -> object:
        game = self._ledger.state
        match change := checked(edit, AnyEdit):
            case Agree():
                return game.scores
            case RecountEdit():
                typed = [seen.Recount(c.player, c.draw, c.penalties) for c in change.counts]
                piles = {(c.player, pile) for c in typed for pile in counts.counted_piles(c)}
                return [
                    count
                    for count in self._ledger.standing.values()
                    if isinstance(count, seen.Recount)
                    and any((count.player, pile) in piles for pile in counts.counted_piles(count))
                ]
        return None

    def doubts(self, trial: counts.BaobabLedger, shown: counts.BaobabLedger) -> Iterable[str]:
        return counts.doubts(self._ledger, trial, shown)

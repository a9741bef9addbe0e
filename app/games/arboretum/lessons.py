"""What learners are told in Arboretum. It goes by the table alone, so it gives no hand away."""

from treeferee.game.arboretum.observations import Observation
from treeferee.game.arboretum.play import Arboretum
from treeferee.game.arboretum.turns import Step
from treeferee.game.calls import Call, CallType
from treeferee.game.ledger import Ledger
from treeferee.game.phrases import joined, phrase
from treeferee.games.parts import Spoken
from treeferee.wording.calls import sentence

PROMPTED_TURNS = 3  # in a row without a foul, after which a player is left in peace


class ArboretumLessons:
    def __init__(self, ledger: Ledger[Observation, Arboretum]) -> None:
        self._ledger = ledger

    def of_a_card(self, label: str, holders: tuple[str, ...]) -> None:
        """A card in a hand is secret."""

    def _clean_turns(self, player: str) -> int:
        turns = 0
        for call in (
            c for calls in self._ledger.calls.values() for c in calls if c.player == player
        ):
            turns = 0 if call.type == CallType.FOUL else turns + (call.type == CallType.DISCARDED)
        return turns

    def prompt(self) -> str:
        """The next step of the turn."""
        game = self._ledger.state
        turns, player = game.turns, game.turns.current or game.setup.players[0]
        if turns.over or self._clean_turns(player) >= PROMPTED_TURNS:
            return ""
        where = phrase("Plant one beside another of yours.")
        plant = where if game.board.grids[player] else phrase("Plant one in front of you.")
        if Step.PLANT in turns.done:
            return phrase("Now discard one, face up, on your own pile.")
        draw = phrase("{player}: draw two cards, from any piles.", player=player)
        return plant if turns.done else joined([draw, plant])

    def after(self, call: Call, brief: list[Spoken]) -> list[Spoken]:
        if call.type == CallType.SCORING:  # in full, which says who may score and why
            return [Spoken(sentence(call), is_scoring=True)]
        is_a_step = call.type in (CallType.PLANTED, CallType.DISCARDED)
        return [Spoken(prompt), *brief[1:]] if is_a_step and (prompt := self.prompt()) else brief

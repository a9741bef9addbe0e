"""Whose card it is. A turn is the one to three cards that a player plays in a row."""

from collections.abc import Sequence

from treeferee.game.baobab.observations import Move
from treeferee.game.calls import Call, CallType, Topic, question

CARDS_A_TURN = 3


class Turns:
    def __init__(self, players: Sequence[str]) -> None:
        self._players = players
        self.current: str | None = None  # until someone starts, anyone may
        self._played = 0
        self._also: list[str] = []  # who may play next if the last call was a wrong guess

    def _after(self, player: str) -> str:
        return self._players[(self._players.index(player) + 1) % len(self._players)]

    @property
    def allowed(self) -> list[str]:
        """Who may play the next card, the likelier first."""
        if self.current is None:
            return list(self._players)
        return [self.current] * (self._played < CARDS_A_TURN) + [self._after(self.current)]

    def end(self) -> None:
        self._played = CARDS_A_TURN

    def _foul(self, player: str) -> Call:
        if player == self.current:
            return Call(
                CallType.FOUL,
                f"{player} has played a fourth card; a turn has three at most.",
                player,
                reason="fourth-card",
            )
        return Call(
            CallType.FOUL, f"{player} has played out of turn.", player, reason="out-of-turn"
        )

    def play(self, move: Move) -> tuple[str, list[Call]]:
        """Turn order outweighs a doubtful arm. Only the players' word makes a foul."""
        allowed, calls, counts = self.allowed, [], True
        fitting = [player for player in move.by if player in (*allowed, *self._also)]
        self._also = []
        if move.confirmed:
            player = move.by[0]
            calls = [] if player in allowed else [self._foul(player)]
        elif fitting:
            player = fitting[0]
        elif move.is_plain:
            player, self._played = move.by[0], 0
            calls = [question(Topic.PLAYER, f"Did {player} play that card? It was not their turn.")]
        else:
            # A guess must not use up a card of the turn, or one slip would echo round the table.
            player, counts = allowed[-1] if move.by else allowed[0], False
            self._also = [*allowed, *move.by[:1], *map(self._after, move.by[:1])]
            seen = (
                f"It seemed to come from {move.by[0]}, out of turn."
                if move.by
                else "No arm was seen."
            )
            calls = [question(Topic.PLAYER, f"Did {player} play that card? {seen}")]
        self._played = self._played * (player == self.current) + counts
        self.current = player
        return player, calls

    def blame(self, move: Move) -> tuple[str, list[Call]]:
        """Who pays for a fall with no card played: the last player, until the next reaches in."""
        last = self.current or self._players[0]
        able = self._players if move.confirmed or not self.current else (last, self._after(last))
        player = next((name for name in move.by if name in able), last)
        if move.by or move.no_fault:
            return player, []
        return player, [
            question(Topic.BLAME, f"Cards fell with no arm near. Is it {player}'s penalty?")
        ]

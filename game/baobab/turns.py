"""Whose card it is. A turn is the one to three cards that a player plays in a row."""

from collections.abc import Sequence

from treeferee.game.baobab.observations import Fell, Played
from treeferee.game.baobab.said import Said
from treeferee.game.calls import Call, CallType, Topic, question

CARDS_A_TURN = 3


class Turns:
    def __init__(self, players: Sequence[str]) -> None:
        self._players = players
        self.current: str | None = None  # until someone starts, anyone may
        self._played = 0
        self._also: list[str] = []  # who may play next if the last call was a wrong guess
        self._was_told = False  # the players have corrected who played what in this turn
        self._is_unsure = False  # of the cards that have been played in this turn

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

    def take_back(self) -> None:
        """The last card was not played after all."""
        self._played = max(self._played - 1, 0)

    def pass_over(self) -> None:
        """The players have struck a card."""
        self._was_told = True

    def lose_count(self) -> None:
        """A card may have gone unseen, or one that was called may not have been played."""
        self._is_unsure = True

    def _foul(self, player: str) -> Call:
        if player == self.current:
            return Call(CallType.FOUL, Said.FOURTH_CARD, player, reason="fourth-card")
        return Call(CallType.FOUL, Said.OUT_OF_TURN, player, reason="out-of-turn")

    def play(self, card: Played) -> tuple[str, list[Call]]:
        """Turn order outweighs a doubtful arm. Only the players' word makes a foul."""
        allowed, by, calls, counts = self.allowed, card.reach.by, [], True
        fitting = [player for player in by if player in (*allowed, *self._also)]
        self._also = []
        if card.player:
            player = card.player
            calls = [] if player in allowed else [self._foul(player)]
        elif fitting:
            player = fitting[0]
        elif by and (card.reach.is_plain or self._was_told):
            # What the players said of one card is no reason to give another to someone else.
            player, self._played = by[0], 0
            is_odd = not (self._is_unsure and card.reach.is_plain)
            calls = [question(Topic.PLAYER, Said.ASK_NOT_THEIR_TURN, player)] * is_odd
        else:
            # A guess must not use up a card of the turn, or one slip would echo round the table.
            player, counts = allowed[-1] if by else allowed[0], False
            self._also = [*allowed, *by[:1], *map(self._after, by[:1])]
            said = Said.ASK_OTHER_ARM if by else Said.ASK_NO_ARM
            calls = [question(Topic.PLAYER, said, player, arm=by[0] if by else None)]
        if player != self.current:
            self.current, self._played = player, 0
            self._was_told = self._is_unsure = False
        self._is_unsure |= card.is_unsure or card.reach.is_unsure
        self._played += counts
        self._was_told |= card.player is not None
        return player, calls

    def blame(self, fall: Fell) -> tuple[str, list[Call]]:
        """Who pays for a fall with no card played: the last player, until the next reaches in."""
        last = self.current or self._players[0]
        able = (last, self._after(last)) if self.current else self._players
        player = next((name for name in fall.reach.by if fall.is_theirs or name in able), last)
        if fall.reach.by or fall.no_fault:
            return player, []
        return player, [question(Topic.BLAME, Said.ASK_BLAME, player)]

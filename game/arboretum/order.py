"""Fits each move into a turn. It makes remarks, and never takes a card off the board."""

from collections.abc import Iterator

from treeferee.game.arboretum.observations import Move, Planted
from treeferee.game.arboretum.said import Said
from treeferee.game.arboretum.turns import Step, Turns
from treeferee.game.calls import Call, CallType, Topic, question


def _step(move: Move) -> Step:
    return Step.PLANT if isinstance(move, Planted) else Step.DISCARD


class Order:
    def __init__(self, turns: Turns) -> None:
        self._turns = turns
        self.early: list[Move] = []  # out of turn; each is called when its turn comes
        self.is_joining = False  # the game was under way, so whose turn it is has to be learned
        self._tried: set[Step] = set()  # in this turn, with a card that does not count
        # Steps of the latest turn that a waiting card filled. If the player makes the step all the
        # same, that card was of an earlier turn, which went unseen.
        self._filled: set[tuple[str, Step]] = set()
        self._struck_planter: str | None = None  # if the last move was a planting, and is struck
        self._was_added = False  # the last move is one that the camera never saw
        self._has_gap = False  # moves were made unseen, and no whole turn has been seen since

    def note_attempt(self, move: Move) -> None:
        """A card that was struck, or has no place, still lets the next player begin."""
        if move.player == self._turns.current:
            self._tried.add(_step(move))

    def note_struck(self, move: Move) -> None:
        self.note_attempt(move)
        if isinstance(move, Planted):
            self._struck_planter = move.player

    def _skip_to(self, player: str) -> None:
        self._turns.skip_to(player)
        self._tried = set()

    def put_back(self, key: int) -> bool:
        """Returns whether that card was played out of turn."""
        early, self.early = self.early, [move for move in self.early if move.key != key]
        return early != self.early

    def fit(self, move: Move) -> Iterator[Call | Move]:
        """Yields fouls and questions, and each move at the moment that it gets its turn."""
        turns, player, step = self._turns, move.player, _step(move)
        is_due = player == turns.current and step not in turns.done
        self._has_gap |= move.meanwhile
        if turns.over or (turns.missed[player, step] and not is_due):
            turns.missed[player, step] = max(turns.missed[player, step] - 1, 0)
            yield move
            return
        if (player, step) in self._filled and not is_due:
            self._filled.remove((player, step))
            yield move
            return
        self._filled = {filled for filled in self._filled if filled[0] == player}
        if turns.current is None or (self.is_joining and player != turns.current):
            self.is_joining &= turns.current is None
            turns.begin(player)
            self._tried = set()
        elif self._has_gap and not is_due:
            yield from self._bridge_the_gap(turns.current, player)
        elif player == turns.after(turns.current):
            yield from self._leave_half_a_turn(turns.current, player)
        if player == turns.current and step not in turns.done:
            yield from self._in_turn(move)
        else:
            yield from self._out_of_turn(move)

    def _bridge_the_gap(self, last: str, player: str) -> Iterator[Call]:
        """Nobody is blamed for the order of moves that were not seen."""
        turns = self._turns
        yield from [question(Topic.UNEXPLAINED, Said.ASK_NO_DISCARD, last)] * (
            turns.done == {Step.PLANT}
        )
        self._skip_to(turns.after(last))
        self._skip_to(player)
        turns.left = None  # nor are the draws known

    def _leave_half_a_turn(self, last: str, player: str) -> Iterator[Call]:
        done = self._turns.done | self._tried
        if done:
            self._skip_to(player)
        if done == {Step.PLANT} and self._was_added:  # so the discard may have been missed too
            yield question(Topic.UNEXPLAINED, Said.ASK_NO_DISCARD, last)
        elif done == {Step.PLANT}:
            yield Call(CallType.FOUL, Said.MISSING_DISCARD, last, reason="missing-discard")
        elif done == {Step.DISCARD}:
            yield question(Topic.UNEXPLAINED, Said.ASK_NO_PLANTING, last)

    def _out_of_turn(self, move: Move) -> Iterator[Call | Move]:
        player, skipped = move.player, self._turns.current
        other_half = [m for m in self.early if m.player == player and _step(m) != _step(move)]
        self.early.append(move)
        if not other_half or player == skipped:
            card = str(move.card)
            yield Call(CallType.FOUL, Said.OUT_OF_TURN, player, card, "out-of-turn", key=move.key)
            return
        # A whole turn that nobody objects to means that the referee missed one.
        self._skip_to(player)
        yield question(
            Topic.UNEXPLAINED, Said.ASK_TURN_UNSEEN, skipped, key=other_half[0].key, next=player
        )
        yield from self._catch_up()

    def _in_turn(self, move: Move) -> Iterator[Move]:
        self._was_added = move.told and move.read_as is None
        turns, struck_planter, self._struck_planter = self._turns, self._struck_planter, None
        turns.take(_step(move))
        if move.player == struck_planter and turns.done == {Step.DISCARD} and not turns.last:
            # The players have gone on, so the next card is not to be taken for this planting.
            self._skip_to(turns.after(move.player))
        if not turns.done:  # the turn is complete
            self._tried, self.is_joining = set(), False
            self._has_gap &= move.meanwhile
        yield move
        yield from self._catch_up()

    def _catch_up(self) -> Iterator[Move]:
        turns = self._turns
        for move in self.early:
            if move.player == turns.current and _step(move) not in turns.done and not turns.over:
                self.early.remove(move)
                self._filled.add((move.player, _step(move)))
                yield from self._in_turn(move)
                return

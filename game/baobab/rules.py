"""A game of Baobab: observations in, calls with their reasons out."""

from dataclasses import dataclass, replace
from types import MappingProxyType

from treeferee.game.baobab import observations as seen
from treeferee.game.baobab.cards import DECK_SIZE, FLYING, CardType
from treeferee.game.baobab.observations import Astray, Landing, Move, Observation, Pose
from treeferee.game.baobab.placing import Situation, fault, fears_bees, must_hang
from treeferee.game.baobab.snapshot import Demands, OnTree, Snapshot
from treeferee.game.baobab.turns import Turns
from treeferee.game.calls import Call, CallType, Topic, question
from treeferee.game.words import check_players, counted

_NUMBERS = ("One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten")


@dataclass(frozen=True)
class Setup:
    players: tuple[str, ...]  # in turn order
    dealt: int | None = None  # cards each; by default, the whole deck shared out
    long_game: bool = False  # penalties go under the draw pile
    fall_ends_turn: bool = False
    no_second_try: bool = False
    chameleon_avoids_bees: bool = False
    watch_technique: bool = False  # ask when a card that must fly was plainly laid

    def __post_init__(self) -> None:
        check_players("Baobab", self.players)
        most = DECK_SIZE // len(self.players)
        if self.dealt is not None and not 1 <= self.dealt <= most:
            raise ValueError(
                f"{len(self.players)} players are dealt 1 to {most} cards each, not {self.dealt}"
            )


@dataclass(frozen=True)
class _SecondTry:
    player: str
    key: int
    card: CardType
    situation: Situation


class Baobab:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.draw = dict.fromkeys(setup.players, setup.dealt or DECK_SIZE // len(setup.players))
        self.penalties = dict.fromkeys(setup.players, 0)
        self.set_aside = DECK_SIZE - sum(self.draw.values())
        self.stack: list[OnTree] = []  # from the bottom up
        self.tin: Pose | None = None
        self.bearings: dict[str, float] = {}
        self.next_key = 0  # higher than any card's so far
        self.turns = Turns(setup.players)
        self._last_rule: CardType | None = None
        self._rule_before: CardType | None = None
        self._bees_showing: frozenset[int] = frozenset()
        self._second_try: _SecondTry | None = None
        self._last_faller: str | None = None
        self._stopped = self._was_joined = False

    @property
    def on_tree(self) -> int:
        return sum(not card.illegal for card in self.stack)

    @property
    def situation(self) -> Situation:
        bees = {card.key for card in self.stack if card.card == CardType.BEES and not card.illegal}
        return Situation(
            self._last_rule,
            bees & self._bees_showing,
            self.on_tree,
            self.setup.chameleon_avoids_bees,
        )

    @property
    def finished(self) -> bool:
        return self._stopped or 0 in self.draw.values()

    @property
    def scores(self) -> dict[str, int]:
        return {name: self.draw[name] + self.penalties[name] for name in self.setup.players}

    @property
    def winners(self) -> list[str] | None:
        fewest = min(self.scores.values())
        return (
            [name for name, left in self.scores.items() if left == fewest]
            if self.finished
            else None
        )

    def snapshot(self) -> Snapshot:
        now = self.situation
        demands = {
            card: Demands(
                must_hang(card, now),
                now.rule_for(card) == CardType.SNAKE,
                fears_bees(card, now),
                self.setup.watch_technique and now.rule_for(card) in FLYING,
            )
            for card in CardType
        }
        return Snapshot(
            tuple(self.stack),
            self.tin,
            self.next_key,
            MappingProxyType(dict(self.bearings)),
            frozenset(now.active_bees),
            MappingProxyType(demands),
            MappingProxyType(dict(self.draw)),
            self.turns.current is not None,
            self._was_joined,
        )

    def apply(self, observation: Observation) -> list[Call]:
        match observation:
            case Move() if not self.finished:
                return self._move(observation)
            case seen.Adjusted(landing):
                return self._adjust(landing)
            case seen.TakenBack():
                return self._take_back(observation)
            case seen.BeesSeen(keys):
                self._bees_showing = keys
            case seen.TreeSeen():
                self._tree_seen(observation)
            case seen.DrawPileSeen(player, is_empty) if is_empty == bool(self.draw[player]):
                return self._draw_pile_seen(player, is_empty=is_empty)
            case seen.Unexplained(text) if not self.finished:
                return [question(Topic.UNEXPLAINED, text)]
            case seen.Recount():
                return self._recount(observation)
            case seen.Stop():
                self._stopped = True
        return []

    def _tree_seen(self, tree: seen.TreeSeen) -> None:
        self.tin, moved = tree.tin, dict(tree.poses)
        self.stack = [replace(card, pose=moved.get(card.key, card.pose)) for card in self.stack]
        if tree.is_set_up and self.turns.current is None:
            self.set_aside += self.on_tree
            self.stack, self._was_joined = [], bool(tree.found)
        for found in tree.found:
            self._stack_up(
                found.card or CardType.TOUCAN, Landing(found.key, pose=found.pose), illegal=False
            )
            self.set_aside -= 1

    def _pile(self) -> dict[str, int]:
        return self.draw if self.setup.long_game else self.penalties

    def _standing(self, player: str) -> str:
        if self.setup.long_game:
            return f"{player} has {counted(self.draw[player], 'card')} left."
        return f"{player} has {counted(self.penalties[player], 'penalty card')}."

    def _penalty(
        self, player: str, reason: str, text: str, card: CardType | None, count: int = 1
    ) -> Call:
        self._pile()[player] += count
        return Call(
            CallType.PENALTY, f"{text} {self._standing(player)}", player, card, reason, count
        )

    def _move(self, move: Move) -> list[Call]:
        if (
            not {*move.by, move.pays} <= {*self.setup.players, None}
            or (move.confirmed and not move.by)
            or move.fallen < 0
        ):
            raise ValueError("a move needs players of this game, and no negative count")
        if move.is_more and self._last_faller and not move.confirmed:
            player, calls = self._last_faller, list[Call]()
        elif move.outcome is None:
            player, calls = self.turns.blame(move)
        else:
            player, calls = self.turns.play(move)
            calls.append(self._play(player, move))
            first = move.by[:1] == (player,) and player not in self.bearings
            if move.bearing is not None and (first or move.confirmed):
                self.bearings[player] = move.bearing
        calls += self._fall(player, move)
        return [*(question(doubt.topic, doubt.text) for doubt in move.doubts), *calls]

    def _play(self, player: str, move: Move) -> Call:
        self.draw[player] -= 1
        self._second_try = None
        name = move.card or "card"
        if not isinstance(move.outcome, Landing):
            text = (
                f"{player}'s {name} missed the tree."
                if move.outcome == Astray.MISSED
                else f"{player} did not play the {name}."
            )
            return self._penalty(move.pays or player, str(move.outcome), text, move.card)
        # Only a thrown card lands face down, and most thrown cards are toucans.
        card, landing, situation = move.card or CardType.TOUCAN, move.outcome, self.situation
        wrong = fault(card, landing, situation, move.ruling)
        self._stack_up(card, landing, illegal=bool(wrong))
        if wrong:
            if not (wrong.stands or self.setup.no_second_try or move.pays):
                self._second_try = _SecondTry(player, landing.key, card, situation)
            return self._penalty(move.pays or player, wrong.reason, wrong.text, card)
        return self._placed(player, card, situation)

    def _stack_up(self, card: CardType, landing: Landing, *, illegal: bool) -> None:
        self.next_key = max(self.next_key, landing.key + 1)
        keys = [other.key for other in self.stack]
        depth = keys.index(landing.under) if landing.under in keys else len(keys)
        self.stack.insert(depth, OnTree(landing.key, card, landing.pose, illegal))

    def _placed(self, player: str, card: CardType, situation: Situation) -> Call:
        self._rule_before, self._last_rule = self._last_rule, situation.rule_for(card)
        return Call(CallType.PLACED, f"{player} placed the {card}.", player, card)

    def _fall(self, player: str, move: Move) -> list[Call]:
        paid = sum(card.illegal for card in self.stack if card.key in move.gone)
        count = max(move.fallen - paid, 0)
        if not self._was_joined:
            count = min(count, self.on_tree)
        self.set_aside -= max(count - self.on_tree, 0)  # they were hidden when the game was joined
        # Cards that fell unrecognised are taken to be the oldest, which no longer show.
        legal = sorted(
            (card for card in self.stack if not card.illegal),
            key=lambda card: card.key not in move.gone,
        )
        self.stack = [
            c
            for c in self.stack
            if c not in legal[:count] and not (c.illegal and c.key in move.gone)
        ]
        if not count:
            return []
        if move.no_fault:
            self.set_aside += count
            return []
        number = _NUMBERS[count - 1] if count <= len(_NUMBERS) else count
        payer, cards = move.pays or player, f"card{'s' * (count > 1)}"
        if move.is_more and payer == self._last_faller:
            self._pile()[payer] += count
            text = f"{number} more {cards} had fallen. {self._standing(payer)}"
            return [Call(CallType.CORRECTED, text, payer, count=count)]
        self._last_faller = payer
        if self.setup.fall_ends_turn and player == self.turns.current:
            self.turns.end()
        return [self._penalty(payer, "fell", f"{number} {cards} fell.", None, count)]

    def _adjust(self, landing: Landing) -> list[Call]:
        retry, lying = self._second_try, [card for card in self.stack if card.key == landing.key]
        if not (retry and lying and retry.key == landing.key) or fault(
            retry.card, landing, retry.situation
        ):
            self.stack = [replace(c, pose=landing.pose) if c in lying else c for c in self.stack]
            return []
        self._second_try = None
        self.stack.remove(lying[0])
        self._stack_up(retry.card, landing, illegal=False)
        if self._pile()[retry.player]:
            self._pile()[retry.player] -= 1
        else:  # a recount has already put the card among the lost ones
            self.set_aside -= 1
        text = (
            f"{retry.player} put the {retry.card} right, so its penalty is withdrawn. "
            f"{self._standing(retry.player)}"
        )
        return [
            Call(CallType.CORRECTED, text, retry.player),
            self._placed(retry.player, retry.card, retry.situation),
        ]

    def _take_back(self, taken: seen.TakenBack) -> list[Call]:
        """If it was called legal, the players have seen a fault that the camera has not."""
        card, player = next((c for c in self.stack if c.key == taken.key), None), self.turns.current
        if card is None or not (card.illegal or (taken.conceded and player)):
            return []
        self.stack.remove(card)
        if card.illegal or player is None:
            return []
        self._pile()[player] += 1
        self._last_rule = self._rule_before
        text = f"{player} took the {card.card} back as a penalty. {self._standing(player)}"
        return [Call(CallType.CORRECTED, text, player)]

    def _draw_pile_seen(self, player: str, *, is_empty: bool) -> list[Call]:
        left = 0 if is_empty else 1
        self.set_aside += self.draw[player] - left
        self.draw[player] = left
        text = f"{player}'s draw pile is {'empty' if is_empty else 'not empty yet'}."
        return [Call(CallType.CORRECTED, text, player)]

    def _recount(self, count: seen.Recount) -> list[Call]:
        if count.player not in self.draw or min(count.draw, count.penalties) < 0:
            raise ValueError("a recount needs a player of this game, and no negative count")
        # The difference is taken as lost or found cards, and may go below nothing for a while:
        # a miscounted fall shows as one player's surplus until the tree is counted too.
        self.set_aside += self.scores[count.player] - count.draw - count.penalties
        self.draw[count.player], self.penalties[count.player] = count.draw, count.penalties
        text = (
            f"{count.player} has {counted(count.draw, 'card')} to draw and "
            f"{counted(count.penalties, 'penalty card')}."
        )
        return [Call(CallType.CORRECTED, text, count.player)]

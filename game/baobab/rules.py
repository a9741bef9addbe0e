"""A game of Baobab: observations in, calls with their reasons out."""

from dataclasses import dataclass, replace
from types import MappingProxyType

from treeferee.game.baobab import observations as seen
from treeferee.game.baobab import placing
from treeferee.game.baobab.cards import DECK_SIZE, CardType
from treeferee.game.baobab.observations import Astray, Fell, Landing, Observation, Played, Ruling
from treeferee.game.baobab.piles import Piles, Range
from treeferee.game.baobab.placing import Situation
from treeferee.game.baobab.said import Said
from treeferee.game.baobab.snapshot import OnTree, Snapshot
from treeferee.game.baobab.surroundings import Surroundings
from treeferee.game.baobab.tree import Tree
from treeferee.game.baobab.turns import Turns
from treeferee.game.bearings import Arm
from treeferee.game.calls import Call, CallType, Topic, question
from treeferee.game.ledger import Stage
from treeferee.game.phrases import phrase
from treeferee.game.words import check_players

WORTH_SPREADING = 3  # cards in doubt, from which the players are asked to spread a heap
COLLAPSE = 7  # from this many, fallen cards hide each other both on the tree and on the table
TEETER_S = 5.0  # a fall this soon after the last card is its doing; a later one is tidying up
USUALLY_THROWN = CardType.TOUCAN  # only a thrown card lands face down, and most are toucans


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
                phrase(
                    "{players} players are dealt 1 to {most} cards each, not {dealt}",
                    players=len(self.players),
                    most=most,
                    dealt=self.dealt,
                )
            )


@dataclass(frozen=True)
class _SecondTry:
    player: str
    key: int
    card: CardType
    situation: Situation


@dataclass(frozen=True)
class _Declined:
    player: str
    card: CardType | None
    is_played_again: bool = False  # or another of its type was


class Baobab:
    def __init__(self, setup: Setup) -> None:
        self.setup, self.tree, self.turns = setup, Tree(), Turns(setup.players)
        self.piles = Piles(setup.players, setup.dealt, long_game=setup.long_game)
        self.surroundings = Surroundings()
        self._last_rule: CardType | None = None
        self._rule_before: CardType | None = None
        self._second_try: _SecondTry | None = None
        self._last_reach: seen.Reach | None = None  # of the last card, if that counted
        self._last_faller: str | None = None
        self._fall_doubt: dict[str, int] = {}  # the cards that each may owe for the last fall
        self._is_fall_counted = False  # by the players, while the camera was still counting
        self._declined: _Declined | None = None  # while it may yet be taken up
        self._stopped = self._agreed = False
        self._is_named = False  # the winner, by the referee alone

    @property
    def on_tree(self) -> int:
        return len(self.tree.legal)

    @property
    def situation(self) -> Situation:
        tree = self.tree
        return Situation(
            self._last_rule,
            tree.active_bees,
            tree.faint_bees,
            bool(tree.unseen_bees),
            self.on_tree,
            tree.stack[0].key if tree.stack and not tree.was_joined else None,
            self.setup.chameleon_avoids_bees,
            self.setup.watch_technique,
        )

    @property
    def finished(self) -> bool:
        return self._stopped or 0 in self.piles.draw.values()

    @property
    def may_try_again(self) -> bool:
        """Whether the last card, which was wrongly placed, may still be put right."""
        return self._second_try is not None

    @property
    def stage(self) -> Stage:
        if not self.finished:
            return Stage.PLAYING
        is_settled = self._agreed or (self._is_named and not self.must_count)
        return Stage.SCORED if is_settled else Stage.CHECKING

    @property
    def scores(self) -> dict[str, int]:
        return {name: left + self.piles.penalties[name] for name, left in self.piles.draw.items()}

    @property
    def ranges(self) -> dict[str, Range]:
        """The least and the most that each score may be."""
        if self._agreed:
            return {name: Range(score, score) for name, score in self.scores.items()}
        return {name: self.piles.range_of(name) for name in self.setup.players}

    def _may_win(self) -> list[str]:
        best = min(one.most for one in self.ranges.values())
        return [name for name, one in self.ranges.items() if one.least <= best]

    @property
    def must_count(self) -> list[str]:
        """The players whose ranges leave the outcome open."""
        rivals = self._may_win()
        return [name for name in rivals if rivals[1:] and not self.ranges[name].is_exact]

    @property
    def winners(self) -> list[str] | None:
        return self._may_win() if self.finished and not self.must_count else None

    def snapshot(self) -> Snapshot:
        return Snapshot(
            tuple(self.tree.stack),
            self.tree.tin,
            self.tree.next_key,
            self.surroundings,
            frozenset(self.tree.active_bees),
            MappingProxyType(dict(self.piles.draw)),
            self.turns.current is not None,
            self.tree.was_joined,
            MappingProxyType(self.ranges if self.stage == Stage.CHECKING else {}),
            self.setup.watch_technique,
        )

    def pass_over(self, struck: Observation) -> None:
        if not isinstance(struck, Played):
            return
        self.turns.pass_over()
        if isinstance(struck.outcome, Landing):
            self.tree.next_key = max(self.tree.next_key, struck.outcome.key + 1)

    def has_settled(self, question: Call) -> bool:
        return False  # the tree hides its past, so only the players can answer

    def apply(self, observation: Observation) -> list[Call]:
        self._check(observation)
        calls = self._dispatch(observation)
        self._agreed &= self.finished
        self._is_named &= self.finished
        return calls

    def _check(self, observation: Observation) -> None:
        names = {getattr(observation, role, None) for role in ("player", "pays")}
        names.update(observation.reach.by if isinstance(observation, Played | Fell) else ())
        names.update(observation.by if isinstance(observation, seen.Unexplained) else ())
        if not names <= {*self.setup.players, None}:
            raise ValueError("that player is not in this game")
        if any((getattr(observation, n, 0) or 0) < 0 for n in ("count", "draw", "penalties")):
            raise ValueError("a count cannot be negative")

    def _dispatch(self, observation: Observation) -> list[Call]:  # noqa: C901
        match observation:
            case Played():
                return self._play(observation)
            case Fell() if self._counts(observation):
                return self._fall(observation)
            case Fell():
                self._fall_doubt = {}  # so that no more of this one counts either
            case seen.Adjusted(landing):
                return self._adjust(landing)
            case seen.TakenBack():
                return self._take_back(observation)
            case seen.TakenUp():
                return self._take_up()
            case seen.BeesSeen(keys):
                self.tree.see_bees(keys)
            case seen.TreeSeen():
                self._tree_seen(observation)
            case seen.TableSeen():
                self.surroundings = self.surroundings.as_seen(observation)
            case seen.DrawPileSeen(player, is_empty) if is_empty == bool(self.piles.draw[player]):
                return [self._pile_seen(player, is_empty=is_empty)]
            case seen.Unexplained() if not self.finished:
                return [self._unexplained(observation)]
            case seen.Recount():
                return [self._recount(observation)]
            case seen.Stop():
                self._stopped = True
                return [Call(CallType.ENDED, Said.STOPPED)]
            case seen.Agreed(is_unspoken=True):
                self._is_named = True
            case seen.Agreed() if self.finished:
                self._agreed = True
                return [Call(CallType.ENDED, Said.AGREED)]
        return []

    def _pile_seen(self, player: str, *, is_empty: bool) -> Call:
        if is_empty:
            self.piles.run_out(player)
            return Call(CallType.CORRECTED, Said.PILE_EMPTY, player)
        self.piles.recount(player, 1)
        return Call(CallType.CORRECTED, Said.PILE_NOT_EMPTY, player)

    def _unexplained(self, change: seen.Unexplained) -> Call:
        self.turns.lose_count()
        for player in change.by or self.turns.allowed:
            self.piles.may_have_placed(player)
        said = Said.ASK_CHANGED_WHILE_AWAY if change.while_away else Said.ASK_CHANGED
        return question(Topic.UNEXPLAINED, said)

    def _tree_seen(self, view: seen.TreeSeen) -> None:
        tree = self.tree
        tree.tin = view.tin
        tree.move(dict(view.poses))
        if view.is_set_up and self.turns.current is None:
            self.piles.set_aside += self.on_tree
            tree.stack, tree.was_joined = [], bool(view.found)
        for found in view.found:
            if not tree.card(found.key):
                tree.add(OnTree(found.key, found.card or USUALLY_THROWN, found.pose))
                self.piles.set_aside -= 1

    def _penalty(
        self, player: str, said: Said, reason: str, card: CardType | None, **facts: object
    ) -> Call:
        facts["standing"] = self.piles.charge(player, 1)
        return Call(CallType.PENALTY, said, player, card, reason, 1, facts=facts)

    def _play(self, played: Played) -> list[Call]:
        """Once the game has ended, a card counts only if the players say whose it was."""
        self._last_reach = None
        self._follow_the_decline(played)
        if self.finished and not (played.player and self.piles.draw[played.player]):
            return []
        # The camera's likeliest player whose turn it may be, and any foul or question about that.
        player, of_turn = self.turns.play(played)
        self._last_reach, self._second_try = played.reach, None
        self.piles.draw[player] -= 1
        self.piles.risk(player, played.risk)
        arm = Arm(played.reach.bearing, player, is_sure=played.player is not None)
        self.surroundings = self.surroundings.with_arm(arm)
        asked = self._doubts(played)
        if isinstance(played.outcome, Landing):
            call = self._land(player, played, played.outcome)
        else:
            said = Said.MISSED if played.outcome == Astray.MISSED else Said.DECLINED
            payer, reason = played.pays or player, str(played.outcome)
            call = self._penalty(payer, said, reason, played.card, by=player)
        if played.reach.is_unsure and not (played.player or played.pays):
            return [*asked, *self._of_anybody(call, player, played.reach.by)]
        is_asked = any(one.topic in (Topic.PLAYER, Topic.HAPPENED) for one in (*asked, *of_turn))
        if (played.is_unsure or is_asked) and not (played.player or played.is_named):
            self.piles.may_not_have_placed(player)
        if call.said == Said.DECLINED and not played.pays:
            self._declined = _Declined(player, played.card)
        return [*asked, *of_turn, call]

    def _of_anybody(self, call: Call, likeliest: str, by: tuple[str, ...]) -> list[Call]:
        """If its player is not known, a card is no penalty."""
        if call.type == CallType.PLACED:
            self.piles.may_not_have_placed(likeliest)
            for player in set(by) - {likeliest}:
                self.piles.may_have_placed(player)
            return [call]
        self.piles.charge(likeliest, -1)
        self.piles.draw[likeliest] += 1
        self._second_try = None
        return [question(Topic.PLAYER, Said.ASK_WHOSE_CARD, card=call.card)]

    def _follow_the_decline(self, played: Played) -> None:
        """If a card of its type is played next, its place may be seen to be empty only later."""
        last = self._declined
        if (
            last
            and played.outcome != Astray.DECLINED
            and (last.is_played_again or last.card == played.card)
        ):
            self._declined = replace(last, is_played_again=True)
        else:
            self._declined = None

    def _take_up(self) -> list[Call]:
        if self._declined is None:
            return []
        player, is_played_again = self._declined.player, self._declined.is_played_again
        self._declined = None
        facts = {"standing": self.piles.charge(player, -1)}
        self.piles.draw[player] += 1
        if not is_played_again:
            self.turns.take_back()
        return [Call(CallType.CORRECTED, Said.TAKEN_UP, player, count=-1, facts=facts)]

    def _doubts(self, played: Played) -> list[Call]:
        card, landing, asked = played.card, played.outcome, list[Call]()
        if not isinstance(landing, Landing):
            asked += [question(Topic.HAPPENED, Said.ASK_LOST, card=card)] * played.is_lost
        elif card is None:
            asked.append(question(Topic.CARD, Said.ASK_FACE_UNSEEN))
        elif played.is_a_guess:
            said = Said.ASK_NEW_DESIGN if played.is_a_new_design else Said.ASK_STILL_UNNAMED
            asked.append(question(Topic.CARD, said, card=card))
        else:
            if played.rival and not played.is_named:
                asked.append(question(Topic.CARD, Said.ASK_RIVAL, card=card, rival=played.rival))
            is_paid_for = placing.fault(card, landing, self.situation)
            if not (played.ruling or is_paid_for or (asked and landing.is_blind)):
                asked += placing.doubts(card, landing, self.situation)
        return [stored.call for stored in played.asked] or asked

    def _land(self, player: str, played: Played, landing: Landing) -> Call:
        card, situation, tree = played.card or USUALLY_THROWN, self.situation, self.tree
        ruling = played.ruling or (Ruling.LEGAL if played.is_a_guess else None)
        wrong = placing.fault(card, landing, situation, ruling)
        if found := tree.card(landing.key):  # the camera came upon it, and the players claim it
            tree.stack.remove(found)
            self.piles.set_aside += not found.illegal
        under = placing.slid_under(card, landing, situation)
        if under is None and not wrong:
            tree.cover(landing)
        tree.add(OnTree(landing.key, card, landing.pose, illegal=bool(wrong)), under)
        if card == CardType.BEES and played.is_named:
            tree.name_bees(landing.key)
        if not wrong:
            placed = self._placed(player, card, situation)
            self._last_rule = None if played.is_a_guess else self._last_rule
            return placed
        # A camera that saw nothing amiss cannot tell when the players' fault has been put right.
        is_seen = placing.fault(card, landing, situation) or placing.doubts(
            card, landing, situation
        )
        if is_seen and not (wrong.stands or self.setup.no_second_try or played.pays):
            self._second_try = _SecondTry(player, landing.key, card, situation)
        payer, rule = played.pays or player, situation.rule_for(card)
        return self._penalty(payer, wrong.said, str(wrong.reason), card, rule=rule, by=player)

    def _placed(self, player: str, card: CardType, situation: Situation) -> Call:
        self._rule_before, self._last_rule = self._last_rule, situation.rule_for(card)
        return Call(CallType.PLACED, Said.PLACED, player, card)

    def _came_with_last_card(self, fall: Fell) -> bool:
        return fall.with_card and fall.reach == self._last_reach

    def _counts(self, fall: Fell) -> bool:
        """Falls caused by the last card count, but not taking the tree down afterwards. Their heap
        may be spread long after, and then the cards that were in doubt count too."""
        is_told = fall.player or fall.is_counted or fall.no_fault
        if not self.finished or is_told or self._came_with_last_card(fall):
            return True
        is_soon = fall.after_s is not None and fall.after_s <= TEETER_S
        is_theirs = not fall.reach.by or self.turns.current in fall.reach.by
        in_doubt = max(self._fall_doubt.values(), default=0) if fall.is_more else 0
        was_in_doubt = in_doubt >= max(fall.count, 1)
        return ((is_soon and is_theirs) or was_in_doubt) and not self._stopped

    def _blame(self, fall: Fell) -> tuple[str, list[Call]]:
        if fall.player:
            return fall.player, []
        if fall.is_more and self._last_faller:
            return self._last_faller, []
        if self.turns.current and self._came_with_last_card(fall):
            return self.turns.current, []
        return self.turns.blame(fall)

    def _fall_doubts(self, fall: Fell, count: int, *, is_capped: bool) -> list[Call]:
        if fall.is_counted or fall.asked:
            return [stored.call for stored in fall.asked]
        if fall.perhaps >= WORTH_SPREADING and not fall.is_more:
            return [question(Topic.FALLEN, Said.ASK_TO_SPREAD, left=count + fall.perhaps)]
        if is_capped and not fall.is_more:
            said = Said.ASK_FALL_TOO_MANY
        elif fall.on_table is not None and fall.count >= COLLAPSE:
            said = Said.ASK_COLLAPSE
        elif fall.on_table not in (None, fall.count):
            said = Said.ASK_FALL_UNSEEN
        else:
            return []
        return [question(Topic.FALLEN, said, cards=count, left=fall.count, on_table=fall.on_table)]

    def _doubt_fall(self, fall: Fell, may_owe: dict[str, int]) -> None:
        """What is seen later of a fall takes the place of the earlier doubt."""
        if fall.perhaps or fall.may_be_a_miss:
            self.turns.lose_count()
        for player, cards in self._fall_doubt.items() if fall.is_more else ():
            self.piles.may_owe(player, -cards)
        self._fall_doubt, self._is_fall_counted = may_owe, fall.is_counted and fall.perhaps > 0
        for player, cards in may_owe.items():
            self.piles.may_owe(player, cards)

    def _widen_for(self, fall: Fell, player: str, count: int, asked: list[Call]) -> None:
        """A count that is asked about may be wrong either way, and the more so the larger it is."""
        if any(one.topic == Topic.BLAME for one in asked):
            self.piles.may_not_owe(player, count)
            for other in set(self.setup.players) - {player}:
                self.piles.may_owe(other, count)
        elif fall.on_table is not None and (asked or count >= WORTH_SPREADING):
            hidden = max(abs(fall.count - fall.on_table), count // 2, 1)
            self.piles.may_not_owe(player, min(hidden, count))
            self.piles.may_owe(player, hidden + self.on_tree * (count >= COLLAPSE) // 2)

    def _fall_of_anybody(self, fall: Fell) -> list[Call]:
        """Nobody is charged, and each who may have caused it may owe it all."""
        count = min(fall.count, self.on_tree)
        self.tree.drop(count, fall.gone)
        self.piles.set_aside += count
        cards = fall.count + (0 if fall.is_counted else fall.perhaps)
        self._doubt_fall(fall, dict.fromkeys(fall.reach.by or self.setup.players, cards))
        self._last_faller = None
        return [question(Topic.BLAME, Said.ASK_WHOSE_FALL)] if fall.count else []

    def _fall(self, fall: Fell) -> list[Call]:
        is_told = fall.player or fall.no_fault
        if fall.is_more and not fall.is_counted and self._is_fall_counted:
            return []
        if fall.reach.is_unsure and not (is_told or (fall.is_more and self._last_faller)):
            return self._fall_of_anybody(fall)
        player, asked = self._blame(fall)
        is_settled = fall.is_counted or fall.no_fault
        self._doubt_fall(fall, {} if is_settled else {player: fall.perhaps})
        if fall.may_be_a_miss and not is_settled:
            self.piles.may_have_placed(player)
        count = unpaid = fall.count
        if not fall.is_counted:
            paid = sum(card.illegal for card in self.tree.stack if card.key in fall.gone)
            unpaid = max(fall.count - paid, 0)
            count = unpaid if self.tree.was_joined else min(unpaid, self.on_tree)
        asked = [*self._fall_doubts(fall, count, is_capped=count < unpaid), *asked]
        if not is_settled:
            self._widen_for(fall, player, count, asked)
        self.piles.set_aside -= max(count - self.on_tree, 0)  # they were on the tree unseen
        self.tree.drop(count, fall.gone)
        if not count:
            self._last_faller = None if fall.perhaps and not fall.is_more else self._last_faller
            return asked
        if fall.no_fault:
            self.piles.set_aside += count
            return [*asked, Call(CallType.CORRECTED, Said.SET_ASIDE, count=count)]
        self.piles.risk(player, 0 if fall.is_counted else fall.risk)
        facts = {"standing": self.piles.charge(player, count)}
        if fall.is_more and player == self._last_faller:
            return [Call(CallType.CORRECTED, Said.MORE_FELL, player, count=count, facts=facts)]
        self._last_faller = player
        if self.setup.fall_ends_turn and player == self.turns.current:
            self.turns.end()
        return [*asked, Call(CallType.PENALTY, Said.FELL, player, None, "fell", count, facts=facts)]

    def _adjust(self, landing: Landing) -> list[Call]:
        retry, lying = self._second_try, self.tree.card(landing.key)
        self.tree.move({landing.key: landing.pose})
        if not (retry and lying and retry.key == landing.key):
            return []
        player, card = retry.player, retry.card
        if wrong := placing.fault(card, landing, retry.situation):
            if wrong.reason != Ruling.BEE:
                return []
            self._second_try = None
            return [Call(CallType.CORRECTED, Said.MOVED_ONTO_BEES, player, card)]
        self._second_try = None
        self.tree.drop(0, {landing.key})
        under = placing.slid_under(card, landing, retry.situation)
        self.tree.add(OnTree(landing.key, card, landing.pose), under)
        facts = {"standing": self.piles.charge(player, -1), "name": card}
        return [
            Call(CallType.CORRECTED, Said.PUT_RIGHT, player, count=-1, facts=facts),
            self._placed(player, card, retry.situation),
        ]

    def _take_back(self, taken: seen.TakenBack) -> list[Call]:
        """If it was called legal, the players have seen a fault that the camera has not."""
        card, player = self.tree.card(taken.key), self.turns.current
        if card is None or not (card.illegal or (taken.conceded and player)):
            return []
        self.tree.stack.remove(card)
        if card.illegal or player is None:
            return []
        if self._last_reach and self._last_reach.is_unsure:
            self.piles.draw[player] += 1
            return [question(Topic.PLAYER, Said.ASK_WHOSE_CARD, card=card.card)]
        self._last_rule = self._rule_before
        facts = {"standing": self.piles.charge(player, 1), "name": card.card}
        return [Call(CallType.CORRECTED, Said.CONCEDED, player, count=1, facts=facts)]

    def _recount(self, count: seen.Recount) -> Call:
        self.piles.recount(count.player, count.draw, count.penalties)
        said = Said.COUNTED_BOTH
        if count.penalties is None or count.draw is None:
            said = Said.COUNTED_DRAW if count.penalties is None else Said.COUNTED_PENALTIES
        facts = {"draw": count.draw, "penalties": count.penalties}
        return Call(CallType.CORRECTED, said, count.player, facts=facts)

"""A game of Arboretum in progress: observations in, calls with their reasons out."""

from dataclasses import dataclass
from types import MappingProxyType as Frozen

from treeferee.game.arboretum import announcing
from treeferee.game.arboretum import observations as seen
from treeferee.game.arboretum.cards import HAND_SIZE, RETAIL_SPECIES, Card
from treeferee.game.arboretum.observations import Discarded, Observation, Planted
from treeferee.game.arboretum.scoring import ScorePad, score
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.game.arboretum.table import Cell, Player, neighbours, species_in_play
from treeferee.game.arboretum.turns import DRAWS, Step, Turns
from treeferee.game.calls import Call, CallType, Topic, question
from treeferee.game.words import check_players, counted

Move = Planted | Discarded


@dataclass(frozen=True)
class Setup:
    players: tuple[str, ...]  # in turn order
    species: tuple[str, ...] = RETAIL_SPECIES  # all that the deck has, in score pad order
    show_paths: bool = False

    def __post_init__(self) -> None:
        check_players("Arboretum", self.players)


def _step(move: Move) -> Step:
    return Step.PLANT if isinstance(move, Planted) else Step.DISCARD


class Arboretum:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self._begin()

    def _begin(self) -> None:
        setup = self.setup
        self.turns = Turns(setup.players)
        self.cards: dict[int, Card] = {}
        self.grids: dict[str, dict[Cell, int]] = {name: {} for name in setup.players}
        self.piles: dict[str, list[int]] = {name: [] for name in setup.players}
        self.hands: dict[str, tuple[Card, ...]] = {}
        self.early: list[Move] = []  # out of turn; counted if still there when the turn comes
        self.told_cards: dict[int, Card] = {}
        self.told_hands: set[str] = set()
        self._owing: set[str] = set()  # a discard
        self._pulled: dict[int, tuple[str, int]] = {}  # from inside a pile: whose, and how deep
        self._disturbed_keys: set[int] = set()
        self._joining = False
        self._told_last = False

    def player(self, name: str) -> Player:
        return Player(
            name,
            {cell: self.cards[key] for cell, key in self.grids[name].items()},
            self.hands.get(name),
        )

    @property
    def pad(self) -> ScorePad:
        return score([self.player(name) for name in self.setup.players], self.setup.species)

    def snapshot(self) -> Snapshot:
        turns = self.turns
        return Snapshot(
            players=self.setup.players,
            species_in_play=species_in_play(len(self.setup.players)),
            cards=Frozen(dict(self.cards)),
            grids=Frozen({name: Frozen(dict(grid)) for name, grid in self.grids.items()}),
            piles=Frozen({name: tuple(pile) for name, pile in self.piles.items()}),
            hands=Frozen(dict(self.hands)),
            early=tuple(self.early),
            told_cards=Frozen(dict(self.told_cards)),
            told_hands=frozenset(self.told_hands),
            current=turns.current,
            has_moved=bool(turns.done),
            has_planted=Step.PLANT in turns.done,
            drawn=turns.drawn[turns.current],
            unplanted=turns.lacking_a_planting,
            disturbed=frozenset(self._disturbed_keys),
            most_drawn=DRAWS,
            may_be_over=bool(turns.done) if turns.last else turns.left == 1 and not turns.done,
            over=turns.over,
        )

    def apply(self, observation: Observation) -> list[Call]:
        if getattr(observation, "player", None) not in (None, *self.setup.players):
            raise ValueError("the observation is of a player who is not in this game")
        return [*self._dispatch(observation), *self._last_turn()]

    def _dispatch(self, observation: Observation) -> list[Call]:  # noqa: C901
        match observation:
            case Planted() | Discarded() if not self.turns.over:
                return self._move(observation)
            case seen.Drawn() if not self.turns.over:
                return self._draw(observation)
            case seen.Disturbed(key, removed) if not self.turns.over:
                return self._disturbed(key, "removed" if removed else "moved")
            case seen.PutBack(key):
                self._put_back(key)
            case seen.Swapped(player):
                return self._swap(player)
            case seen.Renamed(key, card, told) if told or key not in self.told_cards:
                self.told_cards |= {key: card} if told else {}
                return self._rename(key, card)
            case seen.DrawPile(left):
                self.turns.see_draw_pile(left=left)
            case seen.Joined():
                self._join(observation)
            case seen.Surveyed():
                return self._survey(observation)
            case seen.Cleared() if self.turns.current is None and not self.hands:
                self._begin()  # what lay there was the last game's
            case seen.Cleared() if not self.turns.over:
                return [question(Topic.CLEARED, "The cards have been cleared away. New game?")]
            case seen.Revealed(player, hand, told) if told or player not in self.told_hands:
                self.told_hands |= {player} if told else set()
                return self._reveal(player, hand)
            case seen.Ended():
                self.turns.over = True
            case seen.Doubt(topic, text):
                return [question(topic, text)]
        return []

    def _last_turn(self) -> list[Call]:
        told, self._told_last = self._told_last, self.turns.last
        if told and not self.turns.last:
            return [Call(CallType.CORRECTED, "The draw pile is back, so play goes on.")]
        if told or not self.turns.last:
            return []
        whose = f"{self.turns.current}'s" if self.turns.current and not self.turns.over else "the"
        return [
            Call(
                CallType.LAST_TURN,
                f"The draw pile is empty. This is {whose} last turn; then lay your hands face up.",
            )
        ]

    def _foul(self, player: str, reason: str, text: str, key: int | None = None) -> Call:
        return Call(
            CallType.FOUL, text, player, None if key is None else str(self.cards[key]), reason
        )

    def _fits(self, move: Planted) -> bool:
        grid = self.grids[move.player]
        return not grid or (
            move.cell is not None
            and move.cell not in grid
            and any(cell in grid for cell in neighbours(move.cell))
        )

    def _move(self, move: Move) -> list[Call]:
        player, turns, calls = move.player, self.turns, []
        self.cards[move.key] = move.card
        if isinstance(move, Planted) and not self._fits(move):
            if turns.unplanted[player]:
                text = (
                    f"Is {move.card.title} beside a hidden card of {player}'s? Please uncover it."
                )
                return [question(Topic.UNEXPLAINED, text)]
            return [
                self._foul(
                    player,
                    "not-adjacent",
                    f"{player} must plant {move.card.title} beside another card of their "
                    "arboretum.",
                    move.key,
                )
            ]
        if player in self._owing:
            self._owing.remove(player)  # once they plant again, it is too late to make up
            if isinstance(move, Discarded):
                return self._record(move)
        is_due = player == turns.current and _step(move) not in turns.done
        if isinstance(move, Planted) and turns.unplanted[player] and not is_due:
            turns.unplanted[player] -= 1
            return self._record(move)
        if turns.current is None or (self._joining and player != turns.current):
            self._joining &= turns.current is None
            turns.begin(player)
        elif turns.done == {Step.PLANT} and player == turns.after(turns.current):
            late = turns.current
            self._owing.add(late)
            turns.begin(player)
            calls = [self._foul(late, "missing-discard", f"{late} has not discarded.")]
        elif turns.done == {Step.DISCARD} and player == turns.after(turns.current):
            text = f"Did {turns.current} plant a card? None was seen. It counts once it shows."
            calls = [question(Topic.UNEXPLAINED, text)]
            turns.skip_to(player)
        if player != turns.current or _step(move) in turns.done:
            return self._out_of_turn(move)
        return calls + self._in_turn(move)

    def _out_of_turn(self, move: Move) -> list[Call]:
        player = move.player
        other_half = [m for m in self.early if m.player == player and _step(m) != _step(move)]
        self.early.append(move)
        if not other_half or player == self.turns.current:
            return [
                self._foul(
                    player,
                    "out-of-turn",
                    f"{player} has played {move.card.title} out of turn.",
                    move.key,
                )
            ]
        # A whole turn that nobody objects to means that the referee missed one.
        skipped = self.turns.current
        self.turns.skip_to(player)
        return [
            question(
                Topic.UNEXPLAINED, f"Did {skipped} finish their turn? Play goes on from {player}."
            ),
            *self._catch_up(),
        ]

    def _in_turn(self, move: Move) -> list[Call]:
        self.turns.take(_step(move))
        self._joining &= bool(self.turns.done)
        return [*self._record(move), *self._catch_up()]

    def _catch_up(self) -> list[Call]:
        for move in self.early:
            if (
                move.player == self.turns.current
                and _step(move) not in self.turns.done
                and not self.turns.over
            ):
                self.early.remove(move)
                return self._in_turn(move)
        return []

    def _on_table(self) -> list[int]:
        return [
            key
            for name in self.setup.players
            for key in (*self.grids[name].values(), *self.piles[name])
        ]

    def _record(self, move: Move) -> list[Call]:
        card, player = self.cards[move.key], move.player
        others, calls = [self.cards[key] for key in self._on_table()], []
        species, most = (
            {other.species for other in others},
            species_in_play(len(self.setup.players)),
        )
        if card in others:
            calls.append(
                question(
                    Topic.CARD,
                    f"Is that {card.title}? One is on the table already, "
                    "so one of them is misread.",
                )
            )
        elif card.species not in species and len(species) == most:
            calls.append(
                question(
                    Topic.CARD,
                    f"Is that {card.title}? It makes one species more than the {most} in play.",
                )
            )
        if isinstance(move, Planted):
            self.grids[player][move.cell or (0, 0)] = move.key
            paths = (
                f" {announcing.paths_so_far(self.player(player).grid)}"
                if self.setup.show_paths
                else ""
            )
            return [
                *calls,
                Call(CallType.PLANTED, f"{player} planted {card.title}.{paths}", player, str(card)),
            ]
        self.piles[player].append(move.key)
        left = f" {counted(self.turns.left, 'card')} left to draw." if self.turns.left else ""
        return [
            *calls,
            Call(CallType.DISCARDED, f"{player} discarded {card.title}.{left}", player, str(card)),
        ]

    def _draw(self, draw: seen.Drawn) -> list[Call]:
        for owner, pile in self.piles.items():
            if draw.key in pile:
                depth = pile.index(draw.key)
                pile.remove(draw.key)
                self.turns.drew_from_pile()
                if depth < len(pile) and not draw.unseen:
                    self._pulled[draw.key] = (owner, depth)
                    player = self.turns.current or owner
                    return [
                        self._foul(
                            player,
                            "inside-pile",
                            f"{self.cards[draw.key].title} was inside {owner}'s discard pile, "
                            "and only the top card may be drawn.",
                            draw.key,
                        )
                    ]
                return self._drew(draw.by, owner, self.cards[draw.key]) if draw.by else []
        return []

    def _drew(self, player: str, owner: str, card: Card) -> list[Call]:
        whose = "their own" if owner == player else f"{owner}'s"
        text = f"{player} drew {card.title} from {whose} pile."
        calls = [Call(CallType.DREW, text, player, str(card), source=owner)]
        self.turns.drawn[player] += 1
        if (count := self.turns.drawn[player]) > DRAWS:
            text = f"Has {player} drawn {count} cards? A turn has {DRAWS} draws."
            calls.append(question(Topic.DRAWS, text))
        return calls

    def _disturbed(self, key: int, how: str) -> list[Call]:
        """The grid keeps the card where it was planted, so the score never shows the foul."""
        self._disturbed_keys.add(key)
        owners = (name for name, grid in self.grids.items() if key in grid.values())
        return [
            self._foul(
                name,
                how,
                f"{name}'s {self.cards[key].title} has been {how}. "
                "Planted cards stay where they are.",
                key,
            )
            for name in owners
        ]

    def _put_back(self, key: int) -> None:
        self.early = [move for move in self.early if move.key != key]
        if key in self._pulled:
            owner, depth = self._pulled.pop(key)
            self.piles[owner].insert(depth, key)
            self.turns.returned_to_pile()

    def _swap(self, player: str) -> list[Call]:
        if len(self.grids[player]) != 1 or len(self.piles[player]) != 1:
            return []  # the players have since corrected one of the two
        (planted,), (discarded,) = self.grids[player].values(), self.piles[player]
        self.grids[player], self.piles[player] = {(0, 0): discarded}, [planted]
        return [
            Call(
                CallType.CORRECTED,
                f"{player} planted {self.cards[discarded].title} and discarded "
                f"{self.cards[planted].title}, not the other way round.",
                player,
            )
        ]

    def _rename(self, key: int, card: Card) -> list[Call]:
        old, self.cards[key] = self.cards.get(key), card
        if old is None or old == card or key not in self._on_table():
            return []
        text = f"The card called {old.title} is {card.title}."
        return [Call(CallType.CORRECTED, text, card=str(card))]

    def _join(self, joined: seen.Joined) -> None:
        self.cards |= {key: card for _, key, card in joined.grid} | dict(joined.pile)
        self.grids[joined.player] = {cell: key for cell, key, _ in joined.grid}
        self.piles[joined.player] = [key for key, _ in joined.pile]
        self.turns.left, self._joining = None, True  # the piles' depths cannot be seen

    def _survey(self, survey: seen.Surveyed) -> list[Call]:
        """What lies on the table counts, whatever was made of the moves."""
        player, before = survey.player, self.player(survey.player).grid
        self.cards |= {key: card for _, key, card in survey.grid if key not in self.told_cards}
        self.grids[player] = {cell: key for cell, key, _ in survey.grid}
        changes = announcing.differences(before, self.player(player).grid)
        text = f"{player}'s arboretum is scored as it lies: {changes}."
        calls = [Call(CallType.CORRECTED, text, player), *announcing.scoring_calls(self.pad)]
        return calls if changes else []

    def _reveal(self, player: str, hand: tuple[Card, ...]) -> list[Call]:
        again = len(self.hands) == len(self.setup.players)
        if self.hands.get(player) == hand:
            return []
        self.hands[player], self.turns.over = hand, True
        calls = [
            Call(CallType.CORRECTED, f"{player}'s hand has changed. The scoring again:", player)
        ] * again
        if len(hand) != HAND_SIZE:
            calls.append(
                question(
                    Topic.HAND,
                    f"Is that all of {player}'s hand? "
                    f"{counted(len(hand), 'card')} of {HAND_SIZE} could be read.",
                )
            )
        return [*calls, *announcing.scoring_calls(self.pad)]

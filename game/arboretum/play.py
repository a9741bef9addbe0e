"""A game of Arboretum in progress: observations in, calls with their reasons out.

The score comes from the board alone. The turn order adds remarks, and changes no card.
"""

from dataclasses import dataclass, replace
from types import MappingProxyType as Frozen

from treeferee.game.arboretum import checks
from treeferee.game.arboretum import observations as seen
from treeferee.game.arboretum.board import Board
from treeferee.game.arboretum.cards import RETAIL_SPECIES, Card
from treeferee.game.arboretum.observations import Discarded, Move, Observation, Planted
from treeferee.game.arboretum.order import Order
from treeferee.game.arboretum.paths import best_paths
from treeferee.game.arboretum.said import Said
from treeferee.game.arboretum.scoring import ScorePad, score
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.game.arboretum.table import species_in_play
from treeferee.game.arboretum.turns import DRAWS, End, Step, Turns
from treeferee.game.calls import Call, CallType, Topic, question
from treeferee.game.ledger import Stage
from treeferee.game.words import check_players


@dataclass(frozen=True)
class Setup:
    players: tuple[str, ...]  # in turn order
    species: tuple[str, ...] = RETAIL_SPECIES  # all that the deck has, in score pad order
    show_paths: bool = False

    def __post_init__(self) -> None:
        check_players("Arboretum", self.players)


class Arboretum:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self._begin()

    def _begin(self) -> None:
        self.board, self.turns = Board(self.setup.players), Turns(self.setup.players)
        self._order = Order(self.turns)
        self._pulled: dict[int, tuple[str, int, str | None]] = {}  # whose pile, how deep, by whom
        self._disturbed: set[int] = set()
        self._failed_checks: list[Call] = []
        self._struck: set[Card] = set()  # the camera calls these again if they stay on the table

    @property
    def pad(self) -> ScorePad:
        return score([self.board.player(name) for name in self.setup.players], self.setup.species)

    @property
    def stage(self) -> Stage:
        if len(self.board.hands) == len(self.setup.players):
            return Stage.SCORED
        return Stage.REVEALING if self.turns.over else Stage.PLAYING

    def snapshot(self) -> Snapshot:
        board, turns = self.board, self.turns
        early = {move.key for move in self._order.early}
        grids = {
            name: Frozen({cell: key for cell, key in grid.items() if key not in early})
            for name, grid in board.grids.items()
        }
        piles = {name: [k for k in pile if k not in early] for name, pile in board.piles.items()}
        return Snapshot(
            players=self.setup.players,
            species_in_play=species_in_play(len(self.setup.players)),
            cards=Frozen(dict(board.cards)),
            grids=Frozen(grids),
            piles=Frozen({name: tuple(pile) for name, pile in piles.items()}),
            hands=Frozen(dict(board.hands)),
            early=tuple(self._order.early),
            told_cards=Frozen({key: board.cards[key] for key in board.told}),
            read_as=Frozen(dict(board.read_as)),
            told_hands=frozenset(board.told_hands),
            current=turns.current,
            has_moved=bool(turns.done),
            has_planted=Step.PLANT in turns.done,
            drawn=turns.drawn[turns.current],
            unplanted=turns.lacking_a_planting,
            disturbed=frozenset(self._disturbed),
            most_drawn=DRAWS,
            may_be_over=bool(turns.done) if turns.last else turns.left == 1 and not turns.done,
            over=turns.over,
        )

    def pass_over(self, struck: Observation) -> None:
        if isinstance(struck, Move):
            self.board.cards.setdefault(struck.key, struck.card)
            self._order.note_struck(struck)
            self._struck.add(struck.read_as or self.board.cards[struck.key])

    def has_settled(self, question: Call) -> bool:
        if question.said in checks.AT_THE_END:
            return question not in self._failed_checks
        if question.said in (Said.ASK_NO_PLANTING, Said.ASK_TURN_UNSEEN):
            return question.player not in self.turns.lacking_a_planting
        if question.said == Said.ASK_NO_DISCARD and question.player:
            return not self.turns.missed[question.player, Step.DISCARD]
        if question.said == Said.ASK_HOLDS:
            return question.player in self.board.told_hands
        if question.said == Said.ASK_BESIDE_HIDDEN:
            return question.key in self.board.on_table
        is_of_the_camera = question.said in (Said.ASK_HARD_TO_READ, Said.ASK_BESIDE)
        return is_of_the_camera and question.key in self.board.told

    def apply(self, observation: Observation) -> list[Call]:
        names = {getattr(observation, role, None) for role in ("player", "by")}
        if not names <= {None, *self.setup.players}:
            raise ValueError("that player is not in this game")
        was_last, failed = self.turns.last, self._failed_checks
        calls = self._dispatch(observation)
        self._failed_checks = list(checks.at_the_end(self.board))
        asked = [check for check in self._failed_checks if check not in failed]
        return [*asked, *calls, *([] if was_last else self._last_turn())]

    def _dispatch(self, observation: Observation) -> list[Call]:  # noqa: C901
        board, turns = self.board, self.turns
        match observation:
            case Planted() | Discarded() if observation.key not in board.on_table:
                return self._move(observation)
            case seen.Drawn() if not turns.over:
                return self._draw(observation)
            case seen.Disturbed(key, removed) if not turns.over:
                return self._disturb(key, "removed" if removed else "moved")
            case seen.PutBack(key):
                self._put_back(key)
            case seen.Swapped(player) if cards := board.swap_first_cards(player):
                facts = dict(zip(("planted", "discarded"), cards, strict=True))
                return [Call(CallType.CORRECTED, Said.SWAPPED, player, facts=facts)]
            case seen.Renamed(key, card):
                return self._rename(key, card)
            case seen.DrawPile(left):
                was_last = turns.last
                turns.see_draw_pile(left=left)
                return [Call(CallType.CORRECTED, Said.PILE_IS_BACK)] * (was_last and not turns.last)
            case seen.Joined():
                board.join(observation)
                turns.left, self._order.is_joining = None, True  # the piles' depths cannot be seen
            case seen.Surveyed() | seen.Restated():
                return self._as_it_lies(observation)
            case seen.Cleared() if turns.current is None and not board.hands:
                self._begin()  # what lay there was the last game's
            case seen.Cleared() if not turns.over:
                return [question(Topic.CLEARED, Said.ASK_CLEARED)]
            case seen.Revealed(player, _, told) if told or player not in board.told_hands:
                return self._reveal(observation)
            case seen.Ended(told) if turns.end != End.CERTAIN:
                turns.end = End.CERTAIN if told else End.CARDS_LAID_DOWN
                return [Call(CallType.ENDED, Said.ENDED)] * told
            case seen.PlayOn() if turns.over:
                board.hands, board.told_hands = {}, set()
                turns.play_on()
                return [Call(CallType.CORRECTED, Said.PLAY_ON)]
            case seen.Doubt():
                return [checks.of_a_doubt(observation)]
        return []

    def _last_turn(self) -> list[Call]:
        if not self.turns.last:
            return []
        said = Said.LAST_TURN if self.turns.over else Said.LAST_TURN_OF
        return [Call(CallType.LAST_TURN, said, facts={"whose": self.turns.current})]

    def _foul(self, said: Said, reason: str, player: str, key: int, **facts: object) -> Call:
        card = str(self.board.cards[key])
        return Call(CallType.FOUL, said, player, card, reason, key=key, facts=facts)

    def _move(self, move: Move) -> list[Call]:
        has_place = self.board.lay(move)
        move = replace(move, card=self.board.cards[move.key])
        calls = []
        if isinstance(move, Planted) and not has_place:
            calls = self._without_a_place(move)
        else:
            for one in self._order.fit(move):
                calls += [one] if isinstance(one, Call) else self._called(one)
        if move.told or move.card not in self._struck:
            return calls
        self._struck.remove(move.card)
        return [
            replace(call, facts={**call.facts, "was_struck": True})
            if call.key == move.key and not call.topic
            else call
            for call in calls
        ]

    def _without_a_place(self, move: Planted) -> list[Call]:
        player, card, key = move.player, str(move.card), move.key
        self._order.note_attempt(move)
        if move.cell is not None:
            return [question(Topic.PLACE, Said.ASK_PLACE_TAKEN, player, card, key)]
        if self.turns.missed[player, Step.PLANT]:
            return [question(Topic.PLACE, Said.ASK_BESIDE_HIDDEN, player, card, key)]
        return [self._foul(Said.NOT_ADJACENT, "not-adjacent", player, key)]

    def _called(self, move: Move) -> list[Call]:
        player, card = move.player, str(self.board.cards[move.key])
        if isinstance(move, Planted):
            paths = best_paths(self.board.player(player).grid) if self.setup.show_paths else None
            call = Call(CallType.PLANTED, Said.PLANTED, player, card, facts={"paths": paths})
        else:
            facts = {"left": self.turns.left}
            call = Call(CallType.DISCARDED, Said.DISCARDED, player, card, facts=facts)
        return [*checks.of_a_new_card(self.board, move.key), replace(call, key=move.key)]

    def _draw(self, draw: seen.Drawn) -> list[Call]:
        if (owner := self.board.discarder(draw.key)) is None:
            return []
        pile, player = self.board.piles[owner], draw.by or self.turns.current
        depth, count = pile.index(draw.key), self.turns.drew_from_pile(player)
        pile.remove(draw.key)
        calls = []
        if depth < len(pile) and not draw.unseen:
            self._pulled[draw.key] = (owner, depth, player)
            foul = (Said.INSIDE_PILE, "inside-pile", self.turns.current or owner, draw.key)
            calls.append(self._foul(*foul, owner=owner))
        elif draw.by:
            said = Said.DREW_OWN if owner == draw.by else Said.DREW
            card = str(self.board.cards[draw.key])
            calls.append(Call(CallType.DREW, said, draw.by, card, source=owner))
        if count > DRAWS:
            calls.append(question(Topic.DRAWS, Said.ASK_TOO_MANY_DRAWS, player, drawn=count))
        return calls

    def _disturb(self, key: int, how: str) -> list[Call]:
        """The board keeps the card where it was planted, so the score never shows the foul."""
        self._disturbed.add(key)
        owner = self.board.planter(key)
        return [self._foul(Said.DISTURBED, how, owner, key)] if owner else []

    def _put_back(self, key: int) -> None:
        if self._order.put_back(key):
            self.board.take_away(key)
        if key in self._pulled:
            owner, depth, player = self._pulled.pop(key)
            self.board.piles[owner].insert(depth, key)
            self.turns.returned_to_pile(player)

    def _rename(self, key: int, card: Card) -> list[Call]:
        old = self.board.cards.get(key)
        self.board.read(key, card)
        if old == self.board.cards.get(key) or key not in self.board.on_table:
            return []
        return [Call(CallType.CORRECTED, Said.RENAMED, card=str(card), key=key, facts={"old": old})]

    def _as_it_lies(self, view: seen.Surveyed | seen.Restated) -> list[Call]:
        """What lies on the table counts, whatever was made of the moves."""
        player, before = view.player, self.board.player(view.player).grid
        if isinstance(view, seen.Surveyed):
            self.board.survey(view)
        else:
            self.board.restate(view)
        if (now := self.board.player(player).grid) == before:
            return []
        facts = {"before": before, "now": now}
        return [Call(CallType.CORRECTED, Said.SURVEYED, player, facts=facts), *self._scoring()]

    def _reveal(self, shown: seen.Revealed) -> list[Call]:
        board, player, was_scored = self.board, shown.player, self.stage == Stage.SCORED
        board.told_hands |= {player} if shown.told else set()
        before = board.hands.get(player)
        calls = [Call(CallType.HAND, Said.HAND_TOLD, player)] if shown.told else []
        if before == shown.hand:
            return calls
        board.hands[player], self.turns.end = shown.hand, End.CERTAIN
        if before is not None and (shown.told or was_scored):
            facts = {"before": before, "now": shown.hand}
            calls = [Call(CallType.CORRECTED, Said.HAND_CHANGED, player, facts=facts)]
        return calls + self._scoring()

    def _scoring(self) -> list[Call]:
        """Species by species, as the score pad has it. Nothing until every hand is known."""
        pad, calls = self.pad, []
        for species, right in (pad.rights or {}).items():
            holders = (one for one in pad.scores if one.player.name in right.holders)
            paths = {one.player.name: one.paths.get(species) for one in holders}
            facts = {"species": species, "right": right, "scorers": paths}
            calls.append(Call(CallType.SCORING, Said.SPECIES, facts=facts))
        return calls

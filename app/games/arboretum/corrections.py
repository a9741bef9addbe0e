"""What players can change in a game of Arboretum, and the answers to its questions."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

import msgspec

from treeferee.errors import InputError
from treeferee.game.arboretum import observations as seen
from treeferee.game.arboretum.cards import HAND_SIZE, Card
from treeferee.game.arboretum.observations import Discarded, Move, Observation, Planted
from treeferee.game.arboretum.play import Arboretum
from treeferee.game.arboretum.said import Said
from treeferee.game.arboretum.table import Cell, neighbours
from treeferee.game.arboretum.turns import End as WhyOver
from treeferee.game.calls import Call, CallType, Topic
from treeferee.game.entries import Correction, Entry
from treeferee.game.ledger import Ledger
from treeferee.game.phrases import joined, phrase
from treeferee.games.parts import Edit, Json, MoveEdit, answer, checked, new_key
from treeferee.typed.cards import parse_card
from treeferee.wording.arboretum import place_of


class CardEdit(MoveEdit, tag="card"):
    player: str | None = None
    card: str | None = None
    kind: Literal["planted", "discarded"] | None = None
    cell: Cell | None = None


class LyingEdit(Edit, tag="lying"):
    """For a card that lay there when the camera came, or that it found only at the end."""

    key: int
    card: str | None = None
    cell: Cell | None = None
    is_there: bool = True


class HandEdit(Edit, tag="hand"):
    player: str
    cards: Annotated[list[str], msgspec.Meta(max_length=80)]


class End(Edit, tag="end"):
    pass


class PlayOn(Edit, tag="play-on"):
    pass


AnyEdit = CardEdit | LyingEdit | HandEdit | End | PlayOn


def _kind(move: Move) -> str:
    return "planted" if isinstance(move, Planted) else "discarded"


class ArboretumCorrections:
    def __init__(self, ledger: Ledger[Observation, Arboretum]) -> None:
        self._ledger = ledger

    def _move_of(self, key: int | None) -> int | None:
        moves = reversed(self._ledger.standing.items())
        return next((at for at, m in moves if isinstance(m, Move) and m.key == key), None)

    def subject(self, position: int, call: Call) -> int:
        """A card that was played early is called only when its turn comes."""
        is_own = getattr(self._ledger.record.observations[position], "key", None) == call.key
        if is_own or call.type not in (CallType.PLANTED, CallType.DISCARDED):
            return position
        return position if (move := self._move_of(call.key)) is None else move

    def _swapped(self, player: str) -> dict[int, Move]:
        """A player's first two moves as they really were, if they were seen the wrong way round."""
        if player not in self._ledger.state.board.swapped:
            return {}
        standing = self._ledger.standing.items()
        moves = [(at, m) for at, m in standing if isinstance(m, Move) and m.player == player]
        cards = self._ledger.state.board.cards
        return {
            at: Discarded(player, m.key, cards[m.key], told=True, read_as=cards[m.key])
            if isinstance(m, Planted)
            else Planted(player, m.key, cards[m.key], (0, 0), told=True, read_as=cards[m.key])
            for at, m in moves[:2]
        }

    def _cell(self, move: Move) -> Cell | None:
        """Where it lies now, which the last look at the table may have changed."""
        return self._ledger.state.board.cell_of(move.player, move.key)

    def details(self, position: int) -> Json | None:
        move = self._ledger.record.observations[position]
        if not isinstance(move, Move):
            return None
        move = self._swapped(move.player).get(position, move)
        return {
            "do": "card",
            "key": move.key,
            "player": move.player,
            "card": str(self._ledger.state.board.cards.get(move.key, move.card)),
            "kind": _kind(move),
            "cell": self._cell(move),
        }

    def remark(self, position: int) -> str:
        ledger = self._ledger
        move, board = ledger.record.observations[position], ledger.state.board
        if not isinstance(move, Move):
            return ""
        made = ledger.struck_calls if position in ledger.record.struck else ledger.calls
        calls = ((at, call) for at, calls in made.items() for call in calls if call.key == move.key)
        if any(self.subject(at, call) == position for at, call in calls):
            return ""
        card, player = board.cards.get(move.key, move.card).title, move.player
        if any(early.key == move.key for early in ledger.state.snapshot().early):
            return phrase(
                "{player} played {card} early. It is called when their turn comes.",
                player=player,
                card=card,
            )
        if move.key in board.on_table:
            return phrase("{player}'s {card} counts where it lies.", player=player, card=card)
        return phrase(
            "{player}'s {card} has no place on the table, so it does not count.",
            player=player,
            card=card,
        )

    def _change(self, label: str, key: int | None) -> list[Json]:
        move = self._move_of(key)
        if move is not None:
            return [answer(label, form={"open": "change", "position": move})]
        is_planted = key is not None and self._ledger.state.board.planter(key)
        return [answer(label, form={"open": "lying", "key": key})] if is_planted else []

    def _answers_to_twice(self, question: Call) -> list[Json]:
        answers = [
            answer(phrase("{player}'s hand", player=name), form={"open": "hand", "player": name})
            for name in question.facts["held"]
        ]
        board, planters = self._ledger.state.board, [name for name, _ in question.facts["planted"]]
        for name, key in question.facts["planted"]:
            cell = board.cell_of(name, key) if planters.count(name) > 1 else None
            place = cell and place_of(board.player(name).grid, cell)
            label = joined([phrase("{player}'s planted card", player=name), place], ", ")
            answers += self._change(label, key)
        return [*answers, answer(phrase("Leave it"))]

    def _answers_to_a_gap(self, position: int, question: Call) -> list[Json]:
        """What was missed goes before the first card of the turn that followed it."""
        first = self._move_of(question.key)
        add = {
            "open": "add",
            "before": position if first is None else first,
            "player": question.player,
            "kind": "discarded" if question.said == Said.ASK_NO_DISCARD else "planted",
        }
        if question.said == Said.ASK_IN_PIECES:
            return [answer(phrase("No")), answer(phrase("Add the card"), form=add)]
        return [answer(phrase("Play on")), answer(phrase("Add their move"), form=add)]

    def answers(self, position: int, question: Call) -> list[Json]:
        doubt = self._ledger.record.observations[position]
        key = getattr(doubt, "key", None) if question.key is None else question.key
        player = question.player or getattr(doubt, "player", None)
        match question.topic:
            case Topic.HAND:
                retype = answer(phrase("No, change it"), form={"open": "hand", "player": player})
                return [answer(phrase("Yes")), retype]
            case Topic.TWICE:
                return self._answers_to_twice(question)
            case Topic.CLEARED:
                return [
                    answer(phrase("Play on")),
                    answer(phrase("New game"), form={"open": "new-game"}),
                ]
            case Topic.DRAWS if isinstance(doubt, seen.Drawn):
                strike = {"do": "strike", "position": position}
                return [answer(phrase("Play on")), answer(phrase("That one was not drawn"), strike)]
            case Topic.DRAWS:
                return [answer(phrase("Play on"))]
            case Topic.PLACE:
                return [answer(phrase("Play on")), *self._change(phrase("Show where it is"), key)]
            case Topic.UNEXPLAINED:
                return self._answers_to_a_gap(position, question)
        answers, move = [answer(phrase("Yes"))], self._move_of(key)
        if (rival := getattr(doubt, "rival", None)) and move is not None:
            rename = {"do": "card", "position": move, "card": str(rival)}
            answers.append(answer(phrase("It is {card}", card=rival.title), rename))
        return answers + self._change(phrase("No, change it"), key)

    def _card(self, text: str) -> Card:
        return parse_card(text, self._ledger.state.setup.species)

    def _free_cell(self, player: str, key: int, cell: Cell | None) -> Cell:
        """It is held against the arboretum as it lies now, since that is what the players see."""
        grid = self._ledger.state.board.grids[player]
        taken = {place for place, other in grid.items() if other != key}
        if not taken:
            return cell or (0, 0)
        if cell is None:
            raise InputError("tap the place where it was planted")
        if cell in taken or not taken.intersection(neighbours(cell)):
            raise InputError("choose a free place beside another card")
        return cell

    def _move(self, edit: CardEdit, old: Move | None) -> Move:
        board = self._ledger.state.board
        player, kind = edit.player or (old and old.player), edit.kind or (old and _kind(old))
        card = self._card(edit.card) if edit.card else old and board.cards[old.key]
        if not (player in board.grids and player and card and kind):
            raise InputError("say who played which card")
        key = old.key if old else new_key(self._ledger)
        read_as = board.read_as.get(key) if key in board.told else board.cards.get(key)
        if kind == "discarded":
            return Discarded(player, key, card, told=True, read_as=read_as)
        if isinstance(old, Planted) and old.player == player and edit.cell is None:
            cell = self._cell(old) or old.cell
        else:
            cell = self._free_cell(player, key, edit.cell)
        return Planted(player, key, card, cell, told=True, read_as=read_as)

    def _moves(self, edit: CardEdit) -> list[Entry[Any]]:
        """To change one of two cards that were swapped settles which was which for both."""
        old: Move | None = edit.old(self._ledger, Move)
        pair = self._swapped(old.player) if old else {}
        if edit.position not in pair:
            return [edit.entry(self._move(edit, old))]
        pair[edit.position] = self._move(edit, pair[edit.position])
        return [Correction(at, move) for at, move in pair.items()]

    def _restated(self, edit: LyingEdit) -> seen.Restated:
        board = self._ledger.state.board
        if (player := board.planter(edit.key)) is None:
            raise InputError("that card is no longer there")
        card = self._card(edit.card) if edit.card else board.cards[edit.key]
        cell = board.cell_of(player, edit.key)
        cell = self._free_cell(player, edit.key, edit.cell) if edit.cell else cell
        return seen.Restated(player, edit.key, card, cell if edit.is_there else None)

    def _hand(self, edit: HandEdit) -> seen.Revealed:
        hand = tuple(sorted({self._card(text) for text in edit.cards}))
        if len(hand) > 2 * HAND_SIZE:
            raise InputError(phrase("a hand has {number} cards", number=HAND_SIZE))
        return seen.Revealed(edit.player, hand, told=True)

    def entries_for(self, edit: Json) -> list[Entry[Any]]:
        turns = self._ledger.state.turns
        match change := checked(edit, AnyEdit):
            case CardEdit():
                return self._moves(change)
            case LyingEdit():
                return [self._restated(change)]
            case HandEdit():
                return [self._hand(change)]
            case End():
                return [] if turns.end == WhyOver.CERTAIN else [seen.Ended(told=True)]
        return [seen.PlayOn()] if turns.over else []

    def basis(self, edit: Json) -> object:
        """What the camera has read since is no reason to refuse the players' word."""
        game = self._ledger.state
        board = game.board
        told_hands = {name: board.hands[name] for name in board.told_hands}
        match change := checked(edit, AnyEdit):
            case HandEdit():
                return game.turns.over, told_hands.get(change.player)
            case LyingEdit(key=key) if key in board.told:
                return board.cards[key], [board.cell_of(name, key) for name in board.grids]
            case PlayOn():
                return told_hands
        return None

    def doubts(self, trial: Ledger[Any, Any], shown: Ledger[Any, Any]) -> Iterable[str]:
        return ()  # a table that cannot be is asked about by the rules

"""What is said aloud in a game of Arboretum."""

from collections.abc import Iterator

from treeferee.game import words
from treeferee.game.arboretum.cards import species_title
from treeferee.game.arboretum.observations import Observation
from treeferee.game.arboretum.play import Arboretum
from treeferee.game.arboretum.turns import DRAWS
from treeferee.game.calls import Call, CallType
from treeferee.game.ledger import Ledger
from treeferee.game.phrases import joined, phrase
from treeferee.games.arboretum.page import whose_turn
from treeferee.games.parts import CHIME, Spoken, in_brief
from treeferee.wording.arboretum import left_to_draw, paths_so_far, place_of
from treeferee.wording.calls import sentence

COUNTED_AT = (10, 5, 2)  # cards left to draw


class ArboretumNarrator:
    hesitation_s = 45.0

    def __init__(self, ledger: Ledger[Observation, Arboretum]) -> None:
        self._ledger, self._left = ledger, ledger.state.turns.left

    def _count(self) -> Iterator[Spoken]:
        """A turn takes two cards, so the pile may pass a number without ever holding it."""
        before, left = self._left, self._ledger.state.turns.left
        self._left = left
        if before and left and any(left <= mark < before for mark in COUNTED_AT):
            yield Spoken(left_to_draw(left))

    def _species(self, call: Call) -> Iterator[Spoken]:
        """With the totals so far. One in which nobody scores is skipped."""
        species, pad = call.facts["species"], self._ledger.state.pad
        scored = [
            phrase("{player} scores {points}", player=name, points=words.points(path.points))
            for name, path in call.facts["scorers"].items()
            if path
        ]
        if scored and species in pad.species:
            so_far = pad.species[: pad.species.index(species) + 1]
            totals = [
                joined([one.player.name, str(sum(one.earned(name) for name in so_far))])
                for one in pad.scores
            ]
            told = phrase(
                "{species}: {scores}. That makes {totals}.",
                species=species_title(species),
                scores=words.listed(scored),
                totals=joined(totals, ", "),
            )
            yield Spoken(told, is_scoring=True)

    def brief(self, call: Call) -> Iterator[Spoken]:
        if call.type in (CallType.PLANTED, CallType.DISCARDED):
            yield Spoken(sentence(call)) if call.facts.get("was_struck") else CHIME
            yield from self._count()
            if call.facts.get("paths") is not None:
                yield Spoken(paths_so_far(call.facts["paths"]), is_aside=True)
        elif call.type == CallType.SCORING:
            yield from self._species(call)
        elif call.type != CallType.DREW:
            yield from in_brief(call, self)

    def _place(self, player: str, key: int | None) -> str:
        board = self._ledger.state.board
        cell = board.cell_of(player, key)
        place = cell and place_of(board.player(player).grid, cell)
        return phrase("It lies {place}.", place=place) if place else ""

    def more_about(self, call: Call) -> tuple[str, str]:
        if call.type not in (CallType.PLANTED, CallType.DISCARDED) or not call.player:
            return "", ""
        turns, drew = self._ledger.state.turns, ""
        unseen = DRAWS - turns.drawn[call.player]
        if call.player == turns.current and len(turns.done) == 1 and unseen > 0:
            drew = phrase(
                "{player} drew {cards} from the draw pile.",
                player=call.player,
                cards=words.cards(unseen),
            )
        return drew, self._place(call.player, call.key)

    def reminder(self) -> str:
        return joined([whose_turn(self._ledger.state), "."], "")

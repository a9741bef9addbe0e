"""What is said aloud in a game of Arboretum."""

from collections.abc import Iterator

from treeferee.game import words
from treeferee.game.arboretum.cards import species_title
from treeferee.game.arboretum.observations import Observation
from treeferee.game.arboretum.play import Arboretum
from treeferee.game.arboretum.said import Said
from treeferee.game.arboretum.turns import DRAWS
from treeferee.game.calls import Call, CallType, Topic
from treeferee.game.ledger import Ledger
from treeferee.game.phrases import joined, phrase
from treeferee.games.arboretum.page import whose_turn
from treeferee.games.parts import CHIME, Spoken, in_brief
from treeferee.wording.arboretum import left_to_draw, paths_so_far, place_of
from treeferee.wording.calls import sentence

COUNTED_AT = (10, 5, 2)  # cards left to draw
# A question is spoken as something to do, after which the table is read again.
_ON_THE_TABLE = {
    phrase("I cannot read that card. Lay it flat, with its corners showing."): (
        Said.ASK_HARD_TO_READ,
        Said.ASK_ON_TABLE_ALREADY,
        Said.ASK_SPECIES_TOO_MANY,
        Said.ASK_TWICE,
    ),
    phrase("straighten your cards, so that I can see each one."): (
        Said.ASK_BESIDE,
        Said.ASK_BESIDE_HIDDEN,
        Said.ASK_REARRANGED,
        Said.ASK_PLACE_TAKEN,
        Said.ASK_IN_PIECES,
    ),
    phrase("plant a card, or uncover the one that you planted."): (Said.ASK_NO_PLANTING,),
    phrase("discard a card, or uncover your pile."): (Said.ASK_NO_DISCARD, Said.ASK_TURN_UNSEEN),
    phrase("count your hand. After your turn it has seven cards."): (
        Said.ASK_TOO_FEW_DRAWS,
        Said.ASK_TOO_MANY_DRAWS,
    ),
    phrase("lay your seven cards apart, face up."): (Said.ASK_HOLDS, Said.ASK_HAND_SIZE),
    phrase("The cards are gone. Lay them back, or deal again."): (Said.ASK_CLEARED,),
}
TO_DO = {said: words for words, questions in _ON_THE_TABLE.items() for said in questions}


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
        elif call.said in TO_DO:
            player = call.player or self._ledger.state.turns.current
            is_about_a_card = call.topic in (Topic.CARD, Topic.TWICE, Topic.CLEARED)
            to_do = joined([not is_about_a_card and player, TO_DO[Said(call.said)]], ": ")
            yield Spoken(to_do)
        elif call.type != CallType.DREW:
            yield from in_brief(call)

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

    def reminder(self, *, for_learners: bool) -> str:
        return joined([whose_turn(self._ledger.state), "."], "")

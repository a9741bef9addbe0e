"""What each game supplies, and the helpers that their corrections share."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import msgspec

from treeferee.errors import InputError
from treeferee.game.calls import Call, CallType, Said
from treeferee.game.entries import Correction, Entry, Insertion
from treeferee.game.ledger import Ledger
from treeferee.game.phrases import Phrase
from treeferee.game.settings import GameSettings
from treeferee.referee.loop import Referee
from treeferee.referee.report import Presenter
from treeferee.vision.decks.deck import Deck
from treeferee.wording.calls import sentence

Json = dict[str, Any]
Refereeing = tuple[Referee[Any, Any], Presenter]


class Corrections(Protocol):
    def details(self, position: int) -> Json | None:
        """What the page needs to offer changes to an observation, if it can be changed."""

    def subject(self, position: int, call: Call) -> int:
        """The observation that a call is about, which may be older than the one that led to it."""

    def answers(self, position: int, question: Call) -> list[Json]: ...

    def entries_for(self, edit: Json) -> list[Entry[Any]]:
        """What an edit from the page adds to the ledger."""

    def basis(self, edit: Json) -> object:
        """What an edit takes for granted, besides its own call. If that changes, it is stale."""

    def doubts(self, trial: Ledger[Any, Any], shown: Ledger[Any, Any]) -> Iterable[str]:
        """Why to ask before making the game `trial`, by a tap that was made on `shown`."""

    def remark(self, position: int) -> str:
        """Why a move does not count, or not in the way that its call says. Mostly empty."""


@dataclass(frozen=True)
class Spoken:
    text: str  # with none, a short sound
    is_aside: bool = False  # it gives way to whatever happens next
    is_scoring: bool = False  # play is over, so it waits its turn
    is_for_learners: bool = True  # too


CHIME = Spoken("", is_aside=True)


class Narrator(Protocol):
    hesitation_s: float  # with no move for this long, the players are reminded

    def brief(self, call: Call) -> Iterator[Spoken]:
        """For people who can see the table: what to do, and what they do not know."""

    def more_about(self, call: Call) -> tuple[str, str]:
        """For someone who cannot see it: what to say before a call, and after it."""

    def reminder(self, *, for_learners: bool) -> str: ...


def in_brief(call: Call) -> Iterator[Spoken]:
    """For the calls that are alike in every game."""
    is_the_players_word = call.said in (Said.CHANGED, Said.WITHDRAWN)
    is_aside = call.type in (CallType.CORRECTED, CallType.QUESTION) and not is_the_players_word
    if call.said != Said.NO_EFFECT:
        yield Spoken(sentence(call), is_aside=is_aside)


class CardLesson(NamedTuple):
    card: str
    rule: str  # the card whose rule it has
    text: str
    said: str  # less, or nothing, to a player who knows it


Practice = Callable[[], Mapping[str, Mapping[str, int]]]
"""For each player and card, how many more times they got it right than wrong in earlier games."""


class Lessons(Protocol):
    def of_a_card(self, label: str, holders: tuple[str, ...]) -> CardLesson | None:
        """For one that has been turned up."""

    def after(self, call: Call, brief: list[Spoken]) -> list[Spoken]:
        """What a learner hears of a call, of which others hear `brief`."""

    def prompt(self) -> str:
        """What to do next, if a learner needs telling."""


class Feats(msgspec.Struct, omit_defaults=True):
    """What the record keeps of one player's game."""

    path_points: int = 0
    path: tuple[str, ...] = ()
    cards: dict[str, tuple[int, int]] = {}  # how many of each were placed, and how many played


class LookingBack(Protocol):
    graphed: Phrase  # what the review's scores are

    def moment(self, game: Any) -> Json:
        """The `scores` after a move, and whatever else the review shows of it."""

    def in_the_end(self, game: Any, calls: Sequence[Call]) -> Json: ...

    def feats(self, game: Any, calls: Sequence[Call]) -> dict[str, Feats]: ...


@dataclass(frozen=True)
class GameParts:
    refereeing: Callable[[GameSettings, Deck | None, Iterable[Entry[Any]]], Refereeing]
    corrections: Callable[[Ledger[Any, Any]], Corrections]
    page: Callable[[Referee[Any, Any]], Json]  # the standings, and whatever else the page shows
    narrator: Callable[[Ledger[Any, Any]], Narrator]
    lessons: Callable[[Ledger[Any, Any], Practice], Lessons]
    looking_back: LookingBack
    highest_wins: bool
    has_hands: bool  # players pick their cards up, so a new deal may show fewer piles than players


class Edit(msgspec.Struct, tag_field="do", forbid_unknown_fields=True):
    """Something that players change. A field that is left out stays as it is."""


class MoveEdit(Edit):
    """Changes the move at `position`, or adds one: `before` or `after` another, or last."""

    position: int | None = None
    before: int | None = None
    after: int | None = None

    def old(self, ledger: Ledger[Any, Any], kind: Any) -> Any:
        """The observation that is to be changed, if one is."""
        if self.position is None:
            return None
        if not isinstance(observation := ledger.standing.get(self.position), kind):
            raise InputError("that call is no longer there")
        return observation

    def entry(self, observation: Any) -> Entry[Any]:
        if self.position is not None:
            return Correction(self.position, observation)
        if self.after is not None:
            return Insertion(self.after, observation, after=True)
        return observation if self.before is None else Insertion(self.before, observation)


def is_the_newest_move(edit: Json) -> bool:
    """Whether an edit is a `MoveEdit` that adds its move after all the others."""
    has_no_place = all(edit.get(field) is None for field in MoveEdit.__struct_fields__)
    return has_no_place and edit.get("do") in ("card", "fall")


def checked(edit: Json, kinds: Any) -> Any:
    """An edit as one of a union of `Edit` types."""
    try:
        return msgspec.convert(edit, kinds)
    except msgspec.ValidationError as error:
        raise InputError(
            "that change was not understood", page="reload the page", detail=error
        ) from None


def answer(label: str, edit: Json | None = None, *, form: Json | None = None) -> Json:
    """A button under a question. It makes an edit, opens a form, or confirms what was called."""
    return {"label": label, "edit": edit, "form": form}


def new_key(ledger: Ledger[Any, Any]) -> int:
    """Cards that the players add count downwards, so they never meet the tracker's keys."""
    return -2 - len(ledger.entries)

"""Cards that have been photographed for a deck. The deck is untouched until they are kept."""

import secrets
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from treeferee import decks
from treeferee.errors import InputError
from treeferee.game.baobab.cards import CardType
from treeferee.game.phrases import from_recipe, phrase, recipe
from treeferee.game.words import cards as in_cards
from treeferee.teaching import doubts, keeping, lesson, sorting, sources
from treeferee.teaching.doubts import Doubt
from treeferee.vision.decks import store
from treeferee.vision.decks.deck import Deck, Game, Reference

Step = Literal["lay", "again"]  # the forms for one more photo, and for the last one again


@dataclass(frozen=True)
class Finding:
    """What was doubtful about a photo, in a form that can be stored."""

    words: Any  # a phrase's recipe
    files: tuple[str, ...]  # of the cards that it is about, if it is not about all


@dataclass(frozen=True)
class Typed:
    """A form that has been filled in for a photo which is still to be taken."""

    labels: str
    some: bool  # the cards are not the game's usual set
    replacing: bool


@dataclass(eq=False)
class Photo:
    """The cards of one photo, in reading order, with the owner's corrections."""

    cards: list[Reference]
    listed: list[str]  # the labels that it came with, in their order
    rows: list[int]  # how many cards lay in each
    round: bool
    findings: list[Finding]
    labels: str | None  # as they were typed
    replacing: bool  # the deck's earlier pictures of these labels are to be forgotten
    instead_of: str | None  # the file of one earlier picture, in the deck or the draft
    in_columns: bool = False
    copies: dict[str, int] = field(default_factory=dict)  # as `Sorted` has them, if it was sorted

    @property
    def has_columns(self) -> bool:
        """Whether its labels could as well have been meant down the columns."""
        rows = self.rows
        is_grid = len(rows) > 1 and rows[0] > 1 and rows == sorted(rows, reverse=True)
        return is_grid and len(self.cards) == sum(rows)

    @property
    def corrected_labels(self) -> str | None:
        """What to offer if it is taken again: the names as typed, or as they were corrected."""
        now = [card.label for card in self.cards]
        was_renamed = len(now) == len(self.listed) and now != self.listed and not self.in_columns
        return ", ".join(now) if was_renamed else self.labels


def _new_state() -> str:
    return secrets.token_hex(8)


@dataclass
class Draft:
    name: str
    game: Game | None
    adding: bool  # to a deck that exists
    photos: list[Photo] = field(default_factory=list)
    typed: dict[Step, Typed] = field(default_factory=dict)
    state: str = field(default_factory=_new_state)  # each tap names the one that it was made on

    @classmethod
    def begin(cls, name: str, game: Game | None, *, adding: bool) -> "Draft":
        """Everything that can be wrong with the name is found here, before any photo."""
        folder = decks.folder_named(name)
        if adding:
            return cls(name, keeping.game_of(decks.load(name), game, name), adding)
        if store.exists(folder):
            raise InputError(
                phrase("there is a deck {deck} already", deck=name), "choose another name"
            )
        return cls(name, game, adding)

    def note_change(self) -> None:
        self.state = _new_state()

    @property
    def _taken_again(self) -> set[str | None]:
        return {photo.instead_of for photo in self.photos if photo.cards}

    def cards_of(self, photo: Photo) -> list[Reference]:
        later = self.photos[self.photos.index(photo) + 1 :]
        taken_again = {other.instead_of for other in later if other.cards}
        cards = [card for card in photo.cards if card.file not in taken_again]
        # Species are scored in the order of their labels, however the cards lay.
        return (
            sorted(cards, key=lambda card: (*photo.listed, card.label).index(card.label))
            if photo.in_columns
            else cards
        )

    @property
    def cards(self) -> list[Reference]:
        return [card for photo in self.photos for card in self.cards_of(photo)]

    def stored(self) -> Deck | None:
        """The deck that is being added to, unless it has been removed meanwhile."""
        is_there = self.adding and store.exists(decks.folder_of(self.name))
        return decks.load(self.name) if is_there else None

    def forgotten(self, stored: Deck) -> list[Reference]:
        """The deck's pictures that keeping the draft would drop."""
        replacing = [card for photo in self.photos if photo.replacing for card in photo.cards]
        labels = {card.label for card in replacing} & {card.label for card in self.cards}
        return [r for r in stored.references if r.label in labels or r.file in self._taken_again]

    def _applied(self, stored: Deck | None) -> Deck:
        """The deck as it would be if the draft's cards were kept."""
        deck = stored or Deck(self.game, self.photos[0].round, ())
        return lesson.merged(deck, self.cards, self.forgotten(deck))

    def doubts(self, stored: Deck | None) -> list[Doubt]:
        if not (self.cards or self.copies):
            return []
        shown = {card.file: card for card in self.cards}
        found = []
        for finding in (finding for photo in self.photos for finding in photo.findings):
            # Its cards may have been renamed, removed or taken again since.
            if not finding.files:
                found.append(Doubt(from_recipe(finding.words)))
            elif left := [shown[file] for file in finding.files if file in shown]:
                found.append(Doubt.about(left, from_recipe(finding.words)))
        numbers = sorting.about_the_numbers(self.counts(stored)) if self.copies else ()
        return [*numbers, *doubts.about(self._applied(stored), self.cards), *dict.fromkeys(found)]

    @property
    def copies(self) -> Counter[str]:
        return sum((Counter(photo.copies) for photo in self.photos), Counter[str]())

    def counts(self, stored: Deck | None) -> dict[CardType, int]:
        return sorting.counted(self.copies, self._applied(stored).references)

    def so_far(self) -> Deck | None:
        return self._applied(self.stored()) if self.cards else self.stored()

    def add_the_rest(self, cards: list[Reference], hidden: int = 0) -> None:
        """Of cards with no labels, only the new designs are kept."""
        if not cards:
            raise InputError("no cards in the picture", "lay them apart on a plain table")
        found = sorting.sort(cards, deck := sorting.refuse_unless_begun(self.so_far()))
        left_out = phrase(
            "Left out, since they overlap or are partly hidden: {cards}.", cards=in_cards(hidden)
        )
        findings, labels = (
            [Finding(recipe(left_out), ())] * bool(hidden),
            [c.label for c in found.new],
        )
        photo = Photo(found.new, labels, [], deck.round, findings, None, False, None)
        self.photos.append(replace(photo, copies=found.copies))

    def add(
        self, file: Path, labels: str | None, *, replacing: bool, instead_of: str | None = None
    ) -> None:
        taken = sources.from_photo(file, labels, self.game)
        if taken.cropped:
            raise sources.no_cards(file)
        so_far = self.so_far()
        lesson.refuse_another_shape(so_far, taken)
        lesson.refuse_a_false_back(so_far, taken)
        if {card.file for card in taken.references} & {card.file for card in self.cards}:
            raise InputError("that photo has been used already", "take a new one")
        cards = lesson.learned(taken, self.game)
        findings = [
            Finding(recipe(doubt.finding), tuple(card.file for card in doubt.cards))
            for doubt in taken.doubts
        ]
        listed = [card.label for card in cards]
        self.photos.append(
            Photo(cards, listed, taken.rows, taken.round, findings, labels, replacing, instead_of)
        )

    def undo_photo(self) -> None:
        """Forget the last photo. The others keep their corrections."""
        del self.photos[-1:]
        self.typed.pop("again", None)

    def turn_order(self) -> None:
        """Hand out the last photo's labels down its columns, or along its rows again."""
        if not (self.photos and (photo := self.photos[-1]).has_columns):
            raise InputError("those cards do not lie in columns")
        photo.in_columns = not photo.in_columns
        places = [(x, y) for y, length in enumerate(photo.rows) for x in range(length)]
        was, now = (places, sorted(places)) if photo.in_columns else (sorted(places), places)
        label_at = {place: card.label for place, card in zip(places, photo.cards, strict=True)}
        labels = [label_at[was[now.index(place)]] for place in places]
        photo.cards = [
            card if card.label == label else lesson.renamed(card, label, self.game)
            for card, label in zip(photo.cards, labels, strict=True)
        ]

    def correct(self, file: str, change: Callable[[Reference], Reference | None]) -> None:
        """Change one card, or with None remove it."""
        for photo in reversed(self.photos):
            for place, card in enumerate(photo.cards):
                if card.file == file:
                    photo.cards[place : place + 1] = filter(None, [change(card)])
                    return
        raise InputError("that picture is no longer here")

    def keep(self) -> None:
        """Save the cards. What is left is an empty draft of the same deck."""
        if not (self.cards or (self.copies and self.stored())):
            raise InputError("no cards have been photographed yet")
        # Another phone may have taken the name meanwhile.
        name = self.name if self.adding else decks.free_name(self.name)
        folder = decks.folder_of(name)
        with store.changing(folder):
            # The deck is read afresh, since it may have been changed or removed meanwhile.
            stored = store.load(folder) if store.exists(folder) else None
            keeping.game_of(stored, self.game, name)
            store.save(folder, self._applied(stored))
        self.name, self.adding, self.photos, self.typed = name, True, [], {}

"""What the user adds to a table by options: names, hands and corrections."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from treeferee.errors import InputError
from treeferee.game.arboretum.cards import Card
from treeferee.game.arboretum.table import Player
from treeferee.typed import tables
from treeferee.typed.cards import parse_card, parse_hand
from treeferee.typed.seating import parse_names
from treeferee.typed.text import tidy

NOT_A_CARD = "none"


@dataclass(frozen=True)
class Request:
    names: list[str] = field(default_factory=list)
    hands: dict[str, tuple[Card, ...] | Path] = field(default_factory=dict)  # by name or number
    fixes: list[tuple[int | str, str]] = field(
        default_factory=list
    )  # a card's number or label, and its true label

    def hands_by_seat(self, names: Sequence[str]) -> dict[int, tuple[Card, ...] | Path]:
        seats = {str(seat + 1): seat for seat in range(len(names))}
        seats |= {name.casefold(): seat for seat, name in enumerate(names)}
        hands = {}
        for owner, hand in self.hands.items():
            if owner.casefold() not in seats:
                raise InputError(
                    f"--hand: there is no player {owner!r}; the players are {', '.join(names)}"
                )
            if seats[owner.casefold()] in hands:
                raise InputError(f"--hand: {owner} is given two hands")
            hands[seats[owner.casefold()]] = hand
        return hands


def _pair(option: str, text: str, example: str) -> tuple[str, str]:
    left, equals, right = text.partition("=")
    if not (equals and tidy(left) and tidy(right)):
        raise InputError(f"{option} {text!r}: write it as {option} {example}")
    return tidy(left), right.strip()


def _hand(text: str, species: Sequence[str]) -> tuple[Card, ...] | Path:
    path = Path(text).expanduser()
    if path.suffix.lower() in tables.PHOTO_SUFFIXES or (
        len(text.encode()) < 250 and path.is_file()
    ):
        return path
    return parse_hand(text, species)


def _fix(text: str, species: Sequence[str]) -> tuple[int | str, str]:
    old, new = _pair("--fix", text, "oak:3=oak:8, or 12=oak:8 for card 12")
    number = old.removeprefix("#")
    card = int(number) if number.isdecimal() else str(parse_card(old, species))
    return card, new.lower() if new.lower() in (NOT_A_CARD, "back") else str(
        parse_card(new, species)
    )


def parse_request(
    players: str | None, hands: Sequence[str], fixes: Sequence[str], species: Sequence[str]
) -> Request:
    names = parse_names(players or "")
    if players is not None:
        tables.check_names(names)
    owned = [_pair("--hand", text, "'Ana=oak 1, maple 8' or Ana=hand.jpg") for text in hands]
    given = {owner: _hand(cards, species) for owner, cards in owned}
    if len(given) < len(owned):
        raise InputError("--hand: a player is given two hands; list all of their cards in one")
    tables.refuse_repeats(
        [Player(who, {}, hand) for who, hand in given.items() if isinstance(hand, tuple)]
    )
    return Request(names, given, [_fix(text, species) for text in fixes])

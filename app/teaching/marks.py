"""The owner's corrections to a Baobab card's ground part and bees."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from treeferee.errors import InputError
from treeferee.game.baobab.cards import GROUNDED, CardType
from treeferee.vision.decks.deck import Polygon, Reference
from treeferee.vision.decks.teaching.shapes import is_a_ground, on_card


def _shares(option: str, text: str) -> list[float]:
    """Percentages of the card, as the contact sheet's ruler shows them."""
    words = re.split(r"[\s,;()%]+", text.strip(" ()%"))
    if not all(
        re.fullmatch(r"-?\d+(\.\d+)?", word) and -25 <= float(word) <= 125 for word in words
    ):
        raise InputError(
            "give numbers from 0 to 100, as on the contact sheet", where=f"{option} {text!r}"
        )
    return [float(word) / 100 for word in words]


def _clipped(option: str, polygon: Polygon, reference: Reference) -> Polygon:
    part = on_card(polygon, reference)
    if part is None:
        raise InputError("that covers no part of the card", "mark it again", where=option)
    return part


def _with_ground(reference: Reference, text: str) -> Reference:
    if reference.label not in GROUNDED:
        raise InputError(f"only {', '.join(GROUNDED)} have a part that hangs off the tree")
    numbers = _shares("--ground", text)
    if len(numbers) < 6 or len(numbers) % 2:
        raise InputError(
            "the part needs three or more corners",
            terminal="write them as in '0,75 100,75 100,100 0,100'",
            page="draw a loop round it",
            where="--ground",
        )
    polygon = tuple(zip(numbers[::2], numbers[1::2], strict=True))
    ground = _clipped("--ground", polygon, reference)
    if not is_a_ground(ground, reference):
        raise InputError(
            "that part is too small or too large to judge a card by",
            "go round all of the part that must hang off the tree, and nothing else",
            where="--ground",
        )
    return replace(reference, ground=ground)


def _with_bees(reference: Reference, texts: Sequence[str]) -> Reference:
    if reference.label != CardType.BEES:
        raise InputError("only the bees card has bees")
    if not texts:
        raise InputError("the bees card needs its bees", "mark each of them")
    bees = []
    for text in texts:
        numbers = _shares("--bee", text)
        if len(numbers) != 3 or numbers[2] <= 0:
            raise InputError(
                "a bee has a middle and a radius",
                terminal="write them as in 30,45,8",
                where="--bee",
            )
        x, y, radius = numbers
        angles = (step * math.tau / 16 for step in range(16))
        ring = tuple((x + radius * math.cos(a), y + radius * math.sin(a)) for a in angles)
        bees.append(_clipped("--bee", ring, reference))
    return replace(reference, bees=tuple(bees))


def marked(reference: Reference, ground: str | None, bees: Sequence[str] | None) -> Reference:
    reference = reference if ground is None else _with_ground(reference, ground)
    return reference if bees is None else _with_bees(reference, bees)

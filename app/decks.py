"""What `--deck` names."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from treeferee.errors import InputError
from treeferee.game.arboretum.cards import RETAIL_SPECIES

if TYPE_CHECKING:
    from treeferee.vision.naming import Reader

RETAIL = "arboretum"


def species(deck: str) -> Sequence[str]:
    if deck != RETAIL:
        raise InputError(f"there is no deck {deck!r}")
    return RETAIL_SPECIES


def reader(deck: str) -> "Reader":
    from treeferee.vision.retail import RetailReader

    species(deck)
    return RetailReader()

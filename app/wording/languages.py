"""The languages: English, and one for each catalogue in `catalogues/`."""

import io
import itertools
from collections.abc import Iterable
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from typing import TYPE_CHECKING, Any

from treeferee.errors import InputError, UserError
from treeferee.game import phrases
from treeferee.game.phrases import Phrase, joined, known

if TYPE_CHECKING:
    from babel.messages import Catalog

FOLDER = Path(__file__).parent / "catalogues"
DEFAULT = "en"


def codes() -> list[str]:
    return [DEFAULT, *sorted(file.stem for file in FOLDER.glob("*.po"))]


def checked(code: str) -> str:
    """`de`, `DE` and `de_AT.UTF-8` are all German."""
    plain = code.strip().lower().replace("-", "_").partition("_")[0]
    if plain not in codes():
        raise InputError(f"there is no language {code[:20]!r}", f"choose from {', '.join(codes())}")
    return plain


@cache
def catalogue(code: str) -> "Catalog":
    from babel.messages.pofile import read_po  # English need not wait for it

    with (FOLDER / f"{code}.po").open("rb") as file:
        return read_po(file, locale=code)


@cache
def translations(code: str) -> NullTranslations:
    if code == DEFAULT:
        return phrases.ENGLISH
    from babel.messages.mofile import write_mo

    write_mo(compiled := io.BytesIO(), catalogue(code))
    return GNUTranslations(io.BytesIO(compiled.getvalue()))


def translated(value: Any, code: str) -> Any:
    """A phrase, or some JSON with phrases in it."""
    return phrases.translated(value, translations(code))


def in_english(words: str, wanted: Iterable[str]) -> str | None:
    """Which of some English messages those words are, in any other language."""
    for code, english in itertools.product(codes()[1:], wanted):
        if translations(code).gettext(english).casefold() == words.casefold():
            return english
    return None


def is_a_stand_in(name: str) -> bool:
    """Whether a name is "Player 2" or the like, in any language, and so is nobody's own."""
    if not name[-1:].isdecimal():
        return False
    stand_in = phrases.phrase("Player {number}", number=name[-1])
    return any(translated(stand_in, code).casefold() == name.casefold() for code in codes())


def with_text_in(value: Any, code: str) -> Any:
    """JSON for scripts, in which the language changes only the fields called `text`."""
    if isinstance(value, dict):
        return {
            name: translated(part, code) if name == "text" else with_text_in(part, code)
            for name, part in value.items()
        }
    return [with_text_in(part, code) for part in value] if isinstance(value, list) else value


def for_page(error: UserError) -> Phrase:
    cause = joined(map(known, (*error.contexts, error.cause)), ": ")
    return joined([cause, known(error.page_hint)], "; ")

"""Words for people, which can be put into another language at the last moment.

A phrase is its English, so it is stored, compared and printed as any text is. It also remembers
its template and what filled the blanks. Joining phrases with `+` or an f-string forgets that.
"""

from collections.abc import Iterable, Mapping
from gettext import NullTranslations
from typing import Any

ENGLISH = NullTranslations()


class Phrase(str):
    templates: tuple[str, ...]  # one, or a singular and a plural chosen by the blank `count`
    blanks: Mapping[str, Any]


def _filled(
    templates: tuple[str, ...], blanks: Mapping[str, Any], language: NullTranslations
) -> str:
    one, *many = templates
    template = language.ngettext(one, many[0], blanks["count"]) if many else language.gettext(one)
    return template.format_map(translated(blanks, language)) if blanks else template


def made_of(templates: Iterable[str], blanks: Mapping[str, Any]) -> Phrase:
    """For templates that are not written out where they are used."""
    templates = tuple(templates)
    made = Phrase(_filled(templates, blanks, ENGLISH))
    made.templates, made.blanks = templates, blanks
    return made


def phrase(template: str, /, **blanks: Any) -> Phrase:
    return made_of([template], blanks)


def plural(one: str, many: str, count: int, /, **blanks: Any) -> Phrase:
    return made_of([one, many], {"count": count, **blanks})


def known(english: str) -> Phrase:
    """Words that the catalogues may hold, such as a card's name. If not, they stay as they are."""
    if not english:
        return joined([])
    return english if isinstance(english, Phrase) else made_of([str(english)], {})


def joined(parts: Iterable[object], between: str = " ") -> Phrase:
    """Those that are not empty."""
    blanks = {f"part{at}": part for at, part in enumerate([*filter(None, parts)] or [""])}
    return made_of([between.join(f"{{{name}}}" for name in blanks)], blanks)


def translated(value: Any, language: NullTranslations) -> Any:
    """A phrase as plain text in a language, or a copy of some JSON with each of its phrases so."""
    if isinstance(value, Phrase):
        return _filled(value.templates, value.blanks, language)
    if isinstance(value, Mapping):
        return {name: translated(part, language) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return [translated(part, language) for part in value]
    return value


def recipe(value: Any) -> Any:
    """As JSON, from which `from_recipe` makes the phrase again."""
    if not isinstance(value, Phrase):
        return value
    return [list(value.templates), {name: recipe(part) for name, part in value.blanks.items()}]


def from_recipe(data: Any) -> Any:
    if not isinstance(data, list):
        return data
    templates, blanks = data
    return made_of(templates, {name: from_recipe(part) for name, part in blanks.items()})

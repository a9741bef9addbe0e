"""Finds every message in the source, and brings the catalogues up to date with them.

python -m treeferee.wording.extraction [CODE]    with a CODE, also begins that language
"""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import write_po

from treeferee.game.arboretum.cards import RETAIL_SPECIES, species_title
from treeferee.game.baobab.cards import CardType
from treeferee.wording import languages

ROOT = Path(__file__).parents[1]
Message = str | tuple[str, str]
_IN_SCRIPTS = {"t": None, "plural": (1, 2)}
_WITHIN_TEMPLATES = {"parse_template_string": True}
# Their errors are only ever printed in a terminal, where errors are in English.
_NOT_ON_THE_PAGE = (
    "cli", "commands", "datasets", "fixtures/checking", "fixtures/dataset", "fixtures/expected",
    "folders", "hardware/video", "live/running", "measuring", "models", "record/keeping", "referee",
    "scoring/request", "settings", "typed", "vision/detect", "wording",
)  # fmt: skip


def _literals(node: ast.expr, constants: dict[str, ast.expr]) -> Iterator[str]:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif isinstance(node, ast.Name) and node.id in constants:
        yield from _literals(constants[node.id], {})
    elif isinstance(node, ast.IfExp):
        yield from (*_literals(node.body, constants), *_literals(node.orelse, constants))


def _in_python(file: Path) -> Iterator[Message]:
    tree = ast.parse(file.read_text("utf-8"))
    constants = {ast.unparse(n.targets[0]): n.value for n in tree.body if isinstance(n, ast.Assign)}
    has_page_errors = not file.relative_to(ROOT).as_posix().startswith(_NOT_ON_THE_PAGE)
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        name = ast.unparse(call.func)
        if name == "plural":
            one, many = (next(_literals(part, constants)) for part in call.args[:2])
            yield one, many
        elif name in ("phrase", "template"):
            yield from _literals(call.args[0], constants)
        elif name.endswith(("Error", "super().__init__")) and has_page_errors:
            hints = [word.value for word in call.keywords if word.arg == "page"] or call.args[1:2]
            for part in (*call.args[:1], *hints):
                yield from _literals(part, constants)


def in_the_page() -> Iterator[Message]:
    for file in sorted(ROOT.glob("web/static/*.js")):
        found = extract_from_file("javascript", file, _IN_SCRIPTS, options=_WITHIN_TEMPLATES)
        yield from (message for _, message, _, _ in found if message)  # type: ignore[misc]
    yield from map(species_title, (*RETAIL_SPECIES, *CardType, "back"))


def messages() -> Catalog:
    found = Catalog()
    in_python = (message for file in sorted(ROOT.rglob("*.py")) for message in _in_python(file))
    for message in (*in_the_page(), *CardType, *in_python):
        found.add(message if isinstance(message, tuple) else str(message)).flags.clear()
    return found


def update(code: str) -> int:
    """Returns how many messages are still to be translated."""
    file = languages.FOLDER / f"{code}.po"
    old = languages.catalogue(code) if file.exists() else Catalog(code)
    new = Catalog(code, header_comment=old.header_comment, project="Treeferee", fuzzy=False)
    new.creation_date = new.revision_date = old.creation_date
    new.version, new.msgid_bugs_address, new.last_translator, new.language_team = "1", "-", "-", "-"
    for message in filter(lambda message: message.id, messages()):
        earlier = old.get(message.id)
        new.add(message.id, earlier.string if earlier else None).flags.clear()
    with file.open("wb") as stream:
        write_po(stream, new, width=0, no_location=True, sort_output=True)
    return sum(not (message.string and all(message.string)) for message in new)


if __name__ == "__main__":
    for language in dict.fromkeys([*languages.codes()[1:], *sys.argv[1:]]):
        print(f"{language}: {update(language)} messages to translate")

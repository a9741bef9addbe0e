"""`treeferee check`."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from treeferee import decks
from treeferee.commands.options import Json, Model, print_json
from treeferee.errors import InputError, UserError
from treeferee.vision.decks.deck import Deck

if TYPE_CHECKING:
    from treeferee.fixtures.expected import Expected
    from treeferee.fixtures.marking import Progress


def _print(name: str, result: "Progress", *, as_json: bool) -> None:
    from treeferee.fixtures.checking import in_words

    if as_json:
        counts = {"calls": result.calls, "right": result.right}
        counts |= {"right_when_made": result.right_when_made, "broken": len(result.broken)}
        rest = {"invented": len(result.invented), "scores_agree": result.scores_agree}
        print_json({"fixture": name} | counts | rest)
    else:
        still = (f"still {fault}" for fault in result.never_right)
        print(f"{name}: {in_words(result)}", *result.broken, *still, sep="\n    ", flush=True)


def check(
    fixtures: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FIXTURE]...", help="Folders or zips. By default, all your saved tests."
        ),
    ] = None,
    *,
    deck: Annotated[
        str | None, typer.Option(help="Use this deck in place of the one that each was made with.")
    ] = None,
    model: Model = None,
    json: Json = False,
) -> None:
    """Replay saved tests, and say whether more calls are right than when they were made."""
    from treeferee.fixtures import checking
    from treeferee.hardware.tuning import tune_for_video
    from treeferee.journal.database import SAVED_TESTS
    from treeferee.own_models import ChosenModel

    folder = decks.data_folder()
    # A saved test may also be given by its name alone.
    named = ((one, folder / SAVED_TESTS / one) for one in fixtures or ())
    chosen = [saved if saved.exists() and not one.exists() else one for one, saved in named]
    if not (chosen := chosen or checking.saved_in(folder)):
        raise InputError(
            "there are no saved tests yet",
            'tap "Save it as a test" on a recorded call, or give a folder from `history fixture`',
        )
    own_model = ChosenModel.of(model, for_one_deck=bool(fixtures))
    game, has_broken, changed = decks.game_of(deck) if deck else None, False, set[str]()

    def deck_for(stored: "Expected", own: Deck | None) -> Deck | None:
        # Among all the saved tests, those of the other game keep their own deck.
        if deck and (fixtures or game in (stored.settings.game, None)):
            return decks.taught_for(stored.settings.game, deck)
        if checking.deck_of_today(stored, own) != own:
            changed.add(str(stored.deck_name))
        return own

    tune_for_video()
    has_bad_input = False  # one such does not keep the others from being checked
    for fixture in chosen:
        try:
            result = checking.check(fixture, deck_for, own_model)
        except UserError as error:
            if len(chosen) == 1:
                raise
            print(f"treeferee: {fixture.resolve().name}: {error}", file=sys.stderr)
            has_bad_input = True
            continue
        _print(fixture.resolve().name, result, as_json=json)
        has_broken |= bool(result.broken)
    for name in sorted(changed):
        again = f"--deck {shlex.quote(name)}"
        print(
            f"The deck {name} has changed since. To check it as it is, add {again}", file=sys.stderr
        )
    raise typer.Exit(2 if has_bad_input else int(has_broken))

"""The command line: its commands, and how errors become exit statuses."""

import io
import os
import sys

import typer

from treeferee.commands import deck, history
from treeferee.commands.bench import bench
from treeferee.commands.demo import demo
from treeferee.commands.detect import detect
from treeferee.commands.doctor import doctor
from treeferee.commands.play import address, play
from treeferee.commands.record import record
from treeferee.commands.replay import replay
from treeferee.commands.score import score
from treeferee.commands.teach import teach
from treeferee.commands.train import train
from treeferee.errors import InputError
from treeferee.hardware.errors import SourceError
from treeferee.vision.decks.deck import DeckError

BAD_INPUT = 2

app = typer.Typer(
    help="A camera referee for card games.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (play, score, detect, teach, replay, demo, address, doctor, record, bench, train):
    app.command()(command)
app.add_typer(deck.commands, name="deck")
app.add_typer(history.commands, name="history")


def main() -> None:
    # Our matrices are small, and OpenBLAS's idle threads would spin on every other core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name the terminal cannot show is no failure
    try:
        app(prog_name="treeferee")
    except (InputError, SourceError, DeckError) as error:
        print(f"treeferee: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    except OSError as error:
        # An error that names a file is about a path that the user gave.
        cause = f"{error.filename}: {error.strerror}" if error.filename else error
        print(f"treeferee: {cause}", file=sys.stderr)
        sys.exit(BAD_INPUT if error.filename else 1)

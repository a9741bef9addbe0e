"""The command line: its commands, and how errors become exit statuses."""

import errno
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from treeferee.errors import UserError
from treeferee.hardware.errors import next_step

BAD_INPUT = 2
COMMANDS = (
    "play",
    "score",
    "detect",
    "teach",
    "replay",
    "watch",
    "check",
    "demo",
    "address",
    "backup",
    "restore",
    "doctor",
    "record",
    "bench",
    "train",
)
GROUPS = ("deck", "history")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib import metadata  # it is slow to load

        print(f"treeferee {metadata.version('treeferee')}")
        raise typer.Exit


def _common_options(
    *,
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Show the version and exit.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    pass


def _application(arguments: Sequence[str]) -> typer.Typer:
    """Only the command that is asked for is loaded, so that it starts at once."""
    app = typer.Typer(
        help="A camera referee for card games.",
        callback=_common_options,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    every = (*COMMANDS, *GROUPS)
    for name in [name for name in every if name in arguments[:1]] or every:
        module = importlib.import_module(f"treeferee.commands.{name}")
        if name in GROUPS:
            app.add_typer(module.commands, name=name)
        else:
            app.command()(getattr(module, name))
    return app


def main() -> None:
    # Our matrices are small, and OpenBLAS's idle threads would spin on every other core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # With these, Windows can take 12 s to open a webcam. OpenCV must not be imported before this.
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")  # our own messages say what to do
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name the terminal cannot show is no failure
    try:
        _application(sys.argv[1:])(prog_name="treeferee")
    except UserError as error:
        print(f"treeferee: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    except OSError as error:
        # An error that names a file is about a path that the user gave.
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        if error.filename or error.errno == errno.ENOSPC:
            cause += f"; {next_step(error)}"
        print(f"treeferee: {cause}", file=sys.stderr)
        sys.exit(BAD_INPUT if error.filename else 1)

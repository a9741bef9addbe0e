"""`treeferee address`."""

from typing import Annotated

import typer

from treeferee import decks
from treeferee.errors import InputError


def address(
    *,
    forget_pin: Annotated[bool, typer.Option("--forget-pin", help="Clear the page's PIN.")] = False,
    new_secret: Annotated[
        bool, typer.Option("--new-secret", help="Lock out every phone, from the next start.")
    ] = False,
) -> None:
    """Show the running page's address and QR code."""
    from treeferee.journal.store import Journal
    from treeferee.live import access
    from treeferee.web.serving import print_address

    folder = decks.data_folder()
    if forget_pin:
        with Journal(folder) as journal:
            journal.prefer("pin", None)
        print("The PIN is cleared.")
    if new_secret:
        access.secret(folder, renew=True)
        print("The secret changes at the next start. On a Pi: sudo systemctl restart treeferee")
    elif running := access.running(folder):
        print_address(running)
    elif not forget_pin:
        raise InputError("Treeferee is not running; start it with: treeferee play --network")

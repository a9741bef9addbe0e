"""Puts `treeferee play` together: the journal, the voice, the camera's loop and the page."""

import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import segno

from treeferee.errors import UserError
from treeferee.hardware import speaker, system
from treeferee.hardware.camera import Camera
from treeferee.hardware.clock import Clock
from treeferee.journal import database
from treeferee.journal.database import JournalError
from treeferee.journal.pictures import Pictures
from treeferee.journal.store import Journal
from treeferee.live import access
from treeferee.live.announcer import Announcer, Mode
from treeferee.live.station import Station
from treeferee.settings import Settings
from treeferee.vision.decks.deck import DeckError
from treeferee.web.routing import Site
from treeferee.web.server import Server

PATIENCE_S = 0.25  # for another program's lock: play must not wait, and saving is tried again


def _journal(folder: Path) -> tuple[Journal, str]:
    """A machine with no keyboard must start even so."""
    try:
        return Journal(folder, PATIENCE_S), ""
    except database.DamagedError:
        notice = database.set_aside(folder)
        return Journal(folder, PATIENCE_S), notice


def _tell(line: str) -> None:
    with suppress(OSError):  # the output may go to a file on a full disk
        print(line, flush=True)


@contextmanager
def serving(
    folder: Path,
    camera: Camera,
    settings: Settings,
    voice: speaker.Speaker | None,
    *,
    network: bool,
) -> Iterator[tuple[Site, int]]:
    """The site and its port, for as long as the page is served. The caller runs the station."""
    with ExitStack() as stack:
        claim, clock = stack.enter_context(access.claim(folder)), Clock()
        journal, notice = _journal(folder)
        stack.enter_context(journal)
        announcer = Announcer(voice, clock, Mode(journal.preference("speech", Mode.EVERYTHING)))
        stack.callback(announcer.close)
        pictures = Pictures(folder, settings.pictures_mb * 10**6)
        station = Station(camera, journal, pictures, announcer, clock, _tell)
        stack.callback(station.saving.at_exit)
        try:
            station.current.offer_unfinished()
        except (JournalError, DeckError, ValueError) as error:
            cause = error.for_page if isinstance(error, UserError) else "it is damaged"
            notice = f"The last game cannot be taken up again: {cause}"
            print(f"warning: {error}", file=sys.stderr)
        station.notice = notice
        if notice:
            print(f"warning: {notice}", file=sys.stderr)
        site = Site(station, access.Pin(journal, clock))
        server = Server(site, settings.port, access.secret(folder) if network else None)
        stack.callback(server.close)
        stack.callback(station.stopping.set)
        access.publish(claim, {"port": server.port, "network": network, "token": site.token})
        yield site, server.port


def local_speaker(settings: Settings) -> speaker.LocalSpeaker:
    voice = speaker.piper(Path(settings.voice).expanduser()) if settings.voice else speaker.espeak
    return speaker.LocalSpeaker(voice, settings.speaker or None)


def print_address(folder: Path, port: int, *, network: bool) -> None:
    first, *others = access.addresses(folder, port, network=network)
    segno.make(first, micro=False).terminal(compact=True, border=2)
    print(f"Open {first}", *(f"  or {other}" for other in others), sep="\n")
    if not network:
        print("Only this machine can open it. For phones, add --network.")
    sys.stdout.flush()


def run(site: Site, folder: Path, port: int, *, network: bool) -> None:
    """Until Ctrl-C, or until systemd says to stop."""
    if not system.is_service():  # its output goes to a log, which is no place for the secret
        with suppress(OSError):
            print_address(folder, port, network=network)
    signal.signal(signal.SIGTERM, lambda *_: site.station.stopping.set())
    system.tell_systemd("READY=1")
    site.station.run()

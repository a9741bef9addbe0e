"""Puts `treeferee play` together: the journal, the voice, the camera's loop and the page."""

import json
import signal
import ssl
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from pathlib import Path

import segno

from treeferee.errors import UserError
from treeferee.events import broker
from treeferee.events.stream import Stream
from treeferee.game.phrases import phrase
from treeferee.hardware import speaker, system
from treeferee.hardware.camera import Camera
from treeferee.hardware.clock import Clock
from treeferee.hardware.phone_camera import PhoneCamera
from treeferee.journal import database
from treeferee.journal.database import JournalError
from treeferee.journal.pictures import Pictures
from treeferee.journal.store import Journal
from treeferee.live import access
from treeferee.live.announcer import Announcer, Mode
from treeferee.live.station import Station
from treeferee.own_models import ChosenModel
from treeferee.settings import Settings
from treeferee.vision.decks.deck import DeckError
from treeferee.web.listener import Listener
from treeferee.web.routing import Site
from treeferee.web.server import application
from treeferee.wording import languages
from treeferee.wording.languages import for_page

PATIENCE_S = 0.25  # for another program's lock: play must not wait, and saving is tried again


def _journal(folder: Path) -> tuple[Journal, str]:
    """A machine with no keyboard must start even so."""
    try:
        return Journal(folder, PATIENCE_S), ""
    except database.DamagedError:
        notice = database.set_aside(folder)
        return Journal(folder, PATIENCE_S), notice


def _stored_language(journal: Journal) -> str:
    code: str = journal.preference("language", languages.DEFAULT)
    return code if code in languages.codes() else languages.DEFAULT


def _tell(line: str) -> None:
    with suppress(OSError):  # the output may go to a file on a full disk
        print(line, flush=True)


def _warn(line: str) -> None:
    with suppress(OSError):
        print(line, file=sys.stderr, flush=True)


def _print_events(events: Stream) -> None:
    for event in events.follow():
        _tell(json.dumps(event))


@contextmanager
def _optional_for_a_service(station: Station) -> Iterator[None]:
    """A machine with no keyboard starts without what it lacks, and its page says why."""
    try:
        yield
    except UserError as error:
        if not system.is_service():
            raise
        _warn(f"warning: {error}")
        station.notice = for_page(error)


def _pass_events_on(
    station: Station, settings: Settings, stack: ExitStack, *, as_json: bool
) -> None:
    """On threads of their own, so that a slow reader or broker never delays a call."""
    events = station.current.events
    if settings.mqtt:
        with _optional_for_a_service(station):
            stack.callback(broker.Broker(broker.address_of(settings.mqtt), events, _warn).close)
    if as_json:
        (printer := threading.Thread(target=_print_events, args=(events,), daemon=True)).start()
        stack.callback(printer.join, broker.LAST_WORDS_S)
    stack.callback(events.close)


def _encryption(folder: Path) -> Callable[[], ssl.SSLContext]:
    from treeferee.web.certificate import Certificate  # its library is slow to load

    return Certificate(folder).context


@contextmanager
def serving(
    folder: Path,
    camera: Camera,
    settings: Settings,
    voice: speaker.Speaker | None,
    *,
    network: bool,
    language: str | None = None,
    model: Callable[[], ChosenModel] = ChosenModel,
    as_json: bool = False,
) -> Iterator[tuple[Site, access.Running]]:
    """The site and how it is reached, while the page is served. The caller runs the station."""
    with ExitStack() as stack:
        stack.enter_context(access.claim(folder))
        clock, wants_phone = Clock(), isinstance(camera, PhoneCamera)
        journal, notice = _journal(folder)
        stack.enter_context(journal)
        announcer = Announcer(voice, clock, Mode(journal.preference("speech", Mode.TABLE)))
        announcer.language = language or _stored_language(journal)
        stack.callback(announcer.close)
        pictures = Pictures(folder, settings.pictures_mb * 10**6)
        station = Station(camera, journal, pictures, announcer, clock, _warn if as_json else _tell)
        _pass_events_on(station, settings, stack, as_json=as_json)
        with _optional_for_a_service(station):
            station.current.model = model()
        stack.callback(station.saving.at_exit)
        try:
            station.current.offer_unfinished()
        except (JournalError, DeckError, ValueError) as error:
            cause = for_page(error) if isinstance(error, UserError) else phrase("it is damaged")
            notice = phrase("The last game cannot be taken up again: {cause}", cause=cause)
            print(f"warning: {error}", file=sys.stderr)
        station.notice = notice or station.notice
        if notice:
            print(f"warning: {notice}", file=sys.stderr)
        site = Site(station, access.Pin(journal, clock))
        stack.callback(site.errands.close)
        secret = access.secret(folder) if network or wants_phone else None
        encryption = _encryption(folder) if secret else None
        listener = Listener(application(site, secret), settings.port, encryption)
        stack.callback(listener.close)
        stack.callback(station.stopping.set)
        reached = access.Running(listener.port, secret, site.token, wants_phone)
        access.publish(folder, reached)
        yield site, reached


def local_speaker(settings: Settings) -> speaker.Speaker:
    voice = speaker.piper(Path(settings.voice).expanduser()) if settings.voice else None
    return speaker.for_this_system(voice, settings.speaker or None)


def _print_code(lead: str, addresses: list[str]) -> None:
    first, *others = addresses
    segno.make(first, micro=False).terminal(compact=True, border=2)
    print(f"{lead} {first}", *(f"  or {other}" for other in others), sep="\n")


def print_address(reached: access.Running) -> None:
    here = access.local_address(reached.port, reached.secret)
    if reached.secret is None:
        _print_code("Open", [here])
        print("Only this machine can open it. For phones, add --network.")
    else:
        addresses = [
            access.network_address(host, reached.port, reached.secret) for host in access.hosts()
        ]
        if reached.wants_phone:
            for_the_camera = [address + access.CAMERA_SCREEN for address in addresses]
            _print_code("On the phone that is to be the camera, open", for_the_camera)
            print()
        _print_code("Open", addresses)
        print(
            "A phone's browser warns that the connection is not private, since Treeferee made its "
            'own certificate. Choose "Advanced" or "Show details", and go on to the site.'
        )
        print(f"On this machine, with no warning: {here}")
    sys.stdout.flush()


def run(site: Site, reached: access.Running, *, as_json: bool = False) -> None:
    """Until Ctrl-C, or until systemd says to stop."""
    if not system.is_service():  # its output goes to a log, which is no place for the secret
        with suppress(OSError), redirect_stdout(sys.stderr if as_json else sys.stdout):
            print_address(reached)
    signal.signal(signal.SIGTERM, lambda *_: site.station.stopping.set())
    system.tell_systemd("READY=1")
    site.station.run()

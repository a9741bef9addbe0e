"""A game as the watcher saw it. Judging it again needs no physics, no filming and no detector."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import cv2
import numpy as np

from treeferee import decks
from treeferee.game.baobab.observations import Observation
from treeferee.game.baobab.rules import Baobab
from treeferee.game.bearings import UNTURNED
from treeferee.game.ledger import Ledger
from treeferee.game.settings import GameSettings
from treeferee.games.baobab.presenter import BaobabPresenter
from treeferee.hardware.frame import Frame
from treeferee.models.crops import Array, Pyramid
from treeferee.referee.report import call_json
from treeferee.vision.baobab import start
from treeferee.vision.baobab.change import Change
from treeferee.vision.baobab.comparer import Comparer
from treeferee.vision.baobab.judges import Judges
from treeferee.vision.baobab.news import News
from treeferee.vision.baobab.start import Start
from treeferee.vision.baobab.tracker import Reporter
from treeferee.vision.baobab.watcher import TreeWatcher
from treeferee.vision.decks.deck import Deck
from treeferee.vision.detect.photos import find_cards
from treeferee.vision.seats import Seats, given_bearings
from treeferee.vision.viewing.framing import FirstLook

Json = dict[str, Any]


def _packed(picture: Array) -> Array:
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, 96))[1]


def _unpacked(jpeg: Array) -> Array:
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))


@dataclass(frozen=True)
class Watched:
    """All pictures in it are JPEG."""

    settings: GameSettings
    deck: Deck
    start: Start
    news: list[News]
    changes: list[Change]  # one for each piece of news that has a view

    def refereed(self, judges: Judges) -> Iterator[Json]:
        """As `replay --json` prints a game."""
        setup, coming = self.settings.baobab(), iter(self.changes)
        ledger = Ledger[Observation, Baobab](partial(Baobab, setup))
        seats = Seats(setup.players, given_bearings(setup.players, self.settings.seats, UNTURNED))
        reporter = Reporter(deepcopy(self.start), seats, judges)

        def calls(time_s: float) -> Iterator[Json]:
            while reporter.steps:
                for seen in reporter.steps.take(ledger.state.snapshot()):
                    yield from (call_json(time_s, call) for call in ledger.observe(seen))

        for news in self.news:
            change = next(coming) if news.view else None
            reporter.feed(news, change and replace(change, after=_unpacked(change.after)))
            yield from calls(news.time_s)
        reporter.finish()
        yield from calls(self.news[-1].time_s)
        yield {"type": "result"} | BaobabPresenter(ledger, self.deck).result()


def watched(frames: Iterable[Frame], settings: GameSettings, deck: Deck) -> Watched | None:
    """None unless the table can be read in the first frame."""
    first = next(coming := iter(frames))
    pyramid = Pyramid(first.picture())
    look = FirstLook(first, pyramid, find_cards(pyramid), is_mirrored=False, is_same_view=False)
    table = start.read_table(
        look, deck, decks.reader_of(deck), Baobab(settings.baobab()).snapshot()
    )
    if not isinstance(table, Start):
        return None
    news, changes, comparer = [], [], Comparer(table.view)
    watcher = TreeWatcher(first, table.setting, table.tree.catalogue)
    for frame in coming:
        watcher.feed(frame)
        if view := watcher.news.view:
            change = comparer.compare(frame.time_s, view)
            if change.push:
                watcher.follow_the_tin(change.push.middle)
            changes.append(replace(change, after=_packed(change.after)))
            view = replace(view, picture=changes[-1].after)
        news.append(replace(watcher.news, view=view))
    return Watched(settings, deck, table, news, changes)

"""Decides when a move is over: quick players never leave the whole table still."""

import math

from treeferee.vision import masks
from treeferee.vision.baobab.change import GLIMPSED, Change
from treeferee.vision.baobab.story import Story
from treeferee.vision.baobab.trails import HELD
from treeferee.vision.scene.watcher import Watcher

DROP_CARDS = 1.5  # from the crown, within which a fallen card comes to lie
LANDING_S = 0.6  # with the crown in plain view, how long to wait for the table round it
OVERDUE_S = 1.4  # with the crown still, how long to wait for the scene to make it out
FALLEN_S = 1.8  # with fallen cards in sight, how long to wait while hands come and go
RETELL_S = 0.19
STIRRED = 0.03  # of the crown


class Pause:
    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self.began_s: float | None = None  # when the change that is waited on began
        self.stirred_s = -math.inf  # when anything last moved over the crown
        self._hidden_s = self._news_s = self._asked_s = -math.inf
        self._fallen_s = math.inf  # since when the story has had a fall, with cards on the table

    def is_due(self, now: float, *, has_news: bool, has_hint: bool) -> bool:
        """Take in a frame, and say whether it is time to try telling the change's story."""
        watcher = self._watcher
        if self.began_s is None and (has_news or has_hint):
            self.began_s, self._fallen_s = now, math.inf
        if has_news:
            self._news_s = now
        if not watcher.gate.is_clear(watcher.focus, now):
            self._hidden_s = now
        if masks.share(watcher.activity.busy, watcher.focus) > STIRRED:
            self.stirred_s = now
        if self.began_s is None or not (has_news or now - self._asked_s > RETELL_S):
            return False
        self._asked_s = now
        return True

    def _awaits_the_scene(self, story: Story, change: Change, now: float, waited_s: float) -> bool:
        """Whether a card that has only been glimpsed may yet be seen at rest."""
        lost = [play.offer.trail.last for play in story.plays if play.offer and not play.arrival]
        if any(now - one.time_s < LANDING_S for one in lost):
            return True
        glimpsed = [one.track.card for one in change.arrivals if one.track.id == GLIMPSED]
        places = self._watcher.small_mask([*glimpsed, *(one.card for one in lost)])
        is_held = any(one.card.held > HELD for one in lost)
        return (
            (is_held or waited_s < OVERDUE_S + LANDING_S)
            and waited_s < 3 * OVERDUE_S
            and not self._watcher.gate.is_clear(places, now)
        )

    def is_over(self, story: Story, change: Change, now: float) -> bool:
        """Whether waiting could no longer change a story."""
        watcher, waited_s = self._watcher, now - (now if self.began_s is None else self.began_s)
        has_fall = any(old for old, _ in story.fell) and story.on_table()
        self._fallen_s = min(self._fallen_s, now) if has_fall else math.inf
        if now - self._fallen_s > FALLEN_S:
            return True
        if self._awaits_the_scene(story, change, now, waited_s):
            return False
        is_seen = all(play.arrival for play in story.plays) and all(new for _, new in story.fell)
        is_plain = is_seen and not story.penalties
        if now > self._hidden_s:
            around = masks.grown(watcher.focus, DROP_CARDS * watcher.gate.card_px)
            is_clear = is_seen and watcher.gate.is_clear(around, now)
            return is_plain or is_clear or now - self._hidden_s >= LANDING_S
        if is_plain and story.plays and all(play.offer for play in story.plays):
            return now - self._news_s > LANDING_S
        is_overdue = now - self.stirred_s > OVERDUE_S or waited_s > 3 * OVERDUE_S
        return is_overdue and watcher.hidden_share(watcher.focus) < 0.5

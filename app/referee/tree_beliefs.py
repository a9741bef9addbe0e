"""Draws what Baobab's tracker believes, so that one can see why a call went wrong."""

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.referee import beliefs, report
from treeferee.referee.beliefs import ARM, DETECTION, LINE_PX, MOVING, READY, RIVAL, TRACK
from treeferee.vision.baobab.change import Change, enlarged, peaks
from treeferee.vision.baobab.judges import Question, Subject
from treeferee.vision.baobab.tracker import TreeTracker
from treeferee.vision.geometry import scaling

SHOWN_S = 1.0  # a view is of one frame, which would pass too quickly to be read
FALLEN = (255, 0, 255)
KEY = {
    "moving": MOVING,
    "arm": ARM,
    "landed": READY,
    "on the table": FALLEN,
    "detection": DETECTION,
    "on the tree": TRACK,
}


def _draw_view(drawn: Array, change: Change, from_arena: Array) -> None:
    maps = change.maps
    for shares, colour in ((change.in_hand, ARM), (maps.new, READY), (maps.lying, FALLEN)):
        beliefs.tint(drawn, enlarged(shares) > 0.5, from_arena, colour)
    for part in (part for part in peaks(maps.gone) if part.sum() > 0.5):
        place = np.argwhere(enlarged(part) > part.max() / 2).mean(0)[::-1]
        beliefs.write(drawn, crops.mapped([place], from_arena)[0], "gone", FALLEN)


def _answer(question: Question, subject: Subject, said: Array) -> str:
    """With the names and numbers among its options that are not out of the question."""
    names = (option if isinstance(option, str | int) else "" for option in subject.options)
    likely = [f"{name} {p:.2f}" for name, p in zip(names, said.tolist(), strict=True) if p > 0.01]
    return f"{question}: {', '.join(likely[:6]) or 'no'}"


def with_tree(picture: Array, tracker: TreeTracker) -> Array:
    """A whole frame, steadied, with the hands in it."""
    watcher, tree, change = tracker.watcher, tracker.tree, tracker.change
    size = report.video_size(picture)
    drawn = cv2.resize(watcher.steadied(picture), size, interpolation=cv2.INTER_AREA)
    from_table = scaling(np.divide(size, watcher.size_wh))
    from_arena, now = from_table @ watcher.setting.from_arena, watcher.news.time_s
    beliefs.tint(drawn, watcher.activity.busy, from_table @ np.linalg.inv(watcher.to_small), MOVING)
    if now - change.time_s < SHOWN_S:
        _draw_view(drawn, change, from_arena)
    for one in (one for one, share in tree.showing().items() if share > 0.5):
        beliefs.outline(drawn, points := crops.mapped(one.card.outline, from_arena), TRACK)
        beliefs.write(drawn, points.mean(0) - LINE_PX, tree.label_of(one), TRACK)
    for card in (*watcher.piles.lying, *(seen.card for seen in watcher.news.moving)):
        beliefs.outline(drawn, crops.mapped(card.outline, from_table), DETECTION)
    answers = (
        _answer(question, subject, said)
        for question, subject, said in tracker.judges.said
        if now - subject.time_s < 2 * SHOWN_S
    )
    for row, (line, colour) in enumerate([*KEY.items(), *((one, RIVAL) for one in answers)], 1):
        beliefs.write(drawn, (6, LINE_PX * row), line, colour)
    return drawn

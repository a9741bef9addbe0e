"""The table as each view of the tree has shown it, since the last clear one."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from treeferee.vision.baobab.change import FURTHEST_CARDS, TIN, Change, near
from treeferee.vision.baobab.on_table import OnTable
from treeferee.vision.baobab.start import Start
from treeferee.vision.baobab.tin import Setting
from treeferee.vision.detection import Detection

KEPT_VIEWS = 16  # an arm may spoil any number, and each holds a picture


@dataclass(frozen=True, eq=False)
class Scene:
    view: Change
    setting: Setting  # with the tin where it stood then
    lying: Sequence[Detection]  # all that the pile watcher knows of, within the arena or beyond
    on_table: OnTable

    @cached_property
    def cards_nearby(self) -> float:
        """Piles included, since a heap may be spread as far out as those."""
        return float(self.view.maps.on_table[near(TIN, FURTHEST_CARDS)].sum())


class Scenes:
    def __init__(self, start: Start) -> None:
        self._setting, self._table = start.setting, start.table
        # The last one that has been judged.
        self.clear = Scene(start.view, replace(start.setting), start.table.lying, start.on_table)
        self.since = deque[Scene](maxlen=KEPT_VIEWS)  # arms have spoiled all but the newest

    def add(self, view: Change) -> None:
        setting, table = replace(self._setting), self._table
        piles = [one.carried(setting.to_arena) for one in (*table.draw_piles, *table.penalty_piles)]
        self.since.append(Scene(view, setting, table.lying, OnTable.in_view(view, piles)))

    def move_on(self) -> None:
        """The newest is clear, and has been taken in."""
        self.clear = self.since[-1]
        self.since.clear()

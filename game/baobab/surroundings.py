"""What a game keeps of the table round the tree, for the camera to start again from."""

from dataclasses import dataclass, replace

from treeferee.game.baobab.observations import Pile, TableSeen
from treeferee.game.bearings import UNTURNED, Arm, Turned


@dataclass(frozen=True)
class Surroundings:
    """All of it is in the newest picture's directions. The rules never read it."""

    arms: tuple[Arm, ...] = ()  # of every card played
    piles: tuple[Pile, ...] = ()
    paid_for: tuple[str | None, ...] = ()
    is_mirrored: bool = False
    turned: Turned = UNTURNED  # since the game was set up

    def with_arm(self, arm: Arm) -> "Surroundings":
        return replace(self, arms=(*self.arms, arm))

    def as_seen(self, table: TableSeen) -> "Surroundings":
        arms = tuple(
            arm if arm.bearing is None else replace(arm, bearing=table.turned.bearing(arm.bearing))
            for arm in self.arms
        )
        turned = self.turned.then(table.turned)
        return Surroundings(arms, table.piles, table.paid_for, table.is_mirrored, turned)

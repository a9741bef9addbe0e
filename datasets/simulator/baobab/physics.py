"""The tin and its cards as rigid bodies in MuJoCo.

One card width is one of the engine's metres, about twelve times life size, and gravity is scaled
to match, so time is as in life. A card is a plate with a bevelled edge, which lets one be slid in.
"""

from collections.abc import Callable
from dataclasses import dataclass

import mujoco
import numpy as np

from treeferee.datasets.art import paint
from treeferee.datasets.art.paint import Array
from treeferee.datasets.simulator.baobab.take import FALLEN_BELOW, RATE, Act

THICKNESS = 0.01  # 0.8 mm, since thinner plates pass through each other
BEVEL = 0.03
STEP_S = (0.00015, 0.002)
AT_REST = 0.08  # cards a second
LONGEST_S = 2.5
MOVED = 0.003  # cards: less than this is the solver's creep
FREE_CARDS = 12  # the highest cards always move freely
ROUGH = 2  # cards a second
AIR = 2.5  # the share of its speed that a card loses each second
GRIP = 25  # times a card's weight: with more against it, the card slips between the fingers
CATCH_UP_S = 0.05  # in which fingers make good what a gripped card lags behind them


@dataclass(frozen=True)
class Push:
    """Something that is moved at a steady speed for a while. Only a card can be held up."""

    velocity: Array
    seconds: float
    card: int | None = None  # a card that is gripped
    finger: Array | None = None  # or where a finger starts. With neither, it is the tin

    @property
    def is_rough(self) -> bool:
        """Whether it may bring down even the cards that others pin."""
        return self.card is None and float(np.linalg.norm(self.velocity)) > ROUGH


def _numbers(values: Array) -> str:
    return " ".join(f"{value:.6f}" for value in np.ravel(values))


def _at_most(vector: Array, length: float) -> Array:
    return vector * min(1, length / (float(np.linalg.norm(vector)) + 1e-12))


def _plate(*, square: bool) -> Array:
    edge = paint.box(-0.5, -0.5, 0.5, 0.5) if square else paint.polar(np.full(14, 0.5))
    rings = ((1 - 2 * BEVEL, -THICKNESS / 2), (1, 0), (1 - 2 * BEVEL, THICKNESS / 2))
    return np.vstack([np.c_[edge * scale, np.full(len(edge), z)] for scale, z in rings])


class Pile:
    def __init__(
        self, tin_size: tuple[float, float], card_mm: float, friction: float, *, square: bool
    ) -> None:
        self.tin, self.tin_size = np.zeros(2), tin_size
        self.poses: dict[int, Array] = {}  # of the cards on the tree
        self._gravity, self._friction, self._square = 9810 / card_mm, friction, square

    def _free(self, push: Push | None) -> list[int]:
        """A card that lies under many others is pinned by them, and is not worth computing."""
        rising = sorted(self.poses, key=lambda card: self.poses[card][2])
        return [
            card
            for card in rising
            if card in rising[-FREE_CARDS:]
            or (push and (card == push.card or push.is_rough))
            or self._weight_on(card) < FREE_CARDS / 3
        ]

    def _weight_on(self, card: int) -> float:
        """About how many cards' worth lies over one."""
        gaps = np.array(list(self.poses.values()))[:, :3] - self.poses[card][:3]
        return float((1 - np.hypot(*gaps[gaps[:, 2] > 0, :2].T)).clip(0).sum())

    def _model(self, free: list[int], push: Push | None) -> mujoco.MjModel:
        def at(pose: Array) -> str:
            return f'pos="{_numbers(pose[:3])}" quat="{_numbers(pose[3:])}"'

        plate, (width, height) = '<geom type="mesh" mesh="card" mass="1"', self.tin_size
        pinned = (f"{plate} {at(pose)}/>" for card, pose in self.poses.items() if card not in free)
        bodies = (f"<body {at(self.poses[card])}><freejoint/>{plate}/></body>" for card in free)
        finger = push.finger if push and push.finger is not None else np.array([0, 0, 50])
        slides = "".join(f'<joint type="slide" axis="{_numbers(axis)}"/>' for axis in np.eye(3))
        return mujoco.MjModel.from_xml_string(f"""<mujoco>
          <option gravity="0 0 {-self._gravity}" iterations="12" tolerance="1e-5"/>
          <size memory="64M"/>
          <default><geom friction="{self._friction}" solimp="0.95 0.99 0.001"/>
          </default>
          <asset><mesh name="card" vertex="{_numbers(_plate(square=self._square))}"/></asset>
          <worldbody>
            <geom type="plane" size="0 0 1" friction="0.45" contype="2" conaffinity="1"/>
            {"".join(bodies)}
            <body gravcomp="1">{slides}
              <geom type="cylinder" size="{width / 2} {height / 2 - 0.01}" mass="1e4"
                pos="{_numbers(self.tin)} {height / 2 + 0.01}"/>{"".join(pinned)}
            </body>
            <body gravcomp="1" pos="{_numbers(finger)}" name="finger">{slides}
              <geom type="capsule" size="0.09 0.15" mass="1e3" friction="0.8"/>
            </body>
          </worldbody></mujoco>""")

    def _grip(self, push: Push, lag: Array, speed: Array, step_s: float) -> None:
        """Change a gripped card's speed by no more than fingers could.

        A card that is simply put where it should be is driven into any that jam it, and the
        engine then parts them with a force that throws the crown into the air.
        """
        catching_up = _at_most(lag / CATCH_UP_S, float(np.linalg.norm(push.velocity)) / 2)
        wanted = push.velocity + catching_up + (0, 0, self._gravity * step_s)
        speed[:3] += _at_most(wanted - speed[:3], GRIP * self._gravity * step_s)
        speed[3:] = 0

    def _driver(
        self, free: list[int], push: Push | None, model: mujoco.MjModel, data: mujoco.MjData
    ) -> Callable[[], bool]:
        """A function that sets the speeds of what hands move, and says whether they still do."""
        driven, speeds = data.qvel[-6:], data.qvel[:-6].reshape(-1, 6)
        poses = data.qpos[:-6].reshape(-1, 7)

        def drive() -> bool:
            driven[:] = 0
            if push is None or data.time > push.seconds:
                return False
            if push.card is None:
                driven.reshape(2, 3)[int(push.finger is not None)] = push.velocity
            else:
                place, start = free.index(push.card), self.poses[push.card]
                lag = start[:3] + push.velocity * data.time - poses[place, :3]
                self._grip(push, lag, speeds[place], model.opt.timestep)
            return True

        return drive

    def run(self, act: Act, *, push: Push | None = None, speed: Array | None = None) -> None:
        """Step until all is at rest, and write what happened into the act.

        `speed` is the linear and angular velocity with which the act's card is let go.
        """
        free = self._free(push)
        model = self._model(free, push)
        data = mujoco.MjData(model)
        poses, speeds = data.qpos[:-6].reshape(-1, 7), data.qvel[:-6].reshape(-1, 6)
        if act.card in free and speed is not None:
            speeds[free.index(act.card)] = speed
        drive, frames, calm = self._driver(free, push, model, data), [data.qpos.copy()], 0
        while calm < 2 and data.time < LONGEST_S:
            while data.time < len(frames) / RATE:
                is_pushed = drive()
                # Only what is level with the crown can pass through another card.
                near = poses[:, 2] > 0.6 * self.tin_size[1]
                fastest = np.abs(speeds[near, 2]).max(initial=0.1)
                model.opt.timestep = step_s = np.clip(0.25 * THICKNESS / fastest, *STEP_S)
                # Contacts are as stiff as the step allows, or a slammed card sinks through others.
                model.geom_solref[:, 0] = 2 * step_s
                speeds *= 1 - AIR * step_s
                mujoco.mj_step(model, data)
            frames.append(data.qpos.copy())
            moved = np.abs(frames[-1] - frames[-2]).max()
            calm = 0 if is_pushed or moved > AT_REST / RATE else calm + 1
        self._record(act, free, np.array(frames))

    def _record(self, act: Act, free: list[int], frames: Array) -> None:
        carried = np.pad(frames[:, -6:-4], ((0, 0), (0, 5)))
        paths = {card: pose + carried for card, pose in self.poses.items()}
        paths |= {card: frames[:, 7 * place : 7 * place + 7] for place, card in enumerate(free)}
        act.tin = self.tin + frames[:, -6:-4]
        act.paths = {
            card: path
            for card, path in paths.items()
            if card == act.card or np.abs(path - path[0]).max() > MOVED
        }
        self.tin = act.tin[-1]
        self.poses |= {card: path[-1] for card, path in act.paths.items()}
        act.fallen = [
            card for card, pose in self.poses.items() if pose[2] < FALLEN_BELOW * self.tin_size[1]
        ]
        for card in act.fallen:
            del self.poses[card]

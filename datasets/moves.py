"""What lies on and round a Baobab tin before and after a move, as poses.

Each move is from a game that a physics engine has played. Many are then varied in ways that it
would not play, so that nothing can be learned from its habits alone.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from treeferee.datasets.art import paint
from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.simulator.baobab.take import FALLEN_BELOW, Act, Deed, Take, axes, pose_at

# The first numbers of cards that are not the take's: those round the tree, and those on piles.
STRAY, PILED = 1000, 2000
HELD_WITHIN = 0.6  # cards from the middle of another, for one that juts out of the crown
_PILE_SIZES = ((1, 1), (1, 1), (2, 2), (2, 2), (1, 2), (2, 3), (2, 1), (0, 1))  # before and after


@dataclass
class Moment:
    """Poses are by the cards' numbers."""

    tin: Array
    on_tree: dict[int, Array]
    on_table: dict[int, Array] = field(default_factory=dict)


@dataclass
class Move:
    take: Take
    before: Moment
    after: Moment

    @property
    def landed(self) -> list[int]:
        return [card for card in self.after.on_tree if card not in self.before.on_tree]

    @property
    def gone(self) -> list[int]:
        return [card for card in self.before.on_tree if card not in self.after.on_tree]

    @property
    def dropped(self) -> list[int]:
        """The cards on the table that did not lie just so before."""
        earlier = self.before.on_table
        return [card for card, pose in self.after.on_table.items() if earlier.get(card) is not pose]

    @property
    def missed(self) -> list[int]:
        """The cards on the table that have come from a hand, and were meant for the tree."""
        earlier = {*self.before.on_tree, *self.before.on_table}
        return [card for card in self.after.on_table if card not in earlier and card < PILED]


def _interest(act: Act) -> float:
    """How much oftener than a plain move an act is drawn."""
    is_rare = act.deed in (Deed.SLIDE, Deed.TAKE_BACK, Deed.ADJUST, Deed.NUDGE, Deed.PUSH_TIN)
    return (act.deed != Deed.DECLINE) * (1 + 2 * is_rare + min(len(act.fallen), 6))


def _as_played(take: Take, first: int, count: int) -> Move:
    acts = take.acts[first : first + count]
    fallen = {card: act.paths[card][-1] for act in acts[-1:] for card in act.fallen}
    tin = take.acts[first].tin[0]
    after = Moment(acts[-1].tin[-1] if acts else tin, take.on_the_tree(first + count), fallen)
    return Move(take, Moment(tin, take.on_the_tree(first)), after)


def _while_falling(rng: Rng, take: Take, index: int) -> Move:
    """A crown gives way slowly, so it is seen with some cards down and others hanging from it."""
    act, before = take.acts[index], take.on_the_tree(index)
    frame, low = rng.integers(len(act.tin)), FALLEN_BELOW * take.tin_size[1]
    poses = before | {card: path[frame] for card, path in act.paths.items()}
    down = {card: pose for card, pose in poses.items() if pose[2] < low}
    after = Moment(act.tin[frame], {c: pose for c, pose in poses.items() if c not in down}, down)
    return Move(take, Moment(act.tin[0], before), after)


def _any_way(rng: Rng) -> Array:
    return np.asarray(paint.turned([(1, 0)], rng.uniform(0, math.tau))[0])


def _lying(rng: Rng, place: Array, layer: int) -> Array:
    pose = pose_at(np.array([*place, 0.01 * layer + 0.01]), rng.uniform(0, math.tau))
    w, x, y, z = pose[3:]
    return np.r_[pose[:3], -x, w, z, -y] if rng.random() < 0.45 else pose


def _scatter(rng: Rng, moment: Moment, cards: Sequence[int], heading: float, most: float) -> None:
    """Put cards on the table, on one side of the tin and up to `most` cards from it."""
    spread, reach = rng.uniform(0.15, 0.9), rng.uniform(1.3, most)
    for card in cards:
        way = heading + rng.normal(0, spread / 2)
        far = max(reach + rng.normal(0, spread / 2), 1.25)
        place = moment.tin + far * np.array([math.cos(way), math.sin(way)])
        moment.on_table[card] = _lying(rng, place, len(moment.on_table))


def _shed(rng: Rng, move: Move) -> None:
    """The highest cards on one side leave the tree."""
    after, heading = move.after, rng.uniform(0, math.tau)
    way = np.array([math.cos(heading), math.sin(heading), rng.uniform(2, 12)])
    order = sorted(after.on_tree, key=lambda card: -after.on_tree[card][:3] @ way)
    order = [card for card in order if card not in move.landed or rng.random() < 0.15]
    cards = order[: round(paint.log_uniform(rng, 0.6, 7))]
    after.on_tree = {card: pose for card, pose in after.on_tree.items() if card not in cards}
    _scatter(rng, after, cards, heading, 2.6)


def _shove(rng: Rng, move: Move) -> None:
    """The highest cards, or all, slide and turn together, and none of them falls."""
    poses = move.after.on_tree
    falling = sorted(poses, key=lambda card: -poses[card][2])
    way, turn = rng.normal(0, paint.log_uniform(rng, 0.04, 0.3), 2), rng.normal(0, 0.12)
    for card in falling[: round(paint.log_uniform(rng, 1, 60))]:
        pose, share = poses[card], rng.uniform(0.4, 1.2)
        place = move.after.tin + paint.turned([pose[:2] - move.after.tin], share * turn)[0]
        cos, sin = np.cos(half := share * turn / 2 + rng.normal(0, 0.04)), np.sin(half)
        w, x, y, z = pose[3:]
        turned = cos * np.array([w, x, y, z]) + sin * np.array([-z, -y, x, w])
        poses[card] = np.r_[place + share * way, pose[2], turned]


def _push_out(rng: Rng, move: Move) -> None:
    """A few cards come out from under the crown's edge, and may droop. They have not fallen."""
    poses, way = move.after.on_tree, _any_way(rng)
    old = [card for card in poses if card not in move.landed]
    outermost = sorted(old, key=lambda card: -poses[card][:2] @ way)[:6]
    for card in rng.permutation(outermost)[: rng.integers(1, 4)].tolist():
        pose = poses[card] + np.pad(way * rng.uniform(0.15, 0.6) + rng.normal(0, 0.08, 2), (0, 5))
        across, _, normal = axes(pose)
        angle = math.atan2(across[1], across[0]) + rng.normal(0, 0.3)
        slope = -way * paint.pick(rng, (0, rng.uniform(0, 0.8)))
        if any(math.dist(pose[:2], poses[one][:2]) < HELD_WITHIN for one in old if one != card):
            poses[card] = pose_at(pose[:3], angle, slope) if normal[2] > 0 else pose


def _tuck_in(rng: Rng, move: Move) -> None:
    """The new card is slid in at the crown's edge, where it may look like one on the table."""
    poses, card = move.after.on_tree, move.landed[-1]
    way = _any_way(rng)
    over = max((poses[one] for one in poses if one != card), key=lambda pose: pose[:2] @ way)
    place = over[:3] + (*way * rng.uniform(0.15, HELD_WITHIN), -0.005)
    poses[card] = pose_at(place, rng.uniform(0, math.tau))


def _miss(rng: Rng, move: Move) -> None:
    """A card comes down without touching the tree, often half hidden by the crown."""
    after, way = move.after, _any_way(rng)
    edge = max([0.4, *((pose[:2] - after.tin) @ way for pose in after.on_tree.values())])
    far = max(edge + rng.uniform(0.2, 1), 1.25) if rng.random() < 0.7 else rng.uniform(1.5, 3.5)
    after.on_table[STRAY + 50 + int(rng.integers(100))] = _lying(rng, after.tin + far * way, 0)


def _leave_lying(rng: Rng, move: Move) -> None:
    """Cards lie on the table from an earlier fall. They stay, are gathered or are spread out."""
    count = round(paint.log_uniform(rng, 0.6, paint.pick(rng, (4, 12, 30))))
    cards = range(STRAY + 1, STRAY + 1 + count)
    _scatter(rng, move.before, cards, heading := rng.uniform(0, math.tau), 3.2)
    if (choice := rng.random()) < 0.7:
        kept = cards[: len(cards) if choice < 0.3 else rng.integers(len(cards))]
        move.after.on_table |= {card: move.before.on_table[card] for card in kept}
        return
    step, in_a_row = rng.uniform(0.45, 1.15), 3 + count // 3
    for index, card in enumerate(cards):
        far = 2 + index // in_a_row * step
        turn = heading + (index % in_a_row - in_a_row / 2) * step / far
        place = move.after.tin + paint.turned([(far, 0)], turn)[0] + rng.normal(0, 0.08, 2)
        move.after.on_table[card] = _lying(rng, place, index)


def _pile_up(rng: Rng, move: Move) -> None:
    """A player's pile lies at the edge of the view. It may gain a card, or lose one."""
    place = move.after.tin + paint.turned([(rng.uniform(3, 4.4), 0)], rng.uniform(0, math.tau))[0]
    first = PILED + len(move.before.on_table) + len(move.after.on_table)
    poses = [_lying(rng, place + rng.normal(0, 0.06, 2), layer) for layer in range(3)]
    for moment, count in zip((move.before, move.after), paint.pick(rng, _PILE_SIZES), strict=True):
        moment.on_table |= dict(enumerate(poses[:count], first))


def _gather(rng: Rng, move: Move) -> None:
    """A hand has been quick, and some or all of the fallen cards are carried off already."""
    kept = paint.pick(rng, (0, rng.random()))
    move.after.on_table = {c: at for c, at in move.after.on_table.items() if rng.random() < kept}


def _rearrange(rng: Rng, move: Move) -> None:
    """Leave some cards out and shift the others, alike before and after."""
    spared = {*move.landed, *move.gone}
    is_flat, left_out = rng.random() < 0.25, rng.uniform(0, 0.3)
    cards = {*move.before.on_tree, *move.after.on_tree}
    kept = [card for card in sorted(cards) if card in spared or rng.random() > left_out]
    shifts = {card: np.r_[rng.normal(0, 0.025, 2), np.zeros(5)] for card in kept}
    for moment in (move.before, move.after):
        moment.on_tree = {c: moment.on_tree[c] + shifts[c] for c in kept if c in moment.on_tree}
        for card, pose in moment.on_tree.items() if is_flat else ():
            across, _, normal = axes(pose)
            if normal[2] > 0:
                moment.on_tree[card] = pose_at(pose[:3], math.atan2(across[1], across[0]))


def any_move(rng: Rng, takes: Sequence[Take]) -> Move:
    take = paint.pick(rng, takes)
    first = paint.pick(rng, range(len(take.acts)), [_interest(act) for act in take.acts])
    move = _as_played(take, first, paint.pick(rng, (0, 1, 2), (18, 78, 4)))
    if take.acts[first].fallen and take.acts[first].card is None and rng.random() < 0.3:
        move = _while_falling(rng, take, first)
    _rearrange(rng, move)
    if move.landed and len(move.after.on_tree) > 2 and rng.random() < 0.12:
        _tuck_in(rng, move)
    if rng.random() < (0.22 if move.landed else 0.1):
        _shed(rng, move)
    if rng.random() < 0.18:
        _shove(rng, move)
    if rng.random() < 0.15:
        _push_out(rng, move)
    if rng.random() < 0.15:
        _gather(rng, move)
    if not move.missed and rng.random() < (0.02 if move.landed or move.gone else 0.3):
        _miss(rng, move)
    if rng.random() < (0.08 if move.landed else 0.3):
        _leave_lying(rng, move)
    for _ in range(rng.binomial(4, 0.25)):
        _pile_up(rng, move)
    return move

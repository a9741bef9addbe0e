"""What the pictures tell of a Baobab table, before anything is judged."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from treeferee.models.crops import Array
from treeferee.vision.baobab.pile_top import CloseUp
from treeferee.vision.detection import Detection
from treeferee.vision.motion.reach import Point


@dataclass(frozen=True, eq=False)
class SeenCard:
    """One detection, in the table's pixels."""

    time_s: float
    card: Detection
    votes: Array  # the log-odds that it is each of the deck's pictures
    origin: Point | None  # of the arm or the throw that brought it
    is_handled: bool  # an arm has just been there
    change: float = math.inf  # from the card that last lay there in full view, if one did
    beside_an_arm: float = 0  # the share of it and its surroundings that one covers
    close_up: CloseUp | None = None  # of one that lies away from the tree


@dataclass(frozen=True)
class Visit:
    """Something moves over the tree."""

    time_s: float
    origin: Point
    is_an_arm: bool
    share: float  # of the crown


@dataclass(frozen=True, eq=False)
class TreeView:
    """The square round the tree, at a moment when the crown is still."""

    picture: Array
    moving: Array  # a cell for each of the crown network's
    has_swayed: bool  # so that it may be a pixel or two out of line with the last


@dataclass
class News:
    """Of one frame."""

    time_s: float
    visit: Visit | None = None
    nearby: Visit | None = None  # the same, out to where fallen cards are gathered
    moving: list[SeenCard] = field(default_factory=list)  # near the tree
    view: TreeView | None = None
    laid: list[SeenCard] = field(default_factory=list)  # away from the tree
    lying: list[Detection] | None = None  # all that lie there, if they have been looked at
    laid_out: list[Detection] | None = None  # all on a still table, if they are to be counted
    reached: Sequence[int] = ()  # which of the piles that lay there at first a hand moves over
    gap_s: float = 0  # since the frame before

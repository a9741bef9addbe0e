"""Runs the shipped networks with ncnn and decodes their outputs. No torch is involved."""

import errno
import math
import os
import shlex
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TypeVar

import cv2
import ncnn
import numpy as np

from treeferee.models import crops, layers, small_net, small_trees
from treeferee.models.crops import Array, Pyramid
from treeferee.models.small_net import SmallNet
from treeferee.models.small_trees import SmallTrees

Loaded = TypeVar("Loaded")

SHIPPED = Path(__file__).parent / "weights"
NAMES = ("detector", "finder", "outliner", "embedder", "species", "numeral", "corners", "crown")
JUDGES_FILE = "judges.json"  # small networks, fitted to what those say
BAOBAB_FILE = "baobab.json"  # the same, for Baobab
FINDER_STRIDE = 16
_SIDE_MULTIPLE = 32  # the deepest map's stride, which a picture's sides must divide by
_TILE_PIXELS, _TILE_WIDTH_PX, _TILE_OVERLAP_PX = 320_000, 1216, 96
_CORNER_TILE_WIDTH_PX = 416  # that network needs far more memory for each pixel

CARD, ROUND_CARD, TIN, HAND = range(4)  # the finder's classes; the last is a map, and has no boxes

# The species network's outputs: ten species upright, the same ten upside down, then these.
SPECIES_COUNT = 10
BACK_CLASS, OTHER_CLASS = 20, 21
SPECIES_CLASSES = 22
NO_NUMERAL = 0  # the numeral network's outputs are this, then the values 1 to 8
NUMERAL_CLASSES = 9
# Eight corner shifts; card, round card or neither; the share that shows; whether a hand is on it.
OUTLINER_OUTPUTS = 13
OUTLINER_SHIFT = 0.1  # card sides per unit of output, to keep the outputs near unit size

# The embedder is trained so that this many log-odds come with each unit of likeness above that
# at which a card is as likely to be none of those taught.
LIKENESS_LOG_ODDS, STRANGER_LIKENESS = 24.0, 0.5


@dataclass(frozen=True)
class Box:
    """One of the finder's rotated boxes."""

    corners: Array
    kind: int
    score: float


@dataclass(frozen=True)
class Outline:
    """The outliner's closer look at a box."""

    corners: Array
    card: float  # the probability that this is a card of either shape
    round: bool
    visible: float
    held: float  # the probability that fingers are on it


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Array = odds / odds.sum(axis=-1, keepdims=True)
    return shares


def sigmoid(log_odds: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-log_odds.clip(-30, 30))))


def padded(picture: Array) -> Array:
    """Filled out at the bottom and the right, to a size that the networks take."""
    bottom, right = (-side % _SIDE_MULTIPLE for side in picture.shape[:2])
    return cv2.copyMakeBorder(
        picture, 0, bottom, 0, right, cv2.BORDER_CONSTANT, value=crops.OUTSIDE
    )


def _tiles(side_px: int, step_px: int, stride: int) -> Iterator[tuple[slice, slice]]:
    """Along one side, each tile's pixels and the cells of its map that are kept."""
    if side_px <= step_px + 2 * _TILE_OVERLAP_PX:
        step_px = side_px
    for start in range(0, side_px, step_px):
        before = min(start, _TILE_OVERLAP_PX)
        pixels = slice(start - before, start + step_px + _TILE_OVERLAP_PX)
        yield pixels, slice(before // stride, math.ceil((before + step_px) / stride))


def load_network(param: Path) -> ncnn.Net:
    net = ncnn.Net()
    net.opt.use_vulkan_compute = False
    # A Pi 5 would compute in half precision, which moves the answers by up to 2%.
    net.opt.use_fp16_arithmetic = False
    net.opt.num_threads = 1  # the networks are too small to gain from more
    for file, load in ((param, net.load_param), (param.with_suffix(".bin"), net.load_model)):
        if not file.is_file() or load(str(file)):
            raise OSError(f"{file} is missing or is not a network made by `treeferee train`")
    return net


def run_network(net: ncnn.Net, picture: Array) -> Array:
    planes = np.ascontiguousarray(picture.transpose(2, 0, 1), np.float32)
    # Left to itself, a network would keep the memory of its largest pictures for good.
    memory = ncnn.UnlockedPoolAllocator()
    with net.create_extractor() as extractor:
        extractor.set_blob_allocator(memory)
        extractor.set_workspace_allocator(memory)
        extractor.input("in0", ncnn.Mat(planes).clone())
        has_failed, answer = extractor.extract("out0")
        return np.zeros(0) if has_failed else np.array(answer)


class Networks:
    """The networks in a folder, each loaded when first used."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._loaded: dict[str, ncnn.Net] = {}

    def _load(self, name: str) -> ncnn.Net:
        return load_network(self.folder / f"{name}.param")

    def _judges_in(self, name: str, stage: str, load: Callable[[Path], Loaded]) -> Loaded:
        file = self.folder / name
        try:
            return load(file)
        except (FileNotFoundError, TypeError, ValueError):
            advice = f"`treeferee train --start FOLDER --only {stage}` fits them"
            raise OSError(f"{file} is missing or holds no judges; {advice}") from None

    @cached_property
    def _judges(self) -> dict[str, SmallNet]:
        return self._judges_in(JUDGES_FILE, "judges", small_net.load)

    @cached_property
    def baobab_judges(self) -> dict[str, SmallTrees]:
        return self._judges_in(BAOBAB_FILE, "baobab", small_trees.load)

    def judge(self, name: str) -> SmallNet:
        return self._judges[name]

    def with_finder(self, weights: bytes, classes: int) -> "Networks":
        """A finder with a deck's own classes. Raises ValueError if the weights do not fit it.

        The description is always ours, so a deck from a stranger can bring only numbers.
        """
        param = layers.with_classes((self.folder / "finder.param").read_text(), classes)
        if not all(
            np.isfinite(part).all() for pair in layers.convolutions(param, weights) for part in pair
        ):
            raise ValueError("the weights are not all numbers")
        with tempfile.TemporaryDirectory() as scratch:
            tuned = Networks(Path(scratch))
            (tuned.folder / "finder.param").write_text(param)
            (tuned.folder / "finder.bin").write_bytes(weights)
            tuned._loaded["finder"] = tuned._load("finder")
        return tuned

    @property
    def finder_signature(self) -> str:
        return layers.signature((self.folder / "finder.param").read_text())

    def _run(self, name: str, picture: Array) -> Array:
        if name not in self._loaded:
            self._loaded[name] = self._load(name)
        return run_network(self._loaded[name], picture)

    def _maps(self, name: str, picture: Array, stride: int, wide_px: int = _TILE_WIDTH_PX) -> Array:
        """A large picture goes through in overlapping tiles, since memory grows with its area."""
        height, width = picture.shape[:2]
        tall_px = max(_TILE_PIXELS // width // _SIDE_MULTIPLE, 4) * _SIDE_MULTIPLE
        rows, columns = _tiles(height, tall_px, stride), list(_tiles(width, wide_px, stride))
        return np.block(
            [
                [self._run(name, picture[down, across])[:, tall, wide] for across, wide in columns]
                for down, tall in rows
            ]
        )

    def corner_maps(self, picture: Array, stride: int) -> Array:
        return self._maps("corners", picture, stride, _CORNER_TILE_WIDTH_PX)

    def crown(self, channels: Array) -> Array:
        return self._run("crown", channels)

    def detector_maps(self, picture: Array, stride: int) -> Array:
        return self._maps("detector", padded(picture), stride)

    def boxes(self, picture: Array, min_score: float) -> list[Box]:
        """Every box that the finder proposes in a BGR picture, with repeats, best first."""
        maps = self._maps("finder", padded(picture) * np.float32(1 / 255), FINDER_STRIDE)[
            : 5 + HAND
        ]
        scores = sigmoid(maps[5:].max(axis=0))
        sides = maps[:2] + maps[2:4]
        rows, columns = np.nonzero((scores >= min_score) & (sides.min(axis=0) > 0.5))
        cells = maps[:, rows, columns].T  # to the left, top, right and bottom; angle; classes
        upright = crops.UNIT * sides[:, rows, columns].T[:, None] - cells[:, None, :2]
        cos, sin = np.cos(cells[:, 4]), np.sin(cells[:, 4])
        turns = np.array([[cos, sin], [-sin, cos]]).transpose(2, 0, 1)
        middles = np.c_[columns, rows][:, None] + 0.5
        corners = ((upright @ turns + middles) * FINDER_STRIDE - 0.5).astype(np.float32)
        kinds = cells[:, 5:].argmax(axis=1).tolist()
        boxes = map(Box, map(crops.portrait, corners), kinds, scores[rows, columns].tolist())
        return sorted(boxes, key=lambda box: -box.score)

    def classes_at_middle(self, picture: Array) -> Array:
        """The finder's log-odds for each class, where four cells meet in a square picture."""
        maps = self._run("finder", picture * np.float32(1 / 255))
        middle = slice(maps.shape[1] // 2 - 1, maps.shape[1] // 2 + 1)
        return np.asarray(maps[5:, middle, middle].mean((1, 2)))

    def outline(self, pyramid: Pyramid, corners: Array) -> Outline:
        """Move a box's corners onto the card's, and judge whether there is one."""
        crop = pyramid.crop(corners, crops.OUTLINER_WH, crops.OUTLINER_WINDOW)
        outputs = self._run("outliner", crops.standardised(crop))
        shifts = (outputs[:8].reshape(4, 2) * OUTLINER_SHIFT).clip(-0.3, 0.3)
        oblong, disc, _ = softmax(outputs[8:11]).tolist()
        moved = crops.mapped(crops.UNIT + shifts, crops.card_to_picture(corners))
        visible, held = float(outputs[11].clip(0, 1)), float(sigmoid(outputs[12:])[0])
        return Outline(moved, oblong + disc, disc > oblong, visible, held)

    def embed(self, crop: Array) -> Array:
        """A unit vector for a crop of EMBEDDER_WH. The product of two is their likeness."""
        vector = self._run("embedder", crops.standardised(crop)).ravel()
        return np.asarray(vector / (np.linalg.norm(vector) + 1e-9))

    def species(self, crop: Array) -> Array:
        """Scores for each of SPECIES_CLASSES, from a crop of SPECIES_WH."""
        return self._run("species", crops.white_balanced(crop))

    def numeral(self, grey_crop: Array) -> Array:
        """Scores for each of NUMERAL_CLASSES, from a dark-on-light crop of NUMERAL_WH."""
        return self._run("numeral", crops.standardised(grey_crop))


def missing_from(folder: Path) -> list[str]:
    """The networks that a folder of weights lacks."""
    return [
        name
        for name in NAMES
        if not all((folder / f"{name}.{suffix}").is_file() for suffix in ("param", "bin"))
    ]


def _refuse_a_partial_folder(folder: Path) -> None:
    if not (missing := missing_from(folder)):
        return
    if len(missing) == len(NAMES):
        cause = "holds no networks; name a folder of weights that `treeferee train` made"
    else:
        only = " ".join(f"--only {name}" for name in missing)
        cause = (
            f"lacks {', '.join(missing)}; train again with "
            f"`treeferee train --start {shlex.quote(str(folder))} {only} --folder retrained` "
            "and name retrained/weights"
        )
    raise OSError(
        errno.EINVAL,
        f"the folder that TREEFEREE_MODELS names {cause}, or unset it to use the shipped networks",
        str(folder),
    )


@cache
def networks() -> Networks:
    """The shipped networks, or those in the folder that TREEFEREE_MODELS names."""
    if chosen := os.environ.get("TREEFEREE_MODELS"):
        _refuse_a_partial_folder(Path(chosen))
    return Networks(Path(chosen or SHIPPED))

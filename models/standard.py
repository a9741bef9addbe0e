"""Writes one of our networks as Ultralytics would export an OBB model for ncnn."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import yaml

from treeferee.models import detecting, graphs, runtime
from treeferee.models.crops import Array
from treeferee.models.graphs import Graph
from treeferee.models.type_head import TypeHead

NAME, METADATA = "model.ncnn", "metadata.yaml"
SUFFIX = "_ncnn_model"  # of the folder, by which Ultralytics knows the format
SIDE_PX = 640
_RGB_TO_BGR = np.eye(3)[::-1]
_NEVER_ZERO = 1e-4  # even in half precision


def _write(
    graph: Graph, maps: str, channels: int, scores: str, names: Sequence[str], folder: Path
) -> None:
    """Its answer has a column for each cell: the box's middle and size, the scores, the angle."""
    left, top, right, bottom, angle = np.eye(channels)[:5]
    across, down = (right - left) / 2, (bottom - top) / 2

    def turned(rows: list[Array], operation: int) -> str:
        factor = graph.add("UnaryOp", graph.mixed(maps, [angle, angle]), options=f"0={operation}")
        return graph.times(graph.mixed(maps, rows), factor)

    # Ones, summed along each axis, number the cells of a picture of any size.
    ones = graph.mixed(maps, [0 * angle], 1)
    cells = [graph.add("CumulativeSum", ones, options=f"0={axis}") for axis in (2, 1)]
    parts = (turned([across, down], graphs.COSINE), turned([-down, across], graphs.SINE), *cells)
    stride = detecting.STRIDE
    middle = graph.mixed(graph.add("Concat", *parts), stride * np.tile(np.eye(2), 3), -stride / 2)
    size = graph.mixed(maps, [stride * (left + right), stride * (top + bottom)], relu=1)
    answer = graph.add("Concat", middle, size, scores, graph.mixed(maps, [angle]))
    graph.add("Reshape", answer, options=f"0=-1 1={5 + len(names)}", output="out0")
    graph.write(folder, NAME)
    about = {"description": "A deck's cards, by Treeferee", "license": "AGPL-3.0", "task": "obb"}
    about_input = {"stride": 32, "batch": 1, "imgsz": [SIDE_PX, SIDE_PX], "channels": 3}
    metadata = about | about_input | {"names": dict(enumerate(map(str, names))), "end2end": False}
    (folder / METADATA).write_text(yaml.safe_dump(metadata, sort_keys=False))


def _features(graph: Graph, picture: str, output: str = "") -> tuple[str, str]:
    """The detector's maps, and those followed by what its design head reads."""
    *_, inner, maps = graph.include(runtime.networks().folder, "detector", picture)
    return maps, graph.add("Concat", maps, inner, output=output)


def write_features(folder: Path) -> None:
    """A detector whose maps go on with further channels. A `TypeHead` reads them all."""
    _features(graph := Graph(), "in0", "out0")
    graph.write(folder, "detector")


def _type_scores(graph: Graph, log_odds: str, count: int) -> str:
    """Each cell's chance of a card, shared among the types. Its neighbours have half the say in
    that, since Ultralytics would keep a lone cell's other type as a second card."""
    types = np.eye(count, count + 1)
    of_a_card = graph.mixed(graph.softmax(log_odds), np.tile(types.sum(0), (count, 1)), _NEVER_ZERO)
    own = graph.mixed(log_odds, types)
    both = graph.add("Concat", own, graph.mean_around(own, of_a_card))
    return graph.times(of_a_card, graph.softmax(graph.mixed(both, np.tile(np.eye(count), 2) / 2)))


def write_detector(folder: Path, head: TypeHead, names: Sequence[str]) -> None:
    """The head's last class is for a cell that has no card's box."""
    graph = Graph()
    maps, features = _features(graph, graph.mixed("in0", 255 * _RGB_TO_BGR))
    log_odds = graph.mixed(graph.mixed(features, *head.first, relu=1), *head.second)
    scores = _type_scores(graph, log_odds, len(names))
    _write(graph, maps, detecting.LIKENESS.stop, scores, names, folder)


def write_finder(folder: Path, weights: Path, names: Sequence[str]) -> None:
    """From a folder with a finder that has been fine-tuned on a deck."""
    graph, channels = Graph(), 5 + len(names)
    *_, maps = graph.include(weights, "finder", graph.mixed("in0", _RGB_TO_BGR))
    scores = graph.add("Sigmoid", graph.mixed(maps, np.eye(channels)[5:]))
    _write(graph, maps, channels, scores, names, folder)

"""How well some networks do on the validation part of a data set, as mAP50."""

import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from treeferee.datasets import scene_files
from treeferee.models import detecting, runtime, standard
from treeferee.models.crops import Array
from treeferee.models.exported import ExportedModel
from treeferee.models.precision import Found, Labelled, mean_average_precision

MIN_SCORE = 0.02


def _of_boxes(
    files: Sequence[Path], find: Callable[[Array], list[Found]], classes: Mapping[int, int]
) -> float:
    def pictures() -> Iterator[tuple[list[Labelled], list[Found]]]:
        for file in files:
            picture, rows = scene_files.read_picture(file), scene_files.read_labels(file)
            corners = rows[:, 1:].reshape(-1, 4, 2) * picture.shape[1::-1] - 0.5
            labels = zip(rows[:, 0].astype(int).tolist(), corners, strict=True)
            yield [(classes[n], box) for n, box in labels if n in classes], find(picture)

    return mean_average_precision(pictures())


def of_detector(weights: Path, files: Sequence[Path], kinds: Mapping[int, int]) -> float:
    """It is asked for cards and tins, and not for types."""
    networks = runtime.Networks(weights)

    def find(picture: Array) -> list[Found]:
        finds = detecting.finds_on(networks.detector_maps(picture, detecting.STRIDE), MIN_SCORE)
        return [(one.score, one.kind, one.corners) for one in finds]

    return _of_boxes(files, find, {n: kind for n, kind in kinds.items() if kind <= runtime.TIN})


def of_export(folder: Path, files: Sequence[Path]) -> float:
    model = ExportedModel(folder)

    def find(picture: Array) -> list[Found]:
        boxes = model.boxes(picture, MIN_SCORE)
        return [(box.score, int(np.argmax(box.scores)), box.corners) for box in boxes]

    return _of_boxes(files, find, {number: number for number in range(len(model.names))})


def of_finder(weights: Path, names: Sequence[str], files: Sequence[Path]) -> float:
    """One that has been fine-tuned, with a deck's types as its classes."""
    with tempfile.TemporaryDirectory() as scratch:
        standard.write_finder(Path(scratch), weights, names)
        return of_export(Path(scratch), files)

"""Scenes on disk, as an Ultralytics OBB data set.

`images/` and `labels/` are Ultralytics' format. A card that leaves the picture keeps its whole
outline: Ultralytics accepts that as long as the middle is inside. `things/` adds what that
format has no place for: props, covered cards and how much of each thing shows. `arms/` has a small
grey map of where the arms are.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import msgspec
import numpy as np
import yaml

from treeferee.datasets.art.paint import Array
from treeferee.datasets.kit import OwnDeck
from treeferee.datasets.scenes import Kind, Scene, Thing

CLASS_NAMES = [kind.name.lower() for kind in Kind if kind < Kind.PROP]
ROTATED, UPRIGHT = 9, 5  # numbers in a label: with four corners, or with a middle and a size
_OVAL_ASPECT = 1.15  # anything rounder has no angle to learn, and gets an upright box


def label_corners(thing: Thing) -> Array:
    if thing.kind not in (Kind.ROUND_CARD, Kind.TIN):
        return thing.corners
    outline = thing.outline()
    centre, axes, angle = cv2.fitEllipse(outline)
    if max(axes) < _OVAL_ASPECT * min(axes):
        axes, angle = np.ptp(outline, axis=0).tolist(), 0
    return cv2.boxPoints((centre, axes, angle))


def label_rows(things: list[Thing], size_wh: tuple[int, ...]) -> Iterator[str]:
    for thing in things:
        corners = (label_corners(thing) + 0.5) / size_wh
        middle = (corners.min(0) + corners.max(0)) / 2
        number = thing.kind.value if thing.face is None else thing.face
        if middle.min() >= 0 and middle.max() <= 1 and np.ptp(corners, axis=0).max() <= 1:
            yield f"{number} {' '.join(f'{x:.4f}' for x in corners.ravel())}\n"


def write_description(folder: Path, classes: Sequence[str], *, round_cards: bool = False) -> None:
    """Ultralytics ignores `round_cards`, which tells us the shape of the cards in the boxes."""
    about = {"train": "images/train", "val": "images/val", "round_cards": round_cards}
    names = {"names": dict(enumerate(map(str, classes)))}
    (folder / "data.yaml").write_text(yaml.safe_dump(about | names, sort_keys=False))


class _Description(msgspec.Struct):
    names: list[str] | dict[int, str] = msgspec.field(default_factory=CLASS_NAMES.copy)
    round_cards: bool = False


def read_kinds(folder: Path) -> dict[int, Kind]:
    """What each of a data set's classes is. Raises ValueError if its description is damaged."""
    file = folder / "data.yaml"
    try:
        written = yaml.safe_load(file.read_bytes()) if file.exists() else {}
        about = msgspec.convert(written, _Description)
    except (yaml.YAMLError, msgspec.ValidationError) as error:
        raise ValueError(" ".join(str(error).split())) from None
    names = about.names if isinstance(about.names, dict) else dict(enumerate(about.names))
    card = Kind.ROUND_CARD if about.round_cards else Kind.CARD
    return {n: Kind[name.upper()] if name in CLASS_NAMES else card for n, name in names.items()}


def write_labelled(
    folder: Path, split: str, name: str, picture: Array, things: list[Thing]
) -> None:
    """A thing's class is its `face`, or if it has none its kind."""
    jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 96])[1].tobytes()
    rows = "".join(label_rows(things, picture.shape[1::-1])).encode()
    for part, suffix, data in (("images", "jpg", jpeg), ("labels", "txt", rows)):
        (folder / part / split).mkdir(parents=True, exist_ok=True)
        (folder / part / split / f"{name}.{suffix}").write_bytes(data)


def write_batch(
    folder: Path, batch: int, scenes: Iterable[Scene], deck: OwnDeck | None = None
) -> None:
    """Write one batch of scenes, unless it is there already. Batch 0 is for validation.

    With a deck, all the cards are its own, and the classes are its labels.
    """
    split = "train" if batch else "val"
    index = folder / "things" / split / f"{batch:04}.json"
    if index.exists():
        return
    for part in ("things", "arms"):
        (folder / part / split).mkdir(parents=True, exist_ok=True)
    write_description(folder, deck.labels if deck else CLASS_NAMES)
    things = {}
    for number, scene in enumerate(scenes):
        name = f"{batch:04}-{number:03}"
        cv2.imencode(".png", scene.arms)[1].tofile(folder / "arms" / split / f"{name}.png")
        labelled = [
            thing if deck else replace(thing, face=None)
            for thing in scene.labelled()
            if not deck or thing.face is not None
        ]
        write_labelled(folder, split, name, scene.picture, labelled)
        things[name] = {"deck": scene.deck, "things": [_row(thing) for thing in scene.things]}
    # The index marks the batch as whole, so it appears last and at once.
    index.with_suffix(".part").write_text(json.dumps(things))
    index.with_suffix(".part").replace(index)


def _row(thing: Thing) -> list[float]:
    numbers = np.round([thing.visible, thing.under_arm, *thing.corners.ravel().tolist()], 3)
    return [thing.kind, -1 if thing.face is None else thing.face, *numbers]


def _thing(row: Array) -> Thing:
    kind, face, visible, under_arm = row[:4].tolist()
    design = None if face < 0 else int(face)
    return Thing(Kind(int(kind)), row[4:].reshape(4, 2), visible, design, under_arm)


def finished_pictures(folder: Path, split: str = "train") -> list[Path]:
    """The picture files of every batch that is whole."""
    whole = {index.stem for index in (folder / "things" / split).glob("*.json")}
    pictures = (folder / "images" / split).glob("*.jpg")
    return sorted(file for file in pictures if file.stem.partition("-")[0] in whole)


def read_things(image: Path) -> list[Thing]:
    """All that lies in a generated picture."""
    return [_thing(row) for row in _entry(image)[1]]


def read_deck(image: Path) -> tuple[str, int]:
    """The same for any two generated pictures whose cards are from one deck."""
    return image.stem.partition("-")[0], _entry(image)[0]


def _entry(image: Path) -> tuple[int, Array]:
    folder = image.parents[2] / "things" / image.parent.name
    return _index(folder, image.stem.partition("-")[0])[image.stem]


@cache
def _index(folder: Path, batch: str) -> dict[str, tuple[int, Array]]:
    scenes = json.loads((folder / f"{batch}.json").read_text())
    return {
        name: (scene["deck"], np.array(scene["things"], np.float32))
        for name, scene in scenes.items()
    }


def read_labels(image: Path, columns: int = ROTATED) -> Array:
    """A picture's label rows: the class, and then shares of the picture.

    As in Ultralytics, a picture with no label file shows no card. Raises ValueError if the rows are
    of another kind.
    """
    label = image.parents[2] / "labels" / image.parent.name / f"{image.stem}.txt"
    lines = label.read_text("utf-8-sig").splitlines() if label.exists() else []
    rows = [line.split() for line in lines if line.strip()]
    numbers = np.array(rows, np.float32).reshape(len(rows), columns)
    if not (np.abs(numbers[:, 1:] - 0.5) < 2).all():
        raise ValueError("a label lies far outside its picture")
    return numbers


def read_arms(image: Path) -> Array | None:
    """A picture's map of arms, from 0 to 1. Only generated scenes have one."""
    file = image.parents[2] / "arms" / image.parent.name / f"{image.stem}.png"
    return read_picture(file)[..., 0] / np.float32(255) if file.exists() else None


def read_picture(image: Path) -> Array:
    picture = cv2.imdecode(np.fromfile(image, np.uint8), cv2.IMREAD_COLOR)
    if picture is None:
        raise OSError(f"{image} is not a picture that OpenCV reads")
    return picture

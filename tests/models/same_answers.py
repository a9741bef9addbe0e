"""Holds the networks' answers on one processor against another's. `.ci/pi` runs it.

same_answers.py record FOLDER    on the first
same_answers.py check FOLDER     on the second
"""

import pickle
import sys
from pathlib import Path

import cv2
import numpy as np

from treeferee import decks
from treeferee.hardware.photos import read_photo
from treeferee.models import crops, runtime
from treeferee.models.crops import Pyramid
from treeferee.vision.arboretum.reading.whole_table import find_and_read

DEMO = Path(__file__).parents[2] / "app/demo.jpg"
RUNS, SIDE_PX = 4, 160  # of each network, since an emulator is a hundred times as slow
TOLERANCE = 0.002  # of the largest number in an answer


def named(picture):
    seen = find_and_read(reader := decks.reader_of(None), Pyramid(picture))
    return sorted(reader.labels[odds.labels.argmax()] for odds in seen if odds.is_face)


def record(folder):
    networks, runs = runtime.networks(), {}
    run = networks._run

    def noting(name, picture):
        top, left = (max(side - SIDE_PX, 0) // 2 for side in picture.shape[:2])
        if len(runs.setdefault(name, [])) < RUNS:
            middle = picture[top : top + SIDE_PX, left : left + SIDE_PX]
            runs[name].append((middle, run(name, middle)))
        return run(name, picture)

    networks._run = noting
    picture = read_photo(DEMO)
    cards = [odds.card for odds in find_and_read(decks.reader_of(None), Pyramid(picture))]
    for card in cards:
        networks.embed(Pyramid(picture).crop(card.corners, crops.EMBEDDER_WH))
    networks.boxes(picture, 0.5)
    networks.crown(np.load(runtime.SHIPPED / "crown.npz")["picture"])
    x, y, width, height = cv2.boundingRect(cards[len(cards) // 2].corners)
    part = picture[y - height // 4 : y + height + height // 4, x - width - 20 : x + 2 * width + 20]
    kept = {
        name: [
            (one.astype("f4").tobytes(), one.shape, answer.tolist())  # numpy's versions may differ
            for one, answer in made
        ]
        for name, made in runs.items()
    }
    part = cv2.resize(part, None, fx=70 / width, fy=70 / width, interpolation=cv2.INTER_AREA)
    cv2.imwrite(str(folder / "part.png"), part)
    (folder / "answers").write_bytes(pickle.dumps((kept, named(part))))


def check(folder):
    kept, labels = pickle.loads((folder / "answers").read_bytes())
    assert len(kept) == len(runtime.NAMES)
    assert labels
    worst = {}
    for name, made in kept.items():
        for data, shape, answer in made:
            own = runtime.networks()._run(name, np.frombuffer(data, "f4").reshape(shape).copy())
            share = np.abs(own - answer).max() / np.abs(answer).max()
            worst[name] = max(worst.get(name, 0), share)
        print(f"  {name} differs by {worst[name]:.5f} of its largest number", flush=True)
    own_labels = named(read_photo(folder / "part.png"))
    print(f"  a photo is read as {', '.join(own_labels)}")
    assert own_labels == labels
    assert max(worst.values()) < TOLERANCE


if __name__ == "__main__":
    {"record": record, "check": check}[sys.argv[1]](Path(sys.argv[2]))

"""The usual way to build this, for comparison: Ultralytics' `predict` on every frame."""

import time
from collections.abc import Iterator

from ultralytics.models.yolo.obb import OBBPredictor

from treeferee.datasets.scene_files import CLASS_NAMES
from treeferee.models import runtime
from treeferee.models.crops import Array
from treeferee.models.training import networks, shipped


def predict_ms(pictures: Iterator[Array]) -> float:
    """The mean CPU time for one picture, with the shipped finder's weights."""
    model = networks.finder(len(CLASS_NAMES))
    shipped.load(model, runtime.networks().folder, "finder")
    predictor = OBBPredictor(
        overrides={"imgsz": 640, "rect": True, "save": False, "verbose": False}
    )
    predictor.setup_model(model, verbose=False)
    spent = []
    for picture in pictures:
        started = time.process_time()
        predictor(picture)
        spent.append(time.process_time() - started)
    return 1000 * sum(spent[1:]) / (len(spent) - 1)  # the first also warms up

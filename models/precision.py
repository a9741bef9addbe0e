"""mAP50: how well boxes and their classes agree with a data set's labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array

AGREES = 0.5  # as the intersection over the union

Labelled = tuple[int, Array]  # a class, and four corners
Found = tuple[float, int, Array]  # the same, after a score


def _average_precision(are_right: Sequence[bool], labels: int) -> float:
    """For boxes that are given best first."""
    precisions = np.cumsum(are_right) / np.arange(1, len(are_right) + 1)
    best_from_here = np.maximum.accumulate(precisions[::-1])[::-1]
    return float(best_from_here @ are_right) / labels


def mean_average_precision(pictures: Iterable[tuple[Sequence[Labelled], Sequence[Found]]]) -> float:
    """Over the classes that have a label. It is 0 if none has."""
    counts, marked = Counter[int](), defaultdict[int, list[tuple[float, bool]]](list)
    for labels, boxes in pictures:
        counts.update(number for number, _ in labels)
        unfound = dict(enumerate(labels))
        for score, number, corners in sorted(boxes, key=lambda box: -box[0]):
            alike = {at: crops.overlap(corners, c) for at, (n, c) in unfound.items() if n == number}
            if is_right := max(alike.values(), default=0) >= AGREES:
                del unfound[max(alike, key=alike.__getitem__)]
            marked[number].append((score, is_right))
    each = (
        _average_precision([is_right for _, is_right in sorted(marked[n], reverse=True)], count)
        for n, count in counts.items()
    )
    return sum(each) / max(len(counts), 1)

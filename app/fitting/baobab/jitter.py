"""Spoils what the crown network says, so that the judges do not learn our simulator's clarity."""

from dataclasses import replace

import numpy as np

from treeferee.vision.tree.change import Change

MISTAKEN = 0.15  # of the views: in other art, a new card may pass for one that was uncovered
SPREAD = 0.12  # in logs, of each count


def jittered(change: Change, rng: np.random.Generator) -> Change:
    maps = change.maps
    kept = np.float32(rng.random() ** 2 if rng.random() < MISTAKEN else 1)
    gone, on_table = np.exp(rng.normal(0, SPREAD, 2)).astype(np.float32)
    spoiled = replace(
        maps,
        landed=maps.landed * kept,
        gone=maps.gone * gone + maps.landed * (1 - kept),
        dropped=maps.dropped * on_table,
    )
    return replace(change, maps=spoiled)

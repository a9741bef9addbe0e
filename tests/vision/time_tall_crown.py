"""Prints the CPU time to a call while a crown of flat cards grows to 100.

Run it as `python tests/vision/time_tall_crown.py`.
"""

import time

import numpy as np
from baobab_table import Table

from treeferee.hardware.tuning import tune_for_video

tune_for_video()
table, rng, calls_ms = Table(), np.random.default_rng(0), []
feed = table.referee.feed


def timed(frame):
    frame.picture()  # drawing it is the simulator's work
    started = time.process_time()
    calls = feed(frame)
    calls_ms.extend(
        1000 * (time.process_time() - started) for call in calls if call.type == "placed"
    )
    return calls


table.referee.feed = timed
for count in range(100):
    label = ("bat", "leopard", "toucan", "foliage")[count % 4]
    table.by_hand(table.card(label, *rng.normal(0, 0.4, 2), rng.uniform(0, 7)), seat=count % 2)
print(f"{len(calls_ms)} placed")
first_ms, last_ms = np.median(calls_ms[5:15]), np.median(calls_ms[-10:])
print(f"cards 6 to 15: {first_ms:.0f} ms, the last 10: {last_ms:.0f} ms")

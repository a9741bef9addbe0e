"""Measures whole simulated games of Baobab, in cards charged.

    python -m treeferee.measuring.baobab FOLDER FIRST LAST [QUESTION...]

The games with those seeds are kept in FOLDER, so that a second run only judges them. The truth
stands in for the judge of each QUESTION that is named, to show how much that one loses.
"""

import sys
from collections import Counter
from functools import partial
from pathlib import Path

from treeferee.datasets.simulator.totals import summary
from treeferee.fitting.baobab.games import judged
from treeferee.fitting.judges import pool_for
from treeferee.models import runtime
from treeferee.vision.baobab.judges import Question

if __name__ == "__main__":
    folder, first, last, *told = sys.argv[1:]
    seeds, known = range(int(first), int(last) + 1), set(map(Question, told))
    judges = {
        name: net for name, net in runtime.networks().baobab_judges.items() if name not in known
    }
    overall = Counter[str]()
    with pool_for(runtime.networks().folder) as pool:
        games = pool.imap(partial(judged, Path(folder), judges), seeds)
        for seed, (totals, _) in zip(seeds, games, strict=True):
            print(f"seed {seed}: {summary(totals)}", flush=True)
            overall.update(totals)
    print(f"in all: {summary(overall)}")

"""Plays the takes that ship with Treeferee, so that filming them needs no physics engine.

Run `python -m treeferee.datasets.simulator.baobab.shipping` after changing the players or judge.
"""

from treeferee.datasets.simulator.baobab.players import Players
from treeferee.datasets.simulator.baobab.take import SHIPPED

LIVE_DEMO_SEED = 43  # the three share it, and so one deck

if __name__ == "__main__":
    for name, players in {
        "2-players": Players(LIVE_DEMO_SEED, 2, 6),
        "3-players": Players(LIVE_DEMO_SEED, 3, 4),
        "4-players": Players(LIVE_DEMO_SEED, 4, 3),
        # Chosen for a fall that is called right. Choose anew whenever it is played again.
        "demo": Players(248, 2, 8, clumsiness=1),
        "brief": Players(LIVE_DEMO_SEED, 2, 3),
        # Chosen for a close call and a collapse.
        "evening-1": Players(506, 2, 8, clumsiness=0.5),
        "evening-2": Players(506, 2, 8, clumsiness=1.6, snags=0.25),
        "square": Players(44, 2, 4, square=True),
        "whole": Players(13, 2, 54, clumsiness=0.5),
    }.items():
        players.take().save(SHIPPED / f"{name}.json.xz")

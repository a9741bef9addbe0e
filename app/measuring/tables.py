"""Scores simulated photos of untidy tables with the real commands, and says how well that went.

`python -m treeferee.measuring.tables KIND FIRST LAST` measures the tables with those seeds.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from treeferee.datasets import tables
from treeferee.datasets.art import decks, paint, surfaces
from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.stage import Pose, Stage, camera
from treeferee.game.arboretum.cards import RETAIL_SPECIES, VALUES, Card
from treeferee.game.arboretum.scoring import score
from treeferee.hardware.photos import write_photo

KINDS = ("plain", "sleeved", "taught")
SIZE_WH = (2400, 2400)
TILTS = (0.1, 0.35, 0.6, 0.78)  # radians off the vertical
Art = Callable[[Card], Array]


def _treeferee(*arguments: object) -> str:
    command = [sys.executable, "-m", "treeferee", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def _sleeved(rng: Rng, art: Art) -> Art:
    cards = [Card(species, value) for species in RETAIL_SPECIES for value in VALUES]
    deck = decks.sleeved(rng, decks.DeckArt([art(card) for card in cards], round=False))
    return dict(zip(cards, deck.sprites, strict=True)).__getitem__


def _taught(rng: Rng, art: Art, folder: Path) -> Path:
    """A deck that is taught from one card of each species."""
    cards = [Card(species, 1 + index % 8) for index, species in enumerate(RETAIL_SPECIES)]
    stage = Stage(rng, (1600, 900), camera((1600, 900), 170, 0.1, 0, 0), surfaces.wood(rng))
    for index, card in enumerate(cards):
        stage.lay(art(card), Pose((1.5 * (index % 5 - 2), 2 * (index // 5) - 1)))
    write_photo(photo := folder / "teach.jpg", paint.to_bytes(stage.picture))
    labels = ",".join(map(str, cards))
    _treeferee("teach", folder / "deck", photo, "--game", "arboretum", "--labels", labels)
    return folder / "deck"


def measure(kind: str, seed: int, folder: Path) -> str:
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    art = tables.retail_like(rng)
    art = _sleeved(rng, art) if kind == "sleeved" else art
    deck = _taught(rng, art, folder) if kind == "taught" else "arboretum"
    table = tables.table_picture(seed, 2 + seed % 3, SIZE_WH, TILTS[seed % 4], art, None)
    write_photo(photo := folder / "table.jpg", table.picture)
    printed = _treeferee("score", photo, "--deck", deck, "--json")
    if not printed:
        return "refused"
    answer = json.loads(printed)
    read = {card for one in answer["players"] for row in one["grid"] for card in row}
    read |= {card for one in answer["players"] for card in one["hand"] or ()}
    cards = {str(card) for player in table.players for card in player.cards}
    totals = sorted(one.total or 0 for one in score(table.players).scores)
    is_exact = sorted(one["total"] or 0 for one in answer["players"]) == totals
    return (
        f"{len(cards & read)} of {len(cards)} cards, scores {'exact' if is_exact else 'off'}, "
        f"{len(answer['questions'])} questions"
    )


if __name__ == "__main__":
    for number in range(int(sys.argv[2]), int(sys.argv[3]) + 1):
        with tempfile.TemporaryDirectory() as scratch:
            print(f"seed {number}: {measure(sys.argv[1], number, Path(scratch))}", flush=True)

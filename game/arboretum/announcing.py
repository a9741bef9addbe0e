"""The scoring, called species by species as the score pad has it."""

from collections.abc import Iterator

from treeferee.game.arboretum.cards import HAND_SIZE, species_title
from treeferee.game.arboretum.paths import Path, best_paths
from treeferee.game.arboretum.scoring import ScorePad
from treeferee.game.arboretum.table import Grid, species_in_play
from treeferee.game.calls import Call, CallType
from treeferee.game.words import counted, listed


def set_up(players: int) -> str:
    return f"Use any {species_in_play(players)} species, and deal {HAND_SIZE} cards each."


def route(path: Path) -> str:
    """A path's values, naming only the cards of other species."""
    return " > ".join(str(c.value) if c.species == path.species else c.title for c in path.cards)


def paths_so_far(grid: Grid) -> str:
    paths = [
        f"{species_title(name)} {path.points}" for name, path in sorted(best_paths(grid).items())
    ]
    return f"Best paths: {', '.join(paths) or 'none yet'}."


def differences(before: Grid, now: Grid) -> str:
    """In words, and empty if there are none."""
    old, new = ({card: cell for cell, card in grid.items()} for grid in (before, now))
    changes = (
        [f"with {card.title}" for card in new if card not in old]
        + [f"without {card.title}" for card in old if card not in new]
        + [f"with {c.title} in another place" for c in new if old.get(c, new[c]) != new[c]]
    )
    return listed(changes) if changes else ""


def scoring_calls(pad: ScorePad) -> Iterator[Call]:
    for species, right in (pad.rights or {}).items():
        sentences = [f"{species_title(species)}: {right.reason}"]
        for score in (score for score in pad.scores if score.player.name in right.holders):
            name, path = score.player.name, score.paths.get(species)
            sentences.append(
                f"{name} scores {counted(path.points, 'point')} for {route(path)}."
                if path
                else f"{name} has no path."
            )
        yield Call(CallType.SCORING, " ".join(sentences))

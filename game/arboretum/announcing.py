"""The scoring, called species by species as the score pad has it."""

from collections.abc import Iterator

from treeferee.game.arboretum.cards import species_title
from treeferee.game.arboretum.paths import Path, best_paths
from treeferee.game.arboretum.scoring import ScorePad
from treeferee.game.arboretum.table import Grid
from treeferee.game.calls import Call, CallType
from treeferee.game.words import counted


def route(path: Path) -> str:
    """A path's values, naming only the cards of other species."""
    return " > ".join(str(c.value) if c.species == path.species else c.title for c in path.cards)


def paths_so_far(grid: Grid) -> str:
    paths = [
        f"{species_title(name)} {path.points}" for name, path in sorted(best_paths(grid).items())
    ]
    return f"Best paths: {', '.join(paths) or 'none yet'}."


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

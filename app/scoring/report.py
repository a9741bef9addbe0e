"""A score pad as JSON for scripts, and as tables for people."""

from collections.abc import Iterable, Sequence
from typing import Any

from treeferee.game.arboretum.cards import Card
from treeferee.game.arboretum.paths import Path
from treeferee.game.arboretum.scoring import ScorePad
from treeferee.game.arboretum.table import grid_rows
from treeferee.game.phrases import joined, phrase
from treeferee.game.words import listed


def _labels(cards: Iterable[Card | None]) -> list[str | None]:
    return [str(card) if card else None for card in cards]


def path_reason(path: Path) -> str:
    (points, why), *bonuses = path.reasons
    first = phrase("{points} for {why}", points=points, why=why)
    return joined([first, *(joined([f"+{more}", why]) for more, why in bonuses)], ", ")


def as_json(pad: ScorePad, questions: Sequence[str]) -> dict[str, Any]:
    players = [
        {
            "name": score.player.name,
            "grid": [_labels(row) for row in grid_rows(score.player.grid)],
            "hand": None if score.player.hand is None else _labels(score.player.hand),
            "paths": {
                species: {
                    "points": path.points,
                    "cards": _labels(path.cards),
                    "text": path_reason(path),
                }
                for species, path in score.paths.items()
            },
            "rights": score.rights,
            "total": score.total,
        }
        for score in pad.scores
    ]
    return {
        "players": players,
        "winners": pad.verdict and pad.verdict.winners,
        "questions": list(questions),
        "rights_text": pad.rights
        and {species: right.reason for species, right in pad.rights.items()},
        "text": summary(pad),
    }


def result(pad: ScorePad) -> dict[str, Any]:
    """As the journal keeps it, and `replay` prints it."""
    return {
        "finished": pad.verdict is not None,
        "scores": {score.player.name: score.total or 0 for score in pad.scores},
        "winners": pad.verdict and pad.verdict.winners,
        "text": summary(pad),
    }


def summary(pad: ScorePad) -> str:
    if pad.verdict:
        return pad.verdict.reason
    if pad.rights is not None and len(pad.scores) > 1:
        return phrase("No winner yet: the questions about this table come first.")
    if pad.rights is not None:
        return phrase(
            "One arboretum alone has no winner. Its total holds only where no opponent has the "
            "right to score instead."
        )
    return phrase(
        "No totals yet: the right to score depends on every hand, and none is known for {players}.",
        players=listed(score.player.name for score in pad.scores if score.player.hand is None),
    )

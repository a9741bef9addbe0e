"""What is said when the camera cannot see."""

from typing import Any

from treeferee.game.phrases import phrase
from treeferee.referee.report import timed_line
from treeferee.vision.viewing.visibility import Problem

WARNINGS = {
    Problem.DARK: phrase(
        "It is too dark to see the cards. Switch on more light, or uncover the lens."
    ),
    Problem.SLANTED: phrase("The camera is too slanted. Move it over the table, looking down."),
    Problem.SMALL: phrase("The cards are too small in the picture. Bring the camera closer."),
    Problem.BLOCKED: phrase("Something is hiding the cards. Move it out of the camera's way."),
    Problem.RESTLESS: phrase(
        "The picture never settles. Steady the camera, and leave the cards in view."
    ),
    Problem.SLOW: phrase(
        "I cannot keep up. Play more slowly, close other programs, or use a faster machine."
    ),
    Problem.OTHER_CARDS: phrase(
        "These are not the cards that I was taught. Choose another deck, or teach this one."
    ),
    Problem.EMPTY: phrase(
        "The game is not in the picture. Point the camera at the middle of the table."
    ),
}


def warning_line(time_s: float, problem: Problem) -> str:
    return timed_line(time_s, phrase("Warning: {cause}", cause=WARNINGS[problem]))


def warning_json(time_s: float, problem: Problem) -> dict[str, Any]:
    return {"t": round(time_s, 2), "type": "warning", "problem": problem, "text": WARNINGS[problem]}

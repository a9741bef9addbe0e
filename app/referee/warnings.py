"""What is said when the camera cannot see."""

from typing import Any

from treeferee.referee.report import timed_line
from treeferee.vision.scene.sight import Problem

WARNINGS = {
    Problem.DARK: "It is too dark to see the cards. Switch on more light, or uncover the lens.",
    Problem.SLANTED: "The camera is too slanted. Move it over the table, looking down.",
    Problem.SMALL: "The cards are too small in the picture. Bring the camera closer.",
    Problem.BLOCKED: "Something is hiding the cards. Move it out of the camera's way.",
    Problem.RESTLESS: "The picture never settles. Steady the camera, and leave the cards in view.",
    Problem.EMPTY: "The game is not in the picture. Point the camera at the middle of the table.",
}


def warning_line(time_s: float, problem: Problem) -> str:
    return timed_line(time_s, f"Warning: {WARNINGS[problem]}")


def warning_json(time_s: float, problem: Problem) -> dict[str, Any]:
    return {"t": round(time_s, 2), "type": "warning", "problem": problem, "text": WARNINGS[problem]}

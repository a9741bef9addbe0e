"""The judgements of a game of Baobab, each by decision trees that `treeferee train` fits."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from treeferee.models import runtime
from treeferee.models.crops import Array
from treeferee.models.small_trees import SmallTrees
from treeferee.vision.detection import Detection

# Probabilities: from which a card is charged, a thing is gone by, and a doubt widens a range.
CHARGED, SURE, POSSIBLE = 0.86, 0.8, 0.2


class Question(StrEnum):
    LANDED = "landed"  # Has a played card come to lie on the tree at this place?
    NAMED = "named"  # Does it show this label?
    TAKEN = "taken"  # Has the last card been lifted off again?
    ABSENT = "absent"  # Has the card that landed then just left the tree?
    STREWN = "strewn"  # Is this box a card that has just come down, and lies on the table?
    OWED = "owed"  # Have at least this many cards come down?
    MISSED = "missed"  # Was one of them a card that had just been played?
    PILED = "piled"  # Has a card been put on a penalty pile here?
    UNPAID = "unpaid"  # Is it one that nobody has been charged for?
    WHOSE = "whose"  # Did this player make the move?
    COVERED = "covered"  # Does the card that has landed lie under another?
    GROUNDED = "grounded"  # Is more of its ground over the tree than is tolerated?
    TOUCHED = "touched"  # Does it touch the bee card at this place, and did a bee show on that?


@dataclass(frozen=True, eq=False)
class Subject:
    """What a question is about, by which its true answer can be looked up in a simulated game."""

    since_s: float
    time_s: float
    place: Detection | None = None  # in the table's pixels
    options: Sequence[object] = (None,)  # the labels, numbers, boxes or players in question
    earlier: str | None = None  # the label that was last known to lie at that place


def leads_of(values: Sequence[float]) -> list[float]:
    """How far each is ahead of the best of the others."""
    *_, second, best = sorted(values)
    return [value - (second if value == best else best) for value in values]


def one_of(probabilities: Array) -> Array:
    """The shares of options of which just one is true. Each sign is heard twice: for one of them,
    and against another."""
    said = probabilities.clip(1e-4, 1 - 1e-4)
    odds = np.sqrt(said / (1 - said))
    return np.asarray(odds / odds.sum())


def _shipped() -> Mapping[str, SmallTrees]:
    networks = runtime.networks()
    if set(networks.baobab_judges) != set(Question):
        raise OSError(
            f"{networks.folder / runtime.BAOBAB_FILE} was fitted for another version of Treeferee; "
            "`treeferee train --start FOLDER --only baobab` fits it again"
        )
    return networks.baobab_judges


class Judges:
    def __init__(self, networks: Mapping[str, SmallTrees] | None = None) -> None:
        """By default, those that are shipped."""
        self._networks = _shipped() if networks is None else networks
        self.said: deque[tuple[Question, Subject, Array]] = deque(maxlen=16)  # lately, to be drawn

    def probabilities(
        self, question: Question, rows: Sequence[Sequence[float]], subject: Subject
    ) -> Array:
        """For each of the subject's options, from a row of measurements."""
        said = runtime.sigmoid(self._networks[question].log_odds(np.array(rows)))
        self.said.append((question, subject, said))
        return said

    def probability(self, question: Question, row: Sequence[float], subject: Subject) -> float:
        return float(self.probabilities(question, [row], subject)[0])

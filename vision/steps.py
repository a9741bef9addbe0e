"""What a tracker has still to report, in steps, each of which is given the game as it then is."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

Snapshot = TypeVar("Snapshot")
Seen = TypeVar("Seen")


class Steps(Generic[Snapshot, Seen]):
    """One move changes what the next one means, and vision never reads a game that is changing."""

    def __init__(self, *first: Callable[[Snapshot], Iterable[Seen]]) -> None:
        self._waiting = deque(first)

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, step: Callable[[Snapshot], Iterable[Seen]]) -> None:
        self._waiting.append(step)

    def take(self, game: Snapshot) -> list[Seen]:
        """Run the next step, which may add further ones."""
        return list(self._waiting.popleft()(game))

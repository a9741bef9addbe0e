"""The decks, tables, props and arms that a run of scenes is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from treeferee.datasets.art import arms, decks, hands, library, paint, props, surfaces
from treeferee.datasets.art.library import Library
from treeferee.datasets.art.paint import Rng
from treeferee.datasets.simulator.baobab.take import Take


@dataclass(frozen=True)
class OwnDeck:
    """A taught deck's pictures as sprites, each with the number of its label."""

    art: decks.DeckArt
    faces: list[int]
    labels: list[str]
    is_baobab: bool


def _any_deck(rng: Rng, pictures: Library) -> decks.DeckArt:
    makers: tuple[Callable[[Rng], decks.DeckArt], ...] = (
        decks.any_deck,
        decks.large_print_deck,
        partial(library.pictured_deck, library=pictures),
        partial(library.animal_deck, library=pictures),
        partial(library.playing_deck, library=pictures),
    )
    deck = paint.pick(rng, makers, (11, 1, 3.5, 2, 2.5 * bool(pictures.faces)))(rng)
    return decks.sleeved(rng, deck) if not deck.round and rng.random() < 0.06 else deck


def _any_prop(rng: Rng, pictures: Library) -> props.Prop:
    makers: tuple[Callable[[Rng], props.Prop], ...] = (
        props.any_prop,
        props.chip,
        partial(library.figurine, library=pictures),
    )
    return paint.pick(rng, makers, (7, 1, 2))(rng)


class Kit:
    def __init__(
        self,
        rng: Rng,
        size: int,
        pictures: Library,
        games: Sequence[Take] = (),
        own: OwnDeck | None = None,
    ) -> None:
        """Crowns are from `games` of Baobab, or else from a shipped one."""
        self.decks = [own.art] if own else [_any_deck(rng, pictures) for _ in range(size)]
        self.own, self.games = own, games or [Take.shipped("whole")]
        self.surfaces = [surfaces.any_surface(rng, pictures.photos) for _ in range(size)]
        self.props = [_any_prop(rng, pictures) for _ in range(size)]
        self.arms = [arms.posed_arm(rng) for _ in range(size // 2 + 1)]
        self.flat_arms = [hands.arm(rng) for _ in range(size // 8 + 1)]

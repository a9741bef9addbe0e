"""What was measured for a call in Baobab, to draw on its replay and to say under it."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from treeferee import drawing
from treeferee.game.baobab.observations import Fell, Landing, Observation, Played, Pose
from treeferee.game.baobab.snapshot import OnTree
from treeferee.game.phrases import Phrase, joined, phrase
from treeferee.models.crops import Array
from treeferee.referee.report import Mark
from treeferee.vision.decks.deck import Deck


def _placed(shape: Iterable[Sequence[float]], pose: Pose) -> Array:
    matrix = np.reshape(pose.matrix, (2, 3))
    return np.asarray(np.array(shape) @ matrix[:, :2].T + matrix[:, 2])


def outline_of(pose: Pose, deck: Deck) -> Array:
    return _placed(deck.references[pose.reference].outline, pose)


def _on_bees(landing: Landing, tree: Iterable[OnTree]) -> dict[int, float]:
    """A card high on the tree looks larger than one, so a measured share may pass the whole."""
    bees = {card.key for card in tree if card.card == "bees"}
    return {key: min(share, 1) for key, share in landing.touching if key in bees}


def _of_a_landing(landing: Landing, tree: Sequence[OnTree], deck: Deck) -> Iterator[Mark]:
    on_bees = _on_bees(landing, tree)
    for card in tree:
        if card.pose and card.key in on_bees:
            yield Mark(outline_of(card.pose, deck), drawing.AMBER, f"{on_bees[card.key]:.0%}")
    if pose := landing.pose:
        yield Mark(outline_of(pose, deck), drawing.WHITE, "")
        ground = deck.references[pose.reference].ground if pose.reference >= 0 else None
        if ground and landing.ground_on_tree is not None:
            yield Mark(_placed(ground, pose), drawing.RED, f"{landing.ground_on_tree:.0%}")


def marks(seen: Observation, tree: Sequence[OnTree], deck: Deck) -> list[Mark]:
    """`tree` is as it was before. Cards that fell are outlined where they had lain."""
    if isinstance(seen, Played) and isinstance(seen.outcome, Landing):
        return list(_of_a_landing(seen.outcome, tree, deck))
    gone = [card.pose for card in tree if isinstance(seen, Fell) and card.key in seen.gone]
    return [Mark(outline_of(pose, deck), drawing.RED, "") for pose in gone if pose]


def measured(seen: Observation, tree: Sequence[OnTree]) -> Phrase:
    parts: list[object] = []
    if isinstance(seen, Fell):
        parts += [seen.gone and phrase("Red: where the fallen cards had lain.")]
    elif isinstance(seen, Played) and isinstance(landing := seen.outcome, Landing):
        parts += [landing.pose and phrase("White: the card.")]
        if landing.ground_on_tree is not None:
            share = landing.ground_on_tree
            parts += [
                phrase("Red: its ground, of which {share:.0%} is over the tree.", share=share)
            ]
        if on_bees := _on_bees(landing, tree):
            share = max(on_bees.values())
            parts += [phrase("Amber: a bee card, on which {share:.0%} of it lies.", share=share)]
    return joined(parts)

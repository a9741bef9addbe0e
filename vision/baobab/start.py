"""Sets a tracker up from one still view: before play, or in mid-game from the game's state."""

import math
from dataclasses import dataclass, replace

import numpy as np

from treeferee.game.baobab.observations import Pose
from treeferee.game.baobab.rules import Baobab
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import texture
from treeferee.vision.baobab import search, tin
from treeferee.vision.baobab.cards import Art, Lying
from treeferee.vision.baobab.stack import TABLE, Stack
from treeferee.vision.baobab.table_cards import Around
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import BACK, Deck, Reference
from treeferee.vision.decks.teaching import shapes
from treeferee.vision.detect.finder import find_cards
from treeferee.vision.detection import Detection
from treeferee.vision.identify.reader import TaughtReader
from treeferee.vision.motion.steady import CARD_PX, SteadyTable, View, lazy_texture

USUAL_RAISE = 1.15  # how much larger a card on the tree looks, if none lies on the table


@dataclass
class Scene:
    arts: list[Art]
    table: SteadyTable
    stack: Stack
    around: Around
    next_key: int = 0


def _scene(picture: Array, deck: Deck, card_px: float, lid: Array, piles: list[Detection]) -> Scene:
    pyramid, references = Pyramid(picture), list(deck.references)
    reader = TaughtReader(replace(deck, model=None))  # a model may take an untaught back for a face
    labels = [reader.labels[int(odds.labels.argmax())] for odds in reader.read(pyramid, piles)]
    backs = [pile for pile, label in zip(piles, labels, strict=True) if label == BACK]
    if backs and BACK not in deck.labels:  # the draw piles show what a back looks like
        back = Reference(BACK, pictures.cut(pyramid, max(backs, key=lambda pile: pile.confidence)))
        references.append(
            Reference(BACK, back.jpeg, shapes.round_edge(back)) if deck.round else back
        )
    table = SteadyTable(picture, card_px)
    around = Around([pile.centre * table.scale for pile in piles])
    for spot, label in zip(around.spots, labels, strict=True):
        spot.face_up = label != BACK
    arts = [Art(index, reference) for index, reference in enumerate(references)]
    return Scene(arts, table, Stack(lid * table.scale, table.clear.shape), around)


def before_play(picture: Array, deck: Deck) -> Scene | None:
    """None if no bare tin is in the picture."""
    setting = tin.find_setting(picture)
    if setting is None:
        return None
    lid = np.column_stack([np.eye(2) * 2 * setting.radius_px, setting.centre - setting.radius_px])
    return _scene(picture, deck, setting.card_px, lid, setting.piles)


def _matrix(pose: Pose) -> Array:
    return np.reshape(pose.matrix, (2, 3))


def _drift(scene: Scene, picture: Array) -> Array:
    """How the tree has moved since its poses were noted, going by the cards that show."""
    crown, table = scene.stack.owners() != TABLE, scene.table
    near = texture.grown(crown, CARD_PX)
    none = np.zeros_like(near)
    view = View(
        0,
        Pyramid(picture),
        table.clear,
        lazy_texture(table.clear),
        near,
        none,
        none,
        None,
    )
    found = [sighting.fit.card for sighting in search.sightings(scene.arts, view, near, near)]
    pairs = [(old, new) for old in scene.stack.cards for new in found if old.art is new.art]
    options = [
        np.vstack([new.matrix, (0, 0, 1)]) @ np.linalg.inv(np.vstack([old.matrix, (0, 0, 1)]))
        for old, new in pairs
    ]

    def support(drift: Array) -> int:
        return sum(
            np.abs(old.moved(drift).outline - new.outline).max() < 0.1 * CARD_PX
            for old, new in pairs
        )

    return max([np.eye(3), *options], key=support)


def in_mid_game(picture: Array, deck: Deck, game: Baobab) -> Scene | None:
    """Rebuild the stack from the game's own record, and line it up with the picture."""
    posed = [(card.key, card.pose) for card in game.stack if card.pose]
    if game.tin is None or not posed:
        scene = before_play(picture, deck)
        return scene and replace(scene, next_key=game.next_key)
    lid = _matrix(game.tin)
    raised_px = math.sqrt(abs(np.linalg.det(_matrix(posed[-1][1])[:, :2])))
    centres = np.array([_matrix(pose) @ (0.5, 0.5, 1) for _, pose in posed])
    piles = [
        c
        for c in find_cards(Pyramid(picture))
        if np.linalg.norm(centres - c.centre, axis=1).min() > raised_px
    ]
    card_px = (
        float(np.median([pile.size_px for pile in piles])) if piles else raised_px / USUAL_RAISE
    )
    scene = _scene(picture, deck, card_px, lid, piles)
    scene.stack.cards = [
        Lying(
            scene.arts[min(pose.reference, len(scene.arts) - 1)],
            _matrix(pose) * scene.table.scale,
            key,
        )
        for key, pose in posed
    ]
    scene.stack.lid_seen_bare = False
    scene.stack.move(_drift(scene, picture))
    return replace(scene, next_key=game.next_key)

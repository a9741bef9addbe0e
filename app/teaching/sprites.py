"""A taught deck's pictures, cut out for generating scenes."""

import cv2
import numpy as np

from treeferee.datasets.art.decks import WIDTH, DeckArt
from treeferee.datasets.kit import OwnDeck
from treeferee.models.crops import Array
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import Deck, Reference
from treeferee.vision.masks import filled


def _sprite(reference: Reference) -> Array:
    face = pictures.face(reference, WIDTH)
    inside = filled(face.shape, np.array(reference.outline) * face.shape[1::-1] - 0.5, value=255)
    sprite = np.dstack([face, cv2.GaussianBlur(inside, (3, 3), 0)])
    return np.ascontiguousarray(np.rot90(sprite)) if sprite.shape[1] > sprite.shape[0] else sprite


def own_deck(deck: Deck) -> OwnDeck:
    """Its classes are the deck's types."""
    art = DeckArt([_sprite(reference) for reference in deck.references], deck.round)
    faces = [deck.types.index(deck.type_of(reference.label)) for reference in deck.references]
    return OwnDeck(art, faces, list(deck.types), deck.game == "baobab")

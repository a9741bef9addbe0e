"""Draws what was read and scored on the photo itself."""

from collections.abc import Iterator

import numpy as np

from treeferee import drawing
from treeferee.drawing import Canvas, Rgb
from treeferee.game.arboretum.cards import RETAIL_SPECIES, species_title
from treeferee.game.arboretum.scoring import PlayerScore, ScorePad
from treeferee.models.crops import Array
from treeferee.scoring.from_photo import PhotoTable
from treeferee.scoring.questions import label_title
from treeferee.scoring.report import summary
from treeferee.vision.arboretum.layout import Arboretum
from treeferee.vision.identify.naming import Named

_COLOURS: tuple[Rgb, ...] = (
    *((30, 100, 210), (240, 205, 0), (245, 120, 180), (115, 115, 125), (125, 55, 190)),
    *((250, 125, 10), (120, 70, 25), (220, 25, 35), (140, 200, 40), (15, 100, 55)),
)  # those of the retail species, in their order


def _colour(species: str, pad: ScorePad) -> Rgb:
    order = RETAIL_SPECIES if set(pad.species) <= set(RETAIL_SPECIES) else pad.species
    return _COLOURS[order.index(species) % len(_COLOURS)]


def _draw_paths(
    canvas: Canvas, cards: list[Named], arboretum: Arboretum, score: PlayerScore, pad: ScorePad
) -> None:
    top, left = map(min, zip(*arboretum.cells, strict=True))
    tags = []
    for lane, (species, path) in enumerate(score.paths.items()):
        steps = [
            cards[arboretum.cells[row + top, column + left]].card for row, column in path.cells
        ]
        # Each path has a lane of its own, since several may cross one card.
        shift = (lane - (len(score.paths) - 1) / 2) * min(0.11, 0.45 / len(score.paths))
        points = np.array([step.centre + shift * step.size_px for step in steps])
        counts, colour = score.rights is None or species in score.rights, _colour(species, pad)
        canvas.line(points, colour, 5.5 if counts else 1.8, drawing.WHITE)
        canvas.arrowhead(points[-2], points[-1], colour, 20 if counts else 13)
        tags.append((points[0], f"+{path.points}" if counts else f"({path.points})", colour))
    for point, text, colour in tags:
        canvas.label(point, text, colour, 15)


def _caption(pad: ScorePad) -> Iterator[str]:
    for score in pad.scores:
        paths = [
            f"{species_title(species)} {path.points}"
            for species, path in score.paths.items()
            if score.rights is None or species in score.rights
        ]
        total = "best paths" if score.total is None else f"{score.total} in all"
        yield f"{score.player.name}, {total}: {', '.join(paths) or 'no path that counts'}"
    yield summary(pad)
    yield (
        "Thin arrow: a path without the right to score.   ?: please check.   Grey outline: "
        "in no arboretum or hand."
    )


def draw_table(picture: Array, table: PhotoTable, pad: ScorePad) -> Array:
    cards, arboretums = table.cards[: table.on_table], table.layout.arboretums
    canvas = Canvas(picture, [card.card for card in cards])
    used = {i for arboretum in arboretums for i in arboretum.cells.values()}.union(
        *table.hands.values()
    )
    for index, card in enumerate(cards):
        colour = (
            drawing.GREY if index not in used else drawing.GREEN if card.sure else drawing.AMBER
        )
        canvas.outline(card.card.outline, colour)
    for arboretum, score in zip(arboretums, pad.scores, strict=True):
        _draw_paths(canvas, cards, arboretum, score, pad)
    for index, card in enumerate(cards):
        text, ground = f"#{index + 1}", drawing.GREY
        if index in used:
            *_, species, value = label_title(card.label).split()
            text = f"{text}{'' if card.sure else ' ?'}\n{species} {value}"
            ground = drawing.BLACK if card.sure else drawing.AMBER
        canvas.label(card.card.centre + (0, np.ptp(card.card.corners[:, 1]) * 0.33), text, ground)
    for arboretum, score in zip(arboretums, pad.scores, strict=True):
        highest = min(
            (cards[i].card for i in arboretum.cells.values()), key=lambda card: card.centre[1]
        )
        spot = (highest.centre[0], highest.corners[:, 1].min() - 0.15 * highest.size_px)
        canvas.label(spot, score.player.name, drawing.WHITE, 19)
    return canvas.finished(list(_caption(pad)))

"""Draws what was read and scored, as one tall picture that suits a phone.

Each photo comes first, whole. Then for each player come their cards close up with the paths on
them, and the names that were read. On the photos, a card bears only its number.
"""

import string
from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from treeferee import drawing
from treeferee.drawing import Canvas, Rgb
from treeferee.game import words
from treeferee.game.arboretum.cards import species_title
from treeferee.game.arboretum.scoring import PlayerScore, ScorePad
from treeferee.game.phrases import joined, phrase
from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.scoring import sheet
from treeferee.scoring.from_files import ReadTable, Seat
from treeferee.scoring.photos import Photo
from treeferee.scoring.questions import label_title
from treeferee.scoring.report import summary
from treeferee.vision.identify.naming import Named
from treeferee.wording.arboretum import route
from treeferee.wording.languages import DEFAULT, translated

CLOSEST_PX = 230  # a card's size in a close-up of a few
_TAG_PLACE = (0.5, 0.08)  # on a card: in the sky, between the numerals
_COLOURS: tuple[Rgb, ...] = (
    (0, 80, 200),
    (200, 30, 30),
    (20, 20, 20),
    (130, 40, 170),
    (0, 115, 70),
)
_DASHES = ((1, 0), (14, 9), (3, 8), (20, 7, 3, 7), (32, 10), (3, 6, 3, 18), (8, 18))
_KEY = phrase(
    "A grey card is in no arboretum or hand, and an amber one with a ? is to be checked. "
    "A path runs from its letter to its arrowhead."
)


class _View:
    """Some of a photo's cards, filling the width of the page."""

    def __init__(self, photo: Photo, cards: Iterable[Named], turn: float = 0) -> None:
        shown = [card.card for card in cards]
        card_px = float(np.median([card.size_px for card in shown]))
        matrix = cv2.getRotationMatrix2D((0, 0), turn, 1)
        points = np.concatenate([card.corners for card in shown]) @ matrix[:, :2].T
        start, end = points.min(0) - 0.35 * card_px, points.max(0) + 0.35 * card_px
        spare = max(sheet.WIDTH_PX * card_px / CLOSEST_PX - (end - start)[0], 0) / 2
        start, size = start - (spare, 0), end - start + (2 * spare, 0)
        frame = ((start + crops.UNIT * size) @ matrix[:, :2]).astype(np.float32)
        size_wh = (sheet.WIDTH_PX, round(sheet.WIDTH_PX * size[1] / size[0]))
        self._to_view = np.diag([*size_wh, 1]) @ np.linalg.inv(crops.card_to_picture(frame))
        picture = crops.Pyramid(photo.picture).crop(frame, size_wh)
        self.canvas = Canvas(picture, [card.carried(self._to_view) for card in shown], scale=1)

    def at(self, points: Array) -> Array:
        return crops.mapped(points, self._to_view)

    def outline(self, card: Named, *, is_used: bool) -> None:
        colour = drawing.GREY if not is_used else drawing.GREEN if card.sure else drawing.AMBER
        self.canvas.outline(self.at(card.card.outline), colour, 1 if card.sure else 2)

    def number(self, index: int, card: Named, *, is_used: bool, size: float) -> None:
        is_unsure = is_used and not card.sure
        ground = drawing.AMBER if is_unsure else drawing.BLACK if is_used else drawing.GREY
        top = crops.mapped([_TAG_PLACE], crops.card_to_picture(card.card.corners))[0]
        (point,) = self.at(np.array([top if card.middle is None else card.middle]))
        self.canvas.label(point, f"{index + 1}{'?' * is_unsure}", ground, size)


def _overview(table: ReadTable, photo: Photo) -> Array:
    span, used = table.spans[photo], table.used
    view = _View(photo, (table.cards[index] for index in span))
    for index in span:
        view.outline(table.cards[index], is_used=index in used)
    for index in span:  # the others are numbered in the close-ups
        if index not in used or all(seat.photo is not photo for seat in table.seats):
            view.number(index, table.cards[index], is_used=index in used, size=15)
    for player, seat in zip(table.players, table.seats, strict=True):
        if seat.photo is photo:
            points = view.at(
                np.concatenate([table.cards[i].card.corners for i in seat.cells.values()])
            )
            spot = (points[:, 0].mean(), points[:, 1].min() - 18)
            view.canvas.label(spot, player.name, drawing.WHITE, 30 / view.canvas.unit)
    return view.canvas.finished()


def _style(lane: int) -> sheet.Style:
    letter = string.ascii_uppercase[lane % len(string.ascii_uppercase)]
    return sheet.Style(letter, _COLOURS[lane % len(_COLOURS)], _DASHES[lane % len(_DASHES)])


def _counting(score: PlayerScore) -> list[str]:
    return [species for species in score.paths if score.rights is None or species in score.rights]


def _draw_paths(view: _View, table: ReadTable, seat: Seat, score: PlayerScore) -> None:
    top, left = map(min, zip(*seat.cells, strict=True))
    counting, canvas, starts = _counting(score), view.canvas, []
    for lane, species in enumerate(counting):
        cells = score.paths[species].cells
        steps = [table.cards[seat.cells[row + top, column + left]] for row, column in cells]
        points = view.at(
            np.array([one.card.centre if one.middle is None else one.middle for one in steps])
        )
        # Each path has a lane of its own, since several may cross one card.
        shift = (lane - (len(counting) - 1) / 2) * min(11, 40 / len(counting))
        points, style = points + np.add(shift, (0, 16)) * canvas.unit, _style(lane)
        for dash in drawing.dashed(points, np.multiply(style.dashes, canvas.unit)):
            canvas.line(dash, style.colour, 2.6, drawing.WHITE)
        canvas.arrowhead(points[-2], points[-1], style.colour, 13)
        starts.append((points[0], style))
    for point, style in starts:
        canvas.label(point, style.letter, style.colour, 14)


def _close_up(table: ReadTable, seat: Seat, photo: Photo, score: PlayerScore) -> Array:
    shown = {index: table.cards[index] for index in seat.cards if index in table.spans[photo]}
    corners = np.array([table.cards[index].card.corners for index in seat.cells.values()])
    x, y = (corners[:, :2].sum(1) - corners[:, 2:].sum(1)).sum(0)
    view = _View(photo, shown.values(), float(np.degrees(np.arctan2(x, -y))))
    _draw_paths(view, table, seat, score)
    for index, card in shown.items():
        view.number(index, card, is_used=True, size=13)
    return view.canvas.finished()


def _box(table: ReadTable, index: int, language: str) -> sheet.Box:
    card = table.cards[index]
    *names, value = translated(label_title(card.label), language).split()
    number = f"#{index + 1}{'' if card.sure else ' ?'}"
    return sheet.Box(number, max(names[::-1], key=len), value, card.sure)


def _player_parts(
    table: ReadTable, seat: Seat, score: PlayerScore, language: str
) -> Iterator[Array]:
    total = phrase("best paths") if score.total is None else words.points(score.total)
    yield sheet.text(f"{score.player.name}: {translated(total, language)}", sheet.HEADING_PX)
    if seat.photo:
        yield _close_up(table, seat, seat.photo, score)
    counting = _counting(score)
    for species, path in sorted(score.paths.items(), key=lambda item: item[0] not in counting):
        told = joined(
            [species_title(species), ": ", route(path), ", ", words.points(path.points)], ""
        )
        if species in counting:
            yield sheet.keyed(_style(counting.index(species)), translated(told, language))
        else:
            yield sheet.text(
                translated(phrase("{path}, but no right to score it", path=told), language)
            )
    if seat.cells:
        yield sheet.boxes({cell: _box(table, i, language) for cell, i in seat.cells.items()})
    if seat.hand:
        yield sheet.text(translated(phrase("In hand:"), language))
        yield sheet.boxes({(0, n): _box(table, i, language) for n, i in enumerate(seat.hand)})


def draw_table(table: ReadTable, pad: ScorePad, language: str = DEFAULT) -> Array:
    verdict, key = translated([summary(pad), _KEY], language)
    parts = [sheet.text(verdict, sheet.HEADING_PX)]
    parts += [*(_overview(table, photo) for photo in table.spans), sheet.text(key)]
    for seat, score in zip(table.seats, pad.scores, strict=True):
        parts += _player_parts(table, seat, score, language)
    return np.vstack(parts)

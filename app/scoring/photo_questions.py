"""What to check about a table that was read from photos, and what to do, worded for a terminal."""

from collections.abc import Iterator

from treeferee.game.arboretum.table import Cell
from treeferee.game.phrases import Phrase, joined, phrase, plural
from treeferee.game.words import listed
from treeferee.scoring import doubts, photos
from treeferee.scoring.from_photo import PhotoTable, Seat
from treeferee.scoring.kept_table import Doubt, Matter
from treeferee.scoring.questions import label_title
from treeferee.vision.identify.naming import Named
from treeferee.wording.arboretum import beside


def _row_and_column(seat: Seat, cell: Cell) -> Phrase:
    """As the grid is printed."""
    (top, *_, bottom), (left, *_, right) = (
        sorted(2 * axis) for axis in zip(*seat.cells, strict=True)
    )
    row, column = min(max(cell[0], top), bottom), min(max(cell[1], left), right)
    place = phrase("row {row}, column {column}", row=row - top + 1, column=column - left + 1)
    step = (cell[0] - row, cell[1] - column)
    return beside(step, place) if any(step) else place


def _about_a_name(card: Named, number: int, place: str) -> Phrase:
    question = phrase(
        "Is card {number} ({place}) {card}?",
        number=number,
        place=place,
        card=label_title(card.label),
    )
    if card.belongs < 0.5:
        advice = phrase(
            "It cannot be read. Name it with --fix {number}=CARD, "
            "or drop it with --fix {number}=none.",
            number=number,
        )
    elif card.twin:
        advice = phrase(
            "It looks the same as another card. Name it with --fix {number}=CARD.", number=number
        )
    else:
        rival = str(card.runner_up)
        advice = phrase(
            "If it is {card}, add --fix {fix}.", card=label_title(rival), fix=f"{number}={rival}"
        )
    return joined([question, advice])


def _about_names(table: PhotoTable) -> Iterator[str]:
    places: dict[int, str] = {}
    for player, seat in zip(table.players, table.seats, strict=True):
        places |= dict.fromkeys(seat.hand or (), phrase("{player}'s hand", player=player.name))
        for cell, index in seat.cells.items():
            at = _row_and_column(seat, cell)
            places[index] = phrase("{player}'s {place}", player=player.name, place=at)
    doubt = doubts.about_the_deck(table)
    if doubt:
        yield phrase(
            "Is this the right deck? {strangers} of the {number} cards do not look like it, so "
            "their names are guesses; for another edition, teach it and choose that deck.",
            strangers=len(doubt.cards),
            number=len(places),
        )
    for index, place in sorted(places.items()):
        if not (table.cards[index].sure or (doubt and index in doubt.cards)):
            yield _about_a_name(table.cards[index], index + 1, place)


def _about_cards(table: PhotoTable, doubt: Doubt) -> str:
    titles = [
        phrase(
            "{card} (card {number})", card=label_title(table.cards[index].label), number=index + 1
        )
        for index in doubt.cards
    ]
    if doubt.matter == Matter.LEFT_OUT:
        return plural(
            "Does {cards} belong to a player? It is left out. "
            "If so, straighten the cards and take the photo again.",
            "Do {cards} belong to a player? They are left out. "
            "If so, straighten the cards and take the photo again.",
            len(titles),
            cards=listed(titles),
        )
    if doubt.matter in (Matter.NEIGHBOURS, Matter.APART):
        return phrase(
            "Are {cards} planted side by side? They are scored as {how}. "
            "If that is wrong, tidy them and take the photo again.",
            cards=listed(titles),
            how=phrase("apart") if doubt.matter == Matter.APART else phrase("neighbours"),
        )
    return phrase(
        "Are the cards from {first} to {last} a hand? They are scored as {how}. If that is wrong, "
        "move the hands further from the other cards and take the photo again.",
        first=titles[0],
        last=titles[-1],
        how=phrase("a hand") if doubt.matter == Matter.HAND else phrase("planted"),
    )


def _about_a_view(table: PhotoTable, player: int, doubt: Doubt) -> str:
    name, seat = table.players[player].name, table.seats[player]
    if doubt.matter == Matter.EDGE:
        return phrase(
            "{player}'s arboretum reaches the edge of the picture. Is all of it in view? "
            "If not, step back and take the photo again.",
            player=name,
        )
    return phrase(
        "Has {player} planted a card at {places}? Glare or something pale may hide one, "
        "and none is scored. If so, move the lamp and take the photo again.",
        player=name,
        places=joined((_row_and_column(seat, cell) for cell in doubt.cells), " / "),
    )


def _about_the_game(table: PhotoTable) -> Iterator[str]:
    if len(table.spans) == len(table.players) == 1 and photos.hand_in(table.cards)[1]:
        yield phrase(
            "Is this a hand? It is scored as an arboretum. If it is a hand, give it after a photo "
            "of its owner's arboretum, with --one-game."
        )
    sizes = [len(player.grid) for player in table.players]
    if max(sizes) - min(sizes) > 1:
        yield phrase(
            "The arboretums have {sizes} cards, though everyone plants one a turn. Is a card "
            "hidden or out of the picture? If so, uncover it and take the photo again.",
            sizes=listed(map(str, sizes)),
        )
    if missing := [player.name for player in table.players if player.hand is None]:
        yield plural(
            "Where is the hand of {players}? There are no totals without it. Type the cards, "
            "or lay them face up behind the arboretum and take the photo again.",
            "Where are the hands of {players}? There are no totals without them. Type the cards, "
            "or lay them face up behind the arboretum and take the photo again.",
            len(missing),
            players=listed(missing),
        )


def about_photos(table: PhotoTable) -> Iterator[str]:
    yield from _about_names(table)
    for doubt in doubts.about_places(table):
        if doubt.player is None:
            yield _about_cards(table, doubt)
        else:
            yield _about_a_view(table, doubt.player, doubt)
    if table.layouts:
        yield from _about_the_game(table)

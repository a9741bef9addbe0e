"""Words what is to be checked about a table from photos for a terminal, with what to do."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from treeferee.game.arboretum.table import Cell
from treeferee.game.phrases import Phrase, joined, phrase, plural
from treeferee.game.words import listed
from treeferee.scoring.checks import Check, Flaw, checks_of
from treeferee.scoring.from_files import ReadTable
from treeferee.scoring.kept_table import Matter
from treeferee.scoring.questions import about_a_player, label_title, twice
from treeferee.vision.identify.naming import Named
from treeferee.wording.arboretum import beside


def _row_and_column(planted: Collection[Cell], cell: Cell) -> Phrase:
    """As the grid is printed."""
    (top, *_, bottom), (left, *_, right) = (sorted(2 * axis) for axis in zip(*planted, strict=True))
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


def _about_names(table: ReadTable, keys: Collection[int]) -> Iterator[str]:
    for key in (key for key in keys if not table.kept.cards[key].is_sure):
        card, position = table.kept.cards[key], table.positions[key]
        assert card.owner is not None
        name = table.kept.names[card.owner]
        place = phrase("{player}'s hand", player=name)
        if card.cell:
            at = _row_and_column(table.kept.planted(card.owner), card.cell)
            place = phrase("{player}'s {place}", player=name, place=at)
        named = table.cards[position]
        yield _about_a_name(
            replace(named, runner_up=card.rival or named.runner_up), position + 1, place
        )


def _about_cards(table: ReadTable, check: Check) -> str:
    if check.about == Matter.DECK:
        return phrase(
            "Is this the right deck? {strangers} of the {number} cards do not look like it, so "
            "their names are guesses; for another edition, teach it and choose that deck.",
            strangers=len(check.cards),
            number=len(table.used),
        )
    titles = [
        phrase(
            "{card} (card {number})",
            card=table.kept.card(key).title,
            number=table.positions[key] + 1,
        )
        for key in check.cards
    ]
    if check.about == Matter.LEFT_OUT:
        return plural(
            "Does {cards} belong to a player? It is left out. "
            "If so, straighten the cards and take the photo again.",
            "Do {cards} belong to a player? They are left out. "
            "If so, straighten the cards and take the photo again.",
            len(titles),
            cards=listed(titles),
        )
    if check.about in (Matter.NEIGHBOURS, Matter.APART):
        return phrase(
            "Are {cards} planted side by side? They are scored as {how}. "
            "If that is wrong, tidy them and take the photo again.",
            cards=listed(titles),
            how=phrase("apart") if check.about == Matter.APART else phrase("neighbours"),
        )
    return phrase(
        "Are the cards from {first} to {last} a hand? They are scored as {how}. If that is wrong, "
        "move the hands further from the other cards and take the photo again.",
        first=titles[0],
        last=titles[-1],
        how=phrase("a hand") if check.about == Matter.HAND else phrase("planted"),
    )


def _about_a_view(table: ReadTable, player: int, cell: Cell | None) -> str:
    name = table.kept.names[player]
    if cell is None:
        return phrase(
            "{player}'s arboretum reaches the edge of the picture. Is all of it in view? "
            "If not, step back and take the photo again.",
            player=name,
        )
    return phrase(
        "Has {player} planted a card at {places}? Glare or something pale may hide one, "
        "and none is scored. If so, move the lamp and take the photo again.",
        player=name,
        places=_row_and_column(table.kept.planted(player), cell),
    )


def _worded(table: ReadTable, check: Check) -> Iterator[str]:
    if check.about == Flaw.TWICE:
        yield twice(table.kept, check.cards)
    if isinstance(check.about, Flaw):
        yield from _about_names(table, check.cards)
        if check.player is not None:
            yield from about_a_player(check.about, table.players[check.player])
    elif check.player is None:
        yield _about_cards(table, check)
    else:
        yield _about_a_view(table, check.player, check.cell)


def _about_what_is_missing(table: ReadTable, checks: Collection[Check]) -> Iterator[str]:
    """Each is said once for all the players."""
    if any(check.about in (Flaw.TOO_FEW_PLANTED, Flaw.NO_ARBORETUM) for check in checks):
        yield phrase(
            "The arboretums have {sizes} cards, though everyone plants one a turn. Is a card "
            "hidden or out of the picture? If so, uncover it and take the photo again.",
            sizes=listed(str(len(player.grid)) for player in table.players),
        )
    handless = {check.player for check in checks if check.about == Flaw.NO_HAND}
    if missing := [name for player, name in enumerate(table.kept.names) if player in handless]:
        yield plural(
            "Where is the hand of {players}? There are no totals without it. Type the cards, "
            "or lay them face up behind the arboretum and take the photo again.",
            "Where are the hands of {players}? There are no totals without them. Type the cards, "
            "or lay them face up behind the arboretum and take the photo again.",
            len(missing),
            players=listed(missing),
        )


def about_photos(table: ReadTable) -> Iterator[str]:
    if table.may_be_a_hand:
        yield phrase(
            "Is this a hand? It is scored as an arboretum. If it is a hand, give it after a photo "
            "of its owner's arboretum, with --one-game."
        )
    checks = checks_of(table.kept)
    yield from (question for check in checks for question in _worded(table, check))
    if table.shows_arboretums:
        yield from _about_what_is_missing(table, checks)

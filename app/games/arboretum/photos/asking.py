"""Words what is to be checked about a table for the page, with the buttons that answer it."""

from collections.abc import Sequence

from treeferee.game import words
from treeferee.game.arboretum.cards import HAND_SIZE
from treeferee.game.phrases import Phrase, joined, phrase, plural
from treeferee.game.words import listed
from treeferee.games.parts import Json, answer
from treeferee.scoring.checks import Check, Flaw, checks_of
from treeferee.scoring.gaps import gaps
from treeferee.scoring.kept_table import KeptTable, Matter, Spot
from treeferee.scoring.questions import hand_size, in_pieces, label_title, twice
from treeferee.scoring.table_changes import place_of


def _question(text: str, answers: Sequence[Json], spots: Sequence[Spot | None] = ()) -> Json:
    return {"text": text, "answers": answers, "spots": [vars(spot) for spot in spots if spot]}


def _change(label: str, key: int) -> Json:
    return answer(label, form={"open": "card", "key": key})


def _hand(label: str, player: int) -> Json:
    return answer(label, form={"open": "hand", "player": player})


def _whereabouts(table: KeptTable, key: int) -> Phrase:
    """Rows and columns are counted from 1, as the grid is shown."""
    card = table.cards[key]
    assert card.owner is not None
    name = table.names[card.owner]
    if card.cell is None:
        return phrase("{player}'s hand", player=name)
    top, left = map(min, zip(*table.planted(card.owner), strict=True))
    row, column = card.cell[0] - top + 1, card.cell[1] - left + 1
    place = phrase("row {row}, column {column}", row=row, column=column)
    return phrase("{player}'s {place}", player=name, place=place)


def _one_of_several(table: KeptTable, keys: Sequence[int]) -> list[Json]:
    """A button for each of some cards of one name. It says where its card is, and shows it."""
    labels = [_whereabouts(table, key) for key in keys]
    if len(set(labels)) < len(labels):
        labels = [joined([f"{number}:", label]) for number, label in enumerate(labels, 1)]
    spots = (table.cards[key].spot for key in keys)
    return [
        _change(label, key) | {"spot": spot and vars(spot)}
        for label, key, spot in zip(labels, keys, spots, strict=True)
    ]


def _about_a_name(table: KeptTable, key: int) -> Json:
    card = table.cards[key]
    same = {"do": "card", "key": key, "owner": card.owner, "cell": card.cell}
    answers = [answer(phrase("Yes"), same | {"label": card.label})]
    if card.rival:
        label = phrase("It is {card}", card=label_title(card.rival))
        answers += [answer(label, same | {"label": card.rival})]
    text = phrase(
        "Is this card {place} {card}?", place=place_of(table, card), card=label_title(card.label)
    )
    return _question(text, [*answers, _change(phrase("Something else"), key)], [card.spot])


def _about_a_row(table: KeptTable, check: Check) -> tuple[str, Json]:
    first = next(key for key in check.cards if table.cards[key].owner is not None)
    owner = table.cards[first].owner
    assert owner is not None
    if check.about == Matter.HAND:
        text = phrase("Are these cards {player}'s hand?", player=table.names[owner])
        return phrase("Yes"), _question(text, [_change(phrase("No: move them one by one"), first)])
    move = {"do": "to-hand", "player": owner, "keys": check.cards}
    text = phrase("Has {player} planted these cards?", player=table.names[owner])
    return phrase("Yes"), _question(text, [answer(phrase("No, they are the hand"), move)])


def _about_a_lone_row(table: KeptTable, keys: Sequence[int]) -> Json:
    """Until it is answered, the cards are nobody's."""
    hands = [
        answer(
            phrase("Yes, {player}'s", player=name),
            {"do": "to-hand", "player": player, "keys": keys},
        )
        for player, name in enumerate(table.names)
        if not table.held(player)
    ]
    planted = answer(phrase("No, it is an arboretum"), {"do": "plant-row", "keys": keys})
    spots = [table.cards[key].spot for key in keys]
    return _question(phrase("Is this a hand?"), [*hands, planted], spots)


def _about_cards(table: KeptTable, check: Check) -> tuple[str, Json]:
    keys, titles = check.cards, [table.card(key).title for key in check.cards]
    if check.about == Matter.DECK:
        text = phrase(
            "Is this the right deck? {number} cards do not look like it.", number=len(keys)
        )
        spot = table.cards[keys[0]].spot
        assert spot
        no = answer(phrase("No"), {"do": "drop-photo", "photo": spot.photo})
        return phrase("Yes, ask about each"), _question(text, [no])
    if check.about in (Matter.HAND, Matter.PLANTED_ROW):
        return _about_a_row(table, check)
    if check.about == Matter.LEFT_OUT:
        text = plural(
            "Does {cards} belong to a player?",
            "Do {cards} belong to a player?",
            len(keys),
            cards=listed(titles),
        )
        to_hands = [
            answer(
                phrase("To {player}'s hand", player=name),
                {"do": "to-hand", "player": player, "keys": keys},
            )
            for player, name in enumerate(table.names)
            if len(table.held(player)) + len(keys) <= HAND_SIZE
        ]
        return phrase("No"), _question(
            text, [*to_hands, _change(phrase("Yes: place {card}", card=titles[0]), keys[0])]
        )
    text = phrase("Are {cards} planted side by side?", cards=listed(titles))
    moves = [
        _change(phrase("Move {card}", card=title), key)
        for title, key in zip(titles, keys, strict=True)
    ]
    if titles[0] == titles[1]:
        moves = _one_of_several(table, keys)
    as_read = phrase("Yes") if check.about == Matter.NEIGHBOURS else phrase("No")
    return as_read, _question(text, moves)


def _add(label: str, player: int, cell: object = None) -> Json:
    return answer(label, form={"open": "card", "owner": player, "cell": cell})


def _about_a_view(table: KeptTable, check: Check, player: int) -> tuple[str, Json]:
    who = table.names[player]
    if check.cell is None:
        text = phrase(
            "{player}'s arboretum reaches the edge of the photo. Is all of it in view?", player=who
        )
        return phrase("Yes"), _question(text, [_add(phrase("No: add a card"), player)])
    text = phrase(
        "Has {player} planted a card here? Glare or something pale may hide one.", player=who
    )
    add, spot = _add(phrase("Yes: add it"), player, check.cell), gaps(table, player).get(check.cell)
    return phrase("No"), _question(text, [add], [spot])


def _about_a_player(table: KeptTable, flaw: Flaw, number: int) -> tuple[str, Json]:
    players = table.players()
    player, add_a_card = players[number], _add(phrase("Add a card"), number)
    form = {"open": "photo", "arboretumOf" if flaw == Flaw.NO_ARBORETUM else "player": number}
    add_a_photo = answer(phrase("Add a photo"), form=form)
    if flaw == Flaw.NO_ARBORETUM:
        text = phrase("Where is {player}'s arboretum?", player=player.name)
        return "", _question(text, [add_a_photo, _add(phrase("Tap it in"), number, (0, 0))])
    if flaw == Flaw.NO_HAND:
        text = phrase(
            "Where is {player}'s hand? There are no totals without it.", player=player.name
        )
        return "", _question(text, [add_a_photo, _hand(phrase("Tap it in"), number)])
    if flaw == Flaw.HAND_SIZE:
        answers = [_hand(phrase("Change the hand"), number), add_a_photo]
        return phrase("That is all of it"), _question(hand_size(player), answers)
    if flaw == Flaw.IN_PIECES:
        return phrase("They lie like that"), _question(in_pieces(player), [add_a_card])
    most = max(players, key=lambda other: len(other.grid))
    text = phrase(
        "{player} has planted {cards} but {other} has {number}, though everyone plants one a turn.",
        player=player.name,
        cards=words.cards(len(player.grid)),
        other=most.name,
        number=len(most.grid),
    )
    return phrase("That is right"), _question(text, [add_a_card])


def _worded(table: KeptTable, check: Check) -> tuple[str, Json]:
    """The label of the button that agrees, if there is one, and the question."""
    if check.player is not None and isinstance(check.about, Flaw):
        return _about_a_player(table, check.about, check.player)
    if check.player is not None:
        return _about_a_view(table, check, check.player)
    if check.about == Flaw.TWICE:
        return "", _question(twice(table, check.cards), _one_of_several(table, check.cards))
    if check.about == Flaw.UNSURE_NAME:
        return "", _about_a_name(table, *check.cards)
    if check.about == Matter.LONE_ROW:
        return phrase("Leave them out"), _about_a_lone_row(table, check.cards)
    label, question = _about_cards(table, check)
    spots = [vars(spot) for key in check.cards if (spot := table.cards[key].spot)]
    return label, question | {"spots": spots}


def questions(table: KeptTable) -> list[Json]:
    asked = []
    for check in checks_of(table):
        label, question = _worded(table, check)
        agree = [answer(label, {"do": "agree", "question": check.name})] if check.name else []
        others = question["answers"]
        answers = [*others, *agree] if check.about == Matter.LONE_ROW else [*agree, *others]
        asked.append(question | {"answers": answers})
    return asked

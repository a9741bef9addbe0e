"""The questions about a table, each with the buttons that answer it.

They are worked out afresh from the table, so a correction settles whatever it bears on.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from treeferee.game import words
from treeferee.game.arboretum.cards import HAND_SIZE
from treeferee.game.arboretum.table import is_connected
from treeferee.game.phrases import Phrase, joined, phrase, plural
from treeferee.game.words import listed
from treeferee.games.arboretum.photos.edits import place_of
from treeferee.games.arboretum.photos.gaps import gaps
from treeferee.games.parts import Json, answer
from treeferee.scoring.kept_table import SAME_ARBORETUM, Doubt, KeptTable, Matter, Spot
from treeferee.scoring.questions import hand_size, in_pieces, label_title


def _question(text: str, answers: Sequence[Json], spots: Sequence[Spot | None] = ()) -> Json:
    return {"text": text, "answers": answers, "spots": [vars(spot) for spot in spots if spot]}


def _unless_agreed(table: KeptTable, name: str, label: str, question: Json) -> Iterator[Json]:
    """`name` changes with whatever would make the question worth asking again."""
    if name not in table.agreed:
        agree = answer(label, {"do": "agree", "question": name})
        yield question | {"answers": [agree, *question["answers"]]}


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


def _about_names(table: KeptTable, strangers: Sequence[int]) -> Iterator[Json]:
    by_label = defaultdict[str, list[int]](list)
    for key, card in enumerate(table.cards):
        if card.owner is not None and key not in strangers:
            by_label[card.label].append(key)
    for label, keys in by_label.items():
        cards, title = [table.cards[key] for key in keys], label_title(label)
        if len(keys) > 1:
            text = phrase(
                "{card} appears twice, {where}, but the deck has only one. Which is wrong?",
                card=title,
                where=listed(dict.fromkeys(place_of(table, card) for card in cards)),
            )
            yield _question(text, _one_of_several(table, keys))
        elif not (card := cards[0]).is_sure:
            same = {"do": "card", "key": keys[0], "owner": card.owner, "cell": card.cell}
            answers = [answer(phrase("Yes"), same | {"label": label})]
            if card.rival:
                answers += [
                    answer(
                        phrase("It is {card}", card=label_title(card.rival)),
                        same | {"label": card.rival},
                    )
                ]
            answers += [_change(phrase("Something else"), keys[0])]
            yield _question(
                phrase("Is this card {place} {card}?", place=place_of(table, card), card=title),
                answers,
                [card.spot],
            )


def _about_a_row(table: KeptTable, doubt: Doubt) -> tuple[str, Json]:
    first = next(key for key in doubt.cards if table.cards[key].owner is not None)
    owner = table.cards[first].owner
    assert owner is not None
    if doubt.matter == Matter.HAND:
        text = phrase("Are these cards {player}'s hand?", player=table.names[owner])
        return phrase("Yes"), _question(text, [_change(phrase("No: move them one by one"), first)])
    move = {"do": "to-hand", "player": owner, "keys": doubt.cards}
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


def _about_cards(table: KeptTable, doubt: Doubt) -> tuple[str, Json]:
    """The label of the button that agrees, and the question."""
    keys, titles = doubt.cards, [table.card(key).title for key in doubt.cards]
    if doubt.matter == Matter.DECK:
        text = phrase(
            "Is this the right deck? {number} cards do not look like it.", number=len(keys)
        )
        spot = table.cards[keys[0]].spot
        assert spot
        no = answer(phrase("No"), {"do": "drop-photo", "photo": spot.photo})
        return phrase("Yes, ask about each"), _question(text, [no])
    if doubt.matter in (Matter.HAND, Matter.PLANTED_ROW):
        return _about_a_row(table, doubt)
    if doubt.matter == Matter.LEFT_OUT:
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
    as_read = phrase("Yes") if doubt.matter == Matter.NEIGHBOURS else phrase("No")
    return as_read, _question(text, moves)


def _about_a_view(table: KeptTable, doubt: Doubt, player: int, name: str) -> Iterator[Json]:
    def add(label: str, cell: object = None) -> Json:
        return answer(label, form={"open": "card", "owner": player, "cell": cell})

    who, free = table.names[player], gaps(table, player)
    if doubt.matter == Matter.EDGE:
        text = phrase(
            "{player}'s arboretum reaches the edge of the photo. Is all of it in view?", player=who
        )
        yield from _unless_agreed(
            table, name, phrase("Yes"), _question(text, [add(phrase("No: add a card"))])
        )
    for cell in (cell for cell in doubt.cells if cell in free):
        text = phrase(
            "Has {player} planted a card here? Glare or something pale may hide one.", player=who
        )
        question = _question(text, [add(phrase("Yes: add it"), cell)], [free[cell]])
        yield from _unless_agreed(table, f"{name} {cell}", phrase("No"), question)


def _are_owned(table: KeptTable, keys: Sequence[int]) -> bool:
    return any(table.cards[key].owner is not None for key in keys)


def _about_photos(table: KeptTable) -> Iterator[Json]:
    for doubt in table.doubts:
        name = _name_of(doubt)
        if doubt.player is not None:
            yield from _about_a_view(table, doubt, doubt.player, name)
            continue
        keys = doubt.cards
        scored = {card.label for card in table.cards if card.owner is not None}
        if doubt.matter == Matter.LONE_ROW:
            again = sum(table.cards[key].label in scored for key in keys)
            if name not in table.agreed and again <= SAME_ARBORETUM * len(keys):
                question = _about_a_lone_row(table, keys)
                neither = answer(phrase("Leave them out"), {"do": "agree", "question": name})
                yield question | {"answers": [*question["answers"], neither]}
            continue
        if doubt.matter == Matter.LEFT_OUT:
            keys = tuple(key for key in keys if table.cards[key].label not in scored)
        if keys and (doubt.matter == Matter.LEFT_OUT or _are_owned(table, keys)):
            label, question = _about_cards(table, Doubt(doubt.matter, keys))
            question["spots"] = [vars(spot) for key in keys if (spot := table.cards[key].spot)]
            yield from _unless_agreed(table, name, label, question)


def _name_of(doubt: Doubt) -> str:
    return f"{doubt.matter} {doubt.player} {doubt.cards[:1]}"


def _about_players(table: KeptTable) -> Iterator[Json]:
    for number, player in enumerate(table.players()):
        photo = {"open": "photo", "player" if player.grid else "arboretumOf": number}
        if not player.grid:
            add = answer(
                phrase("Tap it in"), form={"open": "card", "owner": number, "cell": (0, 0)}
            )
            text = phrase("Where is {player}'s arboretum?", player=player.name)
            yield _question(text, [answer(phrase("Add a photo"), form=photo), add])
        elif not player.hand:
            text = phrase(
                "Where is {player}'s hand? There are no totals without it.", player=player.name
            )
            yield _question(
                text,
                [answer(phrase("Add a photo"), form=photo), _hand(phrase("Tap it in"), number)],
            )
        elif (held := len(player.hand)) != HAND_SIZE:
            text = hand_size(player)
            question = _question(
                text,
                [
                    _hand(phrase("Change the hand"), number),
                    answer(phrase("Add a photo"), form=photo),
                ],
            )
            yield from _unless_agreed(
                table, f"held {number} {held}", phrase("That is all of it"), question
            )
        if not is_connected(player.grid):
            text = in_pieces(player)
            add = answer(phrase("Add a card"), form={"open": "card", "owner": number, "cell": None})
            name = f"pieces {number} {len(player.grid)}"
            yield from _unless_agreed(
                table, name, phrase("They lie like that"), _question(text, [add])
            )
    sizes = [len(player.grid) for player in table.players()]
    if min(sizes) > 0 and max(sizes) - min(sizes) > 1:
        fewest, most = sizes.index(min(sizes)), sizes.index(max(sizes))
        text = phrase(
            "{player} has planted {cards} but {other} has {number}, "
            "though everyone plants one a turn.",
            player=table.names[fewest],
            cards=words.cards(min(sizes)),
            other=table.names[most],
            number=max(sizes),
        )
        add = answer(phrase("Add a card"), form={"open": "card", "owner": fewest, "cell": None})
        yield from _unless_agreed(
            table, f"sizes {sizes}", phrase("That is right"), _question(text, [add])
        )


def _strangers(table: KeptTable) -> list[int]:
    """The cards for which the deck is still in doubt."""
    decks = (d for d in table.doubts if d.matter == Matter.DECK and _name_of(d) not in table.agreed)
    return [key for doubt in decks for key in doubt.cards]


def questions(table: KeptTable) -> list[Json]:
    """While the deck itself is in doubt, its guessed cards are not asked about one by one."""
    return [*_about_photos(table), *_about_names(table, _strangers(table)), *_about_players(table)]


def is_a_real_game(table: KeptTable) -> bool:
    """Not while the deck is in doubt, a card is there twice, or a player has planted nothing."""
    labels = [card.label for card in table.cards if card.owner is not None]
    return (
        not _are_owned(table, _strangers(table))
        and len(set(labels)) == len(labels)
        and all(player.grid for player in table.players())
    )

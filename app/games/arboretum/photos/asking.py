"""The questions about a table, each with the buttons that answer it.

They are worked out afresh from the table, so a correction settles whatever it bears on.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from treeferee.game.arboretum.cards import HAND_SIZE
from treeferee.game.arboretum.table import is_connected
from treeferee.game.words import counted, listed
from treeferee.games.arboretum.photos.edits import place_of
from treeferee.games.arboretum.photos.gaps import gaps
from treeferee.games.parts import Json, answer
from treeferee.scoring.kept_table import Doubt, KeptTable, Matter, Spot
from treeferee.scoring.questions import label_title


def _question(text: str, answers: Sequence[Json], spots: Sequence[Spot | None] = ()) -> Json:
    return {"text": text, "answers": answers, "spots": [spot for spot in spots if spot]}


def _unless_agreed(table: KeptTable, name: str, label: str, question: Json) -> Iterator[Json]:
    """`name` changes with whatever would make the question worth asking again."""
    if name not in table.agreed:
        agree = answer(label, {"do": "agree", "question": name})
        yield question | {"answers": [agree, *question["answers"]]}


def _change(label: str, key: int) -> Json:
    return answer(label, form={"open": "card", "key": key})


def _hand(label: str, player: int) -> Json:
    return answer(label, form={"open": "hand", "player": player})


def _about_names(table: KeptTable, strangers: Sequence[int]) -> Iterator[Json]:
    by_label = defaultdict[str, list[int]](list)
    for key, card in enumerate(table.cards):
        if card.owner is not None and key not in strangers:
            by_label[card.label].append(key)
    for label, keys in by_label.items():
        cards, title = [table.cards[key] for key in keys], label_title(label)
        places, spots = [place_of(table, card) for card in cards], [card.spot for card in cards]
        if len(keys) > 1:
            text = f"{title} is in {listed(places)}, but the deck has only one. Which is wrong?"
            answers = [
                _change(f"{number}: the one in {place}", key)
                for number, (place, key) in enumerate(zip(places, keys, strict=True), 1)
            ]
            yield _question(text, answers, spots) | {"numbered": True}
        elif not (card := cards[0]).is_sure:
            same = {"do": "card", "key": keys[0], "owner": card.owner, "cell": card.cell}
            answers = [answer("Yes", same | {"label": label})]
            if card.rival:
                answers += [
                    answer(f"It is {label_title(card.rival)}", same | {"label": card.rival})
                ]
            answers += [_change("Something else", keys[0])]
            yield _question(f"Is this card in {places[0]} {title}?", answers, spots)


def _about_a_row(table: KeptTable, doubt: Doubt) -> tuple[str, Json]:
    first = next(key for key in doubt.cards if table.cards[key].owner is not None)
    owner = table.cards[first].owner
    assert owner is not None
    if doubt.matter == Matter.HAND:
        text = f"Are these cards {table.names[owner]}'s hand?"
        return "Yes", _question(text, [_change("No: move them one by one", first)])
    move = {"do": "to-hand", "player": owner, "keys": doubt.cards}
    text = f"Has {table.names[owner]} planted these cards?"
    return "Yes", _question(text, [answer("No, they are the hand", move)])


def _about_cards(table: KeptTable, doubt: Doubt) -> tuple[str, Json]:
    """The label of the button that agrees, and the question."""
    keys, titles = doubt.cards, [table.card(key).title for key in doubt.cards]
    if doubt.matter == Matter.DECK:
        text = (
            f"Is this the right deck? {len(keys)} cards do not look like it, so they are guessed."
        )
        return "Yes, ask about each", _question(text, [answer("No", form={"open": "start"})])
    if doubt.matter in (Matter.HAND, Matter.PLANTED_ROW):
        return _about_a_row(table, doubt)
    if doubt.matter == Matter.LEFT_OUT:
        text = f"{'Do' if keys[1:] else 'Does'} {listed(titles)} belong to a player?"
        to_hands = [
            answer(f"To {name}'s hand", {"do": "to-hand", "player": player, "keys": keys})
            for player, name in enumerate(table.names)
            if len(table.held(player)) + len(keys) <= HAND_SIZE
        ]
        return "No", _question(text, [*to_hands, _change(f"Yes: place {titles[0]}", keys[0])])
    text = f"Are {listed(titles)} planted side by side?"
    moves = [_change(f"Move {title}", key) for title, key in zip(titles, keys, strict=True)]
    return "Yes" if doubt.matter == Matter.NEIGHBOURS else "No", _question(text, moves)


def _about_a_view(table: KeptTable, doubt: Doubt, player: int, name: str) -> Iterator[Json]:
    def add(label: str, cell: object = None) -> Json:
        return answer(label, form={"open": "card", "owner": player, "cell": cell})

    who, free = table.names[player], gaps(table, player)
    if doubt.matter == Matter.EDGE:
        text = f"{who}'s arboretum reaches the edge of the photo. Is all of it in view?"
        yield from _unless_agreed(table, name, "Yes", _question(text, [add("No: add a card")]))
    for cell in (cell for cell in doubt.cells if cell in free):
        text = f"Has {who} planted a card here? Glare or something pale may hide one."
        question = _question(text, [add("Yes: add it", cell)], [free[cell]])
        yield from _unless_agreed(table, f"{name} {cell}", "No", question)


def _about_photos(table: KeptTable) -> Iterator[Json]:
    for doubt in table.doubts:
        name = _name_of(doubt)
        if doubt.player is not None:
            yield from _about_a_view(table, doubt, doubt.player, name)
            continue
        keys = doubt.cards
        if doubt.matter == Matter.LEFT_OUT:
            scored = {card.label for card in table.cards if card.owner is not None}
            keys = tuple(key for key in keys if table.cards[key].label not in scored)
        if keys:
            label, question = _about_cards(table, Doubt(doubt.matter, keys))
            question["spots"] = [table.cards[key].spot for key in keys]
            yield from _unless_agreed(table, name, label, question)


def _name_of(doubt: Doubt) -> str:
    return f"{doubt.matter} {doubt.player} {doubt.cards[:1]}"


def _about_players(table: KeptTable) -> Iterator[Json]:
    for number, player in enumerate(table.players()):
        photo = {"open": "photo", "player": number if player.grid else None}
        if not player.grid:
            add = answer("Tap it in", form={"open": "card", "owner": number, "cell": (0, 0)})
            text = f"Where is {player.name}'s arboretum?"
            yield _question(text, [answer("Add a photo", form=photo), add])
        elif not player.hand:
            text = f"Where is {player.name}'s hand? There are no totals without it."
            yield _question(text, [answer("Add a photo", form=photo), _hand("Tap it in", number)])
        elif (held := len(player.hand)) != HAND_SIZE:
            text = f"{player.name}'s hand should have {HAND_SIZE} cards, and has {held}."
            question = _question(text, [_hand("Change the hand", number)])
            yield from _unless_agreed(table, f"held {number} {held}", "That is all of it", question)
        if not is_connected(player.grid):
            text = f"Not all of {player.name}'s planted cards touch. Is one missing or misplaced?"
            add = answer("Add a card", form={"open": "card", "owner": number, "cell": None})
            name = f"pieces {number} {len(player.grid)}"
            yield from _unless_agreed(table, name, "They lie like that", _question(text, [add]))
    sizes = [len(player.grid) for player in table.players()]
    if min(sizes) > 0 and max(sizes) - min(sizes) > 1:
        fewest, most = sizes.index(min(sizes)), sizes.index(max(sizes))
        text = (
            f"{table.names[fewest]} has planted {counted(min(sizes), 'card')} and "
            f"{table.names[most]} {max(sizes)}, though everyone plants one a turn."
        )
        add = answer("Add a card", form={"open": "card", "owner": fewest, "cell": None})
        yield from _unless_agreed(table, f"sizes {sizes}", "That is right", _question(text, [add]))


def questions(table: KeptTable) -> list[Json]:
    """While the deck itself is in doubt, its guessed cards are not asked about one by one."""
    decks = (d for d in table.doubts if d.matter == Matter.DECK and _name_of(d) not in table.agreed)
    strangers = [key for doubt in decks for key in doubt.cards]
    return [*_about_photos(table), *_about_names(table, strangers), *_about_players(table)]

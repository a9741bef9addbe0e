"""Doubts about the players' counts: those that cannot be true, and those that override a change."""

from collections.abc import Iterator

from treeferee.game.baobab.cards import DECK_SIZE
from treeferee.game.baobab.observations import Agreed, Observation, Recount
from treeferee.game.baobab.rules import Baobab
from treeferee.game.ledger import Ledger
from treeferee.game.phrases import Phrase, phrase
from treeferee.game.words import cards, listed

BaobabLedger = Ledger[Observation, Baobab]
PILES = ("draw", "penalties")  # as both `Recount` and `Piles` name them


def impossible(game: Baobab) -> list[Phrase]:
    """Why the piles cannot be as they stand. Cards may be lost, but none can come from nowhere."""
    setup, held = game.setup, sum(game.scores.values())
    dealt = setup.dealt or DECK_SIZE // len(setup.players)
    most = DECK_SIZE if game.tree.was_joined else dealt * len(setup.players)
    if held > most:
        return [
            phrase(
                "The piles come to {held} cards, but this game has only {most}.",
                held=held,
                most=most,
            )
        ]
    return [
        phrase(
            "{player} has {cards} to draw, but was dealt only {dealt}.",
            player=name,
            cards=cards(draw),
            dealt=dealt,
        )
        for name, draw in game.piles.draw.items()
        if draw > dealt and not setup.long_game
    ]


def cards_left(game: Baobab, player: str) -> Phrase:
    left = cards(game.scores[player])
    return left if game.ranges[player].is_exact else phrase("about {cards}", cards=left)


def request_to_count(game: Baobab) -> Phrase:
    return phrase(
        "It is too close to name a winner. Please count the cards of {players}.",
        players=listed(game.must_count),
    )


def counted_piles(count: Recount) -> list[str]:
    return [pile for pile in PILES if getattr(count, pile) is not None]


def _size(game: Baobab, player: str, pile: str) -> int:
    size: int = getattr(game.piles, pile)[player]
    return size


def _replaced_by_counts(ledger: BaobabLedger) -> dict[tuple[int, str], int]:
    """By a count's position and pile, what the calls had made of that pile until then."""
    replaced, start = dict[tuple[int, str], int](), Baobab(ledger.state.setup)
    sizes = {pile: dict(getattr(start.piles, pile)) for pile in PILES}
    for position, game in ledger.states():
        if isinstance(count := ledger.record.observations[position], Recount):
            replaced |= {(position, p): sizes[p][count.player] for p in counted_piles(count)}
        sizes = {pile: dict(getattr(game.piles, pile)) for pile in PILES}
    return replaced


def _overriding(ledger: BaobabLedger, trial: BaobabLedger) -> Iterator[Phrase]:
    """The counts that keep a change to an earlier call from reaching a pile."""
    now, then = _replaced_by_counts(ledger), _replaced_by_counts(trial)
    for position, pile in sorted(now.keys() & then.keys()):
        count = trial.record.observations[position]
        assert isinstance(count, Recount)
        if now[position, pile] == then[position, pile]:
            continue
        size = cards(_size(trial.state, count.player, pile))
        yield phrase(
            "{player}'s draw pile was counted after this. The count overrides the change, so the "
            "pile holds {cards}. If a card moves, count the piles again."
            if pile == "draw"
            else "{player}'s penalty pile was counted after this. The count overrides the change, "
            "so the pile holds {cards}. If a card moves, count the piles again.",
            player=count.player,
            cards=size,
        )


def _outdated(count: Recount, game: Baobab, shown: Baobab) -> Iterator[Phrase]:
    """A pile that the camera changed while it was being counted. An empty one is beyond doubt."""
    for pile in counted_piles(count):
        typed, now = getattr(count, pile), _size(game, count.player, pile)
        is_out = pile == "draw" and typed == 0
        if now not in (typed, _size(shown, count.player, pile)) and not is_out:
            yield phrase(
                "A call changed {player}'s pile while you were counting. Does it hold {cards} now?",
                player=count.player,
                cards=cards(typed),
            )


def doubts(ledger: BaobabLedger, trial: BaobabLedger, shown: BaobabLedger) -> Iterator[Phrase]:
    """About a tap that turns `ledger` into `trial`, and that was made on `shown`."""
    added, game = trial.entries[len(ledger.entries) :], trial.state
    is_worse = sum(game.scores.values()) > sum(ledger.state.scores.values())
    if is_worse or Agreed() in added or not impossible(ledger.state):
        yield from impossible(game)
    yield from _overriding(ledger, trial)
    for count in (entry for entry in added if isinstance(entry, Recount)):
        yield from _outdated(count, ledger.state, shown.state)

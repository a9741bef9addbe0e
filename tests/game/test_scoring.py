import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from treeferee.game.arboretum.cards import VALUES, Card
from treeferee.game.arboretum.paths import best_paths
from treeferee.game.arboretum.scoring import right_to_score, score
from treeferee.game.arboretum.table import Player, grid_from_rows, is_connected

SPECIES = {"o": "oak", "m": "maple", "w": "willow", "j": "jacaranda", "r": "royal-poinciana"}
DECK = [Card(species, value) for species in ("oak", "maple", "willow") for value in VALUES]


def cards(text):
    return tuple(
        None if word == "-" else Card(SPECIES[word[0]], int(word[1])) for word in text.split()
    )


def grid(text):
    return grid_from_rows(map(cards, text.split("/")))


def brute_force_points(planted, species):
    """Try every set of cards, sorted by value, without walking the grid."""
    best = 0
    for length in range(2, 9):
        for chosen in itertools.combinations(
            sorted(planted, key=lambda cell: planted[cell].value), length
        ):
            run = [planted[cell] for cell in chosen]
            if (
                run[0].species == run[-1].species == species
                and len({card.value for card in run}) == length
                and all(
                    abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1 for a, b in itertools.pairwise(chosen)
                )
            ):
                double = length >= 4 and {card.species for card in run} == {species}
                best = max(
                    best, length * (1 + double) + (run[0].value == 1) + 2 * (run[-1].value == 8)
                )
    return best


def brute_force_total(player, players):
    def strength(who, species):
        others = [card for other in players if other is not who for card in other.hand]
        lost = 8 if Card(species, 8) in who.hand and Card(species, 1) in others else 0
        return sum(card.value for card in who.hand if card.species == species) - lost

    return sum(
        brute_force_points(player.grid, species)
        for species in {card.species for card in DECK}
        if all(strength(player, species) >= strength(other, species) for other in players)
    )


@st.composite
def grids(draw):
    """Grids whose values tend to rise along a snake, so that long paths are common."""
    deck = draw(st.permutations(DECK[: draw(st.sampled_from([10, 16, 24]))]))[
        : draw(st.integers(0, 10))
    ]
    deck = sorted(deck, key=lambda card: card.value) if draw(st.booleans()) else deck
    snake = [(row, 3 - column if row % 2 else column) for row in range(3) for column in range(4)]
    holes = draw(st.sets(st.sampled_from(snake), max_size=2))
    return dict(zip((cell for cell in snake if cell not in holes), deck, strict=False))


@st.composite
def tables(draw):
    deck, players = iter(draw(st.permutations(DECK))), []
    for name in "ABCD"[: draw(st.integers(1, 4))]:
        planted = {(i // 2, i % 2): next(deck) for i in range(4)}
        players.append(
            Player(name, planted, tuple(itertools.islice(deck, draw(st.integers(0, 2)))))
        )
    return players


@given(grids())
def test_best_paths_equal_brute_force(planted):
    paths = best_paths(planted)
    for species in ("oak", "maple", "willow"):
        assert (paths[species].points if species in paths else 0) == brute_force_points(
            planted, species
        )
    for path in paths.values():
        assert path.cards == tuple(planted[cell] for cell in path.cells)


@given(grids())
def test_turning_a_grid_changes_no_path(planted):
    turned = {(column, -row): card for (row, column), card in planted.items()}
    assert {s: p.cards for s, p in best_paths(turned).items()} == {
        s: p.cards for s, p in best_paths(planted).items()
    }


@given(tables())
def test_totals_and_winners_equal_brute_force(players):
    pad = score(players)
    ranks = [
        (brute_force_total(p, players), len({c.species for c in p.grid.values()})) for p in players
    ]
    assert [column.total for column in pad.scores] == [total for total, _ in ranks]
    assert pad.verdict.winners == tuple(
        p.name for p, rank in zip(players, ranks, strict=True) if rank == max(ranks)
    )


@pytest.mark.parametrize(
    ("planted", "points"),
    [
        ("o3", None),
        ("o3 m4", None),
        ("o3 - / - o4", None),
        ("o3 m3 o4", None),
        ("o3 o5", 2),
        ("o1 m4 o8", 6),
        ("o2 o3 o4", 3),
        ("o2 o3 / o5 o4", 8),
        ("o2 o3 m4 o5", 4),
        ("o1 o2 o3 o4 / o8 o7 o6 o5", 19),
        ("o2 o3 o4 o5 m6 o7", 8),
    ],
)
def test_path_points(planted, points):
    path = best_paths(grid(planted)).get("oak")
    assert (path and path.points) == points


def test_the_rulebook_example_with_its_reasons():
    paths = best_paths(grid("o6 o5 o4 o1 / j8 r2 j3 w6 / - - r6 -"))
    assert {species: path.points for species, path in paths.items()} == {
        "oak": 9,
        "jacaranda": 7,
        "royal-poinciana": 3,
    }
    assert paths["oak"].reasons == ((4, "4 cards"), (4, "all one species"), (1, "starts with a 1"))


@pytest.mark.parametrize(
    ("ana", "ben", "holders", "reason"),
    [
        ("o2 o4", "o5", ("Ana",), "Ana holds 6 in hand, against Ben's 5."),
        ("o2 o3", "o5", ("Ana", "Ben"), "Ana and Ben tie with 5 in hand."),
        ("m1", "m8", ("Ana", "Ben"), "Nobody holds any, so everyone may score."),
        ("o1", "o8", ("Ana",), "Ana's 1 cancels Ben's 8. Ana holds 1 in hand, against Ben's 0."),
        ("o1", "o8 o2", ("Ben",), "Ana's 1 cancels Ben's 8. Ben holds 2 in hand, against Ana's 1."),
        ("o1 o8", "o7", ("Ana",), "Ana holds 9 in hand, against Ben's 7."),
        ("m1", "o8", ("Ben",), "Ben holds 8 in hand."),
    ],
)
def test_right_to_score(ana, ben, holders, reason):
    right = right_to_score("oak", {"Ana": cards(ana), "Ben": cards(ben)})
    assert (right.holders, right.reason) == (holders, reason)


def test_a_tie_goes_to_the_most_species_and_then_is_shared():
    ana, ben = Player("Ana", grid("o2 o3 w1"), ()), Player("Ben", grid("m2 m3"), ())
    assert (
        score([ana, ben]).verdict.reason
        == "Ana and Ben tie on 2 points. Ana wins with the most species planted, 2."
    )
    assert score([ana, Player("Ben", grid("m2 m3 j1"), ())]).verdict.winners == ("Ana", "Ben")


def test_nothing_is_totalled_until_every_hand_is_known():
    pad = score([Player("Ana", grid("o2 o3"), cards("o8")), Player("Ben", {})])
    assert (pad.verdict, pad.rights, pad.scores[0].total) == (None, None, None)
    assert pad.scores[0].paths["oak"].points == 2


@pytest.mark.parametrize("names", ["", "ABCDE", "AA"])
def test_impossible_players_are_refused(names):
    with pytest.raises(ValueError, match="players"):
        score([Player(name, {}) for name in names])


def test_diagonals_do_not_connect():
    assert is_connected(grid("o1 o2 / - o3"))
    assert not is_connected(grid("o1 - / - o3"))

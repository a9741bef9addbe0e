"""Drafts, taps that come too late, and a deck that is corrected during a game."""

import shutil
from contextlib import contextmanager
from dataclasses import replace

import httpx
import pytest
from drawn_cards import face, photo
from evening import Evening, Table, a_sting, two_rows

from treeferee import decks
from treeferee.game.arboretum.cards import RETAIL_SPECIES
from treeferee.game.settings import GameSettings
from treeferee.hardware.camera import camera_for
from treeferee.live import deck_changes
from treeferee.settings import Settings
from treeferee.teaching import keeping
from treeferee.vision.decks.deck import Deck, NumeralSpot
from treeferee.web.serving import serving

SQUARE = "30,30 70,30 70,70 30,70"


class Page:
    def __init__(self, site, client):
        self.site, self.client = site, client

    def get(self, path):
        return self.client.get(path).raise_for_status().json()

    def post(self, path, status=200, **body):
        response = self.client.post(path, json=body)
        assert response.status_code == status, response.text
        return response.json()

    def upload(self, file):
        return self.client.post("/photo", content=file.read_bytes()).json()["photo"]

    def correct(self, name, label, /, **change):
        deck = self.get(f"/decks/{name}")
        file = next(card["file"] for card in deck["cards"] if card["label"] == label)
        self.post(f"/decks/{name}/cards/{file}", state=deck["state"], label=label, **change)


@pytest.fixture
def running(data, fixtures):
    """Runs the server on the data folder, for as long as its block lasts."""

    @contextmanager
    def run():
        camera = camera_for(str(fixtures / "simulated-round" / "video.mp4"), data)
        served = serving(decks.data_folder(), camera, Settings(port=0), None, network=False)
        with served as (site, reached):
            options = {"headers": {"X-Treeferee": "page"}, "trust_env": False, "timeout": 60}
            with httpx.Client(base_url=f"http://127.0.0.1:{reached.port}/api", **options) as client:
                yield Page(site, client)

    return run


@pytest.fixture(scope="module")
def two_cards(tmp_path_factory):
    return photo(tmp_path_factory.mktemp("photo") / "two.jpg", [face(0), face(1)], 2)


def with_a_photo(page, file):
    path = "/drafts/" + page.post("/drafts", name="mine")["draft"]
    state = page.get(path)["state"]
    return path, page.post(f"{path}/photo", state=state, photo=page.upload(file), labels="a, b")


def test_a_draft_outlasts_a_restart_and_a_move(running, data, two_cards, tmp_path, monkeypatch):
    typed = {"labels": "c, d", "some": True, "replacing": False}
    with running() as page:
        path, draft = with_a_photo(page, two_cards)
        card = f"{path}/cards/{draft['cards'][1]['file']}"
        state = page.post(card, state=draft["state"], label="b", rename="beech")["state"]
        page.post(f"{path}/typed", state=state, step="lay", typed=typed)
        before, picture = page.get(path), page.client.get(card).content
    shutil.move(data.parent, tmp_path / "moved")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "moved"))
    with running() as page:
        (listed,) = page.get("/drafts")["drafts"]
        assert (f"/drafts/{listed['key']}", listed["name"]) == (path, "mine")
        assert page.post("/drafts", name="mine")["draft"] == listed["key"]
        assert (page.get(path), page.client.get(card).content) == (before, picture)
        assert (before["typed"], before["last"]["labels"]) == ({"lay": typed}, "a, beech")
        page.post(f"{path}/keep", state=state)
        assert page.get("/drafts")["drafts"] == []
    assert decks.load("mine").labels == ("a", "beech")
    assert not list(decks.data_folder().glob("drafts/*/*.jpg"))


def test_a_failed_retake_and_a_stale_tap_leave_a_draft_as_it_was(running, two_cards):
    with running() as page:
        path, draft = with_a_photo(page, two_cards)
        again = {"state": draft["state"], "photo": page.upload(two_cards), "again": True}
        assert "your list" in page.post(f"{path}/photo", 400, labels="a b", **again)["error"]
        assert page.get(path) == draft
        now = page.post(f"{path}/photo", labels="c, d", **again)
        assert ([card["label"] for card in now["cards"]], now["photos"]) == (["c", "d"], 1)
        for tap in ("undo-photo", "turn-order", "keep", "discard"):
            assert page.post(f"{path}/{tap}", 409, state=draft["state"])["stale"]
        assert page.get(path) == now
        page.post(f"{path}/discard", state=now["state"])
        assert (page.get("/drafts")["drafts"], decks.names()) == ([], ["round", "square"])


def test_a_damaged_draft_is_listed_and_can_be_thrown_away(running, data):
    with running() as page:
        key = page.post("/drafts", name="mine")["draft"]
        (data / "drafts" / key / "draft.json").write_text("{")
        assert "throw it away" in page.client.get(f"/drafts/{key}").json()["error"]
        (listed,) = page.get("/drafts")["drafts"]
        page.post(f"/drafts/{key}/discard", state=listed["state"])
    assert not list((data / "drafts").iterdir())


def test_a_stale_tap_leaves_a_deck_as_it_was(running):
    with running() as page:
        shown = page.get("/decks/round")
        page.correct("round", "monkey", ground=SQUARE)
        now, monkey = decks.load("round"), shown["cards"][2]["file"]
        page.post(f"/decks/round/cards/{monkey}", 409, state=shown["state"], label="monkey")
        page.post("/decks/round/remove", 409, state=shown["state"])
    assert decks.load("round") == now


def test_corrections_reach_the_game_that_is_being_played(running, treeferee):
    with running() as page:
        current, journal = page.site.station.current, page.site.station.journal
        current.begin(GameSettings("baobab", ("Ana", "Ben"), "round"))
        (table := Table(current)).see(*a_sting())
        shown = current.view
        page.correct("round", "monkey", ground=SQUARE)
        assert current.match.deck == journal.deck(current.match.game) == decks.load("round")
        assert (current.view is not shown, table.penalties) == (True, [1, 0])
        run = treeferee("deck", "mark", "round", "bees", "--bee", "40,40,10")
        assert "Corrections reach it" in run.out
        assert current.match.deck == (before := decks.load("round"))
        page.correct("round", "bat", rename="toucan")
        assert "until this one is ready" in page.get("/decks/round")["in_game"]["text"]
        assert current.match.deck == before
        page.correct("round", "toucan", rename="bat")
        assert [card.label for card in current.match.deck.references][5:8:2] == ["bat", "toucan"]


def test_no_picture_changes_its_place_under_the_cards_on_the_tree(data):
    first, *others = (before := decks.load("round")).references
    spare, new_flower = decks.load("square").references[:2]
    folder = decks.folder_of("round")
    keeping.change_deck(folder, lambda deck: replace(deck, references=(first, *others, spare)))
    (evening := Evening(data)).see(*a_sting())
    now = (*others[1:], spare, new_flower)
    keeping.change_deck(folder, lambda deck: replace(deck, references=now))
    assert deck_changes.standing(evening.current, "round", decks.load("round"))["is_behind"]
    assert "removed stay in that game" in deck_changes.pass_on(evening.current, "round")
    assert evening.match.deck == replace(before, references=(first, new_flower, *others[1:], spare))


def test_a_game_of_arboretum_keeps_the_species_that_it_began_with(data):
    pictures = decks.load("square").references
    species = [name for name in RETAIL_SPECIES if name != "tulip-poplar"]
    cards = [replace(card, label=f"{name}:5") for card, name in zip(pictures, species, strict=True)]
    deck = Deck("arboretum", False, tuple(cards), (NumeralSpot(0.1, 0.1, 0.1, False),))
    keeping.import_deck(folder := decks.folder_of("mine"), deck)
    evening = Evening(data, None)
    evening.current.begin(GameSettings("arboretum", ("Ana", "Ben"), "mine"))
    evening.see(*two_rows(1))
    for label, words in (
        ("blue-spruce:4", "reach it at once"),
        ("fir:4", "keeps the deck as it was"),
    ):
        now = replace(deck, references=(replace(cards[0], label=label), *cards[1:]))
        keeping.change_deck(folder, lambda _, now=now: now)
        assert words in deck_changes.pass_on(evening.current, "mine")
        assert evening.match.deck.labels[0] == "blue-spruce:4"


def test_a_picture_from_a_game_cannot_leave_the_deck_unready(data):
    (evening := Evening(data)).see(*a_sting())
    foliage = decks.load("round").references[0]
    evening.pictures.save(evening.match.game.number, 0, "card", foliage.jpeg + b"from a game")
    evening.edit(do="card", position=0, card="flower")
    assert ("known for this game" in evening.match.note, len(evening.match.deck.references)) == (
        True,
        10,
    )
    assert decks.is_ready(decks.load("round"))

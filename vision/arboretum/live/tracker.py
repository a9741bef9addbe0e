"""Follows a game of Arboretum on the table, and reports what it sees to the rules."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from treeferee.game.arboretum import observations as seen
from treeferee.game.arboretum.observations import Observation
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.hardware.frame import Frame
from treeferee.models.crops import Pyramid
from treeferee.vision import geometry
from treeferee.vision.arboretum.live import joining, piles, reveal
from treeferee.vision.arboretum.live.changes import Changes
from treeferee.vision.arboretum.live.ending import Ending
from treeferee.vision.arboretum.live.frame_reader import Reading
from treeferee.vision.arboretum.live.known_cards import COVERS, WHOLE, Piece, is_one_of
from treeferee.vision.arboretum.live.moves import Moves
from treeferee.vision.arboretum.live.planted import Planted
from treeferee.vision.arboretum.live.refits import Refits
from treeferee.vision.arboretum.reading.whole_table import read_round
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import SURE, Odds, Reader
from treeferee.vision.seats import Seats
from treeferee.vision.steps import Steps
from treeferee.vision.track.judges import Judges
from treeferee.vision.track.rest_watcher import RestWatcher, lies_on
from treeferee.vision.track.tracker import Tracker
from treeferee.vision.viewing import visibility
from treeferee.vision.viewing.framing import FirstLook
from treeferee.vision.viewing.visibility import Problem

ASPECT = 1.45  # between that of a bridge card and that of a poker card
PLAYED = 0.7  # of a card must show for it to have been played; less, and it is one of a fan
AT_THE_EDGE = 0.3  # cards from the edge of the picture
HAND_LIKE = 3  # this many unplaced cards at once are a hand, and nothing is said of them
Seen = Iterator[Observation]


class ArboretumTracker:
    is_stale = False

    @classmethod
    def start(
        cls, reader: Reader, given: Mapping[str, float], look: FirstLook, game: Snapshot
    ) -> "ArboretumTracker | Problem":
        """`given` has the bearings of the players who named their seats."""
        pyramid, found = look.pyramid, [card for card in look.cards if not card.round]
        size_wh = np.array(pyramid.picture.shape[1::-1])
        if not found or (problem := visibility.problem_with(found, ASPECT, size_wh)):
            return problem if found and problem else Problem.EMPTY
        cards = read_round(reader, pyramid, found)
        lying = sorted((odds.card for odds in cards), key=lambda card: card.visible)
        if not lying:
            return Problem.EMPTY
        watcher = RestWatcher(look.frame, Tracker(Judges.load()), lying)
        return cls(watcher, reader, given, game, pyramid, cards)

    def __init__(
        self,
        watcher: RestWatcher,
        reader: Reader,
        given: Mapping[str, float],
        game: Snapshot,
        pyramid: Pyramid,
        cards: Sequence[Odds],
    ) -> None:
        self.watcher = watcher
        self._reading = reading = Reading(
            reader, watcher, Seats(game.players, given), game, pyramid
        )
        faces, unseen = [odds for odds in cards if odds.is_face], list[Odds]()
        reading.faces = faces
        self.face_down_piles = 0 if faces else len(cards)
        backs = (odds.card for odds in cards if odds.labels[-1] >= 0.5)
        middle = min(backs, key=lambda c: abs(c.centre / watcher.size_wh - 0.5).sum(), default=None)
        self._draw_pile = piles.DrawPile(middle, watcher)
        self.steps = Steps[Snapshot, Observation]()
        if game.cards:
            self.places, unseen = joining.from_record(game, reader, faces)
        else:
            self.places = joining.from_picture(
                game.players, reading.seats, faces, watcher.size_wh, reading.new
            )
            reading.name(self.places)
            self.steps.add(lambda _: [joining.joined(place) for place in self.places if place.grid])
            if len(cards) == 1:  # no draw pile was made out, so the table waited for its first card
                unseen = faces
        if sitting := joining.bearings(self.places, watcher.size_wh):  # the picture may have turned
            reading.seats = Seats(game.players, sitting)
        self._changes, self._planted = Changes(self.places, watcher), Planted(self.places)
        self._refits = Refits(self.places, watcher, reading)
        self._moves = Moves(self.places, reading)
        self._ending = Ending(self.places, reading, watcher, self._moves)
        self._keep_pictures(faces)
        # They were played while no tracker followed the game.
        self._meanwhile = set() if game.over else set(unseen)
        played = [odds for odds in unseen if odds.card.visible > 0.9]
        news = [odds.card for odds in cards if odds not in faces or odds in played]
        self.steps.add(lambda game: self._planted.follow({}, game, watcher.activity.time_s))
        self.steps.add(partial(self._follow, news, played))

    def public(self) -> list[Piece]:
        """The cards that are no secret: those planted or discarded, or named in a foul."""
        return [p for at in self.places for p in (*at.grid.values(), *at.pile[-1:], *at.fouls)]

    def _keep_pictures(self, faces: Sequence[Odds]) -> None:
        cards = [odds.card for odds in faces]
        for piece in self.public():
            if piece.card in cards:
                piece.take_picture(self._reading.pyramid)

    def adopt(self, game: Snapshot) -> None:
        joining.adopt(self.places, game, self._reading.reader)

    def finish(self) -> None:
        self.steps.add(partial(self._ending.score, at_any_rate=True))

    def card_in_hand(self) -> None:
        """A hand is secret, so it is never looked at."""

    def known_cards(self, game: Snapshot) -> tuple[list[tuple[Detection, str]], None]:
        return [(piece.card, piece.label) for piece in self.public() if piece.card], None

    def feed(self, frame: Frame) -> None:
        due, has_rested = self._changes.take_those_in_view(), self._ending.has_come_to_rest()
        if due or has_rested:
            self._reading.pyramid = Pyramid(self.watcher.picture)
        if due:
            self.steps.add(partial(self._read, due))
        elif self._planted.is_in_doubt:
            self.steps.add(lambda _: self._planted.fouls(self._changes.is_up_to_date, frame.time_s))
        if has_rested:
            self.steps.add(self._ending.search)

    def _is_new(self, odds: Odds, changes: Sequence[Detection]) -> bool:
        """Of a face that is no known card. One under a mug may still show some corners."""
        card, tracked = odds.card, (one for one in self.watcher.lying if one.confidence > 0.5)
        is_in_full_view = odds.shows_every_corner or is_one_of(card, tracked)
        if is_in_full_view and lies_on(card, changes):
            return True
        # A planting that went unseen may have later ones on it by now.
        is_legible = (is_in_full_view or card.visible < WHOLE) and odds.clarity > SURE
        return is_legible and bool(self._moves.cell(card))

    def _read(self, changes: list[Detection], game: Snapshot) -> Seen:
        """Tell the planted cards from the others, where the table has changed."""
        changes = self._changes.with_the_pile_that_is_due(changes, game)
        touched = [place.is_touched_by(changes) for place in self.places]
        unknown = [
            change
            for change in changes
            if not self._draw_pile.accounts_for(change)
            or any(place.is_touched_by([change]) for place in self.places)
        ]
        wanted = self._changes.with_all_they_touch(unknown)
        faces = self._reading.within(wanted + self._changes.where_plantings_may_be(unknown, game))
        found: dict[Piece, Odds] = {}
        for place, is_touched in zip(self.places, touched, strict=True):
            free = [odds for odds in faces if odds not in found.values()]
            found |= self._refits.refit(place, free, is_touched=is_touched)
        self._keep_pictures(faces)
        yield from self._planted.follow(found, game, self.watcher.activity.time_s)
        known = {piece for place in self.places for piece in place.pieces()}
        taken = [odds for piece, odds in found.items() if piece in known]
        yield from self._follow(changes, [odds for odds in faces if odds not in taken], game)

    def _unplaced(self) -> list[Odds]:
        """The faces on the table that are in no arboretum, on no pile and in no hand."""
        known = [card for place in self.places for card in place.lying]
        return [
            odds
            for odds in reveal.unplayed(self.places, self._reading.faces)
            if all(geometry.shared(odds.card, card) < COVERS for card in known)
        ]

    def _may_be_played(self, card: Detection, game: Snapshot) -> bool:
        """At the edge of the picture, the hand that holds a card may be out of sight."""
        room_px = min(card.corners.min(), (self.watcher.size_wh - card.corners).min())
        is_reached = self.watcher.activity.reaching[self.watcher.small_mask([card])].any()
        may_be_held = room_px < AT_THE_EDGE * card.size_px or is_reached
        shows = card.visible > PLAYED or self._moves.may_be_late(card, game)
        return shows and not (may_be_held and self._moves.is_out_of_turn(card, game))

    def _follow_piles(
        self, changes: list[Detection], faces: list[Odds], game: Snapshot
    ) -> tuple[list[Observation], list[Odds]]:
        """The draws, and the cards that are newly on top."""
        draws, tops = list(self._draw_pile.follow(self._reading, changes)), []
        for place in (place for place in self.places if place.is_pile_touched_by(changes)):
            news = piles.follow_discards(place, faces, self.watcher, game, self._reading)
            draws += news.draws
            if news.top and self._is_new(news.top, changes):
                tops.append(news.top)
            elif not news.is_understood:
                place.may_hide_a_discard = True
        return draws, tops

    def _is_planted(self, card: Detection) -> bool:
        """A first card may yet prove to be the pile, and then a discard lies just where it does."""
        planted = (one for place in self.places if len(place.grid) > 1 for one in place.outlines)
        return is_one_of(card, planted)

    def _follow(self, changes: list[Detection], faces: list[Odds], game: Snapshot) -> Seen:
        """Account for the piles, and leave the new cards among some faces to a step each."""
        if self._planted.is_cleared:
            self.is_stale = game.current is None and not game.over
            return
        rest = [odds for odds in faces if not any(at.is_on_pile(odds.card) for at in self.places)]
        draws, tops = self._follow_piles(changes, faces, game)
        yield from draws
        others = [o for o in rest if self._is_new(o, changes) and not self._is_planted(o.card)]
        fresh = [odds for odds in others if self._may_be_played(odds.card, game)]
        strays = [odds for odds in others if not self._moves.cell(odds.card)]
        if len(strays) >= HAND_LIKE:
            fresh = []
        if strays and game.may_be_over and not game.over and not tops:
            # Hands may be laid down a card at a time, when the end of play has gone unseen.
            fresh, shown = [odds for odds in fresh if odds not in strays], self._unplaced()
            if len(shown) >= HAND_LIKE:
                rest += [odds for odds in shown if odds not in rest]
                yield seen.Ended()
        if len(fresh) + len(tops) > 1:  # then a draw in between may have gone unseen too
            for piece in (p for place in self.places for p in place.pile[-game.most_drawn :]):
                piece.maybe_drawn = True
        self.steps.add(partial(self._play, [*fresh, *tops], rest))

    def _play(self, cards: list[Odds], rest: list[Odds], game: Snapshot) -> Seen:
        cards = [odds for odds in cards if odds in self._meanwhile or not game.over]
        if cards:
            first = self._moves.first_of(cards, game)
            if first in self._meanwhile or self._moves.follows_an_unread_discard(first, game):
                yield from self._moves.catch_up(first, game)
            else:
                moves = list(self._moves.play(first, game))
                yield from self._draw_pile.check_draws(moves, game)
                yield from moves
            cards, rest = ([odds for odds in some if odds is not first] for some in (cards, rest))
            self.steps.add(partial(self._play, cards, rest))
            return
        if game.over:
            self._ending.lay_down(rest, game)
        else:
            self._changes.search_for_plantings(game)
            if not game.may_be_over:
                self._ending.lay_in_play = [odds.card for odds in self._reading.faces]
            yield from self._planted.connect()
        yield from self._reading.name(self.places)
        if game.over and reveal.are_whole(self.places, game):
            self.steps.add(self._ending.score)

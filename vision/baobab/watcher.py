"""Watches a Baobab table: the cards on their way, the tree when it is still, and the piles."""

import math
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from treeferee.hardware.frame import Frame
from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.models.crown_maps import CELL_PX
from treeferee.models.detecting import SAME_BOX
from treeferee.vision import geometry, masks
from treeferee.vision.baobab.news import News, SeenCard, TreeView, Visit
from treeferee.vision.baobab.pile_top import CloseUp
from treeferee.vision.baobab.pile_watcher import Laid, PileWatcher
from treeferee.vision.baobab.tin import ARENA_PX, Setting
from treeferee.vision.decks.deck import BACK
from treeferee.vision.detect.sightings import pass_round
from treeferee.vision.detection import Detection
from treeferee.vision.identify.catalogue import Catalogue
from treeferee.vision.identify.template import embedding, turned
from treeferee.vision.motion.gate import SETTLE_S
from treeferee.vision.track.table_watcher import TableWatcher

# In cards from the tin's middle: the heart of the crown, its furthest edge, and as far as cards
# are followed. Further out, hands fidget and nothing is played.
HEART, EDGE, APPROACH = 1.3, 2.0, 3.0
STIRRED = 0.1  # of a card's area: less movement than this is noise
FOLLOW_EVERY_S = 0.09
COARSER = 1.4  # than the usual scale: cards in the air look large, and need no exact outline
HELD_SIZES = (0.75, 2.0)  # times a card on the table
JOINED_CARDS = 0.25  # what moves this near each other is one thing
MOST_THINGS = 2
TUMBLING_S = 0.8  # at most, a view waits for cards that still slide round the tree
SWAYING_S = 1.5  # after an arm has left, a crown that still moves is only the camera's sway
COUNTING_S = 4.0  # of stillness: a player who is laying out cards does not stop for so long
LINGER_S = 4.0
MOVED = 0.3  # of a card's pixels, for it to be on the move


class TreeWatcher(TableWatcher):
    def __init__(self, first: Frame, setting: Setting, catalogue: Catalogue) -> None:
        super().__init__(first)
        self.setting, self._catalogue = replace(setting), catalogue
        self.gate.card_px = setting.card_px * self.to_small[0, 0]
        self._heart, self._crown, self._approach = map(self._disc, (HEART, EDGE, APPROACH))
        self.piles = PileWatcher(self, setting, lambda card: self._read(card)[0].max())
        self._first_piles = [np.nonzero(self.small_mask([pile])) for pile in setting.piles]
        self._stirred = np.zeros_like(self._crown)  # since the last view
        self._covered = np.zeros_like(self._crown)  # the foreground, when cards were last followed
        self._followed_s = self._viewed_s = self._calm_s = self._accepted_s = -math.inf
        self._reached_s = -math.inf  # when an arm was last over the heart of the crown
        self.news, self.is_counting = News(first.time_s), False
        self.is_covered = False  # the tree, in the latest view
        self._count_s = math.inf  # when the cards are next to be counted

    def _disc(self, cards: float) -> Array:
        mask = np.zeros(self.gate.pending.shape, np.uint8)
        middle = crops.mapped([self.setting.lid.centre], self.to_small)[0].round().astype(int)
        cv2.circle(mask, middle.tolist(), round(cards * self.gate.card_px), 1, cv2.FILLED)
        return mask.view(bool)

    def follow_the_tin(self, middle: Array) -> None:
        """To a place in the last view."""
        self.setting.follow_the_tin(middle)
        self._heart, self._crown, self._approach = map(self._disc, (HEART, EDGE, APPROACH))

    def _is_noticeable(self, mask: Array) -> bool:
        return bool(np.count_nonzero(mask) > STIRRED * self.gate.card_px**2)

    def out_of_sight(self) -> tuple[float, float]:
        busy, reaching = self.activity.busy, self.activity.reaching
        hidden = 1 if self.is_covered else masks.share(busy | reaching, self._heart)
        return hidden, masks.share(busy, self._heart)

    def _round(self, point: Array, cards: float) -> tuple[tuple[float, float], float]:
        """As the reaches take a place."""
        x, y = point / self.size_wh
        return (x, y), cards * self.setting.card_px / self.size_wh[0]

    def _read(self, card: Detection) -> tuple[Array, Detection]:
        """The votes for each picture, and the card turned as the likeliest one lies."""
        window = masks.window_over(card.corners, self.picture.shape, 2)
        vector = embedding(Pyramid(self.picture[window]), card.corners - masks.corner_of(window))
        votes, angles = (
            one[: self._catalogue.taught] for one in self._catalogue.likenesses(vector)
        )
        return votes, replace(card, corners=turned(card.corners, angles[votes.argmax()]))

    def seen(self, card: Detection, since_s: float) -> SeenCard:
        origin = self.reaches.origin(*self._round(card.centre, 0.5), since_s)
        is_handled = self.reaches.handled(
            *self._round(card.centre, 0.5), self.activity.time_s - LINGER_S
        )
        votes, upright = self._read(card)
        return SeenCard(self.activity.time_s, upright, votes, origin, is_handled)

    def _lying(self, laid: Laid) -> SeenCard:
        card, change, arm = laid
        close_up = CloseUp.of(card, self.picture, self.setting.card_px_at(card.centre))
        seen = self.seen(card, -math.inf)
        return replace(seen, change=change, beside_an_arm=arm, close_up=close_up)

    def _is_face_up(self, seen: SeenCard) -> bool:
        return self._catalogue.references[seen.votes.argmax()].label != BACK

    def _visit(self, moving: Array, cards: float, disc: Array) -> Visit | None:
        """Whatever moves within so many cards of the tin, and where it came into the picture."""
        now, place = self.activity.time_s, self._round(self.setting.lid.centre, cards)
        if (origin := self.reaches.origin(*place, now - 0.01)) is None:
            return None
        is_an_arm = self.reaches.handled(*place, now - 0.01, share=0)
        return Visit(now, origin, is_an_arm, masks.share(moving, disc))

    def _tips(self, stirring: Array) -> Iterator[Array]:
        """For the things that advance nearest the tin, where a card would be that leads the way.

        An arm that lingers or withdraws brings no card, and covers no new ground."""
        is_new = ~self._covered[stirring]
        joined = masks.grown(stirring, JOINED_CARDS * self.gate.card_px).view(np.uint8)
        rows, columns = np.nonzero(stirring)
        things = cv2.connectedComponents(joined)[1][rows, columns]
        points = crops.mapped(np.c_[columns, rows], np.linalg.inv(self.to_small))
        gaps = np.linalg.norm(points - self.setting.lid.centre, axis=1) / self.setting.card_px
        sizes = np.bincount(things) / self.gate.card_px**2
        nearest = {thing: gaps[things == thing].min() for thing in np.flatnonzero(sizes > STIRRED)}
        for thing in sorted(nearest, key=nearest.__getitem__)[:MOST_THINGS]:
            tip = (things == thing) & (gaps < nearest[thing] + 1)
            if self._is_noticeable(tip & is_new):
                yield points[tip]

    def _moving_cards(self, moving: Array) -> list[SeenCard]:
        now, stirring = self.activity.time_s, moving & self.activity.foreground & self._approach
        if now - self._followed_s < FOLLOW_EVERY_S or not self._is_noticeable(stirring):
            return []
        self._followed_s, card_px = now, self.setting.card_px
        passes = (
            pass_round(self.picture, tip, COARSER * card_px, 0.3) for tip in self._tips(stirring)
        )
        boxes = [box for one in passes for box in one.cards]
        self._covered = self.activity.foreground
        changed = self.activity.busy & masks.closed(self.activity.foreground, 5)
        return [
            self.seen(box, now - SETTLE_S)
            for box in crops.distinct(boxes, [box.corners for box in boxes], SAME_BOX)
            if HELD_SIZES[0] < box.size_px / card_px < HELD_SIZES[1]
            and masks.share(changed, self.small_mask([box])) > MOVED
        ]

    def _view_of(self, frame: Frame) -> TreeView:
        to_cells = geometry.scaling(1 / CELL_PX) @ self.setting.to_arena
        matrix, cells = (to_cells @ np.linalg.inv(self.to_small))[:2], ARENA_PX // CELL_PX
        moving = cv2.warpAffine(self.activity.busy.view(np.uint8), matrix, (cells, cells)) > 0
        picture = self.setting.arena_in(frame.picture(), self.to_frame)
        return TreeView(picture, moving, self.gate.camera.has_moved)

    def _is_view_due(self) -> bool:
        activity, now = self.activity, self.activity.time_s
        loose = activity.foreground & ~activity.reaching & self._approach
        if self._is_noticeable(activity.reaching & self._heart):
            self._reached_s = now
        if self._is_noticeable(activity.busy & self._heart):
            self._calm_s = now
            return self._viewed_s < self._reached_s < now - SWAYING_S
        is_tumbling = self._is_noticeable(activity.busy & loose) and now < self._calm_s + TUMBLING_S
        if is_tumbling or now - self._viewed_s < SETTLE_S:
            return False
        at_rest = self._stirred & ~activity.busy
        return self._is_noticeable(at_rest & self._crown) or self._is_noticeable(at_rest & loose)

    def _accept(self) -> None:
        """What lies still becomes part of the table. An arm does too, if it lies long enough."""
        activity = self.activity
        still_s = self.gate.still_for(activity.time_s)
        self._accepted_s = activity.time_s
        self.gate.accept(((still_s > SETTLE_S) & ~activity.reaching) | (still_s > LINGER_S))

    def _note_movement(self, moving: Array) -> None:
        """The arms at the tree and at the draw piles, and the cards that are on their way."""
        news = self.news
        self._stirred |= moving
        news.visit = self._visit(moving, HEART, self._heart)
        news.nearby = self._visit(moving, EDGE, self._crown)
        shares = (moving[pile].mean() for pile in self._first_piles)
        news.reached = [index for index, share in enumerate(shares) if share > STIRRED]
        news.moving = self._moving_cards(moving)

    def feed(self, frame: Frame) -> None:
        """Leave what the frame tells in `news`. Once the tree is still, that has a view of it."""
        self.news = news = News(frame.time_s, gap_s=frame.time_s - self.news.time_s)
        if not self._find_movement(frame):  # between its small grey picture and the last
            return
        activity, now = self.activity, frame.time_s
        if activity.moving is not None:
            self._note_movement(activity.moving)
        if self._is_view_due():
            news.view, self._viewed_s = self._view_of(frame), now
            self._stirred &= activity.busy
        if (laid := self.piles.look(~self._crown)) is not None:
            news.laid, news.lying = [self._lying(one) for one in laid], self.piles.lying
            self.laid = [one.card for one in news.laid if self._is_face_up(one)]
        if activity.moving is not None and self._is_noticeable(activity.moving):
            self._count_s = now + COUNTING_S
        elif self.is_counting and now > self._count_s:
            news.laid_out, self._count_s = self.piles.all_cards(), math.inf
        self.has_looked = bool(news.view) or laid is not None
        self.has_news = bool(news.view or news.laid)
        if self.has_news or (now > self._accepted_s + TUMBLING_S and self.gate.pending.any()):
            self._accept()

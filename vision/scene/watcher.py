"""Keeps the scene true to a video: it decides when and where to look, and what to accept."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from treeferee.hardware.frame import Frame
from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision import masks
from treeferee.vision.detection import Detection
from treeferee.vision.identify.catalogue import Catalogue
from treeferee.vision.masks import CARD_PX, Window
from treeferee.vision.motion.background import Background, View
from treeferee.vision.motion.gate import Activity
from treeferee.vision.scene import heaps
from treeferee.vision.scene.finder import SURELY_A_CARD, find_cards
from treeferee.vision.scene.glance import Glance, proposing
from treeferee.vision.scene.layers import TABLE, Proposal
from treeferee.vision.scene.look import NOTICEABLE, Contest, Look, Verdict
from treeferee.vision.scene.scene import Scene
from treeferee.vision.scene.tracks import Change, Kind, Report, patches_in
from treeferee.vision.scene.vetting import CONVINCING
from treeferee.vision.track.table_watcher import TableWatcher

MARGIN_CARDS = 1.0  # round what is ready, so that a card of which a corner changed is in the view
RIVALS_S = 0.45  # of stillness, after which the best explanation is taken however narrowly it leads
PATIENCE_S = 1.2  # of stillness: until then, what is unexplained beside an arm may be its hand
UNEXPLAINED = 0.25  # of a card: less than this is a shadow or a glint
LINGER_S = 10  # what reaches in from the edge is an arm for this long, even if the YOLO sees none
SHADOW_CARDS = 0.5  # beside an arm, the table is not remembered
ON_THE_MOVE_S = 0.35  # what moves this soon after the first frame was an arm in that frame too
AUDIT_S = 30  # between audits of the whole table
RESCALE = 1.25  # the factor by which cards may differ from the size that was supposed


class Watcher(TableWatcher):
    goes_by_faces = True

    def __init__(
        self,
        frame: Frame,
        card_px: float | None,
        cards: Sequence[Proposal],
        catalogue: Catalogue | None = None,
        base: Detection | None = None,
    ) -> None:
        """`cards` lie there already, from the bottom up, some of them perhaps on a `base`.

        Without `card_px`, the size of the first card that is laid is taken.
        """
        super().__init__(frame)
        picture = frame.picture()
        self._is_sized = card_px is not None
        sizes = [proposal.card.size_px for proposal in cards]
        supposed = float(np.median(sizes)) if cards else max(CARD_PX, max(self.size_wh) / 20)
        self.background = Background(picture, card_px or supposed)
        self.scene = Scene(catalogue or Catalogue())
        self._contests: list[Contest] = []
        self.started_s, self._audit_s = frame.time_s, frame.time_s + AUDIT_S
        self._obscured = np.zeros(frame.small.shape, bool)  # cards under something strange
        self._focus: Array | None = None
        self.looks: list[Look] = []  # at the newest frame
        self.report = Report()  # of those
        self._lay_out(picture, base, cards)

    def _lay_out(self, picture: Array, base: Detection | None, cards: Sequence[Proposal]) -> None:
        background = self.background
        view = background.view(picture, np.eye(3), background.whole)
        arms = masks.grown(Glance(view.picture, CARD_PX).arms(), CARD_PX / 6)
        lying = []
        for proposal in cards:
            face = view.mask(proposal.card.outline)
            if proposal.template is None and proposal.card.held > 0.5 and (face & arms).any():
                arms |= masks.grown(face, 4)
            else:
                lying.append(proposal)
        self.scene.lay_out(view, base, lying, arms)
        background.unseen = arms
        background.guess_table(arms | masks.grown(self._on_cards(view), 5))
        self._tell_gate()

    def _on_cards(self, view: View) -> Array:
        mask = np.zeros(view.shape, np.uint8)
        for track in self.scene.tracks:
            masks.filled(view.shape, crops.mapped(track.outline, view.from_table), mask)
        return mask.view(bool)

    def _tell_gate(self) -> None:
        self.gate.card_px = self.card_px * self.to_small[0, 0]
        self.gate.watch(self.small_mask(track.card for track in self.scene.tracks))

    @property
    def card_px(self) -> float:
        """The size of a card that lies on the table, in the table's pixels."""
        return CARD_PX / self.background.scale

    @property
    def focus(self) -> Array:
        """Where the cards that matter are, as a mask like the gate's."""
        focus = self.gate.watched if self._focus is None else self._focus
        return focus if focus.any() else ~focus

    def focus_on(self, cards: Iterable[Detection]) -> None:
        self._focus = self.small_mask(cards)

    def out_of_sight(self) -> tuple[float, float]:
        return self.hidden_share(self.focus), masks.share(self.activity.busy, self.focus)

    def hidden_share(self, where: Array) -> float:
        """The share of a small mask that is moving, waiting for a look or under something."""
        return masks.share(self.activity.busy | self.gate.pending | self._obscured, where)

    def audit_soon(self, wait_s: float = 0) -> None:
        self._audit_s = min(self._audit_s, self.activity.time_s + wait_s)

    def feed(self, frame: Frame) -> None:
        self.looks, self.report = [], Report()
        super().feed(frame)

    def _follow(self, frame: Frame) -> None:
        now, report, activity = frame.time_s, self.report, self.activity
        if activity.moving is not None and now < self.started_s + ON_THE_MOVE_S:
            arms = masks.grown(activity.moving, self.gate.card_px / 2)
            self.background.unseen |= self.background.cut(arms, self.background.whole)
        if activity.ready is not None:
            margin_px = MARGIN_CARDS * self.gate.card_px
            windows = self.background.windows_round(activity.ready, margin_px, self.gate.watched)
            self._look_at(frame, windows, report)
        elif now >= self._audit_s and self._is_calm():
            self._audit_s = now + AUDIT_S
            self._look_at(frame, [self.background.whole], report, audit=True)
        new = {one.track.id for one in report.changes if one.kind == Kind.LAID}
        laid = (track for track in self.scene.tracks if track.id in new)
        self.laid = [replace(track.card, visible=self.scene.showing(track)) for track in laid]
        self.has_looked, self.is_strange = bool(self.looks), report.is_strange

    def _is_calm(self) -> bool:
        """Whether an audit would see most of the cards. One that is overdue makes do."""
        hidden = self.hidden_share(self.gate.watched)
        return hidden < (0.5 if self.activity.time_s > self._audit_s + AUDIT_S else 0.05)

    def _look_at(
        self, frame: Frame, windows: list[Window], report: Report, *, audit: bool = False
    ) -> None:
        now, picture, to_frame = frame.time_s, frame.picture(), self.to_frame
        activity, still_s = self.activity, self.gate.still_for(now)
        self.background.level_light(picture, to_frame, activity.foreground | activity.busy)
        self.scene.forget_lifted(now)
        self._contests = [c for c in self._contests if now - c.time_s < PATIENCE_S]
        reaching = masks.grown(masks.connected_to(activity.reaching, still_s < LINGER_S), 2)
        stirred = activity.foreground | activity.busy

        def look_in(window: Window) -> Look:
            moving, arms, calm = (
                self.background.cut(mask, window) for mask in (activity.busy, reaching, ~stirred)
            )
            swayed = self.gate.camera.has_moved
            view = self.background.view(picture, to_frame, window, calm, swayed=swayed)
            return Look(
                view,
                self.background,
                self.scene,
                moving,
                arms,
                self.background.cut(still_s, window),
            )

        for window in windows:
            look = look_in(window)
            while wider := look.wider_window():
                look = look_in(wider)
            if audit or look.is_eventful:
                look.detect(audit=audit)
                if self._learns_size(look):
                    self._look_at(frame, [self.background.whole], report)
                    return
                self._explain(look, report, audit=audit)
            self.looks.append(look)
            self._settle(look, report, activity)
        moved = {change.track.id for change in report.changes if change.kind == Kind.MOVED}
        report.changes = [
            one for one in report.changes if one.kind != Kind.REMOVED or one.track.id not in moved
        ]
        self._is_sized |= any(change.kind == Kind.LAID for change in report.changes)
        self._tell_gate()
        self.has_news = bool(report.changes) or report.is_strange

    def _in_small(self, mask: Array, view: View) -> Array:
        return self.background.in_small(mask, view, self.gate.pending.shape)

    def _explain(self, look: Look, report: Report, *, audit: bool) -> None:
        view = look.view
        if shift := heaps.shift(view, look.layers, look.changed, ~look.hidden):
            movement = np.linalg.inv(view.from_table) @ shift.movement @ view.from_table
            report.changes += self.scene.carry([layer.track for layer in shift.layers], movement)
            self.background.settled[view.window] = shift.before
            look.follow_heap(shift.before)
        if audit:
            look.doubt()
        look.explain(self._contests)

    def _may_wait(self, verdict: Verdict, look: Look, area: Array) -> bool:
        waited_s = float(np.median(look.still_s[area])) if area.any() else PATIENCE_S
        if masks.cards_of(look.leftover & area) > UNEXPLAINED:
            is_reached = (masks.grown(area, CARD_PX / 4) & look.reached).any()
            return waited_s < (PATIENCE_S if is_reached else RIVALS_S)
        return len(verdict.hypotheses) > 1 and waited_s < RIVALS_S

    def _settle(self, look: Look, report: Report, activity: Activity) -> None:
        """Believe what is decided, and arrange another look at the rest."""
        now, view = activity.time_s, look.view
        waiting = np.zeros(view.shape, bool)
        # A card is missed from its old place before it turns up in a new one.
        for verdict in sorted(look.verdicts, key=lambda one: not one.hypotheses[0].removed):
            area = verdict.area(view.shape) & look.changed & ~look.hidden
            contest = verdict.contest(now)
            self._contests = [c for c in self._contests if not c.is_about(verdict.group)]
            if self._may_wait(verdict, look, area):
                self._contests.append(contest)
                waiting |= area
            else:
                changes = self.scene.believe(verdict.hypotheses, view, look.hidden, now)
                report.changes += [self._judged(change, look) for change in changes]
        if masks.cards_of(look.leftover) > UNEXPLAINED:
            waiting |= look.leftover & (look.still_s < RIVALS_S)
        # What is unexplained beside an arm is more of that arm, or something in its hand.
        in_hand = masks.connected_to(masks.grown(look.leftover, 4), look.hidden)
        held_back = masks.grown(waiting, 4) | look.hidden | (in_hand & (look.still_s < LINGER_S))
        on_cards = self._on_cards(view)
        held_back |= masks.grown(look.arms, SHADOW_CARDS * CARD_PX) & ~masks.grown(on_cards, 4)
        self._accept(look, report, ~held_back, on_cards)
        ready = activity.ready if activity.ready is not None else self.gate.pending
        self.gate.put_off(self._in_small(held_back, view) & ready, now)
        self.gate.put_off(self._in_small(waiting, view), now, soon=True)

    def _judged(self, change: Change, look: Look) -> Change:
        """Tell what has just happened from what has only just come to light."""
        face = look.view.mask(change.track.outline)
        unseen = self.background.unseen[look.view.window]
        if change.kind == Kind.LAID and masks.share(unseen | look.overlooked, face) > 0.6:
            covered = np.zeros_like(self.background.guessed)
            covered[look.view.window] = masks.grown(face, 5)
            self.background.guess_table(covered)
            return replace(change, kind=Kind.FOUND)
        return replace(change, audited=masks.share(look.doubted, face & look.changed) > 0.5)

    def _accept(self, look: Look, report: Report, seen: Array, on_cards: Array) -> None:
        view, strange = look.view, look.leftover & seen
        new = strange & ~look.doubted  # an audit's doubts are about what has long been there
        if look.verdicts:
            stirred = look.stirred(seen)
            self.scene.learn(stirred, view, look.best.owners, ~seen | strange)
            if masks.cards_of(new & (look.best.owners != TABLE)) > UNEXPLAINED:
                under = (one for one in look.best.layers if one.share(new) > NOTICEABLE)
                report.obscured += filter(None, (self.scene.track(one.identity) for one in under))
        report.patches += patches_in(new, view.from_table)
        if masks.cards_of(new) > UNEXPLAINED:
            report.is_strange = True
            self.audit_soon(2 * PATIENCE_S)
        self.background.accept(view, seen, on_cards, look.changed, strange)
        accepted = self._in_small(seen, view)
        self.gate.accept(accepted)
        obscured = self._in_small(self.background.strange[view.window] & on_cards, view)
        self._obscured = np.where(accepted, obscured, self._obscured)

    def _learns_size(self, look: Look) -> bool:
        """Until a card has been laid, how large cards are is only a guess."""
        if self._is_sized or not proposing():
            return False
        view, unexplained = look.view, look.changed & ~look.seen_arms
        sizes = [card.size_px for card in look.detections if card.confidence > CONVINCING]
        if not sizes and masks.cards_of(masks.opened(unexplained, CARD_PX / 4)) > NOTICEABLE:
            cards = (card.carried(np.linalg.inv(view.to_photo)) for card in find_cards(view.photo))
            sizes = [
                card.size_px
                for card in cards
                if card.confidence > SURELY_A_CARD
                and card.held < 0.5
                and look.share(card, unexplained) > 0.4
            ]
        factor = float(np.median(sizes)) / CARD_PX if sizes else 1
        if 1 / RESCALE < factor < RESCALE:
            return False
        self.background.rescale(factor * self.card_px)
        self._is_sized = True
        self._tell_gate()
        return True

"""Reports a story to the rules, as cards played and falls, with their measurements."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from treeferee.game.baobab import observations as seen
from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Astray, Fell, Landing, Observation, Played, Reach
from treeferee.game.baobab.snapshot import Snapshot
from treeferee.vision.baobab import landing
from treeferee.vision.baobab.crown import Crown, type_of
from treeferee.vision.baobab.hands import Hands
from treeferee.vision.baobab.names import Names
from treeferee.vision.baobab.story import Fate, Offer, Play, Story
from treeferee.vision.baobab.table import Unpaid
from treeferee.vision.baobab.tree import Tree
from treeferee.vision.decks.deck import BACK
from treeferee.vision.detection import Detection
from treeferee.vision.scene.tracks import Track
from treeferee.vision.steps import Steps


@dataclass(frozen=True)
class _Setting:
    """What the moves of one story share."""

    crown: Crown  # as it was before them
    keys: Mapping[Detection, int]
    tracks: Sequence[Track]  # the scene as it is now, from the bottom up
    began_s: float
    is_shaky: bool


class Moves:
    def __init__(
        self, tree: Tree, hands: Hands, names: Names, steps: Steps[Snapshot, Observation]
    ) -> None:
        self._tree, self._hands, self._names, self._steps = tree, hands, names, steps
        self._played_s: float | None = None

    def report(
        self, story: Story, tracks: Sequence[Track], began_s: float, *, after_a_collapse: bool
    ) -> None:
        """Each card played is a step of its own, since it changes what the next must do."""
        tree = self._tree
        setting = _Setting(tree.crown, dict(tree.keys), list(tracks), began_s, story.is_shaky)
        fallen = [old.track for old, _ in story.fell if old]
        gone = frozenset(tree.keys[track.card] for track in fallen)
        on_table = sum(new is not None for _, new in story.fell)
        fall = Fell(Reach(), len(story.fell), gone, on_table) if story.fell else None
        taken_back = [
            seen.TakenBack(tree.keys[old.track.card], conceded=not old.is_illegal)
            for old in story.taken_back
        ]
        left = [*fallen, *(old.track for old in story.taken_back)]
        tree.follow(left, {old.track: new.track for old, new in story.shifted}, tracks)
        self._steps.add(lambda _: taken_back)
        self._steps.add(partial(self._shifts, story, setting))
        for play in story.plays:
            is_last = play is story.plays[-1]
            self._steps.add(partial(self._played, play, fall if is_last else None, setting))
        if story.plays:
            self._played_s = began_s
        elif fall:
            reach = self._hands.made_at(tree.crown.lid.card, began_s)
            alone = replace(fall, reach=reach, after_s=self._since_a_card(began_s))
            alone = replace(alone, is_more=True, on_table=None) if after_a_collapse else alone
            self._steps.add(lambda _: [alone])

    def _since_a_card(self, time_s: float) -> float | None:
        return None if self._played_s is None else round(time_s - self._played_s, 1)

    def _measure(self, track: Track, setting: _Setting) -> Landing:
        reference, tracks = self._tree.catalogue.reference_of(track.template), setting.tracks
        crown = setting.crown.with_cards(
            [t for t in setting.crown.cards if t.card is not track.card]
        )
        higher = {other.id for other in tracks[tracks.index(track) + 1 :]}
        above = [other for other in crown.cards if other.id in higher]
        return landing.measure(
            track, reference.ground if reference else None, crown, above, setting.keys
        )

    def _as_now(self, setting: _Setting) -> _Setting:
        return replace(setting, crown=self._tree.crown, keys=self._tree.keys)

    def _shifts(self, story: Story, setting: _Setting, game: Snapshot) -> Iterator[Observation]:
        tree = self._tree
        for _, new in story.shifted:
            measured = self._measure(new.track, self._as_now(setting))
            yield seen.Adjusted(self._at(new.track, tree.keys[new.track.card], measured))
        if story.uncovered:
            yield tree.found([one.track for one in story.uncovered], game)

    def _by_whom(self, play: Play, began_s: float, *, has_fall: bool = False) -> Reach:
        trail = play.offer.trail if play.offer else None
        if trail and trail.origin and play.was_followed:
            return self._hands.made_from(trail.origin, trail.sightings[0].card.centre)
        if play.arrival and play.fate == Fate.LANDED and not has_fall:
            return self._hands.made(play.arrival.track.card.centre, 0.5)
        return self._hands.made_at(self._tree.crown.lid.card, began_s)

    def _played(
        self, play: Play, fall: Fell | None, setting: _Setting, game: Snapshot
    ) -> Iterator[Observation]:
        card, rival = self._names.of(play)
        outcome: Landing | Astray = Astray.MISSED
        if play.fate == Fate.LANDED:
            track, outcome = self._landed(play, card, setting, fall.gone if fall else frozenset())
            if (outcome.is_blind or outcome.is_shaky) and game.stack:
                outcome = replace(outcome, possible_cover=game.stack[-1].key)
            was_laid = bool(play.offer and play.offer.trail.was_laid(track.card))
            outcome = self._at(track, self._tree.add(track, game), outcome)
            outcome = replace(outcome, was_laid=was_laid)
            if card == CardType.BEES:
                self._tree.called_bees.add(outcome.key)
        reach = self._by_whom(play, setting.began_s, has_fall=fall is not None)
        is_lost = outcome == Astray.MISSED and play.arrival is None and fall is None
        yield Played(reach, card, outcome, rival, is_lost)
        if fall:
            yield replace(fall, reach=reach, with_card=True)

    def _at(self, track: Track, key: int, measured: Landing) -> Landing:
        tree = self._tree
        return replace(measured, key=key, pose=tree.pose(track), faint_bees=tree.faint_bees)

    def _landed(
        self, play: Play, card: CardType | None, setting: _Setting, fallen: frozenset[int]
    ) -> tuple[Track, Landing]:
        if play.arrival is None:
            assert play.offer
            trail, tree = play.offer.trail, self._tree
            template = tree.catalogue.templates[trail.reference]
            return Track(0, trail.nearest(tree.crown).card, template), landing.BLIND
        track = play.arrival.track
        if play.arrival.label not in (BACK, card or BACK):
            return track, landing.BLIND
        measured = self._measure(track, self._as_now(setting))
        measured = landing.kinder(measured, self._measure(track, setting), fallen)
        # If the scene took it for an old card, pushed, then its place is that card's.
        is_old = any(old.id == track.id for old in setting.crown.cards)
        return track, replace(measured, is_shaky=bool(setting.is_shaky or is_old))

    def _how_it_came(self, piled: Unpaid, offer: Offer | None) -> Observation | None:
        tree = self._tree
        card = type_of(piled.track, tree.catalogue)
        if wrong := tree.newest_with(card, tree.illegal):
            return seen.TakenBack(tree.take_off(wrong))
        last = tree.newest_with(card, tree.keys)
        if (
            last
            and tree.is_newest(last.card)
            and (piled.after_a_reach or last in tree.crown.buried)
        ):
            return seen.TakenBack(tree.take_off(last), conceded=True)
        if offer:
            reach = self._by_whom(Play(offer, Fate.MISSED, None), offer.trail.last.time_s)
            return Played(reach, card, Astray.MISSED)
        if mislaid := tree.newest_with(card, tree.mislaid):
            after_s = self._since_a_card(tree.mislaid[mislaid.card])
            return Fell(piled.reach, 1, frozenset([tree.take_off(mislaid)]), after_s=after_s)
        outcome = Astray.MISSED if piled.after_a_reach else Astray.DECLINED
        return None if piled.was_lying else Played(piled.reach, card, outcome)

    def report_unpaid(self, piled: Unpaid, offer: Offer | None) -> None:
        """A card has come to a penalty pile. It was declined only if it was never at the tree."""
        if observation := self._how_it_came(piled, offer):
            self._steps.add(lambda _: [observation])

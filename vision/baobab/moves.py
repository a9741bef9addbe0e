"""Reports a story to the rules, as moves with their measurements and their doubts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from treeferee.game.baobab import observations as seen
from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Astray, Landing, Move, Observation
from treeferee.game.baobab.snapshot import Snapshot
from treeferee.game.calls import Query, Topic
from treeferee.game.words import counted
from treeferee.vision.baobab import landing
from treeferee.vision.baobab.crown import Crown, type_of
from treeferee.vision.baobab.hands import Hands
from treeferee.vision.baobab.landing import Measured
from treeferee.vision.baobab.names import Names
from treeferee.vision.baobab.story import Fate, Offer, Play, Story
from treeferee.vision.baobab.table import Unpaid
from treeferee.vision.baobab.tree import Tree
from treeferee.vision.decks.deck import BACK
from treeferee.vision.detection import Detection
from treeferee.vision.scene.tracks import Track
from treeferee.vision.steps import Steps

COLLAPSE = 7  # from this many, cards hide each other both on the tree and on the table


@dataclass(frozen=True)
class _Setting:
    """What the moves of one story share."""

    crown: Crown  # as it was before them
    keys: Mapping[Detection, int]
    tracks: Sequence[Track]  # the scene as it is now, from the bottom up
    began_s: float
    is_shaky: bool


def _fall_doubts(story: Story) -> tuple[Query, ...]:
    count, on_table = len(story.fell), sum(new is not None for _, new in story.fell)
    if count >= COLLAPSE:
        return (Query(Topic.FALLEN, f"How many cards fell? It looks like {count}."),)
    text = (
        f"Did {counted(count, 'card')} fall? {count} left the tree, "
        f"and {on_table} can be seen on the table."
    )
    return (Query(Topic.FALLEN, text),) * (count != on_table)


class Moves:
    def __init__(
        self, tree: Tree, hands: Hands, names: Names, steps: Steps[Snapshot, Observation]
    ) -> None:
        self._tree, self._hands, self._names, self._steps = tree, hands, names, steps

    def report(
        self, story: Story, tracks: Sequence[Track], began_s: float, *, after_a_collapse: bool
    ) -> None:
        """Each card played is a step of its own, since it changes what the next must do."""
        tree = self._tree
        setting = _Setting(tree.crown, dict(tree.keys), list(tracks), began_s, story.is_shaky)
        fallen = [old.track for old, _ in story.fell if old]
        gone = frozenset(tree.keys[track.card] for track in fallen)
        fall = Move(fallen=len(story.fell), gone=gone, doubts=_fall_doubts(story))
        taken_back = [
            seen.TakenBack(tree.keys[old.track.card], conceded=not old.is_illegal)
            for old in story.taken_back
        ]
        left = [*fallen, *(old.track for old in story.taken_back)]
        tree.follow(left, {old.track: new.track for old, new in story.shifted}, tracks)
        self._steps.add(lambda _: taken_back)
        self._steps.add(partial(self._shifts, story, setting))
        for play in story.plays:
            rest = fall if play is story.plays[-1] else Move()
            self._steps.add(partial(self._played, play, rest, setting))
        if story.fell and not story.plays:
            fall = replace(fall, is_more=True, doubts=()) if after_a_collapse else fall
            move = self._hands.made_at(fall, tree.crown.lid.card, began_s)
            self._steps.add(lambda _: [move])

    def _measure(self, track: Track, setting: _Setting) -> Measured:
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
            yield seen.Adjusted(measured.landing(tree.keys[new.track.card], tree.pose(new.track)))
        if story.uncovered:
            yield tree.found([one.track for one in story.uncovered], game)

    def _by_whom(self, move: Move, play: Play, began_s: float) -> Move:
        trail = play.offer.trail if play.offer else None
        if trail and trail.origin and play.was_followed:
            return self._hands.made_from(move, trail.origin, trail.sightings[0].card.centre)
        if play.arrival and play.fate == Fate.LANDED and not move.fallen:
            return self._hands.made(move, play.arrival.track.card.centre, 0.5)
        return self._hands.made_at(move, self._tree.crown.lid.card, began_s)

    def _played(
        self, play: Play, rest: Move, setting: _Setting, game: Snapshot
    ) -> Iterator[Observation]:
        card, doubts = self._names.of(play)
        outcome: Landing | Astray = Astray.MISSED
        if play.fate == Fate.LANDED:
            track, measured = self._landed(play, card, setting, rest.gone)
            slid_in = card is not None and game.demands[card].must_slide_in
            if (measured.is_blind or measured.is_shaky) and game.stack:
                measured = replace(measured, possible_cover=game.stack[-1].key)
            measured = replace(measured, faint_bees=self._tree.faint_bees)
            outcome = measured.landing(
                self._tree.add(track, game), self._tree.pose(track), slid_in=slid_in
            )
            if card == CardType.BEES:
                self._tree.called_bees.add(outcome.key)
            if card and not (doubts and measured.is_blind):
                doubts += measured.doubts(card, game)
            if (
                card
                and game.demands[card].must_fly
                and play.offer
                and play.offer.trail.was_laid(track.card)
            ):
                doubts.append(Query(Topic.TECHNIQUE, f"Was the {card} laid on the tree by hand?"))
        else:
            text = f"Did the {card} miss the tree? It cannot be seen anywhere."
            doubts = [Query(Topic.HAPPENED, text)] * (play.arrival is None and not rest.fallen)
        move = replace(rest, card=card, outcome=outcome, doubts=(*doubts, *rest.doubts))
        yield self._by_whom(move, play, setting.began_s)

    def _landed(
        self, play: Play, card: CardType | None, setting: _Setting, fallen: frozenset[int]
    ) -> tuple[Track, Measured]:
        if play.arrival is None:
            assert play.offer
            trail, tree = play.offer.trail, self._tree
            template = tree.catalogue.templates[trail.reference]
            return Track(0, trail.nearest(tree.crown).card, template), landing.BLIND
        track = play.arrival.track
        if play.arrival.label not in (BACK, card or BACK):
            return track, landing.BLIND
        measured = self._measure(track, self._as_now(setting))
        measured = measured.with_doubt(self._measure(track, setting), fallen)
        # If the scene took it for an old card, pushed, then its place is that card's.
        is_old = any(old.id == track.id for old in setting.crown.cards)
        return track, replace(measured, is_shaky=setting.is_shaky or is_old)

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
            missed, play = Move(card=card, outcome=Astray.MISSED), Play(offer, Fate.MISSED, None)
            return self._by_whom(missed, play, offer.trail.last.time_s)
        if mislaid := tree.newest_with(card, tree.mislaid):
            return replace(piled.move, fallen=1, gone=frozenset([tree.take_off(mislaid)]))
        outcome = Astray.MISSED if piled.after_a_reach else Astray.DECLINED
        return None if piled.was_lying else replace(piled.move, card=card, outcome=outcome)

    def report_unpaid(self, piled: Unpaid, offer: Offer | None) -> None:
        """A card has come to a penalty pile. It was declined only if it was never at the tree."""
        if observation := self._how_it_came(piled, offer):
            self._steps.add(lambda _: [observation])

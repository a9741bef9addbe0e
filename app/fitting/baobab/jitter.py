"""Spoils what the networks say, so that the judges do not learn our simulator's clarity."""

import bisect
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from treeferee.datasets.simulator.baobab.take import Deed
from treeferee.fitting.baobab.answers import Done
from treeferee.models.crown_maps import CELL_PX, USUAL_SIZE, CrownMaps, Verdict
from treeferee.vision import masks
from treeferee.vision.baobab.change import MIDDLES, Change, near, peaks
from treeferee.vision.baobab.news import News, SeenCard
from treeferee.vision.baobab.tin import Setting

MISTAKEN = 0.1  # of the views: in other art, a new card may pass for one that was uncovered
MISTAKEN_AT_THE_EDGE = 0.3  # of those in which a card has come down beside the crown
SPREAD = 0.15  # in logs, of each count in every other view: counts that agree must stay telling
DOUBT = 0.7  # in log-odds, of each verdict
FLOWN_OFF, GATHERED_S = 0.5, 4.0  # of the thrown cards that miss alone, and how long each would lie
CROWDED = 0.25  # of the looks at a card by a player: some rest their hands right beside their piles
BLURRED, BLURRED_S = 0.3, 3.0  # in this share of stretches so long, moving cards are seldom found
JOINED, OVERLOOKED = 0.15, 0.6  # of the games, and of the cards that then fall unmissed
FIDGETS = 0.25  # of the games, in which hands are never long off the draw piles
DEALT_AHEAD = 0.25  # and of those in which half of the cards are in a hand long before their turn


def _jittered_verdict(verdict: Verdict, kept: float, rng: np.random.Generator) -> Verdict:
    """The card that has landed is taken for one that has left, but for a share that is `kept`."""

    def shifted(probability: Any) -> Any:
        odds = probability * np.exp(rng.normal(0, DOUBT))
        return odds / (odds + 1 - probability)

    lost, at_least = verdict.has_landed * (1 - kept), verdict.at_least
    return Verdict(
        shifted(verdict.has_landed - lost),
        shifted(verdict.has_left + lost * (1 - verdict.has_left)),
        shifted(verdict.has_missed),
        shifted(at_least + lost * (np.r_[1, at_least[:-1]] - at_least)),
    )


def _with_a_card_taken_for_landed(maps: CrownMaps, share: float) -> CrownMaps:
    """One that has come down by the crown's edge passes in part for one that was slid in there."""
    beside = maps.dropped * masks.grown(maps.tree > 0.5, masks.CARD_PX / CELL_PX / 2)
    if maps.landed.sum() > 0.5 or (card := next(peaks(beside), beside)).sum() < 0.5:
        return maps
    own, verdict = near(MIDDLES.reshape(-1, 2)[card.argmax()], 0.6), maps.verdict
    size = 1 + share * (USUAL_SIZE - 1)
    return replace(
        maps,
        landed=maps.landed + share * card,
        dropped=maps.dropped - share * card,
        new=np.maximum(maps.new, share * maps.lying * own),
        shift=maps.shift * ~own,
        shape=np.where(own, np.reshape([size, size, 0], (3, 1, 1)), maps.shape),
        verdict=replace(
            verdict,
            has_landed=max(verdict.has_landed, share),
            has_missed=verdict.has_missed * (1 - share),
        ),
    )


def jittered(change: Change, rng: np.random.Generator) -> Change:
    maps = change.maps
    if rng.random() < MISTAKEN_AT_THE_EDGE:
        maps = _with_a_card_taken_for_landed(maps, rng.uniform(0.1, 0.6))
    kept = np.float32(rng.random() ** 2 if rng.random() < MISTAKEN else 1)
    gone, on_table = np.exp(rng.normal(0, SPREAD * rng.integers(2), 2)).astype(np.float32)
    spoiled = replace(
        maps,
        landed=maps.landed * kept,
        gone=maps.gone * gone + maps.landed * (1 - kept),
        dropped=maps.dropped * on_table,
        verdict=_jittered_verdict(maps.verdict, float(kept), rng),
    )
    return replace(change, maps=spoiled)


def _without_fallen_cards(change: Change, earlier: Change, rng: np.random.Generator) -> Change:
    """The table is as in an earlier view. Its maps keep some noise, since a judge would otherwise
    know these views by their exact zeros."""
    maps, left = change.maps, float(10 ** rng.uniform(-3, -1.3))
    said = maps.verdict
    verdict = replace(said, has_missed=left * said.has_missed, at_least=left * said.at_least)
    on_table = earlier.maps.on_table * np.float32(rng.normal(1, 0.02))
    maps = replace(maps, dropped=left * maps.dropped, on_table=on_table, verdict=verdict)
    return replace(change, maps=maps, boxes=())


def throws_too_far(acts: Sequence[Done], rng: np.random.Generator) -> list[Done]:
    """Some cards that are thrown past the tree come down out of sight, as ours never do."""
    misses = (act for act in acts if act.deed == Deed.THROW and not act.shows)
    return [act for act in misses if len(act.fell_s) == 1 and rng.random() < FLOWN_OFF]


def flown_on(
    news: Sequence[News], throws: Sequence[Done], setting: Setting, rng: np.random.Generator
) -> list[News]:
    """With the card of each throw seen again beyond the tree, if it was seen to come."""
    spoiled, tin = list(news), setting.lid.centre
    for act in throws:
        at = bisect.bisect(news, act.time_s, key=lambda one: one.time_s)
        onward = (tin - act.pile) / math.dist(tin, act.pile) * setting.card_px
        for seen in [seen for one in news[max(at - 3, 0) : at] for seen in one.moving][-1:]:
            for index, cards in enumerate(np.sort(rng.uniform(0.5, 3.5, 2)), at):
                corners = seen.card.corners - seen.card.centre + tin + cards * onward
                card = replace(seen.card, corners=corners.astype(np.float32), held=0)
                flying = replace(seen, time_s=news[index].time_s, card=card)
                spoiled[index] = replace(news[index], moving=[flying])
    return spoiled


def out_of_sight(
    changes: Sequence[Change], throws: Sequence[Done], rng: np.random.Generator
) -> list[Change]:
    """Without the card of each throw."""
    spoiled = list(changes[:1])
    for change in changes[1:]:
        is_out_of_sight = any(0 < change.time_s - act.time_s < GATHERED_S for act in throws)
        earlier = next((one for one in reversed(spoiled) if one.is_clear), change)
        spoiled.append(_without_fallen_cards(change, earlier, rng) if is_out_of_sight else change)
    return spoiled


def _beside_a_hand(seen: SeenCard, rng: np.random.Generator) -> SeenCard:
    if rng.random() > CROWDED:
        return seen
    held, arm = rng.random(2) / 2
    card = replace(seen.card, held=max(seen.card.held, held))
    return replace(seen, card=card, beside_an_arm=max(seen.beside_an_arm, arm))


def obscured(news: Sequence[News], rng: np.random.Generator) -> list[News]:
    """With many of the moving cards unseen, as in poor light, and more hands by the piles."""
    stretches = int(news[-1].time_s / BLURRED_S) + 1
    kept = np.where(rng.random(stretches) < BLURRED, rng.random(stretches) / 2, 1)
    piles = 1 + max(max(one.reached, default=0) for one in news)
    fidgets = rng.random((stretches, piles)) < 0.7 * (rng.random() < FIDGETS)
    is_drawn = rng.random(stretches) > 0.5 * (rng.random() < DEALT_AHEAD)

    def spoiled(one: News) -> News:
        stretch = int(one.time_s / BLURRED_S)
        stirred = np.flatnonzero(fidgets[stretch] & (rng.random(piles) < 0.5)).tolist()
        return replace(
            one,
            moving=one.moving if rng.random() < kept[stretch] else [],
            laid=[_beside_a_hand(seen, rng) for seen in one.laid],
            reached=[*(one.reached if is_drawn[stretch] else ()), *stirred],
        )

    return list(map(spoiled, news))

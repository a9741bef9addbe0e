"""Our replay beside the cost of only decoding the video, and beside the usual way."""

import importlib.util
import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import cv2

from treeferee.datasets.simulator.matching import compare
from treeferee.errors import InputError
from treeferee.hardware.video import VideoFile
from treeferee.measuring.keeping_up import slowed
from treeferee.measuring.timing import timed
from treeferee.models.crops import Array
from treeferee.referee.loop import Referee

STOCK_FRAMES = 200


def _pictures(video: Path) -> Iterator[Array]:
    capture = cv2.VideoCapture(str(video.resolve()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    while (got := capture.read())[0]:
        yield got[1]


def _decoding(video: Path) -> tuple[int, float]:
    started = time.process_time()
    return sum(1 for _ in _pictures(video)), time.process_time() - started


def _whole_replay(options: Sequence[str]) -> tuple[float, float]:
    """CPU seconds and peak megabytes of the command as a user runs it, start-up included."""
    command = [sys.executable, "-m", "treeferee", "replay", *options, "--json"]
    with tempfile.TemporaryFile("w+") as said:
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=said)
        started, usage = time.monotonic(), None
        if hasattr(os, "wait4"):
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
        if child.wait():
            said.seek(0)
            raise InputError(said.read().strip().removeprefix("treeferee: "))
    if usage is None:  # Windows tells neither
        return time.monotonic() - started, 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e6 / 1024
    )


def _stock_ms(video: Path) -> float | None:
    if not all(map(importlib.util.find_spec, ("ultralytics", "torch"))):
        return None
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["YOLO_CONFIG_DIR"] = scratch  # leave the user's own settings alone
        from treeferee.models.training.stock import predict_ms

        return predict_ms(itertools.islice(_pictures(video), STOCK_FRAMES))


def measure(video: VideoFile, options: Sequence[str], referee: Referee[Any, Any]) -> dict[str, Any]:
    # A child starts with its parent's peak memory, so this goes first.
    replay_s, peak_mb = _whole_replay(options)
    frames, decoding_s = _decoding(video.path)
    timing = timed(video, referee)
    stock_ms = _stock_ms(video.path)
    return {
        "frames": frames,
        "decoding_s": round(decoding_s, 2),
        "replay_s": round(replay_s, 2),
        "stock_s": stock_ms and round(decoding_s + frames * stock_ms / 1000, 2),
        "stages_s": {stage: round(spent, 2) for stage, spent in timing.stages_s.items()},
        "calls": len(timing.calls_ms),
        "call_median_ms": timing.to_a_call_ms(50),
        "call_p95_ms": timing.to_a_call_ms(95),
        "slowest_ms": round(timing.slowest_ms),
        "peak_mb": round(peak_mb),
    }


def measure_slower(
    video: VideoFile, new_referee: Callable[[], Referee[Any, Any]], times: float
) -> dict[str, Any]:
    """The calls of a run that drops no frame stand in for the truth."""
    full, slow = (slowed(video, new_referee(), factor) for factor in (0, times))
    result = compare(full.calls, slow.calls)
    return {
        "slower": times,
        "dropped": slow.dropped,
        "events": result.events,
        "called": result.events - len(result.missed),
        "wrong": len(result.wrong),
        "unjust": len(result.unjust),
        "warned": slow.was_warned,
    }


def slower_lines(figures: dict[str, Any]) -> Iterator[str]:
    yield f"A processor {figures['slower']:g} times slower would drop {figures['dropped']} frames."
    yield (
        f"Of the {figures['events']} calls made with every frame it makes {figures['called']}. "
        f"Other calls: {figures['wrong']}. Penalties that are unjust or late: {figures['unjust']}."
    )
    yield "It warns the players." if figures["warned"] else "It gives no warning."


def lines(figures: dict[str, Any]) -> Iterator[str]:
    frames, floor_s = max(figures["frames"], 1), max(figures["decoding_s"], 0.01)

    def line(name: str, seconds: float) -> str:
        return (
            f"{name:<30}{seconds:>8.1f}{1000 * seconds / frames:>12.2f}{seconds / floor_s:>12.2f}"
        )

    yield f"{f'{frames} frames':<30}{'CPU s':>8}{'ms a frame':>12}{'x decoding':>12}"
    yield line("Decoding alone, with OpenCV", figures["decoding_s"])
    yield line("Replay, with start-up", figures["replay_s"])
    yield from (line(f"  {stage}", seconds) for stage, seconds in figures["stages_s"].items())
    if figures["stock_s"]:
        yield line("Stock Ultralytics at 640 px", figures["stock_s"])
        yield f"  (decoding, plus `predict` as timed on {min(frames, STOCK_FRAMES)} frames)"
    else:
        yield "Stock Ultralytics is left out: it needs the `train` extra."
    if figures["calls"]:
        yield (
            f"CPU time to a call, over {figures['calls']} moves and faults: median "
            f"{figures['call_median_ms']:.0f} ms, 95th percentile {figures['call_p95_ms']:.0f} ms."
            f" The slowest of any kind: {figures['slowest_ms']} ms."
        )
    yield f"Peak memory: {figures['peak_mb'] or 'unknown'} MB."

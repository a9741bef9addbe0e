"""`play` must fit into the smallest Pi beside its system, game after game."""

import subprocess
import sys

import pytest

TWO_GAMES = """
import sys
from treeferee.game.settings import GameSettings
from treeferee.games import registry
from treeferee.hardware.tuning import tune_for_video
from treeferee.hardware.video import VideoFile
from pathlib import Path

tune_for_video()
for _ in range(2):
    settings = GameSettings("arboretum", ("Ana", "Ben"), "arboretum")
    referee, presenter = registry.refereeing(settings, None)
    for frame in VideoFile(Path(sys.argv[1])):
        referee.feed(frame)
    assert presenter.result()["finished"]
    print(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it reads the peak from /proc")
def test_two_games_of_arboretum_leave_room_for_the_page_within_500_mb(fixtures):
    command = [sys.executable, "-c", TWO_GAMES, fixtures / "simulated-arboretum" / "video.mp4"]
    peaks_kb = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    print(peaks_kb)
    assert int(peaks_kb[1]) < 440_000  # serving the page takes about 60 MB more

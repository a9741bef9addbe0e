"""Copies a part of a video as it was encoded, so that it gives the very same pictures."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer

from treeferee.hardware.errors import SourceError
from treeferee.hardware.video import REDUCED, VideoFile

# These keep their kind of file, and so their exact times. Matroska takes any other's packets.
_OWN_KIND = {".mp4": "mp4", ".m4v": "mp4", ".mov": "mov"}


def _seconds(packet: "av.Packet[Any]", ticks: int | None) -> float:
    return float((ticks or 0) * (packet.time_base or 0))


def _packets(source: InputContainer, from_s: float, until_s: float) -> Iterator["av.Packet[Any]"]:
    """From the last whole picture that is not after a time, in the file's own times."""
    waiting: list[av.Packet[Any]] = []
    for packet in source.demux(source.streams.video[0]):
        packet.pts = packet.dts if packet.pts is None else packet.pts
        if packet.pts is None:
            continue
        if _seconds(packet, packet.dts) > until_s:
            break
        if packet.is_keyframe and _seconds(packet, packet.pts) <= from_s:
            waiting.clear()
        waiting.append(packet)
        if _seconds(packet, packet.dts) > from_s:  # no later one is shown before that time
            yield from waiting
            waiting.clear()
    yield from waiting


def copy_part(video: VideoFile, stem: Path, from_s: float, until_s: float) -> tuple[Path, float]:
    """Returns the new file, and the time in it that `from_s` has become. The sound is left out,
    and so is what a phone has noted, such as where it was."""
    suffix = video.path.suffix.lower()
    file = stem.with_suffix(suffix if suffix in _OWN_KIND else ".mkv")
    zero_s, first = video.first_stamp_s(), None
    try:
        with (
            video.opened() as source,
            file.open("wb") as target,
            av.open(target, "w", _OWN_KIND.get(suffix, "matroska")) as output,
        ):
            output.metadata.update(REDUCED if video.is_reduced else {})
            stream = output.add_stream_from_template(source.streams.video[0], opaque=True)
            for packet in _packets(source, zero_s + from_s, zero_s + until_s):
                assert packet.pts is not None
                if first is None:
                    first, first_s = packet.pts, _seconds(packet, packet.pts)
                if packet.pts >= first:  # the others need pictures from before the cut
                    packet.pts -= first
                    packet.dts = None if packet.dts is None else packet.dts - first
                    packet.stream = stream
                    output.mux(packet)
    except (av.FFmpegError, ValueError) as error:
        raise SourceError(
            "that part of the video cannot be copied",
            "use a copy of it as MP4",
            where=video.path,
            detail=error,
        ) from None
    if first is None:
        raise SourceError("that part of the game was not recorded")
    return file, round(zero_s + from_s - first_s, 4)

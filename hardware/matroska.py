"""Tells whether a Matroska or WebM file is whole, by the sizes that its elements state.

FFmpeg ends such a file quietly wherever it stops, and one that a browser records states no length.
"""

import os
from typing import BinaryIO

_SEGMENT, _INFO, _VOID = 0x18538067, 0x1549A966, 0xEC  # the format's numbers for its elements


def _number(file: BinaryIO) -> tuple[int, int]:
    """A number as it is stored, and the marker bit in it, whose place tells how long it is."""
    first = file.read(1)
    if first in (b"", b"\0"):
        raise EOFError
    length = 9 - first[0].bit_length()
    if len(whole := first + file.read(length - 1)) < length:
        raise EOFError
    return int.from_bytes(whole), 1 << 7 * length


def is_cut_short(file: BinaryIO) -> bool:
    file_end, info_end = file.seek(0, os.SEEK_END), 0
    file.seek(0)
    while file.tell() < file_end:
        try:
            (element, _), (stored_size, marker) = _number(file), _number(file)
        except EOFError:
            return True
        size = stored_size - marker
        if size == marker - 1:  # "unknown": its parts follow, each with a size of its own
            continue
        end = file.tell() + size
        if end > file_end or element == _SEGMENT:
            return end > file_end
        if element == _VOID and end <= info_end:
            return True  # room was left for the length, and the recorder never came back to it
        if element == _INFO:
            info_end = end
        else:
            file.seek(end)
    return False

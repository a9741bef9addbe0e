"""Process-wide settings that make video cheaper."""

import contextlib
import ctypes

import cv2

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # glibc's numbers for them


def keep_freed_memory(megabytes: int) -> None:
    """By default glibc returns each large array to the kernel, and faults it in again at once."""
    with contextlib.suppress(OSError, AttributeError, TypeError):  # other systems have no glibc
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_MMAP_THRESHOLD, 32 * 2**20)
        mallopt(_TRIM_THRESHOLD, megabytes * 2**20)
        mallopt(_ARENA_MAX, 1)  # or else each of the page's threads would keep as much again


def tune_for_video() -> None:
    cv2.setNumThreads(1)  # the pictures are so small that threads cost more than they save
    keep_freed_memory(64)

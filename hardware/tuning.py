"""Process-wide settings that make video cheaper."""

import contextlib
import ctypes

import cv2

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # glibc's numbers for them


def tune_for_video() -> None:
    # The pictures are small enough that handing them to threads costs more than it saves.
    cv2.setNumThreads(1)
    # By default glibc returns each large array to the kernel, and faults it in again at once.
    with contextlib.suppress(OSError, AttributeError):
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_MMAP_THRESHOLD, 32 * 2**20)
        mallopt(_TRIM_THRESHOLD, 96 * 2**20)

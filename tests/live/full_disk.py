"""Stands in for a full disk."""

import resource
from contextlib import contextmanager


@contextmanager
def full_disk():
    """No file of this process can be written to."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)

"""The next step for a person whose file the system would not read or write."""

import errno

_AFTER_READING = {
    errno.ENOENT: "check its name, and the folder that you are in",
    errno.EISDIR: "give the files in that folder, not the folder",
    errno.EACCES: "allow yourself to read it, or give a copy",
}
_AFTER_WRITING = {
    errno.ENOENT: "make its folder first, or choose another",
    errno.EISDIR: "give a file's name, not a folder's",
    errno.ENOSPC: "free some space, or choose another disk",
}


def after_reading(error: OSError) -> str:
    return _AFTER_READING.get(error.errno or 0, "check its name, or copy it again")


def after_writing(error: OSError) -> str:
    return _AFTER_WRITING.get(error.errno or 0, "choose a folder that you may write to")

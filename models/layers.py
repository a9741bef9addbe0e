"""Reads the convolutions of an exported network, to fine-tune it or give it other classes."""

import hashlib
import re
from collections.abc import Iterator

import numpy as np

from treeferee.models.crops import Array

_HALVES = 0x01306B47  # ncnn's mark before weights in half precision
_CONVOLUTION = re.compile(r"^Convolution(?:DepthWise)? .* 0=(\d+) .* 6=(\d+).*$", re.MULTILINE)

_LINEAR = re.compile(r"^InnerProduct .* 0=(\d+) .* 2=(\d+)$", re.MULTILINE)


def convolutions(param: str, weights: bytes) -> Iterator[tuple[Array, Array]]:
    """Each one's flat weights and its bias, and then a last linear layer's, if there is one.

    Raises ValueError unless the two files fit exactly.
    """
    at = 0
    for match in (*_CONVOLUTION.finditer(param), *_LINEAR.finditer(param)):
        outputs, size = int(match[1]), int(match[2])
        if np.frombuffer(weights, "<u4", 1, at)[0] != _HALVES:
            raise ValueError("the weights are not in half precision")
        kernel = np.frombuffer(weights, "<f2", size, at + 4)
        at += 4 + (2 * size + 3) // 4 * 4
        yield kernel.astype(np.float32), np.frombuffer(weights, "<f4", outputs, at).copy()
        at += 4 * outputs
    if at != len(weights):
        raise ValueError("the weights are of another network")


def with_classes(param: str, classes: int) -> str:
    """The finder's description, with another number of outputs from its last convolution."""
    *_, last = _CONVOLUTION.finditer(param)
    size = int(last[2]) // int(last[1]) * classes
    before, between = param[: last.start(1)], param[last.end(1) : last.start(2)]
    return f"{before}{classes}{between}{size}{param[last.end(2) :]}"


def signature(param: str) -> str:
    """The same for any two finders that differ only in their weights and classes."""
    sizes = _CONVOLUTION.findall(with_classes(param, 1))
    return f"finder-{hashlib.sha256(str(sizes).encode()).hexdigest()[:8]}"

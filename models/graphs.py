"""Adds layers to an exported network, so that another can be made of it with no torch."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

# ncnn's numbers for the operations of its BinaryOp and UnaryOp layers.
TIMES, OVER, SINE, COSINE = 2, 3, 9, 10
_MAGIC, _FULL_PRECISION = "7767517", bytes(4)


class Layer(NamedTuple):
    kind: str
    inputs: list[str]
    outputs: list[str]
    options: list[str]


def _layer(line: str) -> Layer:
    kind, _, inputs, outputs, *rest = line.split()
    first, last = int(inputs), int(inputs) + int(outputs)
    return Layer(kind, rest[:first], rest[first:last], rest[last:])


class Graph:
    """Its maps have names, and any number of layers may read one."""

    def __init__(self) -> None:
        self._layers, self._weights = [Layer("Input", [], ["in0"], [])], b""

    def add(self, kind: str, *inputs: str, options: str = "", output: str = "") -> str:
        output = output or f"added{len(self._layers)}"
        self._layers.append(Layer(kind, list(inputs), [output], options.split()))
        return output

    def mixed(self, source: str, weights: ArrayLike, biases: ArrayLike = 0, relu: int = 0) -> str:
        """A linear map of each cell's channels, with a row of weights for each new one."""
        rows = np.asarray(weights, "<f4")
        self._weights += _FULL_PRECISION + rows.tobytes()
        self._weights += np.broadcast_to(np.asarray(biases, "<f4"), len(rows)).tobytes()
        options = f"0={len(rows)} 1=1 5=1 6={rows.size} 9={relu}"
        return self.add("Convolution", source, options=options)

    def softmax(self, source: str) -> str:
        """Over each cell's channels."""
        return self.add("Softmax", source, options="0=0 1=1")

    def times(self, first: str, second: str) -> str:
        return self.add("BinaryOp", first, second, options=f"0={TIMES}")

    def mean_around(self, source: str, weights: str) -> str:
        """The weighted mean of each cell and its eight neighbours."""
        sums = (
            self.add("Pooling", one, options="0=1 1=3 2=1 3=1 5=1 6=1")
            for one in (self.times(source, weights), weights)
        )
        return self.add("BinaryOp", *sums, options=f"0={OVER}")

    def include(self, folder: Path, name: str, source: str) -> list[str]:
        """Run a whole network on a map. Returns the maps that it joins, of which the last is its
        answer."""
        first, *layers = map(_layer, (folder / f"{name}.param").read_text().splitlines()[2:])
        names = {one: f"{name}_{one}" for layer in layers for one in layer.outputs}
        names[first.outputs[0]] = source
        for kind, inputs, outputs, options in layers:
            read, written = ([names[one] for one in maps] for maps in (inputs, outputs))
            self._layers.append(Layer(kind, read, written, options))
        self._weights += (folder / f"{name}.bin").read_bytes()
        return [names[layer.outputs[0]] for layer in layers if layer.kind == "Concat"]

    def _with_splits(self) -> list[Layer]:
        """In ncnn each map has one reader, so a map with more is copied for each."""
        read = [one for layer in self._layers for one in layer.inputs]
        copies, layers = dict[str, list[str]](), list[Layer]()
        for layer in self._layers:
            inputs = [copies[one].pop() if one in copies else one for one in layer.inputs]
            layers.append(layer._replace(inputs=inputs))
            for one in (one for one in layer.outputs if read.count(one) > 1):
                copies[one] = [f"{one}_{number}" for number in range(read.count(one))]
                layers.append(Layer("Split", [one], list(copies[one]), []))
        return layers

    def write(self, folder: Path, name: str) -> None:
        layers = self._with_splits()
        lines = [_MAGIC, f"{len(layers)} {sum(len(layer.outputs) for layer in layers)}"]
        for number, (kind, inputs, outputs, options) in enumerate(layers):
            counts = f"{kind} layer{number} {len(inputs)} {len(outputs)}"
            lines.append(" ".join([counts, *inputs, *outputs, *options]))
        (folder / f"{name}.param").write_text("\n".join(lines) + "\n")
        (folder / f"{name}.bin").write_bytes(self._weights)

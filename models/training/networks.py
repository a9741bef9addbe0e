"""The networks, as Ultralytics model descriptions.

They use plain convolutions and ReLU, which train and run fastest on a CPU.
"""

from typing import Any

import torch
from torch import Tensor, nn
from ultralytics.cfg import get_cfg
from ultralytics.nn.tasks import ClassificationModel, OBBModel, parse_model

from treeferee.models.training.detector import Detector

Layer = list[Any]


def _down(channels: int) -> Layer:
    return [-1, 1, "Conv", [channels, 3, 2]]


def _residual(channels: int, squeeze: float = 0.5, repeats: int = 1) -> Layer:
    return [-1, repeats, "Bottleneck", [channels, True, 1, [3, 3], squeeze]]


def _description(outputs: int, backbone: list[Layer], head: list[Layer]) -> dict[str, Any]:
    return {"nc": outputs, "activation": "torch.nn.ReLU()", "backbone": backbone, "head": head}


def finder(classes: int) -> nn.Module:
    """A YOLO with rotated boxes and one output scale: all cards on a table have one size."""
    backbone = [
        *(_down(16), _down(24), _down(48), _residual(48, 0.67)),
        *(_down(96), _residual(96, repeats=2), _down(128), _residual(128, repeats=2)),
    ]
    head: list[Layer] = [
        [-1, 1, "Conv", [64, 1, 1]],
        [-1, 1, "nn.Upsample", [None, 2, "nearest"]],
        [[-1, 5], 1, "Concat", [1]],
        [-1, 1, "Conv", [96, 1, 1]],
        _residual(96),
        [[-1], 1, "OBB26", ["nc", 1]],
    ]
    model: nn.Module = OBBModel(
        _description(classes, backbone, head) | {"reg_max": 1}, verbose=False
    )
    model.args = get_cfg()  # the loss reads its weights from here
    return model


def _classifier(
    outputs: int, backbone: list[Layer], last_map_hw: tuple[int, int], channels: int = 3
) -> nn.Module:
    # A kernel as large as the last map keeps where things are, which pooling would lose.
    flatten = [-1, 1, "Conv", [128, list(last_map_hw), 1, 0]]
    description = _description(outputs, [*backbone, flatten], [[-1, 1, "Classify", ["nc"]]])
    model: nn.Module = ClassificationModel(description, channels, verbose=False)
    return model


def outliner(outputs: int) -> nn.Module:
    backbone = [_down(16), _down(32), _residual(32), _down(64), _residual(64, 0.75), _down(96)]
    return _classifier(outputs, [*backbone, _residual(96)], (4, 4))


def species(outputs: int) -> nn.Module:
    backbone = [_down(16), _down(32), _residual(32), _down(48), _residual(48), _down(64)]
    return _classifier(outputs, backbone, (4, 3))


def numeral(outputs: int) -> nn.Module:
    backbone = [_down(24), _residual(24, 0.67), _down(48), _residual(48), _down(64)]
    return _classifier(outputs, backbone, (4, 3), channels=1)


class _Mapper(nn.Module):
    """A network that ends in a map, and has none of Ultralytics' heads."""

    def __init__(self, backbone: list[Layer], head: list[Layer], channels: int = 3) -> None:
        super().__init__()
        self.model = parse_model(_description(1, backbone, head), channels, verbose=False)[0]

    def forward(self, picture: Tensor) -> Tensor:
        return Raw(self)(picture)


def embedder() -> nn.Module:
    """Describes a card by a 6 by 6 map, so that what covers one part leaves the others alone."""
    backbone = [_down(16), _down(32), _residual(32), _down(64), _residual(64, 0.75)]
    return _Mapper(backbone, [[-1, 1, "nn.Conv2d", [64, 16, 1]]])


def _up_to(layer: int, channels: int) -> list[Layer]:
    doubled: Layer = [-1, 1, "nn.Upsample", [None, 2, "nearest"]]
    return [doubled, [[-1, layer], 1, "Concat", [1]], [-1, 1, "Conv", [channels, 1, 1]]]


def corners(outputs: int) -> nn.Module:
    """Has a fine map, since the corners of a fan lie close, and sees a whole card from each."""
    backbone = [
        *(_down(24), _down(48), _residual(48, 0.67), _down(80), _residual(80, 0.8, repeats=2)),
        *(_down(128), _residual(128, repeats=2), _down(160), _residual(160)),
    ]
    head = [*_up_to(6, 128), _residual(128), *_up_to(4, 128), _residual(128, 0.5)]
    return _Mapper(
        backbone, [*head, [-1, 1, "Conv", [192, 1, 1]], [-1, 1, "nn.Conv2d", [192, outputs, 1]]]
    )


def crown(channels: int, outputs: int) -> nn.Module:
    """Sees the whole tree from each cell, and has cells fine enough to measure an overhang by."""
    backbone = [
        *(_down(24), _down(48), _residual(48), _down(80), _residual(80, 0.6)),
        *(_down(128), _residual(128, repeats=2), _down(192), _residual(192, repeats=2)),
    ]
    head = [*_up_to(6, 128), _residual(128), *_up_to(4, 80), _residual(80, 0.6), *_up_to(2, 48)]
    last: list[Layer] = [[-1, 1, "Conv", [40, 3, 1]], [-1, 1, "nn.Conv2d", [40, outputs, 1]]]
    return _Mapper(backbone, [*head, *last], channels)


class Raw(nn.Module):
    """A trained network up to its raw outputs, for export.

    The stock finder export fixes the picture's size, and the classifier's ends in a softmax.
    """

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.layers = model.model

    def forward(self, picture: Tensor) -> Tensor:
        *body, head = self.layers
        maps = [picture]
        for layer in body:
            if layer.f == -1:
                maps.append(layer(maps[-1]))
            else:
                maps.append(layer([maps[i if i < 0 else i + 1] for i in layer.f]))
        if isinstance(head, nn.Conv2d):
            return head(maps[-1])
        if hasattr(head, "linear"):
            return head.linear(head.conv(maps[-1]).flatten(1))
        return torch.cat([branch[0](maps[-1]) for branch in (head.cv2, head.cv4, head.cv3)], 1)


def for_export(model: nn.Module) -> nn.Module:
    return model if isinstance(model, Detector) else Raw(model)

"""The detector: Ultralytics' neck layers, head and loss, on a backbone that has seen ImageNet."""

import timm
import torch
from torch import Tensor, nn
from ultralytics.cfg import get_cfg
from ultralytics.nn.modules import OBB26, Bottleneck, Conv

from treeferee.models import detecting

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
WIDTH = 112  # channels of the map that the heads read


def _take_bgr_bytes(backbone: nn.Module) -> None:
    """Fold the colour order and the scaling that the backbone expects into its first layer."""
    mean, spread = (255 * torch.tensor(backbone.pretrained_cfg[key]) for key in ("mean", "std"))
    kernel = backbone.conv_stem.weight.data / spread[:, None, None]
    backbone.bn1.running_mean += (kernel * mean[:, None, None]).sum((1, 2, 3))
    backbone.conv_stem.weight.data = kernel.flip(1)


def _frozen(*parts: nn.Module) -> nn.Sequential:
    """Some of timm's layers, none of which may have a shortcut, with their norms folded in."""
    layers: list[nn.Module] = []
    for layer in nn.Sequential(*parts).eval().modules():
        if isinstance(layer, nn.BatchNorm2d):
            layers[-1] = nn.utils.fuse_conv_bn_eval(layers[-1], layer)
        elif isinstance(layer, nn.Conv2d | nn.ReLU):
            layers.append(layer)
    return nn.Sequential(*layers).requires_grad_(False)


class Detector(nn.Module):
    """It has one output scale, since a picture is resized to suit its cards."""

    def __init__(self, *, pretrained: bool) -> None:
        """`pretrained` downloads the backbone's weights from Hugging Face, once."""
        super().__init__()
        backbone = timm.create_model(BACKBONE, pretrained=pretrained)
        _take_bgr_bytes(backbone)
        # The early layers stay as photos made them, which carries our drawn scenes over to real
        # ones (Hinterstoisser and others, 2017), and saves much time.
        self.to_fine = _frozen(backbone.conv_stem, backbone.bn1, *backbone.blocks[:2])
        self.to_middle = _frozen(backbone.blocks[2][0])
        self.pretrained = nn.ModuleList([backbone.blocks[2][1:], backbone.blocks[3]])
        Conv.default_act = nn.ReLU()
        self.from_fine, self.from_coarse = Conv(64, 64, 2, 2, 0), Conv(128, 96, 1)
        self.neck = nn.Sequential(Conv(256, WIDTH, 1), Bottleneck(WIDTH, WIDTH))
        self.details = nn.Sequential(Conv(WIDTH, 96, 1), nn.Conv2d(96, detecting.DETAILS, 1))
        self.likeness = nn.Sequential(
            Conv(256 + WIDTH, 160, 1), nn.Conv2d(160, detecting.EMBEDDING, 1)
        )
        self.details[-1].weight.data *= 0.1
        OBB26.legacy = False  # building the finder leaves this set, for every later head
        head = OBB26(detecting.CLASSES, 1, 1, False, (WIDTH,))
        head.stride = torch.tensor([float(detecting.STRIDE)])
        head.bias_init()
        self.model, self.args = nn.ModuleList([head]), get_cfg()  # the loss looks for these

    def forward(self, picture: Tensor) -> Tensor:
        """The channels are as `detecting` names them."""
        if self.training and picture.is_cpu:  # two pictures at a time fit in the processor's cache
            fines = [self.to_fine(pair) for pair in picture.split(2)]
            fine, early = torch.cat(fines), torch.cat([self.to_middle(pair) for pair in fines])
        else:
            early = self.to_middle(fine := self.to_fine(picture))
        middle = self.pretrained[0](early)
        coarse = nn.functional.interpolate(
            self.from_coarse(self.pretrained[1](middle)), scale_factor=2
        )
        joined = torch.cat([self.from_fine(fine), middle, coarse], 1)
        features, head = self.neck(joined), self.model[0]
        boxes = [branch[0](features) for branch in (head.cv2, head.cv4, head.cv3)]
        embedding = self.likeness(torch.cat([joined, features], 1))
        return torch.cat([*boxes, self.details(features), embedding], 1)

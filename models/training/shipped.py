"""Loads the shipped finder back into torch, so that it is its own checkpoint for fine-tuning."""

from pathlib import Path

import torch
from torch import Tensor, nn
from ultralytics.nn.modules import Conv

from treeferee.models import layers
from treeferee.models.training.networks import Raw


def _in_running_order(model: nn.Module) -> list[nn.Conv2d]:
    order: list[nn.Conv2d] = []
    convolutions = [part for part in model.modules() if isinstance(part, nn.Conv2d)]
    hooks = [
        part.register_forward_hook(lambda part, *_: order.append(part)) for part in convolutions
    ]
    Raw(model.eval())(torch.zeros(1, 3, 64, 64))
    for hook in hooks:
        hook.remove()
    return order


@torch.no_grad()
def load_finder(model: nn.Module, folder: Path) -> None:
    """The export has each batch norm folded in, so here they only add its bias.

    A last layer for other classes keeps the weights that it was made with.
    """
    norms = {block.conv: block.bn for block in model.modules() if isinstance(block, Conv)}
    saved = layers.convolutions(
        (folder / "finder.param").read_text(), (folder / "finder.bin").read_bytes()
    )
    for convolution, (kernel, bias) in zip(_in_running_order(model), saved, strict=True):
        if kernel.size == convolution.weight.numel():
            convolution.weight.copy_(torch.from_numpy(kernel).view_as(convolution.weight))
            norms.get(convolution, convolution).bias.copy_(torch.from_numpy(bias))
    for norm in norms.values():
        norm.running_mean.zero_()
        norm.running_var.fill_(1 - norm.eps)
        norm.weight.fill_(1)


@torch.no_grad()
def unfold_norms(model: nn.Module, pictures: Tensor) -> None:
    """Set each batch norm so that, in training too, it leaves such pictures as they now are."""

    def measure(norm: nn.Module, inputs: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
        norm.running_mean.copy_(mean)
        norm.running_var.copy_(variance)
        norm.weight.copy_((variance + norm.eps).sqrt())
        norm.bias.add_(mean)

    norms = [part for part in model.modules() if isinstance(part, nn.BatchNorm2d)]
    hooks = [norm.register_forward_pre_hook(measure) for norm in norms]
    Raw(model.eval())(pictures)
    for hook in hooks:
        hook.remove()

"""Loads an exported network back into torch, so that it is its own checkpoint."""

import itertools
from pathlib import Path

import torch
from torch import Tensor, nn

from treeferee.models import layers
from treeferee.models.training.networks import for_export


def _in_running_order(model: nn.Module, input_chw: tuple[int, int, int]) -> list[nn.Module]:
    order: list[nn.Module] = []
    kinds = nn.Conv2d | nn.Linear | nn.BatchNorm2d
    weighted = [part for part in model.modules() if isinstance(part, kinds)]
    hooks = [part.register_forward_hook(lambda part, *_: order.append(part)) for part in weighted]
    for_export(model.eval())(torch.zeros(1, *input_chw))
    for hook in hooks:
        hook.remove()
    return order


@torch.no_grad()
def load(
    model: nn.Module, folder: Path, name: str, input_chw: tuple[int, int, int] = (3, 64, 64)
) -> None:
    """The export has each batch norm folded in, so here they only add its bias.

    A finder's last layer for other classes keeps the weights that it was made with, and so do
    the outputs that a linear layer has gained.
    """
    order = _in_running_order(model, input_chw)
    norms = {a: b for a, b in itertools.pairwise(order) if isinstance(b, nn.BatchNorm2d)}
    weighted = [part for part in order if not isinstance(part, nn.BatchNorm2d)]
    saved = layers.convolutions(
        (folder / f"{name}.param").read_text(), (folder / f"{name}.bin").read_bytes()
    )
    for layer, (kernel, bias) in zip(weighted, saved, strict=True):
        if kernel.size == layer.weight.numel() or isinstance(layer, nn.Linear):
            weights = layer.weight[: len(bias)]
            weights.copy_(torch.from_numpy(kernel).view_as(weights))
            norms.get(layer, layer).bias[: len(bias)].copy_(torch.from_numpy(bias))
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
    for_export(model.eval())(pictures)
    for hook in hooks:
        hook.remove()

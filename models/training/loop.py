"""One seeded, resumable training loop for all the networks.

Ultralytics supplies the layers, the finder's loss and the weight average. Its own trainer is
not used: on a CPU it refuses the channels-last layout, and it runs Muon in bfloat16, which most
laptops only emulate.
"""

import copy
import multiprocessing
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from ultralytics.utils.export.ncnn import torch2ncnn
from ultralytics.utils.torch_utils import ModelEMA

from treeferee.datasets.art.paint import Array, Rng
from treeferee.models.training.networks import for_export

MUON_RATE, ADAM_RATE, DECAY = 0.012, 0.003, 0.02
PRETRAINED_RATE = 0.0008  # low, so that it keeps what photos have taught it
WARM_UP_STEPS = 60
COOL_DOWN = 0.45  # the share of steps over which the rate falls; before it, a run can be lengthened
SAVE_EVERY_S = 60

# A GPU takes larger batches at no cost, and leaves the cores free to draw them. The processes that
# draw share the lesson with this one, which needs `fork`.
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
BATCH_SCALE = 4 if DEVICE == "cuda" else 1
_CAN_FORK = "fork" in multiprocessing.get_all_start_methods()
DRAWERS = (os.cpu_count() or 1) - 1 if DEVICE == "cuda" and _CAN_FORK else 0

Batch = dict[str, Tensor]


@dataclass(frozen=True)
class Lesson:
    """A network and what it should learn."""

    model: nn.Module
    # A batch. Its "pictures" are (n, rows, columns, colours).
    draw: Callable[[Rng], Mapping[str, Array | Tensor]]
    loss: Callable[[nn.Module, Batch], Tensor]
    pace: float = 1  # of the learning rates, which are lower for a network that knows much already
    as_input: Callable[[Tensor], Tensor] = lambda pictures: pictures
    drawers: int = DRAWERS  # none, for a lesson that keeps its pictures on the GPU


def _prepared(lesson: Lesson, drawn: Batch) -> Batch:
    pictures = drawn["pictures"].permute(0, 3, 1, 2).float()
    return drawn | {"pictures": lesson.as_input(pictures)}


@dataclass(frozen=True)
class _Draws(torch.utils.data.Dataset[Batch]):
    """A lesson's batches, by step."""

    lesson: Lesson
    seed: int

    def __getitem__(self, step: int) -> Batch:
        arrays = self.lesson.draw(np.random.default_rng([self.seed, step]))
        return {name: torch.as_tensor(array) for name, array in arrays.items()}


def batch_for(lesson: Lesson, seed: int, step: int) -> Batch:
    """A step's batch, with its pictures as a network takes them."""
    return _prepared(lesson, _Draws(lesson, seed)[step])


def _batches(lesson: Lesson, seed: int, steps: range) -> Iterator[Batch]:
    cv2.setNumThreads(0)
    for drawn in torch.utils.data.DataLoader(
        _Draws(lesson, seed),
        batch_size=None,
        sampler=steps,
        num_workers=lesson.drawers,
        multiprocessing_context="fork" if lesson.drawers else None,
    ):
        yield _prepared(lesson, {name: part.to(DEVICE) for name, part in drawn.items()})


class _Muon(torch.optim.SGD):
    """Momentum with orthogonalised steps (Jordan and others, 2024), which needs fewer samples."""

    @torch.no_grad()
    def step(self, closure: None = None) -> None:
        (group,) = self.param_groups
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 0.07)
            update = weight.grad.lerp(momentum, 0.93).flatten(1)
            tall = update.shape[0] > update.shape[1]
            matrix = (update.T if tall else update) / (update.norm() + 1e-7)
            for _ in range(5):  # Newton-Schulz, with the paper's coefficients
                gram = matrix @ matrix.T
                matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
            weight.mul_(1 - group["lr"] * DECAY)
            weight.sub_((matrix.T if tall else matrix).reshape(weight.shape), alpha=group["lr"])


def _optimisers(model: nn.Module) -> list[torch.optim.Optimizer]:
    # Muon suits the hidden convolutions; output layers, biases and norms go to Adam.
    hidden, others, pretrained = (list[Tensor]() for _ in range(3))
    for name, weight in model.named_parameters():
        if name.startswith("pretrained."):
            pretrained.append(weight)
        elif weight.requires_grad:
            (hidden if name.endswith("conv.weight") else others).append(weight)
    groups = [{"params": others, "lr": ADAM_RATE}, {"params": pretrained, "lr": PRETRAINED_RATE}]
    return [_Muon(hidden, MUON_RATE), torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0)]


def fit(lesson: Lesson, steps: int, seed: int, checkpoint: Path) -> Iterator[tuple[int, float]]:
    """Train from the checkpoint, if any, to `steps`, yielding each step's number and loss.

    When it is done, the lesson's model holds the averaged weights.
    """
    model = lesson.model.to(DEVICE, memory_format=torch.channels_last).train()
    average, optimisers = ModelEMA(model, decay=0.995, tau=200), _optimisers(model)
    parts = [model, average.ema, *optimisers]
    if checkpoint.exists():
        saved = torch.load(checkpoint, DEVICE, weights_only=True)
        average.updates = saved["step"]
        for part, state in zip(parts, saved["parts"], strict=True):
            part.load_state_dict(state)
    saved_at = time.monotonic()
    # Other processors only emulate bfloat16.
    fast_halves = DEVICE == "cuda" or torch.cpu._is_avx512_bf16_supported()
    remaining = range(average.updates, steps)
    for step, batch in zip(remaining, _batches(lesson, seed, remaining), strict=True):
        pace = min(1, (step + 1) / WARM_UP_STEPS, (steps - step) / (COOL_DOWN * steps))
        with torch.autocast(DEVICE, torch.bfloat16, enabled=fast_halves):
            loss = lesson.loss(model, batch)
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 10)
        groups = (group for optimiser in optimisers for group in optimiser.param_groups)
        for group, rate in zip(groups, (MUON_RATE, ADAM_RATE, PRETRAINED_RATE), strict=True):
            group["lr"] = rate * pace * lesson.pace
        for optimiser in optimisers:
            optimiser.step()
        model.zero_grad()
        average.update(model)
        if step + 1 == steps or time.monotonic() - saved_at > SAVE_EVERY_S:
            draft = checkpoint.with_suffix(".part")
            torch.save({"step": step + 1, "parts": [part.state_dict() for part in parts]}, draft)
            draft.replace(checkpoint)
            saved_at = time.monotonic()
        yield step + 1, float(loss.detach())
    model.load_state_dict(average.ema.state_dict())


def export(model: nn.Module, input_chw: tuple[int, int, int], folder: Path, name: str) -> None:
    """Write `name.param` and `name.bin` for ncnn, with half-precision weights.

    `name.npz` keeps a picture and torch's answer to it, for a test to hold against ncnn's.
    """
    plain = copy.deepcopy(model).to("cpu", memory_format=torch.contiguous_format)
    raw = for_export(plain).eval()
    folder.mkdir(parents=True, exist_ok=True)
    blots = np.random.default_rng(0).integers(256, size=(8, 8, input_chw[0]), dtype=np.uint8)
    probe = np.atleast_3d(cv2.resize(blots, [min(side, 64) for side in input_chw[:0:-1]]))
    with torch.no_grad():
        answer = raw(torch.from_numpy(probe).permute(2, 0, 1)[None].float())[0]
    np.savez_compressed(folder / f"{name}.npz", picture=probe, answer=answer.numpy())
    with tempfile.TemporaryDirectory() as scratch:
        torch2ncnn(raw, torch.zeros(1, *input_chw), scratch, quantize=16)
        for suffix in ("param", "bin"):
            data = Path(scratch, f"model.ncnn.{suffix}").read_bytes()
            (folder / f"{name}.{suffix}").write_bytes(data)

"""Ultralytics' loss on rotated boxes, and ours on all else that the same cells say of a card."""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from ultralytics.utils.loss import v8OBBLoss

from treeferee.models import crops, detecting
from treeferee.models.training.loop import Batch

# Each brings its loss to between a tenth and a half of that on the boxes.
WEIGHTS = {"arms": 8, "corners": 4, "visible": 1, "held": 1, "designs": 0.7}
NAMEABLE = 0.5  # of a card must show, for its design to be asked for


def _corners(cells: Tensor, places: Tensor) -> Tensor:
    """(n, 4, 2), in cells, as `detecting` decodes them. The box itself gets no gradient."""
    reaches, angle = cells[:, detecting.REACHES].detach(), cells[:, detecting.ANGLE].detach()
    sides = reaches[:, None, :2] + reaches[:, None, 2:]
    upright = torch.from_numpy(crops.UNIT).to(cells) * sides - reaches[:, None, :2]
    turns = torch.stack([angle.cos(), angle.sin(), -angle.sin(), angle.cos()], 1).view(-1, 2, 2)
    return (upright + cells[:, detecting.SHIFTS].view(-1, 4, 2)) @ turns + places[:, None] + 0.5


def _corner_errors(found: Tensor, true: Tensor) -> Tensor:
    """In card sizes, whichever corner is counted first."""
    options = torch.stack([true.roll(turn, 1) for turn in range(4)])
    size = (true[:, 0] - true[:, 2]).norm(dim=1) / 1.5
    return (options - found).abs().sum(3).mean(2).amin(0) / size


def _design_loss(embeddings: Tensor, designs: Tensor) -> Tensor:
    """Each card should be likelier to be one of its own design than any other in the batch."""
    unit = nn.functional.normalize(embeddings)
    others = ~torch.eye(len(unit), dtype=torch.bool, device=unit.device)
    odds = (detecting.LIKENESS_LOG_ODDS * unit @ unit.T).masked_fill(~others, -100)
    same = (designs[:, None] == designs) & others
    # Against other designs alone, so that a design which is often in the batch is no harder.
    rivals = odds.masked_fill(same, -100).logsumexp(1, keepdim=True)
    each = (nn.functional.softplus(rivals - odds) * same).sum(1) / same.sum(1).clamp(1)
    return each.sum() / same.any(1).sum().clamp(1)


class DetectorLoss:
    def __init__(self, model: nn.Module) -> None:
        self._on_boxes = v8OBBLoss(model)
        self._on_boxes.assigner.register_forward_hook(self._note_assignment)

    def _note_assignment(self, _: nn.Module, __: object, result: tuple[Tensor, ...]) -> None:
        _, _, self._fits, self._is_assigned, self._assigned_to = result

    def _box_loss(self, maps: Tensor, batch: Batch) -> Tensor:
        cells = maps.flatten(2)
        seen = {
            "feats": [maps],
            "boxes": cells[:, detecting.REACHES],
            "angle": cells[:, [detecting.ANGLE]],
            "scores": cells[:, detecting.SCORES].masked_fill(batch["unknown"].flatten(2), -20),
        }
        loss: Tensor = self._on_boxes.loss(seen, batch)[0].sum() / len(maps)
        return loss

    def _card_losses(self, maps: Tensor, batch: Batch) -> dict[str, Tensor]:
        """For the cells that Ultralytics has assigned to each card, by how well they fit it."""
        scene, cell = self._is_assigned.nonzero(as_tuple=True)
        firsts = torch.searchsorted(batch["batch_idx"], scene.float())
        card, cells = firsts + self._assigned_to[scene, cell], maps.flatten(2)[scene, :, cell]
        fit = self._fits[scene, cell].sum(1) + 1e-4
        share, kind = fit / fit.sum().clamp(1), batch["cls"][card, 0]
        places = torch.stack([cell % maps.shape[3], cell // maps.shape[3]], 1)
        errors = _corner_errors(_corners(cells, places), batch["corners"][card])
        judged = {"visible": cells[:, detecting.VISIBLE], "held": cells[:, detecting.HELD]}
        sums = maps.new_zeros(len(batch["cls"]), detecting.EMBEDDING)
        sums = sums.index_add(0, card, fit[:, None] * cells[:, detecting.LIKENESS])
        is_asked = (batch["designs"] >= 0) & (batch["visible"] > NAMEABLE) & sums.any(1)
        return {
            "corners": (share * errors * (kind == 0)).sum(),
            "designs": _design_loss(sums[is_asked], batch["designs"][is_asked]),
        } | {
            name: cross_entropy(said, batch[name][card], share, reduction="sum")
            for name, said in judged.items()
        }

    def __call__(self, model: nn.Module, batch: Batch) -> Tensor:
        maps, arms = model(batch["pictures"]).float(), batch["arms"]
        parts = {"boxes": self._box_loss(maps, batch)} | self._card_losses(maps, batch)
        is_known = (arms >= 0).float()
        parts["arms"] = cross_entropy(maps[:, detecting.ARM], arms.clamp(0), is_known)
        return torch.stack([WEIGHTS.get(name, 1) * part for name, part in parts.items()]).sum()

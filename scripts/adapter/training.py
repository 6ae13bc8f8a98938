"""The training loop. Stopped at any time, it goes on from its last checkpoint to the same result."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.optim.lr_scheduler import LambdaLR

from adapter.frozen import FrozenSet, load, save
from adapter.heads import fit_heads
from adapter.losses import DefinitionSide, Losses
from adapter.network import Batch, UpperLayers, batches

_WARM_UP = 0.06
_CHECKPOINT_SECONDS = 120


@dataclass(frozen=True)
class Settings:
    epochs: int = 1
    rate: float = 1.5e-3
    head_rate: float = 3e-4
    rows: int = 6
    rare_weight: float = 0.5
    pair_weight: float = 2.0
    definition_side: DefinitionSide = "network"
    seed: int = 0


def train(network: UpperLayers, data: FrozenSet, settings: Settings, checkpoint: Path) -> None:
    heads = fit_heads(data, data.vectors.numpy())
    losses = Losses(data, heads, settings.rare_weight, settings.definition_side).to(network.adapted.device)
    tuned = {name: weights for name, weights in network.named_parameters() if weights.requires_grad}
    # A few directions hold most of a layer's input. They take over AdamW's steps, and Muon evens them out.
    optimisers = [
        torch.optim.Muon(
            tuned.values(), settings.rate, weight_decay=0, momentum=0.9, adjust_lr_fn="match_rms_adamw"
        ),
        torch.optim.AdamW(losses.parameters(), settings.head_rate, fused=True),
    ]
    steps = _steps(data, settings)
    schedules = [LambdaLR(own, lambda step: _rate_share(step + 1, len(steps))) for own in optimisers]
    parts: list[Any] = [losses, *optimisers, *schedules]
    if checkpoint.exists():
        saved = load(checkpoint)
        network.load_state_dict(saved["tuned"], strict=False)
        for part, state in zip(parts, saved["parts"], strict=True):
            part.load_state_dict(state)
    recent, saved_at = [], time.monotonic()
    for step in range(schedules[0].last_epoch, len(steps)):
        usages, vectors = network(data, steps[step])
        of_definitions, of_pairs = losses(usages, vectors, np.random.default_rng([settings.seed, step]))
        (of_definitions + settings.pair_weight * of_pairs).backward()
        torch.nn.utils.clip_grad_norm_([*tuned.values(), *losses.parameters()], 1.0)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
        recent.append([of_definitions.item(), of_pairs.item()])
        if time.monotonic() - saved_at > _CHECKPOINT_SECONDS or step + 1 == len(steps):
            save({"tuned": tuned, "parts": [part.state_dict() for part in parts]}, checkpoint)
            means = np.mean(recent, axis=0)
            print(
                f"Step {step + 1} of {len(steps)}: definitions {means[0]:.3f}, pairs {means[1]:.3f}",
                flush=True,
            )
            recent, saved_at = [], time.monotonic()


def _steps(data: FrozenSet, settings: Settings) -> list[Batch]:
    texts, random = len(data.states), np.random.default_rng(settings.seed)
    order = np.concatenate([random.permutation(texts) for _ in range(settings.epochs)])
    return list(batches(data, order.tolist(), settings.rows))


def _rate_share(step: int, steps: int) -> float:
    """A linear rise, and then a linear fall."""
    return min(step / (_WARM_UP * steps), (steps + 1 - step) / ((1 - _WARM_UP) * steps))

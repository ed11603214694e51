"""Train several perceptrons of one shape as a single stack, by plain SGD.

They see the same batches and start from the same weights, and differ in their rate.
Autograd gives each layer's output gradient; its weights then change in one fused product,
so that no gradient as large as the weights is ever written to memory.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from torch.nn import functional

Layers = list[tuple[torch.Tensor, torch.Tensor]]  # weights (stack, in, out), bias (stack, 1, out)
Examples = tuple[torch.Tensor, torch.Tensor]


@dataclass(frozen=True)
class Stack:
    hidden_layers: int
    width: int
    batch_size: int
    activation: str
    loss: str
    rates: tuple[float, ...]


@dataclass(frozen=True)
class TrainedStack:
    layers: Layers  # each network as it was after its best epoch on validation
    train_loss: np.ndarray  # (epochs, stack)
    val_accuracy: np.ndarray


def initial_layers(stack: Stack, features: int, classes: int, seed: int) -> Layers:
    """Uniform within 1 / sqrt(inputs), as torch's `Linear` starts."""
    generator = torch.Generator().manual_seed(seed)

    def drawn(rows: int, inputs: int, outputs: int) -> torch.Tensor:
        values = (torch.rand(rows, outputs, generator=generator) * 2 - 1) / inputs**0.5
        return values.repeat(len(stack.rates), 1, 1)

    sizes = [features, *[stack.width] * stack.hidden_layers, classes]
    return [(drawn(i, i, o), drawn(1, i, o)) for i, o in pairwise(sizes)]


def forward(
    layers: Layers, activation: str, inputs: torch.Tensor
) -> list[tuple[torch.Tensor, torch.Tensor]]:
    """Each layer's input and output. The last output is the (stack, images, classes) logits."""
    values = inputs.expand(len(layers[0][0]), -1, -1)
    steps: Layers = []
    for weights, bias in layers:
        values = getattr(torch, activation)(values) if steps else values
        steps.append((values, values := torch.baddbmm(bias, values, weights).requires_grad_()))
    return steps


def losses(kind: str, logits: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
    """One per network. `wanted` is one-hot; SSE sums over the batch, the others average."""
    if kind == "cross_entropy":
        return (logits.log_softmax(2) * wanted).sum((1, 2)) / -len(wanted)
    squares = (logits.softmax(2) - wanted).square().sum((1, 2))
    return squares if kind == "sse" else squares / len(wanted)


@torch.no_grad()
def predictions(layers: Layers, activation: str, inputs: torch.Tensor) -> torch.Tensor:
    return torch.cat(
        [forward(layers, activation, part)[-1][1].argmax(2) for part in inputs.split(1024)], 1
    )


def train_stack(
    stack: Stack, train: Examples, val: Examples, classes: int, epochs: int, seed: int
) -> TrainedStack:
    inputs, wanted = train[0], functional.one_hot(train[1], classes).float()
    layers = initial_layers(stack, inputs.shape[1], classes, seed)
    best = [(weights.clone(), bias.clone()) for weights, bias in layers]
    rates, generator = torch.tensor(stack.rates), torch.Generator().manual_seed(seed)
    train_loss, val_accuracy = torch.zeros(2, epochs, len(rates))
    for epoch in range(epochs):
        batches = torch.randperm(len(inputs), generator=generator).split(stack.batch_size)
        for batch in batches:
            steps = forward(layers, stack.activation, inputs[batch])
            loss = losses(stack.loss, steps[-1][1], wanted[batch])
            changes = torch.autograd.grad(loss, [output for _, output in steps], rates)
            with torch.no_grad():
                for (weights, bias), (given, _), change in zip(layers, steps, changes, strict=True):
                    weights.baddbmm_(given.mT, change, alpha=-1)
                    bias.sub_(change.sum(1, keepdim=True))
                train_loss[epoch] += loss
        train_loss[epoch] /= len(batches)
        val_accuracy[epoch] = (
            (predictions(layers, stack.activation, val[0]) == val[1]).float().mean(1)
        )
        improved = val_accuracy.argmax(0) == epoch
        for kept, current in zip(best, layers, strict=True):
            kept[0][improved], kept[1][improved] = current[0][improved], current[1][improved]
    return TrainedStack(best, train_loss.numpy(), val_accuracy.numpy())

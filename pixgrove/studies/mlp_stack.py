"""Train several perceptrons of one shape as a single stack, by plain SGD.

They see the same batches and start from the same weights, and differ in their rate.
Autograd gives each layer's output gradient; its weights then change in one fused product,
so that no gradient as large as the weights is ever written to memory.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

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
class Curves:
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
    passed: Layers = []
    for weights, bias in layers:
        values = getattr(torch, activation)(values) if passed else values
        passed.append((values, values := torch.baddbmm(bias, values, weights).requires_grad_()))
    return passed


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


def steps(
    stack: Stack, layers: Layers, train: Examples, generator: torch.Generator
) -> Iterator[torch.Tensor]:
    """One epoch, which changes `layers` in place. Yields each batch's losses."""
    inputs, wanted = train[0], functional.one_hot(train[1], layers[-1][1].shape[2]).float()
    rates = torch.tensor(stack.rates)
    for batch in torch.randperm(len(inputs), generator=generator).split(stack.batch_size):
        passed = forward(layers, stack.activation, inputs[batch])
        loss = losses(stack.loss, passed[-1][1], wanted[batch])
        changes = torch.autograd.grad(loss, [output for _, output in passed], rates)
        with torch.no_grad():
            for (weights, bias), (given, _), change in zip(layers, passed, changes, strict=True):
                weights.baddbmm_(given.mT, change, alpha=-1)
                bias.sub_(change.sum(1, keepdim=True))
        yield loss.detach()


def train_stack(
    stack: Stack, train: Examples, val: Examples, classes: int, epochs: int, seed: int
) -> Curves:
    layers = initial_layers(stack, train[0].shape[1], classes, seed)
    generator = torch.Generator().manual_seed(seed)
    train_loss, val_accuracy = torch.zeros(2, epochs, len(stack.rates))
    for epoch in range(epochs):
        train_loss[epoch] = torch.stack(list(steps(stack, layers, train, generator))).mean(0)
        right = predictions(layers, stack.activation, val[0]) == val[1]
        val_accuracy[epoch] = right.float().mean(1)
    return Curves(train_loss.numpy(), val_accuracy.numpy())


def final_layers(stack: Stack, train: Examples, classes: int, epochs: int, seed: int) -> Layers:
    """The weights' mean over the last epoch.

    At a constant rate, accuracy swings by points from step to step, and a network that trains on
    the validation images too has none left with which to pick its moment.
    """
    layers = initial_layers(stack, train[0].shape[1], classes, seed)
    generator = torch.Generator().manual_seed(seed)
    for _ in range(epochs - 1):
        list(steps(stack, layers, train, generator))
    means = [(weights.clone(), bias.clone()) for weights, bias in layers]
    for seen, _ in enumerate(steps(stack, layers, train, generator), 1):
        for mean, current in zip(chain(*means), chain(*layers), strict=True):
            mean.lerp_(current, 1 / seen)
    return means

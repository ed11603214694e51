"""One epoch of the default perceptron grid beside a loop over its networks, in one run.

Usage: python -m benchmarks.mlp_grid
"""

import time
from itertools import pairwise

import torch
from torch import nn

from pixgrove.project.all_params import load_all_params
from pixgrove.studies.mlp_grid import size_stacks, train_stacks
from pixgrove.studies.mlp_stack import Examples, Stack

TRAIN, VAL, FEATURES, CLASSES = 12_000, 2_000, 900, 6


def plain_epoch(stack: Stack, rate: float, train: Examples, val: Examples) -> None:
    sizes = [FEATURES, *[stack.width] * stack.hidden_layers, CLASSES]
    layers = [layer for pair in pairwise(sizes) for layer in (nn.Linear(*pair), nn.ReLU())]
    network = nn.Sequential(*layers[:-1])
    optimizer = torch.optim.SGD(network.parameters(), rate)
    for batch in torch.randperm(TRAIN).split(stack.batch_size):
        optimizer.zero_grad()
        nn.functional.cross_entropy(network(train[0][batch]), train[1][batch]).backward()
        optimizer.step()
    with torch.no_grad():
        network(val[0]).argmax(1)


def main() -> None:
    train, val = ((torch.rand(n, FEATURES), torch.randint(CLASSES, (n,))) for n in (TRAIN, VAL))
    stacks = size_stacks(load_all_params().mlp_grid)
    plain_epoch(stacks[0], 0.01, train, val)  # loads torch's optimisers
    start = time.perf_counter()
    for stack in stacks:
        for rate in stack.rates:
            plain_epoch(stack, rate, train, val)
    plain = time.perf_counter() - start
    start = time.perf_counter()
    list(train_stacks(stacks, train, val, CLASSES, epochs=1, seed=0))
    ours = time.perf_counter() - start
    print(f"a loop: {plain:.1f} s; pixgrove: {ours:.1f} s, {plain / ours:.2f} times as fast")


if __name__ == "__main__":
    main()

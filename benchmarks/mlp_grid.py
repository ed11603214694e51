"""One epoch of the default perceptron grid, beside a loop over its networks."""

from itertools import pairwise

import torch
from torch import nn

from benchmarks.race import Track, race, race_table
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


def contend(track: Track, together: bool) -> str:
    train, val = ((torch.rand(n, FEATURES), torch.randint(CLASSES, (n,))) for n in (TRAIN, VAL))
    stacks = size_stacks(load_all_params().mlp_grid)
    networks = [(stack, rate) for stack in stacks for rate in stack.rates]
    plain_epoch(*networks[0], train, val)  # loads torch's optimisers
    with track.timed():
        if together:
            train_stacks(stacks, train, val, CLASSES, epochs=1, seed=0)
        else:
            for network in networks:
                plain_epoch(*network, train, val)
    return f"{len(networks)} networks"


def run(track: Track) -> str:
    contenders = {"A loop in torch": (contend, False), "pixgrove": (contend, True)}
    return race_table(race(track, "An epoch on 12,000 x 900", contenders))

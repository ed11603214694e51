"""Search perceptrons of each depth: width, batch and rate first, then activation and loss."""

from dataclasses import asdict, dataclass, replace
from itertools import chain, product

import numpy as np
import pandas as pd
import torch

from pixgrove.cache import Cache
from pixgrove.classify.scores import confusion
from pixgrove.features.device import quick_products
from pixgrove.labels import Labels
from pixgrove.parallel import parallel_map
from pixgrove.progress import progress
from pixgrove.studies.mlp_params import MlpGridParams
from pixgrove.studies.mlp_stack import (
    Curves,
    Examples,
    Stack,
    final_layers,
    predictions,
    train_stack,
)

MOST_CONFUSED, MOST_PICTURED = 30, 10


@dataclass(frozen=True)
class MlpGrid:
    grid: pd.DataFrame  # a row per network, with its best validation accuracy
    winners: pd.DataFrame  # a row per depth: the best on validation, and its test accuracy
    curves: pd.DataFrame  # of the winners
    confusion: pd.DataFrame
    class_weights: dict[int, np.ndarray]  # by depth: (classes, features), through all the layers


def size_stacks(params: MlpGridParams) -> list[Stack]:
    return [
        Stack(depth, width, batch, params.activations[0], params.losses[0], tuple(params.rates))
        for depth in params.hidden_layers
        for width, batch in product(params.widths if depth else [0], params.batch_sizes)
    ]


def train_stacks(
    stacks: list[Stack],
    train: Examples,
    val: Examples,
    classes: int,
    epochs: int,
    seed: int,
    cache: Cache | None = None,
) -> list[Curves]:
    """`cache` is for these examples alone. With it, a search that stopped or grew resumes."""

    def work(stack: Stack) -> Curves:
        key = repr((stack, epochs, seed))
        if cache and (saved := cache.get(key)):
            return Curves(*np.frombuffer(saved, np.float32).reshape(2, epochs, -1))
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)  # saturated units make them, and they are very slow
        curves = train_stack(stack, train, val, classes, epochs, seed)
        if cache:
            cache.put({key: np.stack([curves.train_loss, curves.val_accuracy]).tobytes()})
        return curves

    # Narrow stacks mostly hold Python's lock, so each should run beside a wide one.
    by_width = sorted(stacks, key=lambda stack: stack.width)
    mixed = list(chain(*zip(reversed(by_width), by_width, strict=True)))[: len(stacks)]
    with quick_products():
        found = list(progress("Perceptrons", parallel_map(work, mixed), len(stacks)))
    return [found[mixed.index(stack)] for stack in stacks]


def search(
    vectors: np.ndarray,
    labels: Labels,
    params: MlpGridParams,
    epochs: int,
    seed: int,
    cache: Cache | None = None,
) -> MlpGrid:
    def examples(*splits: str) -> Examples:
        rows = labels.rows(*splits)
        return torch.from_numpy(vectors[rows]), torch.from_numpy(labels.codes[rows])

    train, val, test = map(examples, ("train", "val", "test"))
    rows: list[dict[str, object]] = []
    best: dict[int, tuple[float, Stack, int, Curves]] = {}

    def try_all(phase: str, stacks: list[Stack]) -> None:
        results = train_stacks(stacks, train, val, len(labels.classes), epochs, seed, cache)
        for stack, trained in zip(stacks, results, strict=True):
            for place, accuracy in enumerate(trained.val_accuracy.max(axis=0)):
                rows.append({"phase": phase, **_described(stack, place), "val_accuracy": accuracy})
                if accuracy > best.get(stack.hidden_layers, [-1])[0]:
                    best[stack.hidden_layers] = accuracy, stack, place, trained

    try_all("size", size_stacks(params))
    try_all(
        "function",
        [
            replace(stack, activation=activation, loss=loss, rates=(stack.rates[place],))
            for depth, (_, stack, place, _) in best.items()
            for activation, loss in product(
                params.activations[: None if depth else 1], params.losses
            )
        ],
    )

    winners, curves, confusions, class_weights = [], [], [], {}
    largest = labels.largest(MOST_CONFUSED)
    for depth, (accuracy, stack, place, trained) in best.items():
        alone = replace(stack, rates=(stack.rates[place],))
        best_epoch = int(trained.val_accuracy[:, place].argmax()) + 1
        layers = final_layers(
            alone, examples("train", "val"), len(labels.classes), best_epoch, seed
        )
        predicted, truth = (
            predictions(layers, stack.activation, test[0])[0].numpy(),
            test[1].numpy(),
        )
        scores = {"val_accuracy": accuracy, "test_accuracy": np.mean(predicted == truth)}
        winners.append(_described(stack, place) | {"epochs": best_epoch} | scores)
        curve = {
            "train_loss": trained.train_loss[:, place],
            "val_accuracy": trained.val_accuracy[:, place],
        }
        curves.append(
            pd.DataFrame({"hidden_layers": depth, "epoch": range(1, epochs + 1), **curve})
        )
        confusions.append(
            confusion(truth, predicted, labels.classes, largest).assign(hidden_layers=depth)
        )
        matrices = [torch.eye(vectors.shape[1]), *(weights[0] for weights, _ in layers)]
        class_weights[depth] = torch.linalg.multi_dot(matrices).T.numpy()
    return MlpGrid(
        pd.DataFrame(rows),
        pd.DataFrame(winners),
        pd.concat(curves),
        pd.concat(confusions),
        class_weights,
    )


def _described(stack: Stack, place: int) -> dict[str, object]:
    values = asdict(stack)
    values["rate"] = values.pop("rates")[place]
    return values


def pixel_weights(found: MlpGrid, labels: Labels, channels: int) -> pd.DataFrame:
    """A row per depth and large class, with a column for each pixel, summed over its channels."""
    largest, tables = labels.largest(MOST_PICTURED), []
    for depth, weights in found.class_weights.items():
        pixels = weights[largest].reshape(len(largest), -1, channels).sum(axis=2)
        names = pd.DataFrame(
            {"hidden_layers": depth, "class": [labels.classes[c] for c in largest]}
        )
        tables.append(pd.concat([names, pd.DataFrame(pixels)], axis=1))
    return pd.concat(tables)

"""Train on each variant and test on every one: the CNN against handcrafted features."""

from collections.abc import Callable
from itertools import product

import numpy as np
import pandas as pd
from skimage.color import rgb2gray
from skimage.transform import resize

from pixgrove.cache import Cache
from pixgrove.classify.fitting import fit_classifier
from pixgrove.classify.params import LogisticParams
from pixgrove.classify.predicting import predict
from pixgrove.features.cnn.params import CnnParams
from pixgrove.features.cnn.train import train_cnn
from pixgrove.features.handcrafted.encoder import parts
from pixgrove.features.handcrafted.params import HandcraftedParams
from pixgrove.labels import Labels
from pixgrove.parallel import spans
from pixgrove.progress import progress
from pixgrove.studies.robustness_params import RobustnessParams
from pixgrove.studies.variants import variant

COLUMNS = ["model", "training", "trained_on", "tested_on", "train_images", "test_accuracy"]


def robustness(
    images: np.ndarray,
    labels: Labels,
    params: RobustnessParams,
    cnn: CnnParams,
    handcrafted: HandcraftedParams,
    seed: int,
    checkpoints: Callable[[str], Cache | None] = lambda _: None,
) -> pd.DataFrame:
    """A row per model, amount of training, and pair of variants."""
    variants = {name: variant(images, name, seed) for name in params.variants}
    features = {name: _features(changed, handcrafted) for name, changed in variants.items()}
    linear, test = (
        LogisticParams(kind="logistic", c=params.c, max_images=len(labels.codes)),
        labels.rows("test"),
    )
    trainings = {
        "all": (labels, cnn),
        "few": (
            labels.thinned(params.few_images, seed),
            cnn.model_copy(update={"epochs": params.few_epochs}),
        ),
    }
    rows = []
    for training, source in product(trainings, variants):
        known, recipe = trainings[training]
        train = known.rows("train")
        print(f"Training on {len(train):,} {source} images.")
        trained = train_cnn(variants[source], known, recipe, seed, checkpoints(training + source))
        found = {("cnn", target): trained.predict(variants[target][test]) for target in variants}
        for kind, vectors in features[source].items():
            model = fit_classifier(linear, vectors, labels.codes, train, seed)
            found |= {(kind, t): predict(model, features[t][kind][test]) for t in variants}
        for (kind, target), predicted in found.items():
            rows.append(
                [
                    kind,
                    training,
                    source,
                    target,
                    len(train),
                    np.mean(predicted == labels.codes[test]),
                ]
            )
    return pd.DataFrame(rows, columns=COLUMNS)


def headline(table: pd.DataFrame) -> dict[str, dict[str, float]]:
    """Each model's test accuracy on the variant that it was trained on, with all the images."""
    own = table[(table["training"] == "all") & (table["trained_on"] == table["tested_on"])]
    return own.pivot(index="tested_on", columns="model", values="test_accuracy").to_dict()


def _features(images: np.ndarray, params: HandcraftedParams) -> dict[str, np.ndarray]:
    chunks = []
    for span in progress("Handcrafted features", spans(len(images), 256)):
        block = images[span].astype(np.float32)
        grey = rgb2gray(block) if block.shape[3] == 3 else block[..., 0]
        if grey.shape[1] != params.size:
            grey = resize(grey, (len(grey), params.size, params.size), preserve_range=True)
        chunks.append(parts(grey, params))
    return {kind: np.concatenate([chunk[kind] for chunk in chunks]) for kind in chunks[0]}

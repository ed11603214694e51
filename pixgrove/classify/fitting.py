"""Fit any of the classifiers, with its own scaler, as a model of plain arrays."""

import warnings

import numpy as np

from pixgrove.classify.forest import fit_forest
from pixgrove.classify.logistic import fit_logistic
from pixgrove.classify.params import ClassifierParams, LogisticParams, MlpParams
from pixgrove.classify.svm import fit_svm
from pixgrove.labels import capped
from pixgrove.models import Model
from pixgrove.structure.neighbours import unit
from pixgrove.structure.pca import fit_pca
from pixgrove.structure.scaling import mean_and_spread


def rows_used(
    params: ClassifierParams, rows: np.ndarray, codes: np.ndarray, seed: int
) -> np.ndarray:
    return capped(rows, params.max_images, seed, codes)


def fit_classifier(
    params: ClassifierParams, vectors: np.ndarray, codes: np.ndarray, rows: np.ndarray, seed: int
) -> Model:
    """Learn `codes` from `vectors`, reading only `rows` of both."""
    rows = rows_used(params, rows, codes, seed)
    classes, targets = np.unique(codes[rows], return_inverse=True)
    scaled = vectors[rows]
    mean, spread = mean_and_spread(scaled)
    scaled -= mean
    scaled /= spread
    match params.kind:
        case "logistic":
            arrays = _logistic(params, scaled, targets)
        case "mlp":
            arrays = _mlp(params, scaled, targets, seed)
        case "svm":
            arrays = fit_svm(scaled, targets, params.c)
        case "forest":
            arrays = fit_forest(scaled, targets, params.trees, seed)
        case "knn":
            arrays = {"items": unit(scaled), "codes": targets, "k": np.array(params.neighbours)}
    return Model(
        {"kind": params.kind}, arrays | {"classes": classes, "mean": mean, "spread": spread}
    )


def _logistic(
    params: LogisticParams, scaled: np.ndarray, targets: np.ndarray
) -> dict[str, np.ndarray]:
    axes = fit_pca(scaled, params.components).axes if params.components else None
    inputs = scaled if axes is None else scaled @ axes
    weights, bias = fit_logistic(inputs, targets, params.c, params.balanced)
    return {"weights0": weights if axes is None else axes @ weights, "bias0": bias}


def _mlp(
    params: MlpParams, scaled: np.ndarray, targets: np.ndarray, seed: int
) -> dict[str, np.ndarray]:
    from sklearn.neural_network import MLPClassifier  # slow to load

    batch = int(np.clip(len(targets) // 20, 1, 256))  # a small collection still gets enough steps
    network = MLPClassifier(
        params.hidden, alpha=0.01, batch_size=batch, max_iter=params.epochs, random_state=seed
    )
    # `epochs` is the budget. The filter stays, as `catch_warnings` is not safe in threads.
    warnings.filterwarnings("ignore", "Stochastic Optimizer: Maximum iterations")
    network.fit(scaled, targets)
    weights, biases = network.coefs_, network.intercepts_
    if len(network.classes_) == 2:  # one logistic output becomes two scores
        weights[-1], biases[-1] = np.pad(weights[-1], ((0, 0), (1, 0))), np.pad(biases[-1], (1, 0))
    # Weights of dead units decay to subnormal numbers, which are very slow to multiply.
    arrays = {f"weights{i}": np.where(abs(w) < 1e-20, 0, w) for i, w in enumerate(weights)}
    return arrays | {f"bias{i}": bias for i, bias in enumerate(biases)}

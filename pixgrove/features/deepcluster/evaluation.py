"""Score a label-free encoder against labels that it never saw."""

import numpy as np

from pixgrove.classify.fitting import fit_classifier
from pixgrove.classify.params import LogisticParams
from pixgrove.classify.predicting import predict
from pixgrove.classify.scores import baselines
from pixgrove.features.deepcluster.online import OnlineLoop
from pixgrove.features.deepcluster.params import DeepclusterParams
from pixgrove.features.deepcluster.train import Trained, untrained
from pixgrove.features.device import best_device
from pixgrove.features.networks.applying import outputs
from pixgrove.features.networks.convnet import ConvNet
from pixgrove.labels import Labels, capped
from pixgrove.structure.agreement import matched_accuracy, nmi
from pixgrove.structure.spectral import spectral_clusters


def evaluate(
    trained: Trained, images: np.ndarray, labels: Labels, params: DeepclusterParams, seed: int
) -> dict[str, float]:
    """Test scores. Of the labels, the clustering is told only how many classes there are."""
    train = capped(labels.rows("train"), params.probe_max_images, seed, labels.codes)
    rows = np.concatenate([train, labels.rows("test")])
    codes, fitted = labels.codes[rows], np.arange(len(train))
    truth = codes[len(train) :]

    def features_of(network: ConvNet) -> np.ndarray:
        return outputs(network, images[rows], best_device(), params.augment.flip)

    def probe(features: np.ndarray) -> float:
        logistic = LogisticParams(kind="logistic", c=0.1, max_images=params.probe_max_images)
        model = fit_classifier(logistic, features, codes, fitted, seed)
        return float(np.mean(predict(model, features[len(train) :]) == truth))

    features, head, k = features_of(trained.encoder), trained.head, len(labels.classes)
    if isinstance(head, OnlineLoop) and len(head.centres) == k:
        clusters = head.clusters(features)[len(train) :]
    else:
        clusters = spectral_clusters(features, k, seed)[len(train) :]
    control = untrained(images[labels.fitting_rows()], params, seed)
    return {
        "cluster_accuracy": matched_accuracy(truth, clusters),
        "cluster_nmi": nmi(truth, clusters),
        "probe_accuracy": probe(features),
        "untrained_probe_accuracy": probe(features_of(control)),
        **baselines(codes[fitted], truth),
        "probe_images": len(train),
    }

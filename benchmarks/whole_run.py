"""A whole run from cold beside a plain script; then a rerun, and the other commands."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from benchmarks.backbone import embedded
from benchmarks.classifiers import plain_comparison, plain_fit
from benchmarks.embedding import plain_model, scaled
from benchmarks.inputs import photos
from benchmarks.projects import linked, project
from benchmarks.race import PIXGROVE, Track, cost_of, race, race_table, table
from pixgrove.images.splits import assign_splits
from pixgrove.labels import Labels
from pixgrove.parallel import spans
from pixgrove.project.all_params import load_all_params


def plain_embedding(track: Track, files: list[Path]) -> None:
    import torch

    model = plain_model()
    for span in track.sampled(spans(len(files), 8), 60):
        images = np.array([Image.open(f).convert("RGB").resize((224, 224)) for f in files[span]])
        with torch.inference_mode():
            model(torch.from_numpy(scaled(images)))


def plain(track: Track) -> str:
    """The embeddings, PCA, the tree, the K-Means grid and the classifiers. No groups, audit,
    map, figures or report. As only a part is embedded, the analysis is of our vectors."""
    params, files = load_all_params(), photos(track.data / "caltech256")
    vectors = embedded(files)
    with track.timed():
        from scipy.cluster import hierarchy
        from sklearn import cluster, decomposition, metrics, preprocessing

        plain_embedding(track, files)
        names = [file.name for file in files]
        images = pd.DataFrame({"label": [f.parent.name for f in files], "split": None})
        images["split"] = assign_splits(images.assign(hash=names, stored=names), 0)
        labels = Labels.of(images)
        codes, known, test = labels.codes, labels.rows("train", "val"), labels.rows("test")

        standard = preprocessing.scale(vectors)
        scores = decomposition.PCA(100).fit_transform(standard)[:, : params.pca.components]
        tree = hierarchy.ward(pd.DataFrame(standard[known]).groupby(codes[known]).mean())
        cuts = [hierarchy.fcluster(tree, count, "maxclust") for count in params.dendrogram.counts]
        heights = (share * tree[-1, 2] for share in params.dendrogram.heights)
        cuts += [hierarchy.fcluster(tree, height, "distance") for height in heights]
        levels = [cut[codes] for cut in cuts]
        for k in params.kmeans_grid.k:
            found = cluster.KMeans(len(labels.classes) if k == "classes" else k).fit_predict(scores)
            for target in codes, *levels:
                metrics.adjusted_rand_score(target, found)
                metrics.normalized_mutual_info_score(target, found)
        for k in range(1, params.kmeans_grid.curve_max_k + 1):
            cluster.KMeans(k).fit(scores)

        accuracies = plain_comparison(track, vectors, labels, params.compare_classifiers)
        name, first = next(iter(params.compare_classifiers.classifiers.items()))
        for level in levels:
            plain_fit(first, vectors, level, known).score(vectors[test], level[test])
    return f"{name} {accuracies[name]:.1%}"


def ours(track: Track) -> str:
    with track.timed():
        cost_of([PIXGROVE, "run"], root := project(track.work / "study", track.work / "photos"))
    scores = json.loads((root / "metrics/pretrained/classifiers.json").read_text())
    return f"logistic {scores['logistic']['test_accuracy']:.1%}, on its own split"


def run(track: Track) -> str:
    files = photos(track.data / "caltech256")
    folder, root = linked(files, track.work / "photos"), track.work / "study"
    contenders = {"timm and scikit-learn": (plain,), "pixgrove": (ours,)}
    cold = race_table(race(track, "The Caltech photos, from cold", contenders))

    for file in files[::100]:
        Image.open(file).rotate(20).save(folder / file.parent.name / f"new-{file.name}")
    commands = {
        "`run` after 1% more photos": ["run"],
        "`run` with nothing changed": ["run"],
        "`predict` on one photo": ["predict", str(files[0])],
        "`similar` on one photo": ["similar", str(files[0])],
        "`--help`": ["--help"],
    }
    costs = {name: cost_of([PIXGROVE, *words], root) for name, words in commands.items()}
    rows = [[name, f"{c.seconds:.3g} s", f"{c.megabytes:,.0f} MB"] for name, c in costs.items()]
    return f"{cold}\n\n{table(['Then', 'Time', 'Peak memory'], rows)}"

"""How much of what was planted the audit finds, beside other tools. Nothing here is timed."""

import io
from collections.abc import Callable, Iterable
from itertools import combinations
from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance, ImageOps

from benchmarks.backbone import embedded
from benchmarks.cleaning import audited, clean_vision_sets, save_vectors
from benchmarks.inputs import photos
from benchmarks.projects import linked
from benchmarks.race import Track, table
from pixgrove.audit.suspects import out_of_fold
from pixgrove.labels import Labels

COPIES_EACH, CHANGED_SHARE, SEEDS = 100, 0.05, 5


def recompressed(image: Image.Image) -> Image.Image:
    image.save(buffer := io.BytesIO(), "JPEG", quality=30)
    return Image.open(buffer)


EDITS: dict[str, Callable[[Image.Image], Image.Image]] = {
    "halved": lambda image: image.resize((image.width // 2, image.height // 2)),
    "recompressed": recompressed,
    "cropped": lambda image: image.crop((image.width // 10, image.height // 10, *image.size)),
    "mirrored": ImageOps.mirror,
    "brightened": lambda image: ImageEnhance.Brightness(image).enhance(1.3),
}


def duplicates(track: Track) -> str:
    from imagededup.methods import DHash, PHash

    files = photos(track.data / "caltech256")
    folder, planted = linked(files, track.work / "photos"), {}
    chosen = np.random.default_rng(1).choice(len(files), (len(EDITS), COPIES_EACH), replace=False)
    for (edit, change), rows in zip(EDITS.items(), chosen, strict=True):
        for file in (files[row] for row in rows):
            copy = folder / file.parent.name / f"{edit}-{file.name}"
            change(Image.open(file).convert("RGB")).save(copy, quality=90)
            planted[frozenset([file.name, copy.name])] = edit

    def row(name: str, pairs: Iterable[Iterable[str]]) -> list[str]:
        found = {frozenset(Path(path).name for path in pair) for pair in pairs}
        edits = [planted[pair] for pair in found if pair in planted]
        shares = len(edits) / len(planted), len(edits) / max(1, len(found))
        return [name, *(f"{s:.1%}" for s in shares), *(str(edits.count(edit)) for edit in EDITS)]

    save_vectors(folder, track.work)
    sets = clean_vision_sets(folder)
    rows = [row("CleanVision", (pair for found in sets for pair in combinations(found, 2)))]
    for method in PHash, DHash:
        near = method(verbose=False).find_duplicates(folder, recursive=True)
        rows.append(row(f"imagededup, {method.__name__}", ((a, b) for a in near for b in near[a])))
    rows.append(row("pixgrove", audited(folder, track.work)[0][["path", "other"]].to_numpy()))
    return table(["Copies, by", "Recall", "Precision", *map(str.capitalize, EDITS)], rows)


def wrong_labels(track: Track) -> str:
    from cleanlab.rank import get_label_quality_scores
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_predict

    files = photos(track.data / "caltech256")
    vectors = embedded(files)
    classes, truth = np.unique([file.parent.name for file in files], return_inverse=True)
    shares: dict[str, list[float]] = {}
    for seed in range(SEEDS):
        generator, codes = np.random.default_rng(seed), truth.copy()
        rows = generator.choice(len(codes), round(CHANGED_SHARE * len(codes)), replace=False)
        codes[rows] = (codes[rows] + generator.integers(1, len(classes), len(rows))) % len(classes)
        labels = Labels(classes.tolist(), codes, np.full(len(codes), "train"))
        chances = cross_val_predict(LogisticRegression(), vectors, codes, method="predict_proba")
        trust = {
            "cleanlab, on 5 folds of logistic regression": get_label_quality_scores(codes, chances),
            "pixgrove": out_of_fold(vectors, labels, np.arange(len(codes)), seed).of_label,
        }
        for name, scores in trust.items():
            shares.setdefault(name, []).append(np.isin(scores.argsort()[: len(rows)], rows).mean())
    lines = [[n, f"{np.mean(s):.1%}", f"{min(s):.1%} to {max(s):.1%}"] for n, s in shares.items()]
    return table(["Changed labels, by", "In as many top places", f"Over {SEEDS} seeds"], lines)


def run(track: Track) -> str:
    return f"{duplicates(track)}\n\n{wrong_labels(track)}"

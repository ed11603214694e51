"""The sections on what was fitted: feature sets, classifiers, K-Means, training and HOG words."""

import pandas as pd

from pixgrove.audit.leak_effect import leak_effect
from pixgrove.report.page import charts
from pixgrove.report.page.blocks import Block, Chart, Picture, Section, Table, Tabs, Text
from pixgrove.report.page.confusion import confusion_of
from pixgrove.report.page.results import Results

CLASSIFIER_TABLES = {
    "scores": "Scores",
    "by_class": "The best classifier, by class",
    "macro_accuracy": "Accuracy on macro-categories",
    "cross_validation": "Cross-validation",
    "paired_tests": "Paired t-tests",
}


def feature_sets(results: Results) -> Section:
    made = results.having("explained_variance")
    table = pd.DataFrame([_feature_row(results, features) for features in made])
    blocks: list[Block] = [
        Text(f"{features} was skipped: {results.metrics[f'{features}/embed']['skip_reason']}.")
        for features in results.features
        if features not in made
    ]
    if not made:
        return Section("features", "Feature sets", blocks)
    if "test_accuracy" in table:
        scored = table.dropna(subset="test_accuracy").set_index("features")
        scores = scored[["test_accuracy"]].set_axis(["test, with its 95% interval"], axis=1)
        figure = charts.dots(scores, "test accuracy", scored[["interval_low", "interval_high"]])
        blocks.append(Chart("Each one's best classifier, with its 95% interval", figure))
    curves = {name: _series(results, f"{name}/explained_variance") for name in made}
    figure = charts.lines(curves, "principal components", "variance explained", percent=True)
    blocks.append(Chart("How few directions hold the variance", figure))
    blocks.append(Table("Side by side", "feature-sets", table, unfolded=True))
    return Section("features", "Feature sets", blocks)


def _feature_row(results: Results, features: str) -> dict[str, object]:
    metrics = {name: results.metrics[f"{features}/{name}"] for name in ("embed", "pca", "kmeans")}
    row = {"features": results.titled(features), "dimensions": metrics["embed"]["dimensions"]}
    row |= {key: metrics["pca"][key] for key in ["variance_at_10"] if key in metrics["pca"]}
    if "nmi" in metrics["kmeans"]:
        row["K-Means NMI"] = metrics["kmeans"]["nmi"]
    if best := results.metrics[f"{features}/classifiers"].get("best"):
        row |= {"classifier": best["name"], "test_accuracy": best["test_accuracy"]}
        row |= {f"interval_{end}": best[f"test_accuracy_{end}"] for end in ("low", "high")}
        if results.metrics["audit"].get("leakage"):
            predictions = results.tables[f"{features}/classifiers/test_predictions"]
            effect = leak_effect(predictions, results.tables["findings/leakage"])
            row["accuracy_without_leaks"] = effect["test_accuracy_without_leaks"]
    return row


def _series(results: Results, name: str) -> pd.Series:
    """A table's second column by its first."""
    table = results.tables[name]
    return table.set_index(table.columns[0]).iloc[:, 0]


def classifiers(results: Results) -> Section:
    panels: dict[str, list[Block]] = {}
    for features in results.having("classifiers/scores"):
        tables = {n: results.tables.get(f"{features}/classifiers/{n}") for n in CLASSIFIER_TABLES}
        best = results.metrics[f"{features}/classifiers"]["best"]
        scores = results.tables[f"{features}/classifiers/scores"].set_index("classifier")
        splits = {split: scores[f"{split}_accuracy"] for split in ("test", "val", "train")}
        predictions = results.tables[f"{features}/classifiers/test_predictions"]
        panels[results.titled(features)] = [
            Chart("Fitted on train", charts.dots(pd.DataFrame(splits), "accuracy"), wide=True),
            Text(
                f"{best['name']} is best on validation. Fitted again on train and validation, it "
                f"scores {best['test_accuracy']:.1%} on test. Choose a cell to see its images."
            ),
            confusion_of(predictions, results.rows(predictions["path"]), results.labels.classes),
            *(
                Table(CLASSIFIER_TABLES[name], f"{features}-{name.replace('_', '-')}", table)
                for name, table in tables.items()
                if table is not None and len(table)
            ),
            Table("Test predictions", f"{features}-test-predictions", predictions),
        ]
    return Section("classifiers", "Classifiers", [Tabs(panels)] if panels else [])


def kmeans(results: Results) -> Section:
    panels: dict[str, list[Block]] = {}
    for features in results.having("kmeans_variance"):
        blocks = panels[results.titled(features)] = []
        grid = results.tables.get(f"{features}/kmeans/grid")
        if grid is not None:
            for score, title in {"nmi": "NMI", "ari": "ARI", "purity": "Purity"}.items():
                cells = grid.pivot(index="k", columns="target", values=score)
                chance = grid[f"random_{score}"]
                title += f" (at random {chance.min():z.2f} to {chance.max():z.2f})"
                blocks.append(Chart(title, charts.heatmap(cells[grid["target"].unique()], "k")))
        curve = {features: _series(results, f"{features}/kmeans_variance")}
        blocks.append(Chart("Within-cluster variance", charts.lines(curve, "k", "variance")))
        if grid is not None:
            blocks.append(Table("Scores", f"{features}-kmeans", grid))
    text = "K-Means on the principal components."
    if results.having("kmeans/grid"):
        text += " Each k is scored against the classes and each cut of their tree."
    return Section("kmeans", "K-Means", [Text(text), Tabs(panels)] if panels else [])


def training(results: Results) -> Section:
    drawn: list[Block] = []
    tables: list[Block] = []
    for features in results.having("training"):
        tables.append(
            Table(
                f"{features}, by epoch",
                f"{features}-training",
                results.tables[f"{features}/training"],
            )
        )
        history = results.tables[f"{features}/training"].set_index("epoch")
        if features == "cnn":
            for score in "loss", "accuracy":
                curves = {"train, augmented": history[f"train_{score}"]}
                curves["validation"] = history[f"val_{score}"]
                figure = charts.lines(curves, "epoch", score, percent=score == "accuracy")
                drawn.append(Chart(f"cnn: {score}", figure))
        else:
            for column, name in ("loss", "loss"), ("nmi_with_previous", "NMI with the last epoch"):
                figure = charts.lines({name: history[column]}, "epoch", name)
                drawn.append(Chart(f"{features}: {name}", figure))
    return Section("training", "Training", drawn + tables)


def hog_words(results: Results) -> Section:
    blocks: list[Block] = []
    if "hog_bow" in results.features and "hog_words" in results.pictures:
        blocks.append(Picture("The words of each dictionary", results.pictures["hog_words"]))
        if (votes := results.tables.get("hog_bow/vote/configurations")) is not None:
            blocks.append(Table("The dictionaries and their vote", "hog-vote", votes, True))
    return Section("words", "HOG words", blocks)


def studies(results: Results) -> Section:
    panels: dict[str, list[Block]] = {}
    for study in results.studies:
        reason = results.metrics[study].get("skip_reason")
        blocks = panels[study] = [Text(f"Skipped: {reason}.")] if reason else []
        for name, file in results.pictures.items():
            if name.startswith(f"{study}/"):
                blocks.append(Picture(file.stem.replace("_", " "), file))
        for name, table in results.tables.items():
            if (short := name.removeprefix(f"{study}/tables/")) != name and "weights" not in short:
                blocks.append(Table(short, f"{study}-{short.replace('/', '-')}", table))
    return Section("studies", "Studies", [Tabs(panels)] if panels else [])

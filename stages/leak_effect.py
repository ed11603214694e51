"""Score the best classifier again without the test images that leaked from other splits."""

from pixgrove.audit.leak_effect import leak_effect
from pixgrove.errors import NotApplicable
from pixgrove.project import paths
from pixgrove.project.records import write_metrics
from pixgrove.project.spreadsheets import read_csv
from pixgrove.project.stage import run, skippable


def main(features: str) -> None:
    with skippable(metrics := paths.metrics("leak_effect")):
        predictions = read_csv(paths.tables(features, "classifiers") / "test_predictions.csv")
        leakage = read_csv(paths.FINDINGS / "leakage.csv")
        if predictions is None or leakage is None:
            raise NotApplicable("there is no classifier")
        write_metrics(metrics, leak_effect(predictions, leakage))


if __name__ == "__main__":
    run(main)

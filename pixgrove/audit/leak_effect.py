"""What leaked images add to a test score."""

import pandas as pd


def leak_effect(predictions: pd.DataFrame, leakage: pd.DataFrame) -> dict[str, float | None]:
    """`predictions` has `path`, `actual` and `predicted` for each test image."""
    right = predictions["actual"] == predictions["predicted"]
    leaked = predictions["path"].isin(leakage["path"])
    return {
        "leaked_test_images": int(leaked.sum()),
        "test_accuracy": right.mean(),
        "test_accuracy_without_leaks": None if leaked.all() else right[~leaked].mean(),
    }

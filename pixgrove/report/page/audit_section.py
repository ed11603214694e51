"""The audit's galleries."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from pixgrove.report.page.blocks import Block, Card, Gallery, Heading, Section, Table, Tabs, Text
from pixgrove.report.page.results import Results

SHOWN_IMAGES = 40
Caption = Callable[[Any], list[str]]


def audit(results: Results) -> Section:
    if "skip_reason" in (counts := results.metrics["audit"]):
        return Section("audit", "Audit", [Text(f"Skipped: {counts['skip_reason']}.")])

    def table(name: str, title: str, unfolded: bool = False) -> list[Block]:
        found = results.tables[f"findings/{name}"]
        return [Table(title, name.replace("_", "-"), found, unfolded)] if len(found) else []

    def gallery(found: pd.DataFrame, caption: Caption) -> Gallery:
        sides = [side for side in ("path", "other") if side in found]
        found = found.head(SHOWN_IMAGES // len(sides))
        rows = zip(*(results.rows(found[side]).tolist() for side in sides), strict=True)
        return Gallery(
            [Card([*r], caption(e)) for r, e in zip(rows, found.itertuples(), strict=True)]
        )

    def panel(name: str, text: str, caption: Caption) -> list[Block]:
        found = results.tables[f"findings/{name}"]
        if found.empty:
            return [Text("None were found.")]
        return [Text(text), gallery(found, caption), *table(name, "The whole list")]

    panels = {
        f"Duplicates ({counts['duplicates']:,})": panel(
            "duplicates",
            "Each copy, beside the image that a clean export keeps.",
            lambda e: [f"similarity {e.similarity:.2f}", e.path],
        )
    }
    if results.labels.classes:
        panels[f"Leaks ({counts['leakage']:,})"] = panel(
            "leakage",
            "Each held-out image, beside its copy in an earlier split.",
            lambda e: [f"{e.split} and {e.other_split}", e.path],
        )
        panels[f"Two labels ({counts['conflicting_labels']:,})"] = panel(
            "conflicting_labels",
            "Copies of one image that carry different labels.",
            lambda e: [e.label, e.other_label],
        )
    if "suspect_labels" in counts:
        panels[f"Suspect labels ({counts['suspect_labels']:,})"] = panel(
            "suspect_labels",
            "A classifier that had not seen these images prefers another class, worst first. The "
            "count is of those where it finds that class over 20 times as likely.",
            lambda e: [e.label, f"→ {e.suggested}"],
        )
        panels[f"Classes ({counts['overlapping_classes'] + counts['absorbing_classes']:,})"] = [
            *table("overlapping_classes", "Pairs that are taken for each other", True),
            *table("absorbing_classes", "Classes that absorb others", True),
        ] or [Text("No classes overlap, and none absorbs others.")]
    panels[f"Outliers ({counts['outliers']:,})"] = panel(
        "outliers",
        "The images that are farthest from their nearest others. The count is of those marked far.",
        lambda e: [f"distance {e.score:.2f}{', far' if e.far else ''}", e.path],
    )
    poor: list[Block] = []
    for problem, found in results.tables["findings/quality"].groupby("problem"):
        poor.append(Heading(f"{str(problem).capitalize()} ({len(found):,})"))
        poor.append(gallery(found.head(SHOWN_IMAGES // 2), lambda e: [e.path]))
    poor += table("quality", "The whole list")
    panels[f"Quality ({counts['quality']:,})"] = poor or [Text("None were found.")]
    empty_last = sorted(panels.items(), key=lambda panel: panel[0].endswith("(0)"))
    return Section("audit", "Audit", [Tabs(dict(empty_last))])

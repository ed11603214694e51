"""The findings in plain sentences."""

from collections.abc import Iterator
from dataclasses import dataclass

from pixgrove.report.page.blocks import counted
from pixgrove.report.page.results import Results


@dataclass(frozen=True)
class Finding:
    section: str
    lead: str
    rest: str = ""
    to_check: bool = False

    def __str__(self) -> str:
        """Without control codes, which a terminal would obey."""
        text = f"{self.lead} {self.rest}".strip()
        return "".join(letter if letter.isprintable() else " " for letter in text)


def findings(results: Results) -> list[Finding]:
    parts = _collection, _classifiers, _groups, _copies, _labels, _images
    return [finding for part in parts for finding in part(results)]


def _collection(results: Results) -> Iterator[Finding]:
    found, sizes = results.metrics["ingest"], results.manifest["label"].value_counts()
    images = counted(found["images"], "image")
    if sizes.empty:
        yield Finding("collection", f"The collection has {images}, without labels.")
    else:
        rest = f"Classes have {sizes.min():,} to {sizes.max():,} images."
        if sizes.min() == sizes.max():
            rest = f"Each has {sizes.min():,}."
        if unlabelled := found["images"] - found["labelled"]:
            rest += f" There is no label for {counted(unlabelled, 'image')}."
        classes = counted(len(sizes), "class", "classes")
        yield Finding("collection", f"The collection has {images} in {classes}.", rest)
    if found["skipped"]:
        lead = f"{counted(found['skipped'], 'file')} could not be read."
        yield Finding("collection", lead, to_check=True)


def _classifiers(results: Results) -> Iterator[Finding]:
    if not (features := results.best_features()):
        return
    found = results.metrics[f"{features}/classifiers"]
    best = found["best"]
    yield Finding(
        "classifiers",
        f"A classifier labels {best['test_accuracy']:.1%} of the test images correctly.",
        f"That is {best['name']} on {features} features, the best on validation (95% interval "
        f"{best['test_accuracy_low']:.1%} to {best['test_accuracy_high']:.1%}). Always naming the "
        f"largest class gives {found['baseline']['largest_class']:.1%}.",
    )


def _groups(results: Results) -> Iterator[Finding]:
    found = results.metrics["groups"]
    if "k" not in found:
        yield Finding("groups", "The images were not grouped.", f"{found['skip_reason']}.", True)
        return
    sizes = results.tables["groups/tables/summary"]["images"]
    rest = f"They have {sizes.min():,} to {sizes.max():,} images." if len(sizes) > 1 else ""
    if "accuracy" in found:
        rest += f" Matched one to one with the classes, they agree on {found['accuracy']:.1%} of"
        rest += f" the images (NMI {found['nmi']:.2f})."
    how = (
        "By features trained on the labels (supervised)"
        if found["supervised"]
        else "By looks alone"
    )
    yield Finding("groups", f"{how}, the images fall into {counted(found['k'], 'group')}.", rest)


def _copies(results: Results) -> Iterator[Finding]:
    found, effect = results.metrics["audit"], results.metrics["leak_effect"]
    if "duplicates" not in found:
        return
    if not found["duplicates"]:
        yield Finding("audit", "No duplicates were found.")
        return
    lead = f"{counted(found['duplicates'], 'image is a copy', 'images are copies')} of another."
    yield Finding("audit", lead, "The command “pixgrove export DIR --clean” leaves them out.", True)
    if found["leakage"]:
        rest = ""
        if effect.get("leaked_test_images") and "test_accuracy_without_leaks" in effect:
            rest = (
                f"Without the {effect['leaked_test_images']:,} in test, accuracy on "
                f"{results.features[0]} features is {effect['test_accuracy_without_leaks']:.2%} "
                f"in place of {effect['test_accuracy']:.2%}."
            )
        leaked = counted(found["leakage"], "held-out image has", "held-out images have")
        yield Finding("audit", f"{leaked} a copy in an earlier split.", rest, True)
    if count := found["conflicting_labels"]:
        pairs = counted(count, "pair of copies has", "pairs of copies have")
        yield Finding("audit", f"{pairs} two different labels.", to_check=True)


def _labels(results: Results) -> Iterator[Finding]:
    found = results.metrics["audit"]
    if results.labels.classes and "labels_unchecked" in found:
        yield Finding("audit", "The labels were not checked,", f"as {found['labels_unchecked']}.")
    if count := found.get("suspect_labels"):
        lead = f"{counted(count, 'label looks', 'labels look')} wrong."
        yield Finding("audit", lead, "The audit suggests another class for each.", True)
    if count := found.get("overlapping_classes"):
        worst = results.tables["findings/overlapping_classes"].iloc[0]
        lead = f"{counted(count, 'pair of classes overlaps', 'pairs of classes overlap')}."
        rest = f"{worst['share']:.0%} of “{worst['class']}” and “{worst['other']}”"
        yield Finding("audit", lead, f"{rest} are taken for the other one.", True)
    if found.get("absorbing_classes"):
        worst = results.tables["findings/absorbing_classes"].iloc[0]
        rest = f"It is the likeliest class for {worst['images']:,} images of"
        rest += f" {worst['from_classes']:,} others."
        yield Finding("audit", f"“{worst['class']}” absorbs other classes.", rest, True)


def _images(results: Results) -> Iterator[Finding]:
    found = results.metrics["audit"]
    if count := found.get("outliers"):
        lead = f"{counted(count, 'image is', 'images are')} unlike all the others."
        yield Finding("audit", lead, to_check=True)
    if count := found.get("quality"):
        kinds = results.tables["findings/quality"]["problem"].value_counts()
        rest = ", ".join(f"{kind} ({number:,})" for kind, number in kinds.items()).capitalize()
        lead = f"{counted(count, 'image looks', 'images look')} poor."
        yield Finding("audit", lead, f"{rest}.", True)

"""Which classifiers are compared, and how."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from pixgrove.schema import Count, Params, Positive, Several


class LogisticParams(Params):
    kind: Literal["logistic"]
    c: Positive
    max_images: Several
    balanced: bool = False
    components: Count | None = None


class SvmParams(Params):
    kind: Literal["svm"]
    c: Positive
    max_images: Several


class ForestParams(Params):
    kind: Literal["forest"]
    trees: Count
    max_images: Several


class KnnParams(Params):
    kind: Literal["knn"]
    neighbours: Count
    max_images: Several


class MlpParams(Params):
    kind: Literal["mlp"]
    hidden: Annotated[list[Count], Field(min_length=1)]
    epochs: Count
    max_images: Several


ClassifierParams = Annotated[
    LogisticParams | SvmParams | ForestParams | KnnParams | MlpParams, Field(discriminator="kind")
]
RESERVED_NAMES = {"best", "baseline", "caps"}


class CompareParams(Params):
    classifiers: Annotated[dict[str, ClassifierParams], Field(min_length=1)]
    resampled: list[str]
    folds: Several
    seeds: Several
    resample_max_images: Several
    train_score_max_images: Count
    confusion_classes: Several

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        if unknown := [name for name in self.resampled if name not in self.classifiers]:
            known = ", ".join(self.classifiers)
            raise ValueError(f"resampled names {unknown[0]!r}; the classifiers are {known}")
        if taken := RESERVED_NAMES & set(self.classifiers):
            raise ValueError(f"a classifier cannot be named {taken.pop()!r}")
        return self

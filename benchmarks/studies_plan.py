"""The runs behind the studies' results page, and the metrics that fill each of its cells."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Run:
    source: str
    preset: str
    stages: tuple[str, ...] = ()  # or all
    settings: tuple[str, ...] = ()
    seeds: int = 1


@dataclass(frozen=True)
class Figures:
    run: str
    file: str
    keys: tuple[str, ...] = ("test_accuracy",)


CLASSIFIERS = ("compare_classifiers@pretrained",)
LINEAR = (
    "compare_classifiers.classifiers={logistic: {kind: logistic, c: 0.1, max_images: 100000}}",
    "compare_classifiers.resampled=[]",
)
VIT_B = "pretrained.model=vit_base_patch14_dinov2.lvd142m", "pretrained.size=168"
RUNS = {
    "bag-of-words": Run("fashion-mnist", "bag-of-words"),
    "garments": Run("fashion-mnist", "garments", ("train_cnn",)),
    "garment-clusters": Run("fashion-mnist", "garments", ("deepcluster",), seeds=3),
    "scenes": Run("SCENES", "scenes"),
    "scenes-cnn": Run("SCENES", "scenes", ("train_cnn",), ("features=[cnn]",)),
    "robustness": Run("mnist", "robustness"),
    "digits": Run("mnist", "digits", settings=("studies=[robustness]",)),
    "digit-clusters": Run("mnist", "digits", ("deepcluster",), seeds=3),
    "deepcluster": Run("mnist", "deepcluster"),
    "taxonomy": Run("caltech256", "taxonomy"),
    "resnet": Run("caltech256", "quick", CLASSIFIERS, ("pretrained.model=resnet50.a1_in1k",)),
    "vit-base": Run("caltech256", "quick", CLASSIFIERS, (*VIT_B, *LINEAR), seeds=5),
}

BEST, CLUSTERS = ("best.test_accuracy",), ("cluster_accuracy",)
PROBES = "probe_accuracy", "untrained_probe_accuracy"
VARIANTS = "cnn.normal", "cnn.scaled", "cnn.jittered"


def mlp(features: str) -> Figures:
    keys = tuple(f"{features}.hidden_{depth}.test_accuracy" for depth in range(3))
    return Figures("scenes", "mlp_grid", keys)


# The work, the published figure, our run of its recipe, and our best.
ROWS = [
    (
        "Fashion-MNIST, HOG bag of words",
        "82%",
        Figures("bag-of-words", "hog_bow"),
        Figures("bag-of-words", "hog_bow/classifiers", BEST),
    ),
    ("Fashion-MNIST, CNN", "", None, Figures("garments", "train_cnn")),
    (
        "Intel scenes, perceptrons on pixels, 0 / 1 / 2 hidden layers",
        "44.0 / 55.5 / 56.6%, the best of its grid on these test images",
        mlp("pixels"),
        None,
    ),
    (
        "Intel scenes, perceptrons on pretrained features",
        "93.53 / 93.48 / 93.67% with VGG-19, on another test split; ours use DINOv2",
        mlp("pretrained"),
        Figures("scenes", "pretrained/classifiers", BEST),
    ),
    ("Intel scenes, CNN from scratch", "", None, Figures("scenes-cnn", "train_cnn")),
    (
        "MNIST, normal / scaled / jittered",
        "96.2 / 95.2 / 79.8%",
        Figures("robustness", "robustness", VARIANTS),
        Figures("digits", "robustness", VARIANTS),
    ),
    (
        "MNIST, supervised",
        "98.72%",
        Figures("deepcluster", "train_cnn"),
        Figures("digits", "train_cnn"),
    ),
    (
        "MNIST, DeepCluster probe / untrained probe",
        "95.82% / none",
        Figures("deepcluster", "deepcluster", PROBES),
        Figures("digit-clusters", "deepcluster", PROBES),
    ),
    (
        "MNIST, clustering without labels",
        "99.3% by IIC",
        None,
        Figures("digit-clusters", "deepcluster", CLUSTERS),
    ),
    (
        "Fashion-MNIST, clustering without labels",
        "67.9% by SPC",
        None,
        Figures("garment-clusters", "deepcluster", CLUSTERS),
    ),
    (
        "Caltech-256, the best classifier",
        "40.9% on PatternMind, which is not comparable",
        Figures("taxonomy", "cnn/classifiers", BEST),
        Figures("vit-base", "pretrained/classifiers", BEST),
    ),
    (
        "Caltech-256 on the same split, ResNet-50",
        "",
        None,
        Figures("resnet", "pretrained/classifiers", BEST),
    ),
    (
        "Caltech-256 on the same split, ViT-S",
        "",
        None,
        Figures("taxonomy", "pretrained/classifiers", BEST),
    ),
]

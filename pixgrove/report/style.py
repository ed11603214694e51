"""The one look of all figures, in which users' text stays text, in any script."""

import logging
from collections.abc import Iterable
from pathlib import Path

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.rcsetup import cycler

# Paul Tol's muted scheme and one blue, which colour-blind readers can tell apart.
COLOURS = [
    *("#0077bb", "#cc6677", "#117733", "#ddcc77", "#332288"),
    *("#88ccee", "#882255", "#44aa99", "#999933", "#aa4499"),
]
GREY = "#999999"
LONGEST_NAME = 34
STYLE = {
    "text.parse_math": False,
    "font.family": ["DejaVu Sans"],
    "font.size": 9,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "figure.titlesize": 12,
    "figure.titleweight": "bold",
    "legend.frameon": False,
    "savefig.dpi": 100,
}
_undrawable: set[str] = set()


def use_style(names: Iterable[str]) -> None:
    """Apply the style, with whichever of the system's fonts these names need."""
    matplotlib.rcdefaults()
    matplotlib.rcParams.update(STYLE)  # type: ignore[arg-type]
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    missing = _lacking(FT2Font(font_manager.findfont("DejaVu Sans")), set("".join(names)))
    files = font_manager.findSystemFonts() if missing else []
    for file in sorted(files, key=lambda file: ("Regular" not in file, "Sans" not in file, file)):
        try:
            font = FT2Font(file)
        except OSError, RuntimeError:
            continue
        if (
            font.scalable
            and not font.num_fixed_sizes
            and (left := _lacking(font, missing)) != missing
        ):
            font_manager.fontManager.addfont(file)
            matplotlib.rcParams["font.family"].append(font.family_name)
            missing = left
    _undrawable.clear()
    _undrawable.update(missing)
    if any(letter.isprintable() for letter in missing):
        print("Some letters are drawn as codes, as no font here has them. Install Noto's fonts.")


def _lacking(font: FT2Font, letters: set[str]) -> set[str]:
    return {letter for letter in letters if not font.get_char_index(ord(letter))}


def shown(names: Iterable[str]) -> list[str]:
    """Names as they are drawn: a long one loses its middle."""
    half = LONGEST_NAME // 2
    texts = ("".join(ascii(c)[1:-1] if c in _undrawable else c for c in name) for name in names)
    return [t if len(t) <= LONGEST_NAME else f"{t[:half]}…{t[1 - half :]}" for t in texts]


def canvas(title: str, width: float, height: float, panels: int = 1) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(width, height), layout="constrained")
    figure.suptitle(title, x=0.01, horizontalalignment="left")
    return figure, list(figure.subplots(1, panels, squeeze=False)[0])


def save(folder: Path, **figures: Figure) -> None:
    for name, figure in figures.items():
        figure.savefig(folder / f"{name}.png", metadata={"Software": None})

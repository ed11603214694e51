"""Draw one study's tables."""

import math
from pathlib import Path

from pixgrove.project import paths
from pixgrove.project.spreadsheets import read_csv
from pixgrove.project.stage import clear, run
from pixgrove.report import study_figures as draw
from pixgrove.report.classifier_figures import confusion_matrix
from pixgrove.report.style import save, use_style


def draw_mlp_grid(tables: Path, folder: Path) -> None:
    name = tables.name
    grid, curves, confusion = (
        read_csv(tables / f"{t}.csv") for t in ("grid", "curves", "confusion")
    )
    if grid is None or curves is None or confusion is None:
        return
    use_style(confusion["actual"])
    figures = {"functions": draw.mlp_functions(grid, name), "curves": draw.mlp_curves(curves, name)}
    for depth, rows in grid.groupby("hidden_layers"):
        figures[f"sizes_{depth}"] = draw.mlp_sizes(rows, name)
    for depth, rows in confusion.groupby("hidden_layers"):
        figures[f"confusion_{depth}"] = confusion_matrix(rows, f"{name}, {depth} hidden layers")
    if (weights := read_csv(tables / "weights.csv")) is not None:
        for depth, rows in weights.groupby("hidden_layers"):
            side = math.isqrt(rows.shape[1] - 2)
            pictures = rows.iloc[:, 2:].to_numpy(float).reshape(-1, side, side)
            figures[f"weights_{depth}"] = draw.weight_pictures(pictures, list(rows["class"]), depth)
    save(folder, **{f"{name}_{kind}": figure for kind, figure in figures.items()})


def main(study: str) -> None:
    folder = paths.figures(study)
    clear(folder)
    use_style([])
    for path in sorted(paths.tables(study, "tables").iterdir()):
        if study == "mlp_grid":
            draw_mlp_grid(path, folder)
        elif path.suffix != ".csv" or (table := read_csv(path)) is None:
            continue
        elif study == "tune_cnn":
            save(folder, **{path.stem: draw.tuning_trials(table, path.stem)})
        else:
            save(
                folder,
                **{t: draw.robustness_matrices(rows) for t, rows in table.groupby("training")},
            )


if __name__ == "__main__":
    run(main)

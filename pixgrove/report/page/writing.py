"""Write the page and all that it loads into one folder."""

import json
import shutil
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pixgrove.images.store import ImageStore
from pixgrove.report.page import collection_sections, model_sections
from pixgrove.report.page.audit_section import audit
from pixgrove.report.page.blocks import Chart, Code, Picture, Section, Table, Tree, flattened
from pixgrove.report.page.image_data import image_columns, map_columns, shown_rows
from pixgrove.report.page.results import Results
from pixgrove.report.page.summary import findings
from pixgrove.report.thumbnails import Sheets, largest_side, map_sheets, write_sheets

ASSETS = Path(__file__).with_name("assets")
MOST_ENLARGED = 3000  # of the images that have a thumbnail on the map already


def provenance(results: Results) -> Section:
    versions = pd.DataFrame(results.versions.items(), columns=["package", "version"])
    blocks = Code(results.params), Table("Versions", "versions", versions, unfolded=True)
    return Section("params", "Params", [*blocks])


SECTIONS = (
    collection_sections.collection,
    collection_sections.image_map,
    collection_sections.class_tree,
    collection_sections.groups,
    model_sections.feature_sets,
    model_sections.classifiers,
    model_sections.kmeans,
    model_sections.training,
    model_sections.hog_words,
    audit,
    model_sections.studies,
    provenance,
)


def write_page(
    folder: Path, results: Results, store: ImageStore, thumbnails: Path
) -> dict[str, pd.DataFrame]:
    """`thumbnails` holds the map's sheets. Returns the tables that the page links to, by name:
    they belong in the subfolder `tables`, as CSV."""
    sections = [section for make in SECTIONS if (section := make(results)).blocks]
    blocks = flattened([block for section in sections for block in section.blocks])
    charts = [block for block in blocks if isinstance(block, Chart)]

    layout, small = results.layout, Sheets([], 1)
    if layout is not None:
        small = map_sheets(layout["row"].tolist(), store)
        shutil.copytree(thumbnails, folder / "thumbnails" / "small", copy_function=shutil.copyfile)
    shown, mapped = shown_rows(blocks), set(small.rows)
    enlarged = MOST_ENLARGED if largest_side(store) > small.side else 0
    wanted = [row for place, row in enumerate(shown) if place < enlarged or row not in mapped]
    large = Sheets(wanted, largest_side(store))
    write_sheets(folder / "thumbnails" / "large", large, store)

    data = image_columns(results, np.union1d(small.rows, shown).astype(int)) | {
        "map": None if layout is None else map_columns(layout),
        "sheets": {
            name: asdict(sheets) | {"columns": sheets.columns}
            for name, sheets in (("small", small), ("large", large))
        },
        "charts": [chart.figure for chart in charts],
        "trees": [asdict(block) for block in blocks if isinstance(block, Tree)],
    }
    (assets := folder / "assets").mkdir()
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    (assets / "data.js").write_text(f"const report = {text};\n", newline="\n")
    (assets / "plotly.js").write_bytes(
        (files("plotly") / "package_data/plotly.min.js").read_bytes()
    )
    pictures = [block.file for block in blocks if isinstance(block, Picture)]
    for file in *ASSETS.glob("*.js"), *ASSETS.glob("*.css"), *pictures:
        shutil.copyfile(file, assets / file.name)

    templates = Environment(
        loader=FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    templates.filters["kind"] = lambda block: type(block).__name__.lower()
    page = templates.get_template("page.html").render(
        name=results.name, findings=findings(results), sections=sections, charts=charts
    )
    (folder / "index.html").write_text(page, encoding="utf-8", newline="\n")
    return {block.name: block.table for block in blocks if isinstance(block, Table)}

"""`pixgrove export`: the collection as folders. The source is only read."""

import re
import shutil
import unicodedata
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd
from PIL import Image
from scipy.cluster import hierarchy

from pixgrove.cache import Cache
from pixgrove.errors import UserError
from pixgrove.images.layout import printable
from pixgrove.images.sources import source_folder
from pixgrove.images.store import ARRAY_FILE, stored_file
from pixgrove.progress import progress
from pixgrove.project import paths
from pixgrove.project.api import Project
from pixgrove.project.parquet import read_table
from pixgrove.project.records import read_record
from pixgrove.project.repository import keep_out_of_git
from pixgrove.project.spreadsheets import read_csv

COPIES = ("duplicates", "leakage")
UNSORTED = "unsorted"  # for images without a label, or whose class is not in the tree


def export(
    project: Project,
    target: Path,
    by: str | None,
    count: int | None,
    copy: bool,
    clean: bool = False,
) -> str:
    """Returns a line that says what was written. Without `by`, a clean export keeps the source's
    own folders, and with them its labels and splits."""
    manifest, store = project.manifest, project.made(paths.STORE)
    pixels = np.load(store / ARRAY_FILE, mmap_mode="r") if (store / ARRAY_FILE).exists() else None
    if by or not clean:
        folders = _folder_names(_grouping(project, by or "group", count))
    elif pixels is None:
        folders = manifest["path"].map(lambda path: str(PurePosixPath(path).parent))
    else:
        folders = manifest["split"] + "/" + _folder_names(manifest["label"])
    kept = manifest.assign(folder=folders)
    if clean:
        copies = pd.concat(_table(project, paths.FINDINGS / f"{name}.csv") for name in COPIES)
        if not copies["other"].isin(manifest["path"]).all():  # or the only copy would be dropped
            raise UserError("The last run ended before the audit. Run `pixgrove run`.")
        kept = kept[~kept["path"].isin(copies["path"])]
    inventory = read_record(project.made(paths.INVENTORY))
    given = project.root / Path(inventory["data"]["source"]).expanduser()
    _check_target(target, project, given)
    try:
        cache = Cache(project.root / paths.SIDE_CACHE, "scan")
        source = source_folder(inventory["data"]["source"], project.root, cache)
    except UserError:  # the stored copies will do
        source = given
    on_disk = {printable(path): source / path for path in inventory["files"]}

    keep_out_of_git(project.root, target.absolute())
    taken: set[str] = set()
    reduced = 0
    images = kept[["folder", "path", "stored"]].itertuples()
    for row, folder, path, stored in progress("Exporting", images, len(kept)):
        (target / folder).mkdir(parents=True, exist_ok=True)
        name = PurePosixPath(path)
        if pixels is not None:
            file = _unused(f"{folder}/{path.replace('/', '-')}", ".png", taken)
            Image.fromarray(pixels[row]).save(target / file)
        elif not on_disk[path].is_file():
            file = _unused(f"{folder}/{name.stem}", Path(stored).suffix, taken)
            shutil.copyfile(stored_file(store, stored), target / file)
            reduced += 1
        elif copy or source != given:  # a link into the side cache would not last
            shutil.copy2(
                on_disk[path], target / _unused(f"{folder}/{name.stem}", name.suffix, taken)
            )
        else:
            file = _unused(f"{folder}/{name.stem}", name.suffix, taken)
            (target / file).symlink_to(on_disk[path].resolve())
    said = f"Wrote {len(kept):,} images to {kept['folder'].nunique():,} folders in {target}."
    if clean:
        said += f" Left out {len(manifest) - len(kept):,} duplicates and leaks."
    if reduced:
        said += f" {reduced:,} originals are not here, so their stored small copies stand in."
    return said


def _table(project: Project, file: Path) -> pd.DataFrame:
    project.made(Path(*file.parts[:2]))
    if (table := read_csv(project.root / file)) is None:
        raise UserError(f"The stage that makes {file} was skipped. Its metrics say why.")
    return table


def _groups(project: Project, count: int | None) -> pd.Series:
    members = _table(project, paths.GROUPS)
    if not members["path"].equals(project.manifest["path"]):
        raise UserError("The last run ended before the groups were found. Run `pixgrove run`.")
    if not count or count >= members["group"].max():
        return members["group"]
    linkage = _table(project, paths.tables("groups", "tables") / "linkage.csv").to_numpy(float)
    branches = hierarchy.cut_tree(linkage, n_clusters=count).ravel()
    return pd.Series(branches[members["group"] - 1] + 1)


def _check_target(target: Path, project: Project, source: Path) -> None:
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise UserError(f"{target} is not an empty folder. Name a new one.")
    for place in source, *(project.root / generated for generated in paths.GENERATED):
        if target.resolve().is_relative_to(place.resolve()):
            raise UserError(f"{target} is inside {place}. Name a folder outside it.")


def _grouping(project: Project, by: str, count: int | None) -> pd.Series:
    """Each image's folder. `count` cuts the groups' tree, or picks among the class tree's cuts."""
    labels, features = project.manifest["label"], project.features[0]
    if by != "group" and labels.isna().all():
        raise UserError(f"--by {by} needs labels, and these images have none. Try --by group.")
    if by == "label":
        return labels
    if by == "group":
        numbers = _groups(project, count)
    else:
        levels = read_table(project.made(paths.levels(features))).set_index("class")
        if levels.columns.empty:
            raise UserError("The tree has no cuts. Set dendrogram.counts or dendrogram.heights.")
        options = levels.reindex(labels).reset_index(drop=True)
        numbers = options[(options.nunique() - (count or 10)).abs().idxmin()]
    digits = len(str(int(numbers.max())))
    return numbers.map(lambda number: f"{by}-{int(number):0{digits}}", na_action="ignore")


def _folder_names(groups: pd.Series) -> pd.Series:
    """A folder of its own for each group, whatever characters its name holds."""
    taken = {UNSORTED} if groups.isna().any() else set()
    names = {
        name: _unused(re.sub(r'[\x00-\x1f<>:"/\\|?*]|^\.|[. ]$', "_", name[:80]), "", taken)
        for name in sorted(groups.dropna().unique())
    }
    return groups.map(names).fillna(UNSORTED)


def _unused(stem: str, suffix: str, taken: set[str]) -> str:
    """A name that differs from those taken, also on a disk that ignores case and Unicode form."""
    name, number = stem + suffix, 1
    while (key := unicodedata.normalize("NFC", name).casefold()) in taken:
        number += 1
        name = f"{stem}-{number}{suffix}"
    taken.add(key)
    return name

"""Read labels and splits from the folders in which images stand."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass

SPLIT_WORDS = {
    "train": "train|training",
    "val": "val|valid|validation|dev",
    "test": "test|testing|eval|evaluation|holdout",
}
UNLABELLED_WORDS = "unlabell?ed|pred|predict|prediction"


@dataclass(frozen=True)
class Layout:
    description: str
    labels: list[str | None]
    splits: list[str | None]  # None where the source does not say


def _is_named(words: str, name: str) -> bool:
    pattern = rf"(.+[-_])?({words})([-_ ]?(set|data|images|imgs))?\d*"
    return re.fullmatch(pattern, name.strip(), re.IGNORECASE) is not None


def split_named(name: str) -> str | None:
    return next((split for split, words in SPLIT_WORDS.items() if _is_named(words, name)), None)


def printable(name: str) -> str:
    """A file name as text, with any bytes that are not UTF-8 written as escapes."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def read_layout(paths: list[str], from_archive: bool = False) -> Layout:
    parents = [path.rpartition("/")[0] for path in paths]
    folders = {parent: tuple(filter(None, parent.split("/"))) for parent in parents}

    wrappers: list[str] = []
    while wrapper := _wrapper(set(folders.values()), from_archive and not wrappers):
        wrappers.append(wrapper)
        folders = {parent: parts[1:] for parent, parts in folders.items()}

    children: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for parts in folders.values():
        for depth, name in enumerate(parts):
            children[parts[:depth]].add(name)
    split_parents = {above for above, names in children.items() if _are_splits(names, not above)}
    meaning = {
        parent: _meaning(parts, children, split_parents) for parent, parts in folders.items()
    }

    classes = {label for label, _ in meaning.values() if label}
    kind = "nested class folders" if any("/" in label for label in classes) else "class folders"
    if split_parents:
        description = f"split folders with {kind}" if classes else "split folders without classes"
    else:
        description = kind if classes else "a flat folder"
    if wrappers:
        description += f", inside {'/'.join(wrappers)}/"
    return Layout(description, [meaning[p][0] for p in parents], [meaning[p][1] for p in parents])


def _wrapper(folders: set[tuple[str, ...]], even_if_flat: bool) -> str | None:
    """The one folder that holds all the others. A stray image beside it does not count."""
    tops = {parts[0] for parts in folders if parts}
    if len(tops) != 1 or split_named(top := tops.pop()):
        return None
    has_subfolders = any(len(parts) > 1 for parts in folders)
    return top if has_subfolders or (even_if_flat and () not in folders) else None


def _are_splits(names: set[str], at_top: bool) -> bool:
    """`train` beside `bus` and `car` is a class. Beside `test`, or alone at the top, a split."""
    splits = [split for name in names if (split := split_named(name))]
    only_splits = all(split_named(name) or _is_named(UNLABELLED_WORDS, name) for name in names)
    if len(set(splits)) > 1:
        return only_splits or "train" in splits
    return at_top and only_splits and len(splits) == 1


def _meaning(
    parts: tuple[str, ...],
    children: dict[tuple[str, ...], set[str]],
    split_parents: set[tuple[str, ...]],
) -> tuple[str | None, str | None]:
    """The label and the split of the images in one folder."""
    split = None
    depths = (d for d, name in enumerate(parts) if parts[:d] in split_parents and split_named(name))
    if (depth := next(depths, None)) is not None:
        split, below = split_named(parts[depth]), parts[depth + 1 :]
        if children.get(parts[: depth + 1]) == {parts[depth]}:  # as in seg_train/seg_train/
            below = below[1:]
        parts = below or (parts[:depth] if len(split_parents) > 1 else ())  # as in cat/train/
    elif () in split_parents:  # a folder beside the splits, such as seg_pred/
        parts = parts[2:] if parts[1:2] == parts[:1] else parts[1:]
    if not parts or any(re.fullmatch("unlabell?ed", name, re.IGNORECASE) for name in parts):
        return None, split
    return unicodedata.normalize("NFC", "/".join(parts)), split

"""Read labels and splits from the folders in which images stand."""

import re
import unicodedata
from dataclasses import dataclass

SPLIT_WORDS = {
    "train": "train|training",
    "val": "val|valid|validation|dev",
    "test": "test|testing",
}
UNLABELLED_WORDS = "unlabell?ed|pred|predict|prediction"


@dataclass(frozen=True)
class Layout:
    description: str
    labels: list[str | None]
    splits: list[str | None]  # None where the source does not say


def _is_named(words: str, name: str) -> bool:
    pattern = rf"(seg_)?({words})([-_ ]?(set|data|images|imgs))?\d*"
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

    splits_first = _starts_with_splits(set(folders.values()))
    last = {
        split_named(parts[-1]) if len(parts) > 1 else None for parts in folders.values() if parts
    }
    splits_last = not splits_first and len(last) > 1 and None not in last

    # Some archives double each split's folder, as in seg_train/seg_train/.
    undoubled = {parts[0] for parts in folders.values() if parts and parts[1:2] != parts[:1]}

    meaning: dict[str, tuple[str | None, str | None]] = {}
    for parent, parts in folders.items():
        split = None
        if parts and splits_first:
            split, parts = split_named(parts[0]), parts[1 if parts[0] in undoubled else 2 :]
        elif parts and splits_last:
            split, parts = split_named(parts[-1]), parts[:-1]
        labelled = parts and not _is_named("unlabell?ed", parts[0])
        meaning[parent] = unicodedata.normalize("NFC", "/".join(parts)) if labelled else None, split

    classes = {label for label, _ in meaning.values() if label}
    kind = "nested class folders" if any("/" in label for label in classes) else "class folders"
    if splits_first or splits_last:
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


def _starts_with_splits(folders: set[tuple[str, ...]]) -> bool:
    """`train` beside `bus` and `car` is a class; alone, or beside `test`, it is a split."""
    tops = {parts[0] for parts in folders if parts}
    splits = {split_named(top) for top in tops} - {None}
    others = {t for t in tops if not split_named(t) and not _is_named(UNLABELLED_WORDS, t)}
    return bool(splits) and (not others or ("train" in splits and len(splits) > 1))

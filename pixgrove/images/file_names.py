"""Find the image that a table's cell names."""

import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator

Places = dict[str, list[int]]


def plain(text: str) -> str:
    """One spelling for text that looks the same: composed accents, and ordinary spaces."""
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ").replace("\u202f", " ")


def _tidy(name: str) -> str:
    return posixpath.normpath(plain(name).replace("\\", "/"))


def _endings(path: str) -> Iterator[str]:
    """a/b/c, then b/c, then c."""
    while path:
        yield path
        path = path.partition("/")[2]


class FileNames:
    """Takes a name with or without its folders and extension, and exact case before any case."""

    def __init__(self, paths: list[str]) -> None:
        folds: list[Callable[[str], str]] = [str, str.casefold]
        self._lookups = [(fold, *self._index(paths, fold)) for fold in folds]

    @staticmethod
    def _index(paths: list[str], fold: Callable[[str], str]) -> tuple[Places, Places]:
        whole: Places = defaultdict(list)
        partial: Places = defaultdict(list)
        for place, path in enumerate(paths):
            tidy = fold(_tidy(path))
            for form in {tidy, posixpath.splitext(tidy)[0]}:
                whole[form].append(place)
                for ending in _endings(form):
                    partial[ending].append(place)
        return whole, partial

    def find(self, cell: str) -> list[int]:
        """The places of the files that fit best: none, one, or several if the name is ambiguous."""
        tidy = _tidy(cell)
        for fold, whole, partial in self._lookups:
            name = fold(tidy)
            # A cell may also start above the source, as an absolute path does.
            longer = (whole[ending] for ending in _endings(name) if ending in whole)
            if found := whole.get(name) or partial.get(name) or next(longer, None):
                return found
        return []

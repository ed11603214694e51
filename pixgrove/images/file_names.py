"""Find the image that a table's cell names."""

import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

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

    def __init__(self, paths: list[str], source_name: str) -> None:
        self._source = f"/{_tidy(source_name).casefold()}/"
        self._prefix_names_source = False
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

    def settle_prefix(self, cells: Iterable[str]) -> None:
        """If some cells lead through the source's folder, those that lead elsewhere match nothing.

        So with the source `train`, the row `test/1.jpg` does not label its `1.jpg`.
        """
        self._prefix_names_source = any(self._source in f"/{_tidy(c).casefold()}" for c in cells)

    def find(self, cell: str) -> list[int]:
        """The places of the files that fit best: none, one, or several if the name is ambiguous."""
        tidy = _tidy(cell)
        for fold, whole, partial in self._lookups:
            name = fold(tidy)
            # A cell may also start above the source, as an absolute path does.
            elsewhere = self._prefix_names_source and self._source not in f"/{tidy.casefold()}"
            longer = (whole[e] for e in _endings(name) if e in whole and not elsewhere)
            if found := whole.get(name) or partial.get(name) or next(longer, None):
                return found
        return []

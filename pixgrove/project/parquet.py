"""The Parquet files that pass between stages: the manifest, embeddings and other tables."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from pixgrove.errors import NotApplicable
from pixgrove.labels import Labels
from pixgrove.project.records import decode_record, encode_record

KEY = b"pixgrove"
IMAGE_COLUMNS = ["path", "label", "split"]
GROUP_ROWS = 8192


@dataclass(frozen=True)
class Embeddings:
    images: pd.DataFrame  # path, label, split
    vectors: np.ndarray
    origin: dict[str, Any]  # the params, model and image side that made them

    @property
    def labels(self) -> Labels:
        return Labels.of(self.images)

    @property
    def supervised(self) -> bool:
        return self.origin["model"].get("supervised", False)

    def with_vectors(self, vectors: np.ndarray) -> Self:
        return replace(self, vectors=vectors)


def write_table(file: Path, table: pd.DataFrame) -> None:
    _write(file, pa.Table.from_pandas(table, preserve_index=False), {})


def read_table(file: Path) -> pd.DataFrame:
    read_origin(file)
    return pq.ParquetFile(file).read().to_pandas()


def write_embeddings(file: Path, embeddings: Embeddings) -> None:
    vectors = embeddings.vectors.astype(np.float32, copy=False)
    table = pa.Table.from_pandas(embeddings.images[IMAGE_COLUMNS], preserve_index=False)
    column = pa.FixedSizeListArray.from_arrays(pa.array(vectors.ravel()), vectors.shape[1])
    _write(file, table.append_column("embedding", column), embeddings.origin)


def read_embeddings(file: Path) -> Embeddings:
    """Group by group, as reading a whole column of lists takes several times its size."""
    origin, opened = read_origin(file), pq.ParquetFile(file)
    images = opened.read(IMAGE_COLUMNS).to_pandas()
    width = opened.schema_arrow.field("embedding").type.list_size
    vectors, done = np.empty((len(images), width), np.float32), 0
    for group in range(opened.num_row_groups):
        lists = opened.read_row_group(group, ["embedding"])["embedding"].combine_chunks()
        vectors[done : done + len(lists)] = lists.values.to_numpy().reshape(len(lists), width)
        done += len(lists)
    return Embeddings(images, vectors, origin)


def read_origin(file: Path) -> dict[str, Any]:
    record = _record(file)
    if reason := record.get("skip_reason"):
        raise NotApplicable(reason)
    return record


def write_skipped(file: Path, reason: str) -> None:
    _write(file, pa.table({"path": pa.array([], pa.string())}), {"skip_reason": reason})


def skip_reason(file: Path) -> str | None:
    return _record(file).get("skip_reason")


def _record(file: Path) -> dict[str, Any]:
    with file.open("rb") as opened:
        return decode_record(pq.read_schema(opened).metadata[KEY], file)


def _write(file: Path, table: pa.Table, record: dict[str, Any]) -> None:
    table = table.replace_schema_metadata({KEY: encode_record(record)})
    packed = [name for name in table.column_names if name != "embedding"]  # floats do not shrink
    compression = dict.fromkeys(packed, "zstd")
    pq.write_table(table, file, GROUP_ROWS, use_dictionary=packed, compression=compression)

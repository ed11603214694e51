"""JSON files: metrics, and records that carry the version of their format."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pixgrove.errors import UserError

FORMAT = 1


def write_whole(file: Path, content: bytes) -> None:
    """A reader finds the old file or the new one, never a part."""
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_name(f".{file.name}.partial")
    partial.write_bytes(content)
    partial.replace(file)


def write_metrics(file: Path, values: Mapping[str, Any]) -> None:
    write_whole(file, (json.dumps(_rounded(values), indent=2, allow_nan=False) + "\n").encode())


def _rounded(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _rounded(inner) for key, inner in value.items() if inner is not None}
    value = value.item() if hasattr(value, "item") else value
    return round(value, 5) if isinstance(value, float) else value


def encode_record(values: Mapping[str, Any]) -> bytes:
    return (json.dumps({"format": FORMAT, **values}, indent=1) + "\n").encode()


def decode_record(content: bytes, file: Path) -> dict[str, Any]:
    values = json.loads(content)
    if values.pop("format") > FORMAT:
        raise UserError(f"{file} was written by a newer pixgrove. Upgrade pixgrove.")
    return values


def write_record(file: Path, values: Mapping[str, Any]) -> None:
    write_whole(file, encode_record(values))


def read_record(file: Path) -> dict[str, Any]:
    return decode_record(file.read_bytes(), file)

"""Read one key of params.yaml as a checked value."""

import difflib
import re
from collections import defaultdict
from pathlib import Path
from typing import Any, ClassVar

import yaml
from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from pixgrove.errors import UserError
from pixgrove.project import paths
from pixgrove.schema import Whole


class TextLoader(yaml.SafeLoader):
    """Leaves scalars as text, for the params' own types to read.

    Otherwise a folder named 007 or 2024-05-01 would turn into a number or a date.
    """

    yaml_implicit_resolvers: ClassVar = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


def parse_params(content: bytes | str) -> dict[str, Any]:
    try:
        values = yaml.load(content, TextLoader)
    except yaml.YAMLError as error:
        detail = " ".join(re.sub(r'in "<\w+ string>", |:\n.*\n *\^', "", str(error)).split())
        raise UserError(f"{paths.PARAMS} is not valid YAML: {detail}") from None
    if not isinstance(values, dict):
        raise UserError(f"{paths.PARAMS} must hold `key: value` lines.")
    return values


def load_params[Value](key: str, kind: type[Value], root: Path = Path()) -> Value:
    values = parse_params((root / paths.PARAMS).read_bytes())
    if key not in values:
        raise UserError(f"{paths.PARAMS}: {key} is missing.")
    return checked(values[key], kind, (key,))


def load_seed() -> int:
    return load_params("seed", Whole)


def checked[Value](value: Any, kind: type[Value], place: tuple[str, ...] = ()) -> Value:
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        lines = _explain(error.errors(), value, kind, place)
        raise UserError("\n".join(f"{paths.PARAMS}: {line}" for line in lines)) from None


def _keys(location: tuple[int | str, ...], value: Any, missing: bool) -> tuple[int | str, ...]:
    """The steps of pydantic's location that are keys in the file, not the names of types."""
    keys = []
    for step in location[: -1 if missing else None]:
        if step in (
            range(len(value))
            if isinstance(value, list)
            else value
            if isinstance(value, dict)
            else ()
        ):
            keys.append(step)
            value = value[step]
    return (*keys, *location[-1:]) if missing else tuple(keys)


def _valid_keys(kind: type, beside: set[str]) -> list[str]:
    """The keys of whichever block is most like the one that holds the keys `beside`."""
    schema = TypeAdapter(kind).json_schema()
    blocks = [list(s.get("properties", ())) for s in (schema, *schema.get("$defs", {}).values())]
    return max(blocks, key=lambda keys: (len(beside & set(keys)), -len(keys)))


def _explain(
    errors: list[ErrorDetails], value: Any, kind: type, place: tuple[str, ...]
) -> list[str]:
    by_key = defaultdict(list)
    for error in errors:
        by_key[_keys(error["loc"], value, error["type"] == "missing")].append(error)
    lines, meant = {}, set()
    for keys, found in by_key.items():
        name = ".".join(map(str, (*place, *keys)))
        problem, given = found[0]["type"], found[0]["input"]
        if problem == "missing":
            lines[keys] = f"{name} is missing."
        elif problem == "extra_forbidden":
            block = value
            for key in keys[:-1]:
                block = block[key]
            beside = [str(other[-1]) for other in by_key if other[:-1] == keys[:-1]]
            valid = _valid_keys(kind, {*block, *beside})
            near = difflib.get_close_matches(str(keys[-1]).lower(), valid, n=1, cutoff=0)[0]
            meant.add((*keys[:-1], near))
            lines[keys] = f"{name} is not a param. Did you mean {near}?"
        elif problem == "value_error":
            lines[keys] = f"{name}: {found[0]['ctx']['error']}."
        else:
            context = {k: v for error in found for k, v in error.get("ctx", {}).items()}
            given = context.get("tag", given)
            wanted = ", or ".join(
                e["msg"].removeprefix("Input ").partition(", unable")[0] for e in found
            )
            choices = re.findall(
                "'(.+?)'", context.get("expected", context.get("expected_tags", ""))
            )
            close = difflib.get_close_matches(str(given).lower(), choices, n=1, cutoff=0.4)
            hint = f" Did you mean {close[0]}?" if close else ""
            lines[keys] = f"{name} is {'empty' if given is None else repr(given)}: {wanted}.{hint}"
    return [line for keys, line in lines.items() if keys not in meant]

"""What changed since a commit, as GitHub's Markdown."""

import json
import re
from collections.abc import Mapping

from pixgrove.project.changes import Changes, Limit, Verdict


def markdown(
    commit: str, params: Changes, metrics: Changes, verdicts: Mapping[Limit, Verdict]
) -> str:
    judged = [
        [_text(limit.metric), "Passed" if passed else "**Failed**", f"It {reason}."]
        for limit, (passed, reason) in verdicts.items()
    ]
    settings = [
        [_text(name.removeprefix("params.yaml:")), *map(_text, change)]
        for name, change in params.items()
    ]
    scores = [
        [_text(name), *map(_text, change), "" if change.rise is None else f"{change.rise:+g}"]
        for name, change in metrics.items()
        if change.old != change.new
    ]
    parts = [
        f"## Changes since {commit[:7]}",
        *([_table(["Limit on", "Result", "Why"], judged)] if judged else []),
        _table(["Param", "Before", "Now"], settings) if settings else "No param changed.",
        _table(["Metric", "Before", "Now", "Change"], scores) if scores else "No metric changed.",
    ]
    return "\n\n".join(parts)


def _table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _text(value: object) -> str:
    """A code span, in which nothing becomes a link, a picture, a mention or the end of a cell."""
    if value is None:
        return ""
    plain = isinstance(value, str) and value and value.isprintable()
    text = str(value) if plain else json.dumps(value)
    fence = "`" + max(re.findall("`+", text), default="")
    padding = " " if "`" in text else ""
    return fence + padding + text.replace("|", r"\|") + padding + fence

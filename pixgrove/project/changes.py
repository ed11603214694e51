"""Params and metrics before and after, and limits on how far a metric may fall."""

import difflib
import re
from dataclasses import dataclass
from typing import NamedTuple, Self

from pixgrove.errors import UserError


class Change(NamedTuple):
    old: object  # None where there was none
    new: object

    @property
    def rise(self) -> float | None:
        """None unless both are numbers. Rounded, as 0.9 - 0.88 is otherwise more than 0.02."""
        match self:
            case (bool(), _) | (_, bool()):
                return None
            case (int() | float() as old, int() | float() as new):
                return round(new - old, 10)
        return None


Changes = dict[str, Change]  # by FILE:KEY


class Verdict(NamedTuple):
    passed: bool
    reason: str


@dataclass(frozen=True)
class Limit:
    metric: str  # FILE:KEY
    drop: float

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (found := re.fullmatch(r"(.+:.+)=(\d*\.?\d+)", text)):
            raise UserError(
                f"--max-drop {text}: write it as FILE:KEY=AMOUNT, with an amount of 0 or more, "
                "such as metrics/groups.json:nmi=0.02."
            )
        return cls(found[1], float(found[2]))

    def verdict(self, metrics: Changes) -> Verdict:
        if self.metric not in metrics:
            near = difflib.get_close_matches(self.metric, metrics, n=1, cutoff=0)
            raise UserError(f"--max-drop: {self.metric} is not a metric. Did you mean {near[0]}?")
        change = metrics[self.metric]
        if change.old is None:
            return Verdict(True, "is new, so it has nothing to fall from")
        if change.new is None:
            return Verdict(False, "is no longer measured")
        if change.rise is None:
            raise UserError(f"--max-drop: {self.metric} is not a number.")
        if change.rise >= 0:
            return Verdict(True, "did not fall")
        reason = f"fell by {-change.rise:g}, and the limit is {self.drop:g}"
        return Verdict(-change.rise <= self.drop, reason)

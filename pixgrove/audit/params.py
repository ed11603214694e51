"""Params of the audit."""

from typing import Annotated

from pydantic import Field

from pixgrove.schema import Params


class AuditParams(Params):
    duplicate_similarity: Annotated[float, Field(gt=0, le=1)]

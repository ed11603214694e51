"""Params of the principal components."""

from pixgrove.schema import Count, Params


class PcaParams(Params):
    components: Count
    standardise: bool

"""The two innermost steps of a Winograd convolution, in vectors of float32 channels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from pixgrove.kernels.tile import FLOATS, INT32, LANES

# A tile's sums fill eight registers, which keeps both of a core's multipliers busy.
ROWS, COLUMNS = LANES // 2, 16
LINE = ir.VectorType(ir.FloatType(), COLUMNS)
FUSED = ("contract",)


def _at(builder: Any, address: Any, kind: Any, *offsets: Any) -> Any:
    """A pointer some floats past an address."""
    pointer = builder.inttoptr(address, ir.FloatType().as_pointer())
    for offset in offsets:
        pointer = builder.gep(pointer, [offset])
    return builder.bitcast(pointer, kind.as_pointer())


def _add_product(builder: Any, total: Any, left: Any, right: Any) -> Any:
    return builder.fadd(total, builder.fmul(left, right, flags=FUSED), flags=FUSED)


def _product_tile(_: Any, left: Any, right: Any, out: Any, depth: Any, add: Any) -> Any:
    """out = left (ROWS, depth) x right (depth, COLUMNS), or with `add` out plus that.

    Each matrix is its address and the floats from row to row; `left` also those between columns.
    """

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        (left, down, across), (right, right_down), (out, out_down) = (
            cgutils.unpack_tuple(builder, matrix) for matrix in arguments[:3]
        )
        depth, add = arguments[3:]
        zero, rows = LINE([0] * COLUMNS), [depth.type(row) for row in range(ROWS)]
        targets = [_at(builder, out, LINE, builder.mul(row, out_down)) for row in rows]
        starts = [builder.select(add, builder.load(target, align=4), zero) for target in targets]
        sums = [cgutils.alloca_once_value(builder, start) for start in starts]
        with cgutils.for_range(builder, depth) as loop:
            line = _at(builder, right, LINE, builder.mul(loop.index, right_down))
            line, column = builder.load(line, align=4), builder.mul(loop.index, across)
            for row, total in zip(rows, sums, strict=True):
                value = _at(builder, left, ir.FloatType(), builder.mul(row, down), column)
                first = builder.insert_element(zero, builder.load(value), INT32(0))
                spread = builder.shuffle_vector(first, zero, ir.VectorType(INT32, COLUMNS)(None))
                builder.store(_add_product(builder, builder.load(total), spread, line), total)
        for target, total in zip(targets, sums, strict=True):
            builder.store(builder.load(total), target, 4)

    return types.void(left, right, out, types.intp, types.boolean), generate


product_tile: Any = intrinsic(_product_tile)


def _combined(builder: Any, matrix: np.ndarray, vectors: Sequence[Any]) -> list[Any]:
    """matrix x vectors, without the work of its zeros."""
    results = []
    for row in matrix.tolist():
        terms = [
            (FLOATS([factor] * LANES), v) for factor, v in zip(row, vectors, strict=True) if factor
        ]
        total = builder.fmul(*terms[0], flags=FUSED)
        for term in terms[1:]:
            total = _add_product(builder, total, *term)
        results.append(total)
    return results


def transform_by(matrix: np.ndarray) -> Any:
    """A step that turns a square of pixels X into matrix x X x matrix.T, in every channel.

    It takes two arrays with the address of each pixel, row by row, and the number of channels.
    """
    made, given = matrix.shape

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        sources, targets = (
            context.make_array(kind)(context, builder, places).data
            for kind, places in zip(signature.args[:2], arguments[:2], strict=True)
        )
        index = arguments[2].type
        with cgutils.for_range_slice(builder, index(0), arguments[2], index(LANES)) as (start, _):

            def pixel(places: Any, number: int) -> Any:
                address = builder.load(builder.gep(places, [index(number)]))
                return _at(builder, address, FLOATS, start)

            rows = []
            for first in range(0, given**2, given):
                row = [builder.load(pixel(sources, first + n), align=4) for n in range(given)]
                rows.append(_combined(builder, matrix, row))
            for across, column in enumerate(zip(*rows, strict=True)):
                for down, vector in enumerate(_combined(builder, matrix, column)):
                    builder.store(vector, pixel(targets, down * made + across), 4)

    @intrinsic
    def transform(_: Any, sources: Any, targets: Any, channels: Any) -> Any:
        return types.void(sources, targets, channels), generate

    return transform

"""A linear layer in 16-bit integers, for x86 processors without bfloat16.

AVX2 multiplies twice as many int16 as float32 per instruction, and no torch backend uses that.
Each row of the input and of the weights is scaled to the same Euclidean length before rounding.
By Cauchy-Schwarz no sum can then overflow, there is nothing to calibrate, and a row's result
does not depend on the other rows.
"""

from typing import Any

import numpy as np
import torch
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic
from timm.layers import Attention, Mlp
from torch import nn

LENGTH = 32767.0
LANES = 8
# A tile of 6 x 16 sums fills 12 of the 16 vector registers; its operands take the rest.
ROWS, COLUMNS = 6, 2 * LANES
BAND_BYTES = 200_000  # of input rows kept in the level 2 cache while the weights stream past


@intrinsic
def _multiply_tile(
    _: Any, rows: Any, row_scales: Any, panel: Any, finish: Any, out: Any, pairs: Any, stride: Any
) -> Any:
    """out = (rows x panel) * row_scales * finish[0] + finish[1], for one tile.

    The first five are addresses: rows int16 (ROWS, pairs, 2), row_scales (ROWS,), panel int16
    (pairs, COLUMNS, 2), finish (2, COLUMNS), and out (ROWS, COLUMNS) with `stride` floats a row.
    """

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        rows, row_scales, panel, finish, out, pairs, stride = arguments
        int32, index = ir.IntType(32), pairs.type
        ints, floats = ir.VectorType(int32, LANES), ir.VectorType(ir.FloatType(), LANES)
        shorts = ir.VectorType(ir.IntType(16), 2 * LANES)
        zero = ints([0] * LANES)
        multiply_pairs = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(ints, [shorts, shorts]), "llvm.x86.avx2.pmadd.wd"
        )

        def at(address: Any, kind: Any, *offsets: Any) -> Any:
            """A pointer some 4-byte words past an address."""
            pointer = builder.inttoptr(address, int32.as_pointer())
            for offset in offsets:
                pointer = builder.gep(pointer, [offset])
            return builder.bitcast(pointer, kind.as_pointer())

        def load(address: Any, kind: Any, *offsets: Any) -> Any:
            return builder.load(at(address, kind, *offsets), align=2)

        def spread(word: Any, kind: Any) -> Any:
            first = builder.insert_element(zero, word, int32(0))
            return builder.bitcast(builder.shuffle_vector(first, zero, zero), kind)

        halves = [index(0), index(LANES)]
        sums = [[cgutils.alloca_once_value(builder, zero) for _ in halves] for _ in range(ROWS)]
        with cgutils.for_range(builder, pairs) as loop:
            start = builder.mul(loop.index, index(COLUMNS))
            weights = [load(panel, shorts, start, half) for half in halves]
            for row in range(ROWS):
                pair = spread(load(rows, int32, builder.mul(pairs, index(row)), loop.index), shorts)
                for total, weight in zip(sums[row], weights, strict=True):
                    product = builder.call(multiply_pairs, [pair, weight])
                    builder.store(builder.add(builder.load(total), product), total)
        for row in range(ROWS):
            row_scale = spread(load(row_scales, int32, index(row)), floats)
            for total, half in zip(sums[row], halves, strict=True):
                value = builder.fmul(builder.sitofp(builder.load(total), floats), row_scale)
                value = builder.fmul(value, load(finish, floats, half))
                value = builder.fadd(value, load(finish, floats, index(COLUMNS), half))
                builder.store(value, at(out, floats, builder.mul(stride, index(row)), half), 4)

    return types.void(rows, row_scales, panel, finish, out, pairs, stride), generate


@njit(nogil=True, fastmath=True, cache=True)
def _round_rows(rows: np.ndarray, rounded: np.ndarray, scales: np.ndarray) -> None:
    for i in range(len(rows)):
        row, target = rows[i], rounded[i]
        squares = np.float32(1e-30)
        for k in range(len(row)):
            squares += row[k] * row[k]
        scales[i] = np.sqrt(squares) / np.float32(LENGTH)
        factor = np.float32(1) / scales[i]
        for k in range(len(row)):
            target[k] = np.int32(np.rint(row[k] * factor))


@njit(nogil=True, cache=True)
def _multiply(
    rows: np.ndarray, scales: np.ndarray, panels: np.ndarray, finish: np.ndarray, out: np.ndarray
) -> None:
    count, width = rows.shape
    band = max(1, BAND_BYTES // (2 * width * ROWS)) * ROWS
    for top in range(0, count, band):
        for panel in range(len(panels)):
            for row in range(top, min(top + band, count), ROWS):
                _multiply_tile(  # type: ignore[call-arg]
                    rows[row].ctypes.data,
                    scales[row:].ctypes.data,
                    panels[panel].ctypes.data,
                    finish[panel].ctypes.data,
                    out[row, panel * COLUMNS :].ctypes.data,
                    width // 2,
                    out.shape[1],
                )


def _rounded(matrix: torch.Tensor, height: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows as int16 and the scale of each, padded with zeros to `height` rows."""
    rows, scales = np.zeros((height, matrix.shape[1]), np.int16), np.zeros(height, np.float32)
    _round_rows(matrix.detach().contiguous().numpy(), rows, scales)
    return rows, scales


class Int16Linear(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        rows, scales = _rounded(layer.weight, layer.out_features)
        by_pair = torch.from_numpy(rows).view(-1, COLUMNS, layer.in_features // 2, 2)
        self.panels = by_pair.transpose(1, 2).contiguous().numpy()  # torch aligns it to 64 bytes
        bias = np.zeros_like(scales) if layer.bias is None else layer.bias.detach().numpy()
        self.finish = np.stack([scales.reshape(-1, COLUMNS), bias.reshape(-1, COLUMNS)], axis=1)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        flat = inputs.reshape(-1, inputs.shape[-1])
        rows, scales = _rounded(flat, -(-len(flat) // ROWS) * ROWS)
        out = torch.empty(len(rows), len(self.panels) * COLUMNS)
        _multiply(rows, scales, self.panels, self.finish, out.numpy())
        return out[: len(flat)].view(*inputs.shape[:-1], -1)


def use_int16(model: nn.Module) -> None:
    """Replace each linear layer that fits the tile.

    Only inside timm's plain attention and MLP blocks: other parents may read `.weight` themselves.
    """
    for parent in list(model.modules()):
        if type(parent) not in (Attention, Mlp):
            continue
        for name, layer in parent.named_children():
            if isinstance(layer, nn.Linear) and not (
                layer.out_features % COLUMNS or layer.in_features % 2
            ):
                setattr(parent, name, Int16Linear(layer))

"""The innermost step of an integer matrix product, written for this processor's vector registers.

An x86 instruction multiplies two int16 in the place of each float32, and with VNNI four bytes.
Other processors get the same sums from plain arithmetic, which is right but no gain.
"""

from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic

_GIVEN = config.CPU_FEATURES  # type: ignore[attr-defined]
_FEATURES = set((get_host_cpu_features() if _GIVEN is None else _GIVEN).split(","))
FAST_INTEGERS = "+avx2" in _FEATURES
FAST_BYTES = bool({"+avx512vnni", "+avxvnni"} & _FEATURES)
# A tile's sums fill 24 of AVX-512's 32 registers, or 12 of AVX2's 16. Its operands take the rest.
LANES, VECTORS = (16, 4) if "+avx512bw" in _FEATURES else (8, 2)
ROWS, COLUMNS = 6, LANES * VECTORS

INT32 = ir.IntType(32)
WORDS, FLOATS = ir.VectorType(INT32, LANES), ir.VectorType(ir.FloatType(), LANES)
SHORTS = ir.VectorType(ir.IntType(16), 2 * LANES)


def _call(builder: Any, name: str, *arguments: Any) -> Any:
    kind = ir.FunctionType(WORDS, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _add_products(builder: Any, total: Any, left: Any, right: Any, narrow: bool) -> Any:
    """Each word holds two int16; or if `narrow` four bytes, unsigned on the left."""
    if narrow and FAST_BYTES:
        return _call(builder, f"llvm.x86.avx512.vpdpbusd.{32 * LANES}", total, left, right)
    if not narrow and FAST_BYTES:
        return _call(builder, f"llvm.x86.avx512.vpdpwssd.{32 * LANES}", total, left, right)
    if not narrow and FAST_INTEGERS:
        name = "llvm.x86.avx512.pmaddw.d.512" if LANES == 16 else "llvm.x86.avx2.pmadd.wd"
        pairs = (builder.bitcast(words, SHORTS) for words in (left, right))
        return builder.add(total, _call(builder, name, *pairs))
    bits = 8 if narrow else 16
    for up in range(0, 32, bits):
        shift, back = WORDS([up] * LANES), WORDS([32 - bits] * LANES)
        first = builder.lshr(builder.shl(left, shift), back)
        total = builder.add(
            total, builder.mul(first, builder.ashr(builder.shl(right, shift), back))
        )
    return total


def _tile(narrow: bool) -> Any:
    @intrinsic
    def multiply_tile(
        _: Any, rows: Any, ranges: Any, panel: Any, finish: Any, out: Any, words: Any, stride: Any
    ) -> Any:
        """out = (rows x panel) * steps * finish[0] + lows * finish[1] + finish[2].

        The first five are addresses: rows (ROWS, words), ranges (ROWS, [step, low]), panel
        (words, COLUMNS), finish (3, COLUMNS), and out (ROWS, COLUMNS) with `stride` floats a row.
        """
        return types.void(rows, ranges, panel, finish, out, words, stride), generate

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        rows, ranges, panel, finish, out, words, stride = arguments
        index, zero = words.type, WORDS([0] * LANES)

        def at(address: Any, kind: Any, *offsets: Any) -> Any:
            """A pointer some 4-byte words past an address."""
            pointer = builder.inttoptr(address, INT32.as_pointer())
            for offset in offsets:
                pointer = builder.gep(pointer, [offset])
            return builder.bitcast(pointer, kind.as_pointer())

        def load(address: Any, kind: Any, *offsets: Any) -> Any:
            return builder.load(at(address, kind, *offsets), align=4)

        def spread(address: Any, kind: Any, *offsets: Any) -> Any:
            first = builder.insert_element(zero, load(address, INT32, *offsets), INT32(0))
            return builder.bitcast(builder.shuffle_vector(first, zero, zero), kind)

        starts = [index(LANES * vector) for vector in range(VECTORS)]
        sums = [[cgutils.alloca_once_value(builder, zero) for _ in starts] for _ in range(ROWS)]
        with cgutils.for_range(builder, words) as loop:
            line = builder.mul(loop.index, index(COLUMNS))
            weights = [load(panel, WORDS, line, start) for start in starts]
            for row in range(ROWS):
                word = spread(rows, WORDS, builder.mul(words, index(row)), loop.index)
                for total, weight in zip(sums[row], weights, strict=True):
                    more = _add_products(builder, builder.load(total), word, weight, narrow)
                    builder.store(more, total)
        fused = ("contract",)
        for row in range(ROWS):
            step, low = (spread(ranges, FLOATS, index(2 * row + part)) for part in range(2))
            for total, start in zip(sums[row], starts, strict=True):
                scale, column_sum, bias = (
                    load(finish, FLOATS, index(part * COLUMNS), start) for part in range(3)
                )
                value = builder.fmul(builder.sitofp(builder.load(total), FLOATS), step)
                base = builder.fadd(builder.fmul(low, column_sum, flags=fused), bias, flags=fused)
                value = builder.fadd(builder.fmul(value, scale, flags=fused), base, flags=fused)
                builder.store(value, at(out, FLOATS, builder.mul(stride, index(row)), start), 4)

    return multiply_tile


narrow_tile, wide_tile = _tile(True), _tile(False)

"""The fastest device and precision that this machine has."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch


@dataclass(frozen=True)
class Device:
    kind: str
    dtype: torch.dtype

    def autocast(self) -> torch.autocast:
        mixed = self.dtype != torch.float32
        return torch.autocast(self.kind if mixed else "cpu", torch.bfloat16, enabled=mixed)

    def take(self, tensor: torch.Tensor) -> torch.Tensor:
        """A copy from pinned memory does not wait for the GPU, so batches can queue up."""
        if self.kind == "cuda":
            return tensor.pin_memory().to(self.kind, non_blocking=True)
        return tensor.to(self.kind)

    def pixels(self, images: np.ndarray) -> torch.Tensor:
        """(n, height, width, channels) in 0..255 as (n, channels, height, width) in 0..1."""
        return self.take(torch.from_numpy(images)).permute(0, 3, 1, 2) / 255

    def __str__(self) -> str:
        return f"{self.kind}, {str(self.dtype).removeprefix('torch.')}"


def best_device() -> Device:
    """bfloat16 only where the hardware has it: emulated, it is slower than float32."""
    if torch.cuda.is_available():
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.backends.cudnn.deterministic = True
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return Device("cuda", torch.bfloat16 if native else torch.float32)
    if torch.backends.mps.is_available():
        return Device("mps", torch.float32)
    cpu = torch.cpu.get_capabilities()
    # Intel's AVX-512 multiplies bfloat16 more slowly than float32. Only its AMX gains.
    native = cpu.get("amx_bf16" if "Intel" in cpu.get("cpu_name", "") else "avx512_bf16")
    uncapped = torch.backends.cpu.get_cpu_capability() == "AVX512"
    return Device("cpu", torch.bfloat16 if native and uncapped else torch.float32)


@contextmanager
def quick_products() -> Iterator[None]:
    """Let the CPU's float32 matrix products round to bfloat16. That sends them to oneDNN, which on
    AMD's processors is twice as fast as MKL even where it does not round."""
    products = torch.backends.mkldnn.matmul  # type: ignore[attr-defined]
    before, products.fp32_precision = products.fp32_precision, "bf16"
    try:
        yield
    finally:
        products.fp32_precision = before

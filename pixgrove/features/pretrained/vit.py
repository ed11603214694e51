"""Apply a converted ViT on an x86 processor, one image at a time and without torch."""

import numpy as np

from pixgrove.features.pretrained.merging import merged
from pixgrove.features.pretrained.vit_steps import attend, feed_forward
from pixgrove.kernels.integers import Columns, aligned, multiply, round_rows

MERGE_AFTER, MERGED_SHARE = (5 / 12, 7 / 12, 9 / 12), 0.21  # of the depth, and of the tokens


class IntegerVit:
    def __init__(self, arrays: dict[str, np.ndarray], merging: bool) -> None:
        def layer(name: str) -> Columns:
            panels, finish, narrow = (arrays[f"{name}.{part}"] for part in Columns._fields)
            lined_up = aligned(panels.size).reshape(panels.shape)
            lined_up[:] = panels
            return Columns(lined_up, finish.copy(), bool(narrow))

        self.size, self.patch, depth, self.heads, self.hidden = arrays["shape"].tolist()
        self.epsilon, self.start = float(arrays["epsilon"]), arrays["start"]
        self.end_weights, self.end_bias = arrays["end_weights"], arrays["end_bias"]
        self.merging = {round(part * depth) for part in MERGE_AFTER} if merging else set()
        self.patches = layer("patches")
        self.blocks = [
            [layer(f"{number}.{name}") for name in ("qkv", "out", "up", "down")]
            for number in range(depth)
        ]

    def encode(self, images: np.ndarray) -> np.ndarray:
        return np.stack([self._embedding(image) for image in images])

    def _embedding(self, image: np.ndarray) -> np.ndarray:
        across, width = self.size // self.patch, self.start.shape[1]
        pixels = image[: across * self.patch, : across * self.patch]
        pixels = pixels.reshape(across, self.patch, across, -1).swapaxes(1, 2)
        pixels = pixels.astype(np.float32, order="C").reshape(across**2, -1)
        tokens, sizes = self.start.copy(), np.ones(len(self.start), np.float32)
        seen = multiply(round_rows(pixels, pixels.shape[1], self.patches.narrow), self.patches)
        tokens[-len(pixels) :] += seen[: len(pixels), :width]
        for number, (qkv, out, up, down) in enumerate(self.blocks, 1):
            wanted = len(tokens) if number < len(self.blocks) else 1  # the class token
            attention = attend(tokens, sizes, wanted, self.heads, qkv, out, self.epsilon)
            if number in self.merging and wanted > 2:
                tokens, sizes = merged(tokens, sizes, attention, int(MERGED_SHARE * len(tokens)))
            feed_forward(tokens[:wanted], self.hidden, up, down, self.epsilon)
        normed = tokens[0] / np.sqrt(np.square(tokens[0]).mean() + self.epsilon)
        return np.einsum("i,ij->j", normed, self.end_weights) + self.end_bias

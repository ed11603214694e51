"""Images that are blank, dark, blown out, blurred, tiny or of an odd shape."""

import numpy as np
import pandas as pd

from pixgrove.kernels.compiling import kernel

MEASURES = ["range", "highlights", "clipped", "clipped_rim", "midtone", "sharpness"]
# Grey levels are from 0 to 255.
BLANK_RANGE, DARK_HIGHLIGHTS = 10, 65
CLIPPED_FROM, BLOWN_SHARE = 248, 0.4
BACKDROP_RIM, BACKDROP_SHARE, PALE_MIDTONE = 0.75, 0.05, 220
BLURRED_SHARPNESS, BLUR_NEEDS_SIDE = 0.36, 48
NOISE = 4  # the bend that rounding and JPEG leave in a smooth slope
# Size and shape are judged beside the collection's median image.
TINY_SHARE, TINY_ALWAYS, TINY_NEVER = 0.3, 16, 128
ODD_STRETCH = 3


@kernel(fastmath=True)
def measure(grey: np.ndarray) -> tuple[float, ...]:
    counts = np.zeros(256, np.int64)
    for value in grey.ravel():
        counts[value] += 1
    below = np.cumsum(counts) / grey.size
    unclipped = below[CLIPPED_FROM - 1]
    low, high = np.searchsorted(below, 0.001), np.searchsorted(below, 0.999)

    # Bends against slopes. Fourth powers let the sharpest edges decide, not the noise or a soft
    # background, and the ratio does not depend on contrast.
    bends = slopes = 1.0
    for y in range(1, len(grey) - 1):
        row_bends = row_slopes = np.float32(0)
        for x in range(1, grey.shape[1] - 1):
            left, right = np.float32(grey[y, x - 1]), np.float32(grey[y, x + 1])
            up, down = np.float32(grey[y - 1, x]), np.float32(grey[y + 1, x])
            bend = left + right + up + down - np.float32(4) * np.float32(grey[y, x])
            bend = max(abs(bend) - np.float32(NOISE), np.float32(0))
            slope = (right - left) * (right - left) + (down - up) * (down - up)
            row_bends += bend * bend * bend * bend
            row_slopes += slope * slope
        bends, slopes = bends + float(row_bends), slopes + float(row_slopes)
    highlights, midtone = np.searchsorted(below, 0.995), np.searchsorted(below, unclipped / 4)
    rim = np.concatenate((grey[0], grey[-1], grey[:, 0], grey[:, -1]))
    clipped_rim, sharpness = float(np.mean(rim >= CLIPPED_FROM)), (bends / slopes) ** 0.25
    return 1.0 * high - low, 1.0 * highlights, 1 - unclipped, clipped_rim, 1.0 * midtone, sharpness


def find_problems(manifest: pd.DataFrame, measures: pd.DataFrame) -> pd.DataFrame:
    """`path`, `problem` and `score`, which is 0 at the problem's threshold and 1 at its worst."""
    width, height = manifest["width"], manifest["height"]
    side, stretch = np.sqrt(width * height), np.abs(np.log(width / height))
    least_side = np.clip(TINY_SHARE * side.median(), min(TINY_ALWAYS, side.median()), TINY_NEVER)
    blank = 1 - measures["range"] / BLANK_RANGE
    clipped = (measures["clipped"] - BLOWN_SHARE) / (1 - BLOWN_SHARE)
    on_white = (measures["clipped_rim"] > BACKDROP_RIM) & (measures["midtone"] < PALE_MIDTONE)
    # An object on white is clipped as well. It is told by its rim, in a collection that has such.
    on_white &= (measures["clipped_rim"] > 0.99).mean() > BACKDROP_SHARE
    scores = {
        "blank": blank,
        "dark": (1 - measures["highlights"] / DARK_HIGHLIGHTS).mask(blank > 0),
        "blown out": clipped.mask(on_white | (blank > 0)),
        "blurred": (1 - measures["sharpness"] / BLURRED_SHARPNESS).where(
            (np.minimum(width, height) >= BLUR_NEEDS_SIDE) & (blank <= 0)
        ),
        "tiny": 1 - side / least_side,
        "odd shape": 1 - ODD_STRETCH / np.exp(stretch - stretch.median()),
    }
    table = pd.DataFrame({"path": manifest["path"], **scores})
    table = table.melt("path", var_name="problem", value_name="score").query("score > 0")
    return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)

"""Random changes to a whole batch at once, each image its own."""

import torch
from torch.nn import functional

from pixgrove.features.networks.params import AugmentParams

KNOTS = 4  # a side, which a warp moves independently
STROKE_SLANT = 0.6  # radians from the horizontal, at most
STROKE_LENGTHS, STROKE_WIDTHS = (0.15, 0.45), (0.05, 0.1)  # as shares of the side


def augment(pixels: torch.Tensor, params: AugmentParams, size: int) -> torch.Tensor:
    """(n, channels, side, side) in 0..1 to (n, channels, size, size), with one resampling."""
    count, channels = pixels.shape[:2]

    def within(limit: float) -> torch.Tensor:
        return (torch.rand(count, device=pixels.device) * 2 - 1) * limit

    if params.stroke:
        pixels = pixels.masked_fill(_strokes(pixels, params.stroke), 1)

    smooth = params.rotation or params.zoom or params.warp or size != pixels.shape[2]
    if smooth or params.shift:
        angle, scale = within(params.rotation), 1 + within(params.zoom)
        mirror = torch.where(within(1) < 0, -1.0, 1.0) if params.flip else 1.0
        cos, sin = scale * angle.cos(), scale * angle.sin()
        across, down = within(2 * params.shift), within(2 * params.shift)  # the grid spans -1..1
        matrices = torch.stack([cos * mirror, -sin, across, sin * mirror, cos, down], dim=1)
        shape = [count, channels, size, size]
        grid = functional.affine_grid(matrices.view(count, 2, 3), shape, align_corners=False)
        if params.warp:
            grid += _bends(count, size, pixels.device) * 2 * params.warp
        mode = "bilinear" if smooth else "nearest"  # a shift by whole pixels blurs nothing
        moved = functional.grid_sample(pixels, grid, mode, "reflection", align_corners=False)
    else:
        moved = torch.where(within(params.flip).view(-1, 1, 1, 1) < 0, pixels.flip(3), pixels)

    if params.erase:
        line = torch.linspace(-1, 1, size, device=pixels.device)
        rows, columns = (
            (line - within(1)[:, None]).abs() < within(params.erase).abs()[:, None]
            for _ in range(2)
        )
        box = rows[:, None, :, None] & columns[:, None, None, :]
        moved = torch.where(box, (within(1) > 0).view(-1, 1, 1, 1), moved)

    contrast = within(params.contrast).view(-1, 1, 1, 1)
    brightness = within(params.brightness).view(-1, 1, 1, 1)
    offset = brightness - contrast * moved.mean(dim=(1, 2, 3), keepdim=True)
    return moved.mul_(1 + contrast).add_(offset).clamp_(0, 1)


def _bends(count: int, size: int, device: torch.device) -> torch.Tensor:
    """Smooth fields of moves in -1..1, as (count, size, size, 2)."""
    knots = torch.rand(count, 2, KNOTS, KNOTS, device=device) * 2 - 1
    fields = functional.interpolate(knots, size, mode="bilinear", align_corners=True)
    return fields.permute(0, 2, 3, 1)


def _strokes(pixels: torch.Tensor, share: float) -> torch.Tensor:
    """A mask with one short, straight stroke about the middle of `share` of the images."""

    def between(low: float, high: float) -> torch.Tensor:
        return pixels.new_empty(len(pixels), 1, 1, 1).uniform_(low, high)

    line = torch.linspace(-1, 1, pixels.shape[2], device=pixels.device)
    across, down = line - between(-0.5, 0.5), line[:, None] - between(-0.5, 0.5)
    angle = between(-STROKE_SLANT, STROKE_SLANT)
    cos, sin = angle.cos(), angle.sin()
    along = (across * cos + down * sin).abs() < between(*STROKE_LENGTHS)
    beside = (down * cos - across * sin).abs() < between(*STROKE_WIDTHS)
    return along & beside & (between(0, 1) < share)

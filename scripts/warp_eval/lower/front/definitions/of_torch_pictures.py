"""PyTorch's resampling in terms of its indexing. A docstring starts with what it defines."""

from __future__ import annotations

from typing import Any

import torch


def _nearest(input: Any, axis: int, size: int, step: float) -> Any:
    """PyTorch works out the places in float32, whatever the picture holds."""
    places = torch.arange(size, dtype=torch.float32, device=input.device) * step
    return input.index_select(axis, places.floor().long().clamp(max=input.shape[axis] - 1))


def _linear(input: Any, axis: int, size: int, step: float, align_corners: Any) -> Any:
    length, places = input.shape[axis], torch.arange(size, dtype=input.dtype, device=input.device)
    if align_corners:
        places = places * ((length - 1) / max(size - 1, 1))
    else:
        places = ((places + 0.5) * step - 0.5).clamp(min=0)
    below = places.long().clamp(max=length - 1)
    share = (places - below).clamp(0, 1).view((size,) + (1,) * (input.dim() - 1 - axis))
    above = (below + 1).clamp(max=length - 1)
    return input.index_select(axis, below) * (1 - share) + input.index_select(axis, above) * share


def interpolate(
    input: Any,
    size: Any = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: Any = None,
) -> Any:
    """F.interpolate"""
    axes, given = input.dim() - 2, scale_factor if size is None else size
    assert 1 <= axes <= 3 and (size is None) != (scale_factor is None)
    assert input.is_floating_point() and input.numel() > 0
    wanted = (given,) * axes if isinstance(given, (int, float)) else tuple(given)
    assert len(wanted) == axes
    for k in reversed(range(axes)):
        length = input.shape[k + 2]
        if size is None:
            # With others, releases and devices differ in where they take a length for unchanged.
            assert wanted[k] == 0.5 or wanted[k] == 0.25 or wanted[k] == int(wanted[k])
            new, step = int(length * wanted[k]), 1 / wanted[k]
        else:
            new, step = wanted[k], length / wanted[k]
        assert new > 0
        if mode == "nearest":
            assert align_corners is None and (new % length == 0 or length % new == 0)
            input = _nearest(input, k + 2, new, step)
        else:
            assert mode == ("linear", "bilinear", "trilinear")[axes - 1] and input.isfinite().all()
            input = _linear(input, k + 2, new, step, align_corners)
    return input


def _unnormalised(coordinate: Any, length: int, align_corners: Any, padding_mode: str) -> Any:
    if align_corners:
        place = (coordinate + 1) * ((length - 1) / 2)
    else:
        place = (coordinate + 1) * (length / 2) - 0.5
    if padding_mode == "border":
        return place.clamp(0, length - 1)
    assert padding_mode == "zeros"
    return place.clamp(-2, length + 1)


def _corners(input: Any, places: Any, chosen: Any) -> Any:
    """The weighted sum over the corners of each cell, along the axes that are not yet chosen."""
    if len(chosen) < len(places):
        place = places[len(chosen)]
        below = place.floor()
        lower = _corners(input, places, (*chosen, below.long()))
        upper = _corners(input, places, (*chosen, below.long() + 1))
        return lower * (1 - (place - below))[:, None] + upper * (place - below)[:, None]
    return _picked(input, chosen)


def _picked(input: Any, places: Any) -> Any:
    """Zero outside the picture."""
    batch = torch.arange(len(input), device=input.device).view((-1,) + (1,) * len(places))
    index, is_inside = [batch], batch >= 0
    for k in range(len(places)):
        index.append(places[k].clamp(0, input.shape[k + 2] - 1))
        is_inside = is_inside & (index[-1] == places[k])
    values = input.movedim(1, -1)[tuple(index)].movedim(-1, 1)
    return torch.where(is_inside[:, None], values, 0.0)


def grid_sample(
    input: Any,
    grid: Any,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: Any = None,
) -> Any:
    """F.grid_sample"""
    axes = input.dim() - 2
    assert axes in (2, 3) and grid.dim() == axes + 2 and grid.shape[-1] == axes
    assert len(grid) == len(input) and grid.dtype == input.dtype and input.numel() > 0
    assert mode == "bilinear" and input.is_floating_point() and grid.isfinite().all()
    places = [
        _unnormalised(grid[..., axes - 1 - k], input.shape[k + 2], align_corners, padding_mode)
        for k in range(axes)
    ]
    return _corners(input, places, ())


def affine_grid(theta: Any, size: Any, align_corners: Any = None) -> Any:
    """F.affine_grid"""
    assert len(size) == 4 and theta.shape == (size[0], 2, 3) and theta.is_floating_point()
    assert size[0] > 0 and size[1] > 0 and size[2] > 1 and size[3] > 1
    lines = []
    for length in (size[3], size[2]):
        line = torch.linspace(-1, 1, length, dtype=theta.dtype, device=theta.device)
        lines.append(line if align_corners else line * (length - 1) / length)
    factors = theta[:, None, None]
    across, down = lines[0][:, None], lines[1][:, None, None]
    return factors[..., 0] * across + factors[..., 1] * down + factors[..., 2]


def pixel_shuffle(input: Any, upscale_factor: int) -> Any:
    """F.pixel_shuffle"""
    assert input.dim() == 4 and upscale_factor > 0
    batch, channels, height, width = input.shape
    assert channels % upscale_factor**2 == 0
    left = channels // upscale_factor**2
    cells = input.reshape(batch, left, upscale_factor, upscale_factor, height, width)
    shape = (batch, left, height * upscale_factor, width * upscale_factor)
    return cells.permute(0, 1, 4, 2, 5, 3).reshape(shape).clone()

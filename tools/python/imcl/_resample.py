"""Resampling by an affine transform or a field of positions."""

import operator
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from imcl import _core
from imcl._call import A, Array, Call, Input, as_array
from imcl._errors import ArgumentError
from imcl._options import (
    PerAxis,
    channel_place,
    choice,
    per_axis,
    with_channels,
    without_channels,
    xyz,
)

Interpolation: TypeAlias = Literal["linear", "nearest"]

_INTERPOLATIONS = {"linear": _core.LINEAR, "nearest": _core.NEAREST}


def _read(call: Call[A], spacing: PerAxis | None, channel_axis: int | None) -> tuple[int, ...]:
    """Gives the input's shape without its channels."""
    array = call.first
    call.read("array", array, spacing=spacing, channel_axis=channel_axis, narrows=call.lacks_fp64)
    return without_channels(array.shape, channel_axis)


def _write(
    call: Call[A],
    grid: tuple[int, ...],
    spacing: PerAxis | None,
    channel_axis: int | None,
    dtype: DTypeLike | None,
    out: Array | None,
) -> A:
    shape = with_channels(grid, call.first.shape, channel_axis)
    if channel_axis is not None:
        channel_axis = channel_place(grid, call.first.shape, channel_axis)
    if 0 in call.first.shape and 0 not in shape:
        raise ArgumentError("an empty array has no values to take")
    default = np.dtype(call.first.dtype.type)
    narrows = call.lacks_fp64
    return call.write(
        out, shape, default, dtype, spacing=spacing, channel_axis=channel_axis, narrows=narrows
    )


def _sampling(
    interpolation: Interpolation, fill: float | None, result: Any
) -> tuple[int, bool, float]:
    value = bool(fill) if fill is None or result.dtype == bool else fill
    return choice("interpolation", interpolation, _INTERPOLATIONS), fill is not None, value


def resample(
    array: A,
    matrix: ArrayLike | None = None,
    offset: PerAxis = 0,
    shape: Sequence[int] | None = None,
    *,
    spacing: PerAxis | None = None,
    out_spacing: PerAxis | None = None,
    interpolation: Interpolation = "linear",
    fill: float | None = None,
    channel_axis: int | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> A:
    """The output at position p takes the input's value at `matrix @ p + offset`.

    A position is an index times the spacing. Nothing is smoothed. Linear interpolation
    computes in float32, whatever the type.

    matrix       square, or its diagonal; by default the identity
    shape        the output's, without channels; by default that of `out`, or of the input
    out_spacing  by default the input's
    fill         the value outside the input; by default the edge's
    dtype        by default the input's. Integers round and saturate.
    """
    call = Call(array, out)
    grid = _read(call, spacing, channel_axis)
    axes = len(grid)
    if shape is not None:
        grid = per_axis("shape", shape, axes, operator.index)
    elif out is not None:
        own = without_channels(as_array("out", out).shape, channel_axis)
        grid = per_axis("the shape of out", own, axes, int)
    steps = spacing if out_spacing is None else out_spacing
    result: A = _write(call, grid, steps, channel_axis, dtype, out)

    linear = np.asarray(1 if matrix is None else matrix, float)
    if linear.ndim < 2:
        linear = np.diag(per_axis("matrix", linear, axes, float))
    if linear.shape != (axes, axes):
        raise ArgumentError(f"matrix has the shape {linear.shape}, and needs {(axes, axes)}")
    rows = xyz(tuple(xyz(tuple(row), 0.0) for row in linear.tolist()), (0.0, 0.0, 0.0))
    shift = xyz(per_axis("offset", offset, axes, float), 0.0)
    call.run(_core.resample, (*_sampling(interpolation, fill, result), list(rows), shift))
    return result


def resample_field(
    array: A,
    positions: Input,
    *,
    spacing: PerAxis | None = None,
    interpolation: Interpolation = "linear",
    fill: float | None = None,
    channel_axis: int | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> A:
    """The input's values at `positions`, laid out as for `scipy.ndimage.map_coordinates`.

    Positions are taken as float32. The options are those of `resample`.
    """
    call = Call(array, positions, out)
    axes = len(_read(call, spacing, channel_axis))
    field = as_array("positions", positions)
    if field.shape[:1] != (axes,):
        raise ArgumentError(f"positions has the shape {field.shape}; it must start with {axes}")
    call.read("positions", field[::-1], channel_axis=0, narrows=call.lacks_fp64)
    result = _write(call, field.shape[1:], None, channel_axis, dtype, out)
    call.run(_core.resample_field, _sampling(interpolation, fill, result))
    return result

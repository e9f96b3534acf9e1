"""The recursive Gaussian and its derivatives."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

from numpy.typing import DTypeLike

from imcl import _core
from imcl._call import A, Array, Call, Input
from imcl._host import FLOAT32
from imcl._options import PerAxis, per_axis, without_channels, xyz


def _filter(
    operation: Callable[[_core.Handle, _core._Operands, Any], None],
    call: Call[A],
    sigma: PerAxis,
    order: int | Sequence[int],
    channel_axis: int | None,
    dtype: DTypeLike | None,
    out: Array | None,
    *options: float,
) -> A:
    shape = call.first.shape
    narrows = call.lacks_fp64
    result = call.write(out, shape, FLOAT32, dtype, channel_axis=channel_axis, narrows=narrows)
    axes = len(shape) - (channel_axis is not None)
    sigmas = xyz(per_axis("sigma", sigma, axes, float), 0.0)
    orders = xyz(per_axis("order", order, axes, operator.index), 0)
    call.run(operation, (sigmas, orders, *options))
    return result


def _begin(array: A, spacing: PerAxis | None, channel_axis: int | None, *others: Any) -> Call[A]:
    call = Call(array, *others)
    narrows = call.lacks_fp64
    call.read("array", call.first, spacing=spacing, channel_axis=channel_axis, narrows=narrows)
    return call


def gaussian(
    array: A,
    sigma: PerAxis,
    order: int | Sequence[int] = 0,
    spacing: PerAxis | None = None,
    *,
    channel_axis: int | None = None,
    per_sample: bool = False,
    across_scale: bool = False,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> A:
    """Smooths, or takes a derivative, in float32. Each line's end values continue for ever.

    A NaN or an infinity raises NotFiniteError: here or, with a result on the device, from the next
    call that waits. `gaussian_masked` leaves them out instead.

    sigma         in the units of the spacing; 0 skips an axis
    order         of the derivative along each axis: 0, 1 or 2
    channel_axis  an axis whose entries are filtered apart, and which sigma, order and spacing omit
    per_sample    derivatives are per sample, instead of per unit of spacing
    across_scale  derivatives are multiplied by sigma to their order
    dtype         float32 by default. Integers round and saturate.
    """
    call = _begin(array, spacing, channel_axis, out)
    options = per_sample, across_scale
    return _filter(_core.gaussian, call, sigma, order, channel_axis, dtype, out, *options)


def gradient_magnitude(
    array: A,
    sigma: PerAxis,
    *,
    spacing: PerAxis | None = None,
    channel_axis: int | None = None,
    per_sample: bool = False,
    across_scale: bool = False,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> A:
    """The root of the summed squares of the first derivatives. The options are `gaussian`'s."""
    call = _begin(array, spacing, channel_axis, out)
    options = per_sample, across_scale
    return _filter(_core.gradient_magnitude, call, sigma, 0, channel_axis, dtype, out, *options)


def laplacian(
    array: A,
    sigma: PerAxis,
    *,
    spacing: PerAxis | None = None,
    channel_axis: int | None = None,
    per_sample: bool = False,
    across_scale: bool = False,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> A:
    """The sum of the second derivatives. The options are `gaussian`'s."""
    call = _begin(array, spacing, channel_axis, out)
    options = per_sample, across_scale
    return _filter(_core.laplacian, call, sigma, 0, channel_axis, dtype, out, *options)


def gaussian_masked(
    array: A,
    sigma: PerAxis,
    mask: Input | None = None,
    *,
    spacing: PerAxis | None = None,
    channel_axis: int | None = None,
    fill_only: bool = False,
    least_weight: float = 0.01,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> A:
    """Smooths with only the samples that are finite, and not zero in `mask`.

    The others are filled in where the smoothed weight is above `least_weight`, by default up to
    about 2 sigma into a gap. Further in they are NaN, or 0 in an integer type. With `fill_only`,
    the samples that count stay as they are. `mask` has no channels.
    """
    call = _begin(array, spacing, channel_axis, mask, out)
    call.read_optional("mask", mask, without_channels(call.first.shape, channel_axis))
    options = False, False, fill_only, least_weight
    return _filter(_core.gaussian_masked, call, sigma, 0, channel_axis, dtype, out, *options)


def gaussian_reach(sigma: float) -> float:
    """How many samples away an input still has an effect, for a sigma in samples."""
    return _core.gaussian_reach(sigma)

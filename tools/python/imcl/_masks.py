"""Making, changing and comparing masks. Any non-zero value counts, and results are boolean."""

import math
from typing import Any, NamedTuple

import numpy as np

from imcl import _core
from imcl._call import A, Array, Call, Input
from imcl._errors import ArgumentError
from imcl._host import BOOL, within_32_bits
from imcl._options import PerAxis, neighbours


def _check_bound(bound: float | None, dtype: np.dtype[Any], is_least: bool) -> None:
    """The library takes doubles, which round integers past 2**53."""
    if dtype.kind in "iu" and isinstance(bound, (int, np.integer)):
        whole, limits = int(bound), np.iinfo(dtype)
        if limits.min < whole < limits.max + is_least and float(whole) != whole:
            raise ArgumentError(
                f"the bound {whole} is not exact as a float64; use NumPy's operators"
            )


def threshold(
    array: A,
    above: float | None = None,
    *,
    at_least: float | None = None,
    at_most: float | None = None,
    out: Array | None = None,
) -> A:
    """True where the values are within the given bounds, and False at NaN.

    With no bound, it is True above 0. For float32 the bounds are rounded to that.
    """
    if above is not None and at_least is not None:
        raise ArgumentError("give above or at_least, not both")
    call = Call(array, out)
    source = call.read("array", call.first)
    for given, is_least in (above, False), (at_least, True), (at_most, False):
        _check_bound(given, source.dtype, is_least)
    result = call.write(out, source.shape, BOOL)
    if above is None and at_least is None and at_most is None:
        above = 0
    lower = next(bound for bound in (above, at_least, -math.inf) if bound is not None)
    call.run(_core.threshold, (lower, math.inf if at_most is None else at_most, above is not None))
    return result


def otsu(array: Input) -> float:
    """The value that best parts the finite voxels in two, or NaN if there are none.

    The brighter class is above it. Floats are taken as float32; integers must fit 32 bits.
    """
    values: Any = array
    call = Call(values)
    call.read("array", within_32_bits(call.first), narrows=True)
    level = call.run(_core.otsu, ())
    return math.nan if level is None else level


def _by_ball(kind: int, mask: A, radius: float, spacing: PerAxis | None, out: Array | None) -> A:
    call = Call(mask, out)
    result = call.write(out, call.read("mask", call.first, spacing=spacing).shape, BOOL)
    call.run(_core.morphology, (kind, radius))
    return result


def dilation(
    mask: A, radius: float, spacing: PerAxis | None = None, *, out: Array | None = None
) -> A:
    """Adds the voxels within `radius` of the mask. The cost does not depend on the radius."""
    return _by_ball(_core.DILATION, mask, radius, spacing, out)


def erosion(
    mask: A, radius: float, spacing: PerAxis | None = None, *, out: Array | None = None
) -> A:
    """Removes the voxels within `radius` of a zero voxel. The array's edge erodes nothing."""
    return _by_ball(_core.EROSION, mask, radius, spacing, out)


def opening(
    mask: A, radius: float, spacing: PerAxis | None = None, *, out: Array | None = None
) -> A:
    """An erosion, and then a dilation."""
    return _by_ball(_core.OPENING, mask, radius, spacing, out)


def closing(
    mask: A, radius: float, spacing: PerAxis | None = None, *, out: Array | None = None
) -> A:
    """A dilation, and then an erosion."""
    return _by_ball(_core.CLOSING, mask, radius, spacing, out)


def grow_labels(
    labels: A, distance: float, spacing: PerAxis | None = None, *, out: Array | None = None
) -> A:
    """Gives each zero voxel the nearest label within `distance`, which may be infinite."""
    call = Call(labels, out)
    source = call.read("labels", call.first, spacing=spacing)
    result = call.write(out, source.shape, source.dtype)
    call.run(_core.grow_labels, (distance,))
    return result


def fill_holes(mask: A, *, connectivity: int = 1, out: Array | None = None) -> A:
    """Adds the zero voxels that no path of zeros, of that connectivity, joins to the edge.

    An axis of one voxel has no edge.
    """
    call = Call(mask, out)
    shape = call.read("mask", call.first).shape
    result = call.write(out, shape, BOOL)
    call.run(_core.fill_holes, (neighbours(connectivity, len(shape)),))
    return result


class MaskScores(NamedTuple):
    """The distances are between the masks' surfaces, and infinite if only one mask is empty."""

    voxels: tuple[int, int]
    shared_voxels: int
    dice: float
    hausdorff: float
    hausdorff_95: float
    mean_distance: float


def compare_masks(first: Input, second: Input, spacing: PerAxis | None = None) -> MaskScores:
    """Scores one mask against another. Two empty masks agree fully."""
    model: Any = first
    call = Call(model, second)
    shape = call.read("first", call.first, spacing=spacing).shape
    call.read("second", second, shape, spacing=spacing)
    return MaskScores(*call.run(_core.compare_masks, ()) or ((0, 0), 0, 1.0, 0.0, 0.0, 0.0))

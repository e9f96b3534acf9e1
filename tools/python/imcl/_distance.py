"""The exact Euclidean distance transform."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from imcl import _core
from imcl._call import A, Array, Call
from imcl._host import FLOAT32, INT32
from imcl._options import PerAxis, axis_index


def write_sites(call: Call[A], out: Any, shape: tuple[int, ...], dtype: DTypeLike | None) -> A:
    """Adds the output for the nearest sites, laid out as `np.indices`."""
    shape = (len(shape), *shape)
    return call.write(
        out, shape, INT32, dtype, name="indices", channel_axis=0, reverses_channels=True
    )


def distance(
    mask: A,
    spacing: PerAxis | None = None,
    *,
    invert: bool = False,
    signed: bool = False,
    squared: bool = False,
    per_label: bool = False,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> A:
    """Each non-zero voxel's distance to the nearest zero voxel, or infinity if there is none.

    invert     the zero voxels are the object
    signed     outside the object, the distance to it; inside, minus the usual distance
    squared    give the squares, with their sign
    per_label  the distance to the nearest voxel of another value
    dtype      float32, the default, or float64 on a device with fp64
    """
    call = Call(mask, out)
    shape = call.read("mask", call.first, spacing=spacing).shape
    result = call.write(out, shape, FLOAT32, dtype)
    call.run(_core.distance, (invert, squared, signed, per_label))
    return result


def nearest_sites(
    mask: A,
    spacing: PerAxis | None = None,
    *,
    invert: bool = False,
    signed: bool = False,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> A:
    """The indices of each voxel's nearest zero voxel, or -1, in the shape (ndim, *mask.shape).

    With `signed`, they are those of the nearest voxel of the other kind. `dtype` is int16, int64
    or, by default, int32.
    """
    call = Call(mask, out)
    shape = call.read("mask", call.first, spacing=spacing).shape
    call.skip()
    result = write_sites(call, out, shape, dtype)
    call.run(_core.distance, (invert, False, signed, False))
    return result


def distance_pass(
    squares: A, axis: int, spacing: PerAxis | None = None, *, out: Array | None = None
) -> A:
    """One pass of the transform: the least, along `axis`, of a value plus the way there squared.

    From 0 at the sites and infinity elsewhere, a pass along each axis gives the squared distances.
    `squares` is float32 or float64, and neither negative nor NaN. Without fp64 it computes in
    float32.
    """
    call = Call(squares, out)
    narrows = call.lacks_fp64
    shape = call.read("squares", call.first, spacing=spacing, narrows=narrows).shape
    result = call.write(out, shape, np.dtype(call.first.dtype.type), narrows=narrows)
    call.run(_core.distance_pass, (len(shape) - 1 - axis_index("axis", axis, len(shape)),))
    return result

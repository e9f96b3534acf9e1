"""Changing the pixel type."""

from numpy.typing import DTypeLike

from imcl import _core
from imcl._call import A, Array, begin_copy


def convert(array: A, dtype: DTypeLike | None = None, *, out: Array | None = None) -> A:
    """Copies an array of up to four axes, to `dtype` or into `out`.

    Unlike `astype`, it rounds to the nearest, ties to even, and saturates. NaN becomes 0 in an
    integer type. Converting to or from float64 needs a device with fp64.
    """
    call, result = begin_copy(array, dtype, out)
    call.run(_core.convert, ())
    return result

"""Changing the pixel type."""

from numpy.typing import DTypeLike

from imcl import _core
from imcl._call import A, Array, begin_copy


def convert(array: A, dtype: DTypeLike | None = None, *, out: Array | None = None) -> A:
    """Copies an array of up to four axes, to `dtype` or into `out`.

    Unlike `astype`, it rounds to the nearest, ties to even, and saturates. NaN becomes 0 in an
    integer type. Without fp64, float64 can only become float32, by way of the host.
    """
    call, result = begin_copy(array, dtype, out)
    call.run(_core.convert, ())
    return result

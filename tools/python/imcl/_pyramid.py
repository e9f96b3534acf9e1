"""The steps of Gaussian and Laplacian pyramids, with OpenCV's taps and borders."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import DTypeLike

from imcl import _core
from imcl._call import A, Array, Call, Input
from imcl._errors import ArgumentError
from imcl._host import FLOAT32


def _read_fine(call: Call[A]) -> tuple[tuple[int, ...], int | None]:
    """Gives the shape of the next coarser level, and the axis of the channels."""
    shape: tuple[int, ...] = call.first.shape
    if len(shape) not in (2, 3):
        raise ArgumentError(
            f"fine has the shape {shape}; it needs rows, columns and perhaps channels"
        )
    channel_axis = 2 if len(shape) == 3 else None
    call.read("fine", call.first, channel_axis=channel_axis, narrows=True)
    return ((shape[0] + 1) // 2, (shape[1] + 1) // 2, *shape[2:]), channel_axis


def pyramid_levels(shape: Sequence[int]) -> int:
    """The levels of a whole pyramid over a picture of this shape, the picture included."""
    return _core.pyramid_levels(shape[0], shape[1])


def pyramid_reduce(fine: A, *, dtype: DTypeLike | None = None, out: Array | None = None) -> A:
    """The next coarser level, of half the rows and columns, rounded up.

    Levels are (rows, columns) or (rows, columns, channels), of uint8, uint16, int16 or floats.
    Values are not scaled between types. Results are float32 by default.
    """
    call = Call(fine, out)
    shape, channel_axis = _read_fine(call)
    result = call.write(out, shape, FLOAT32, dtype, channel_axis=channel_axis, narrows=True)
    call.run(_core.pyramid_reduce, ())
    return result


def _expand(fine: A, coarse: Input, adds: bool, dtype: DTypeLike | None, out: Any) -> A:
    call = Call(fine, coarse, out)
    shape, axis = _read_fine(call)
    call.read("coarse", coarse, shape, channel_axis=axis, narrows=True)
    result = call.write(out, call.first.shape, FLOAT32, dtype, channel_axis=axis, narrows=True)
    call.run(_core.pyramid_expand, (adds,))
    return result


def pyramid_expand_add(
    fine: A, coarse: Input, *, dtype: DTypeLike | None = None, out: Array | None = None
) -> A:
    """fine + expand(coarse), which rebuilds a level from its Laplacian."""
    return _expand(fine, coarse, True, dtype, out)


def pyramid_expand_subtract(
    fine: A, coarse: Input, *, dtype: DTypeLike | None = None, out: Array | None = None
) -> A:
    """fine - expand(coarse), which is a level's Laplacian."""
    return _expand(fine, coarse, False, dtype, out)

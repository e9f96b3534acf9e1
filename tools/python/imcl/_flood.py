"""Flooding an array as a relief: its peaks, and the basins around seeds."""

from imcl import _core
from imcl._call import A, Array, Call, Input
from imcl._host import BOOL, within_32_bits
from imcl._options import neighbours


def local_maxima(
    relief: A,
    prominence: float = 0,
    mask: Input | None = None,
    *,
    connectivity: int | None = None,
    invert: bool = False,
    out: Array | None = None,
) -> A:
    """Marks each peak from which every way to a higher voxel falls by more than `prominence`.

    The voxels around a peak that lie within the prominence of it are marked too. Floats are taken
    as float32, and integers must fit 32 bits. A NaN counts as outside the mask.

    connectivity  by default all neighbours
    invert        find the minima
    """
    call = Call(relief, mask, out)
    shape = call.read("relief", within_32_bits(call.first), narrows=True).shape
    call.read_optional("mask", mask, shape)
    result = call.write(out, shape, BOOL)
    count = _core.ALL_NEIGHBOURS if connectivity is None else neighbours(connectivity, len(shape))
    call.run(_core.local_maxima, (count, prominence, invert))
    return result


def watershed(
    relief: A,
    seeds: Input,
    mask: Input | None = None,
    *,
    connectivity: int = 1,
    invert: bool = False,
    out: Array | None = None,
) -> A:
    """Gives each voxel the label of the seed whose rising water reaches it first, or 0.

    The relief is as for `local_maxima`. The result has the seeds' type.

    invert  flood from the highest values down, as suits a distance map
    """
    call = Call(relief, seeds, mask, out)
    shape = call.read("relief", within_32_bits(call.first), narrows=True).shape
    dtype = call.read("seeds", seeds, shape).dtype
    call.read_optional("mask", mask, shape)
    result = call.write(out, shape, dtype)
    call.run(_core.watershed, (neighbours(connectivity, len(shape)), invert))
    return result

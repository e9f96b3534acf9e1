"""Checking chunked arrays, and cutting them in other ways."""

import itertools
import math
from typing import Any, TypeAlias

import dask.array as da

from imcl._errors import ArgumentError
from imcl._host import pixel_type

Chunks: TypeAlias = tuple[tuple[int, ...], ...]


def as_chunked(name: str, value: Any) -> Any:
    """A Dask array without empty chunks. Zarr and HDF5 arrays keep their own chunks."""
    array = value
    if not isinstance(value, da.Array):
        # Under a name of its own, or a store that was rewritten would give its old results.
        array = da.from_array(value, getattr(value, "chunks", None) or "auto", name=False)
    pixel_type(name, array.dtype)
    if not 1 <= array.ndim <= 3:
        raise ArgumentError(f"{name} has {array.ndim} axes; imcl.dask takes one to three axes")
    if math.isnan(array.size):
        raise ArgumentError(f"{name} has chunks of unknown size; call its compute_chunk_sizes()")
    if array.size == 0:
        raise ArgumentError(f"{name} is empty: its shape is {array.shape}")
    return array.rechunk(tuple(tuple(filter(None, sizes)) for sizes in array.chunks))


def rechunked(array: Any, chunks: Chunks) -> da.Array:
    """Left to itself, Dask may go by way of chunks that are larger than either kind."""
    voxels = max(math.prod(map(max, own)) for own in (array.chunks, chunks))
    result: da.Array = array.rechunk(chunks, block_size_limit=voxels * array.dtype.itemsize)
    return result


def origins(chunks: Chunks) -> dict[tuple[int, ...], tuple[int, ...]]:
    """Where the chunk of each index starts, in raster order."""
    indices = itertools.product(*(range(len(sizes)) for sizes in chunks))
    starts = itertools.product(*([0, *itertools.accumulate(sizes[:-1])] for sizes in chunks))
    return dict(zip(indices, starts, strict=True))


def _split(sizes: tuple[int, ...], most: int) -> tuple[int, ...]:
    pieces = [(size, -(-size // most)) for size in sizes]
    return tuple((size + i) // count for size, count in pieces for i in range(count))


def whole_lines(chunks: Chunks, axis: int) -> Chunks:
    """Chunks of no more voxels, or of one line, that span `axis`.

    The other axes keep their cuts and get more, so each new chunk comes from one row of old ones.
    """
    sides = [max(sizes) for sizes in chunks]
    voxels = math.prod(sides)
    sides[axis] = sum(chunks[axis])
    others = [i for i in range(len(chunks)) if i != axis]
    while math.prod(sides) > max(voxels, sides[axis]):
        widest = max(others, key=sides.__getitem__)
        sides[widest] = (sides[widest] + 1) // 2
    return tuple(
        (sides[i],) if i == axis else _split(sizes, sides[i]) for i, sizes in enumerate(chunks)
    )

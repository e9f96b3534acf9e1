"""The distance transform, one axis at a time."""

from typing import Any

import dask.array as da
import numpy as np
from numpy.typing import DTypeLike, NDArray

from imcl._distance import distance_pass
from imcl._errors import ArgumentError
from imcl._options import PerAxis, per_axis
from imcl.dask._chunks import as_chunked, rechunked, whole_lines
from imcl.dask._worker import worker_context


def _pass_over_lines(
    block: NDArray[Any],
    axis: int,
    spacing: tuple[float, ...],
    kind: np.dtype[Any],
    is_first: bool,
    is_last: bool,
) -> NDArray[Any]:
    squares = np.where(block, kind.type(np.inf), kind.type(0)) if is_first else block
    with worker_context():
        result = distance_pass(squares, axis, spacing)
    return np.sqrt(result, out=result) if is_last else result


def distance_transform_edt(
    input: Any, sampling: PerAxis | None = None, *, dtype: DTypeLike = np.float64
) -> da.Array:
    """Each non-zero voxel's exact distance to the nearest zero, however far that is.

    The result has the input's chunks. `dtype` is float64, or float32, which moves half the bytes.
    A worker without fp64 computes in float32.
    """
    array = as_chunked("input", input)
    kind = np.dtype(dtype)
    if kind not in (np.float32, np.float64):
        raise ArgumentError(f"dtype is {kind}; it must be float32 or float64")
    steps = per_axis("sampling", 1 if sampling is None else sampling, array.ndim, float)
    spacing = tuple(map(abs, steps))
    chunks = array.chunks
    # Axes that are whole already go last, where the chunks are the result's.
    axes = sorted(range(array.ndim), key=lambda axis: len(chunks[axis]) == 1)
    for axis in axes:
        array = rechunked(array, whole_lines(chunks, axis)).map_blocks(
            _pass_over_lines,
            axis,
            spacing,
            kind,
            axis == axes[0],
            axis == axes[-1],
            meta=np.empty((0,) * array.ndim, kind),
        )
    return rechunked(array, chunks)

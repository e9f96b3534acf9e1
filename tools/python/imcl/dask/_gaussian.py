"""The Gaussian: with overlap where it reaches little, and otherwise along whole lines."""

import math
import operator
from collections.abc import Sequence
from typing import Any

import dask.array as da
import numpy as np
from numpy.typing import NDArray

from imcl import _gaussian
from imcl._errors import ArgumentError
from imcl._options import PerAxis, check_spacing, per_axis
from imcl.dask._chunks import as_chunked, rechunked, whole_lines
from imcl.dask._worker import worker_context

# An overlap of this share of a chunk on each side makes a 3D chunk 3.4 times as large.
_MOST_OVERLAP = 1 / 4


def _filter_block(block: NDArray[Any], **options: Any) -> NDArray[Any]:
    with worker_context():
        return _gaussian.gaussian(block, **options)


def gaussian(
    array: Any,
    sigma: PerAxis,
    order: int | Sequence[int] = 0,
    spacing: PerAxis | None = None,
    *,
    per_sample: bool = False,
    across_scale: bool = False,
) -> da.Array:
    """`imcl.gaussian`, as float32 in the input's chunks."""
    array = as_chunked("array", array)
    chunks, every = array.chunks, range(array.ndim)
    sigmas = per_axis("sigma", sigma, array.ndim, float)
    orders = per_axis("order", order, array.ndim, operator.index)
    steps = per_axis("spacing", 1 if spacing is None else spacing, array.ndim, float)
    check_spacing("spacing", steps)
    if not all(width >= 0 for width in sigmas):
        raise ArgumentError(f"sigma is {sigmas}; it must be at least 0")

    def along(axes: Sequence[int]) -> dict[str, Any]:
        return {
            "sigma": [sigmas[i] if i in axes else 0 for i in every],
            "order": [orders[i] if i in axes else 0 for i in every],
            "spacing": steps,
            "per_sample": per_sample,
            "across_scale": across_scale,
            "meta": np.empty((0,) * array.ndim, np.float32),
        }

    reach = [
        _gaussian.gaussian_reach(sigmas[i] / steps[i]) if sigmas[i] and len(chunks[i]) > 1 else 0
        for i in every
    ]
    far = [i for i in every if reach[i] > _MOST_OVERLAP * max(chunks[i])]
    near = [i for i in every if i not in far]
    if not far or any(sigmas[i] or orders[i] for i in near):
        depth = {i: math.ceil(reach[i]) if i in near else 0 for i in every}
        array = array.map_overlap(_filter_block, depth=depth, boundary="none", **along(near))
    for axis in far:
        array = rechunked(array, whole_lines(chunks, axis)).map_blocks(
            _filter_block, **along([axis])
        )
    return rechunked(array, chunks)

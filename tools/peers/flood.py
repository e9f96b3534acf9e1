"""The peers of the watershed and the local maxima."""

from typing import Any

import numpy as np
from peer import Call, Case, Peer, finished_on_gpu

HALF, SEEDS_APART, PROMINENCE = 1 << 15, 32, 2000  # as in tools/cl-bench/cases/flood.c


def watershed_with_skimage(case: Case) -> Call:
    from skimage import segmentation

    seeds = np.zeros(case.picture.shape, "i4")
    lattice = seeds[(slice(None, None, SEEDS_APART),) * seeds.ndim]
    lattice[...] = np.arange(1, lattice.size + 1).reshape(lattice.shape)
    mask = case.picture < HALF if case.variant == "masked" else None
    watershed: Any = segmentation.watershed
    return lambda: watershed(case.picture, seeds, mask=mask)


def maxima_with_skimage(case: Case) -> Call:
    from skimage import morphology

    library: Any = morphology
    if case.variant == "prominent":
        return lambda: library.h_maxima(case.picture, PROMINENCE)
    return lambda: library.local_maxima(case.picture)


def maxima_with_cupy(case: Case) -> Call | None:
    """The voxels with no higher neighbour, less the plateaus on which some voxel has one."""
    import cupy
    from cupyx.scipy import ndimage

    values = cupy.asarray(case.picture)

    def call() -> object:
        is_top = values == ndimage.maximum_filter(values, 3)
        plateaus, count = ndimage.label(is_top, np.ones((3,) * values.ndim))
        leaks = is_top & (values == ndimage.maximum_filter(values * ~is_top, 3))
        stays = cupy.arange(count + 1) > 0
        stays[plateaus[leaks]] = False
        return stays[plateaus]

    return None if case.variant == "prominent" else finished_on_gpu(call)


WATERSHED_PEERS = [Peer("scikit-image", False, watershed_with_skimage)]
MAXIMA_PEERS = [
    Peer("CuPy", True, maxima_with_cupy),
    Peer("scikit-image", False, maxima_with_skimage),
]

"""The peers of thresholds, morphology and comparing: the same jobs, composed from ndimage."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from peer import Call, Case, Peer, finished_on_gpu

Job = Callable[[Any, Any, Case], Call]


def threshold(_: Any, arrays: Any, case: Case) -> Call:
    values = arrays.asarray(case.picture)

    def otsu() -> object:
        counts = arrays.bincount(values.ravel()).astype("f8")
        dark, sums = counts.cumsum(), (counts * arrays.arange(counts.size)).cumsum()
        between = (sums[-1] * dark - sums * dark[-1]) ** 2 / (dark * (dark[-1] - dark)).clip(1)
        return int(between.argmax())

    return otsu if case.variant == "otsu" else lambda: (values > 1000) & (values <= 5000)


def morphology(ndimage: Any, arrays: Any, case: Case) -> Call:
    """Through the distance transform, which beats a footprint for all but the least radii."""
    mask = arrays.asarray(case.picture)
    name, digits = re.findall(r"(\D+)(\d*)", case.variant)[0]
    radius, distance = int(digits or 0), ndimage.distance_transform_edt

    def grow() -> object:
        distances, sites = distance(mask == 0, return_indices=True)
        return mask[tuple(sites)] * (distances <= radius)

    def fill() -> object:
        labels, count = ndimage.label(mask == 0)
        is_kept = arrays.ones(count + 1, bool)
        for axis in range(mask.ndim):
            is_kept[labels.take(arrays.array([0, -1]), axis)] = False
        is_kept[0] = True
        return is_kept[labels]

    calls: dict[str, Call] = {
        "dilate": lambda: distance(mask == 0) <= radius,
        "erode": lambda: distance(mask) > radius,
        "open": lambda: distance(distance(mask) <= radius) <= radius,
        "grow": grow,
        "fill": fill,
    }
    return calls[name]


def compare(ndimage: Any, arrays: Any, case: Case) -> Call:
    masks = [arrays.asarray(each != 0) for each in (case.picture, case.picture[..., ::-1])]

    def call() -> object:
        a, b = (mask & ~ndimage.binary_erosion(mask) for mask in masks)
        apart = [ndimage.distance_transform_edt(~to)[start] for start, to in ((a, b), (b, a))]
        counts = [int(mask.sum()) for mask in (*masks, masks[0] & masks[1])]
        return counts, [(each.max(), each.sum(), arrays.percentile(each, 95)) for each in apart]

    return call


def peers_of(job: Job) -> list[Peer]:
    def with_cupy(case: Case) -> Call:
        import cupy
        from cupyx.scipy import ndimage

        return finished_on_gpu(job(ndimage, cupy, case))

    def with_scipy(case: Case) -> Call:
        from scipy import ndimage

        return job(ndimage, np, case)

    return [Peer("CuPy", True, with_cupy), Peer("SciPy", False, with_scipy)]

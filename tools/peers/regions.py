"""The peers of statistics, selection and outlines. They label the picture, and draw scores."""

from typing import Any

import numpy as np
from peer import Call, Case, Peer, finished_on_gpu

LARGEST, LEAST_VOXELS = 100, 1000  # as in tools/cl-bench/cases/regions.c


def labels_of(case: Case) -> Any:
    from scipy import ndimage

    return ndimage.label(case.picture)[0]


def scores_for(case: Case) -> Any:
    return np.random.default_rng(0).random(case.picture.shape, "f4")


def sums_with(arrays: Any, case: Case) -> Call | None:
    if case.variant != "sum":
        return None
    labels, scores = (arrays.asarray(each).ravel() for each in (labels_of(case), scores_for(case)))
    return lambda: (arrays.bincount(labels), arrays.bincount(labels, scores))


def selection_with(arrays: Any, case: Case) -> Call:
    labels = arrays.asarray(labels_of(case))

    def call() -> object:
        sizes = arrays.bincount(labels.ravel())
        sizes[0] = 0
        least = arrays.sort(sizes)[-LARGEST:][0] if case.variant == "largest" else LEAST_VOXELS
        stays = sizes >= least
        return (stays.cumsum() * stays).astype("i4")[labels]

    return call


def sums_with_cupy(case: Case) -> Call | None:
    import cupy

    call = sums_with(cupy, case)
    return finished_on_gpu(call) if call else None


def selection_with_cupy(case: Case) -> Call:
    import cupy

    return finished_on_gpu(selection_with(cupy, case))


def itk_image(array: Any) -> Any:
    import SimpleITK

    return SimpleITK.GetImageFromArray(array)


def statistics_with_itk(case: Case) -> Call | None:
    """Every measure but the centroid, whatever the variant."""
    import SimpleITK

    if case.picture.ndim == 1:
        return None
    labels, scores = itk_image(labels_of(case).astype("u4")), itk_image(scores_for(case))
    make_filter: Any = SimpleITK.LabelStatisticsImageFilter
    measurer = make_filter()
    measurer.UseHistogramsOff()
    return lambda: measurer.Execute(scores, labels)


def selection_with_itk(case: Case) -> Call | None:
    import SimpleITK

    if case.picture.ndim == 1 or case.variant == "largest":
        return None
    labels = itk_image(labels_of(case).astype("u4"))
    relabel: Any = SimpleITK.RelabelComponent
    return lambda: relabel(labels, LEAST_VOXELS, sortByObjectSize=False)


def outlines_with_skimage(case: Case) -> Call:
    """Of the mask as a whole, which is less than a polygon for each label."""
    from skimage import measure

    find_contours: Any = measure.find_contours
    return lambda: find_contours(case.picture, 0.5)


def outlines_with_opencv(case: Case) -> Call:
    import cv2

    return lambda: cv2.findContours(case.picture, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)


OUTLINES_PEERS = [
    Peer("scikit-image", False, outlines_with_skimage),
    Peer("OpenCV", False, outlines_with_opencv),
]
STATISTICS_PEERS = [
    Peer("CuPy", True, sums_with_cupy),
    Peer("NumPy", False, lambda case: sums_with(np, case)),
    Peer("ITK", False, statistics_with_itk),
]
SELECTION_PEERS = [
    Peer("CuPy", True, selection_with_cupy),
    Peer("NumPy", False, lambda case: selection_with(np, case)),
    Peer("ITK", False, selection_with_itk),
]

"""The peers of the distance transform, each with f32 results where it offers them."""

import ctypes
import os
from collections.abc import Callable
from functools import partial
from typing import Any

import npp
from peer import Call, Case, Peer, finished_on_gpu


def scipy_style(transform: Callable[..., Any], mask: Any, case: Case) -> Call:
    if case.variant == "signed":
        outside = mask == 0
        return lambda: transform(outside) - transform(mask)
    if case.variant == "per-label":
        labels = range(1, int(mask.max()) + 1)
        return lambda: sum(transform(mask == label) for label in labels)
    sampling = case.spacing if case.variant == "spacing" else None
    return lambda: transform(mask, sampling, return_indices=case.variant == "nearest")


def is_plain_2d(case: Case) -> bool:
    return case.picture.ndim == 2 and case.variant not in (
        "spacing",
        "nearest",
        "signed",
        "per-label",
    )


def with_cupy(case: Case) -> Call | None:
    import cupy
    from cupyx.scipy.ndimage import distance_transform_edt

    if case.picture.ndim == 1:
        return None
    transform = partial(distance_transform_edt, float64_distances=False)
    if case.is_from_host:
        return lambda: transform(cupy.asarray(case.picture)).get()
    return finished_on_gpu(scipy_style(transform, cupy.asarray(case.picture), case))


def with_npp(case: Case) -> Call | None:
    import cupy

    if (
        not is_plain_2d(case)
        or case.is_from_host
        or not 64 <= min(case.picture.shape) <= max(case.picture.shape) < 2**15
    ):
        return None
    library, context = npp.filters(), npp.stream_context()
    size, needed = npp.Size(*case.picture.shape[::-1]), ctypes.c_size_t()
    npp.check(library.nppiDistanceTransformPBAGetBufferSize(size, ctypes.byref(needed)))
    mask, scratch = cupy.asarray(case.picture), cupy.empty(needed.value, "u1")
    result = cupy.empty(mask.shape, "f4")

    def call() -> None:
        site_values, unused_outputs = (0, 0), (None, 0) * 3
        status = library.nppiDistanceTransformPBA_8u32f_C1R_Ctx(
            npp.pointer(mask),
            mask.strides[0],
            *site_values,
            *unused_outputs,
            npp.pointer(result),
            result.strides[0],
            size,
            npp.pointer(scratch),
            context,
        )
        npp.check(status)

    return finished_on_gpu(call)


def with_scipy(case: Case) -> Call:
    from scipy.ndimage import distance_transform_edt

    return scipy_style(distance_transform_edt, case.picture, case)


def with_itk(case: Case) -> Call | None:
    """Maurer's filter, ITK's exact one. It is always signed, and measures to the object's edge."""
    import SimpleITK

    if case.picture.ndim == 1 or case.variant in ("nearest", "per-label"):
        return None
    image: Any = SimpleITK.GetImageFromArray((case.picture == 0).astype("u1"))
    image.SetSpacing(case.spacing[::-1])
    maurer: Any = SimpleITK.SignedMaurerDistanceMap
    return lambda: maurer(image, squaredDistance=False, useImageSpacing=True)


def with_edt(case: Case) -> Call | None:
    import edt

    if case.variant == "nearest":
        return None
    transform = edt.sdf if case.variant == "signed" else edt.edt
    spacing = case.spacing if case.picture.ndim > 1 else case.spacing[0]
    return lambda: transform(case.picture, anisotropy=spacing, parallel=os.cpu_count())


def with_opencv(case: Case) -> Call | None:
    import cv2

    if not is_plain_2d(case):
        return None
    return lambda: cv2.distanceTransform(case.picture, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)


PEERS = [
    Peer("CuPy", True, with_cupy),
    Peer("NPP", True, with_npp),
    Peer("SciPy", False, with_scipy),
    Peer("ITK", False, with_itk),
    Peer("edt", False, with_edt),
    Peer("OpenCV", False, with_opencv),
]

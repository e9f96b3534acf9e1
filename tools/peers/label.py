"""The peers of labelling, each with 32-bit labels. None is timed by value."""

import ctypes
from typing import Any

import npp
import numpy as np
from peer import Call, Case, Peer, finished_on_gpu


def scipy_style(ndimage: Any, arrays: Any, case: Case) -> Call | None:
    if case.variant == "by-value":
        return None
    mask = arrays.asarray(case.picture)
    labels = arrays.empty(mask.shape, "i4")
    structure = np.ones((3,) * mask.ndim, bool) if case.variant == "diagonal" else None
    return lambda: ndimage.label(mask, structure, output=labels)


def is_plain_2d(case: Case) -> bool:
    return case.picture.ndim == 2 and case.variant != "by-value"


def with_cupy(case: Case) -> Call | None:
    import cupy
    from cupyx.scipy import ndimage

    call = scipy_style(ndimage, cupy, case)
    return finished_on_gpu(call) if call else None


def with_npp(case: Case) -> Call | None:
    """Union-find and then compression, to get 1..N. It labels the background's regions too."""
    import cupy

    if not is_plain_2d(case) or min(case.picture.shape) < 64:
        return None
    library, context = npp.filters(), npp.stream_context()
    size, pixels = npp.Size(*case.picture.shape[::-1]), case.picture.size
    needed, count = (ctypes.c_size_t(), ctypes.c_size_t()), ctypes.c_int()
    npp.check(library.nppiLabelMarkersUFGetBufferSize_32u_C1R(size, ctypes.byref(needed[0])))
    npp.check(
        library.nppiCompressMarkerLabelsGetBufferSize_32u_C1R(pixels, ctypes.byref(needed[1]))
    )
    mask, labels = cupy.asarray(case.picture), cupy.empty(case.picture.shape, "u4")
    scratch = cupy.empty(max(each.value for each in needed), "u1")
    norm = 0 if case.variant == "diagonal" else 1  # nppiNormInf, nppiNormL1

    def call() -> None:
        source = npp.pointer(mask), mask.strides[0]
        target = npp.pointer(labels), labels.strides[0], size
        rest = npp.pointer(scratch), context
        npp.check(library.nppiLabelMarkersUF_8u32u_C1R_Ctx(*source, *target, norm, *rest))
        compress = library.nppiCompressMarkerLabelsUF_32u_C1IR_Ctx
        npp.check(compress(*target, pixels, ctypes.byref(count), *rest))

    return finished_on_gpu(call)


def with_scipy(case: Case) -> Call | None:
    from scipy import ndimage

    return scipy_style(ndimage, np, case)


def with_itk(case: Case) -> Call | None:
    import SimpleITK

    if case.picture.ndim == 1 or case.variant == "by-value":
        return None
    image: Any = SimpleITK.GetImageFromArray(case.picture)
    label: Any = SimpleITK.ConnectedComponent
    return lambda: label(image, case.variant == "diagonal")


def with_opencv(case: Case) -> Call | None:
    import cv2

    if not is_plain_2d(case):
        return None
    labels = np.empty(case.picture.shape, "i4")
    connectivity = 8 if case.variant == "diagonal" else 4
    return lambda: cv2.connectedComponents(case.picture, labels, connectivity)


PEERS = [
    Peer("CuPy", True, with_cupy),
    Peer("NPP", True, with_npp),
    Peer("SciPy", False, with_scipy),
    Peer("ITK", False, with_itk),
    Peer("OpenCV", False, with_opencv),
]

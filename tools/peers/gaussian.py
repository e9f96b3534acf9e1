"""The peers of the Gaussian, on f32. All but ITK convolve with a kernel cut at 4 sigma."""

from collections.abc import Callable
from typing import Any

import npp
import numpy as np
from peer import Call, Case, Peer, finished_on_gpu

REPLICATE_BORDER = 2


def request_of(case: Case) -> tuple[str, float]:
    """The axis or the sum to take, or "", and the sigma."""
    kind, sigma = case.variant.split("sigma")
    return kind.rstrip("-"), float(sigma)


def scipy_style(ndimage: Any, arrays: Any, case: Case) -> Call:
    kind, sigma = request_of(case)
    image = arrays.asarray(case.picture).astype("f4")
    options = {"output": arrays.empty_like(image), "mode": "nearest"}
    if len(kind) == 1:
        axis = image.ndim - 1 - "xyz".index(kind)
        return lambda: ndimage.gaussian_filter1d(image, sigma, axis, **options)
    filters: dict[str, Callable[..., object]] = {
        "": ndimage.gaussian_filter,
        "magnitude": ndimage.gaussian_gradient_magnitude,
        "laplacian": ndimage.gaussian_laplace,
    }
    return lambda: filters[kind](image, sigma, **options)


def with_cupy(case: Case) -> Call:
    import cupy
    from cupyx.scipy import ndimage

    if case.is_from_host:
        image, sigma = case.picture.astype("f4"), request_of(case)[1]
        return lambda: ndimage.gaussian_filter(cupy.asarray(image), sigma, mode="nearest").get()
    return finished_on_gpu(scipy_style(ndimage, cupy, case))


def with_npp(case: Case) -> Call | None:
    import cupy

    kind, sigma = request_of(case)
    if kind or case.is_from_host or case.picture.ndim != 2 or sigma > 16:
        return None
    library, context = npp.filters(), npp.stream_context()
    image = cupy.asarray(case.picture).astype("f4")
    result, size = cupy.empty_like(image), npp.Size(*image.shape[::-1])
    taps = cupy.exp(-0.5 * (cupy.arange(-4 * sigma, 4 * sigma + 1) / sigma) ** 2)
    taps = (taps / taps.sum()).astype("f4")

    def call() -> None:
        source = npp.pointer(image), image.strides[0], size, npp.Size(0, 0)
        target = npp.pointer(result), result.strides[0], size
        smooth = library.nppiFilterGaussAdvancedBorder_32f_C1R_Ctx
        npp.check(smooth(*source, *target, len(taps), npp.pointer(taps), REPLICATE_BORDER, context))

    return finished_on_gpu(call)


def with_scipy(case: Case) -> Call:
    from scipy import ndimage

    return scipy_style(ndimage, np, case)


def with_itk(case: Case) -> Call | None:
    import SimpleITK

    kind, sigma = request_of(case)
    if case.picture.ndim == 1 or min(case.picture.shape) < 4:
        return None
    itk: Any = SimpleITK
    image = itk.GetImageFromArray(case.picture.astype("f4"))
    if len(kind) == 1:
        return lambda: itk.RecursiveGaussian(image, sigma, direction="xyz".index(kind))
    filters = {
        "": itk.SmoothingRecursiveGaussian,
        "magnitude": itk.GradientMagnitudeRecursiveGaussian,
        "laplacian": itk.LaplacianRecursiveGaussian,
    }
    return lambda: filters[kind](image, sigma)


def with_opencv(case: Case) -> Call | None:
    import cv2

    kind, sigma = request_of(case)
    if kind or case.picture.ndim != 2:
        return None
    image = case.picture.astype("f4")
    result = np.empty_like(image)
    return lambda: cv2.GaussianBlur(image, (0, 0), sigma, result, borderType=cv2.BORDER_REPLICATE)


PEERS = [
    Peer("CuPy", True, with_cupy),
    Peer("NPP", True, with_npp),
    Peer("SciPy", False, with_scipy),
    Peer("ITK", False, with_itk),
    Peer("OpenCV", False, with_opencv),
]

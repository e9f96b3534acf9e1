"""SciPy's `distance_transform_edt`."""

from typing import Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from imcl import _core
from imcl._call import A, Array, Call, Input, is_on_device
from imcl._convert import convert
from imcl._distance import distance, nearest_sites, write_sites
from imcl._errors import ArgumentError
from imcl._host import FLOAT64, INT32
from imcl._options import PerAxis, check_spacing, per_axis

_EXACT_IN_FLOAT32 = 2**24


@overload
def distance_transform_edt(input: A, sampling: PerAxis | None = None) -> A: ...
@overload
def distance_transform_edt(
    input: A, sampling: PerAxis | None = None, *, return_indices: Literal[True]
) -> tuple[A, A]: ...
@overload
def distance_transform_edt(
    input: Input,
    sampling: PerAxis | None = None,
    return_distances: bool = True,
    return_indices: bool = False,
    distances: Array | None = None,
    indices: Array | None = None,
) -> Any: ...
def distance_transform_edt(
    input: Any,
    sampling: PerAxis | None = None,
    return_distances: bool = True,
    return_indices: bool = False,
    distances: Any = None,
    indices: Any = None,
) -> Any:
    """`scipy.ndimage.distance_transform_edt`, for up to three axes.

    Distances are float64 and indices int32, on any device. Of equally near zeros it may choose
    another than SciPy. Where there is no zero, distances are infinite and indices -1.
    """
    if not (return_distances or return_indices):
        raise ArgumentError("at least one of return_distances/return_indices must be True")
    mask = _as_mask(input)
    shape = mask.shape
    _check_given("distances", distances, return_distances, shape, FLOAT64)
    _check_given("indices", indices, return_indices, (len(shape), *shape), INT32)
    spacing = None
    if sampling is not None:
        spacing = tuple(map(abs, per_axis("sampling", sampling, len(shape), float)))
        check_spacing("sampling", spacing)

    call = Call(mask, distances, indices)
    call.read("input", mask, spacing=spacing)
    lengths, sites = distances, indices
    if call.lacks_fp64:
        if return_distances and lengths is None:
            lengths = call.new(shape, FLOAT64)
        if return_indices and sites is None:
            sites = call.new((len(shape), *shape), INT32)
        with call.context:
            _transform_without_fp64(mask, spacing or (1.0,) * len(shape), lengths, sites)
    else:
        # With unequal spacing, it takes float64 distances to choose the sites in float64.
        if return_distances or len(set(spacing or ())) > 1:
            lengths = call.write(distances, shape, FLOAT64, name="distances")
        else:
            call.skip()
        if return_indices:
            sites = write_sites(call, indices, shape, None)
        call.run(_core.distance, (False, False, False, False))

    gives_sites = return_indices and indices is None
    if return_distances and distances is None:
        return (lengths, sites) if gives_sites else lengths
    return sites if gives_sites else None


def _as_mask(value: Any) -> Any:
    """As in SciPy, anything with a truth value will do, and a masked array's mask is ignored."""
    mask = value if is_on_device(value) else np.asarray(value)
    if mask.dtype.kind not in "biuf":
        mask = mask.astype(bool)
    return mask if mask.ndim else mask[None]


def _check_given(
    name: str, array: Any, is_wanted: bool, shape: tuple[int, ...], dtype: np.dtype[Any]
) -> None:
    if array is None:
        return
    if not is_wanted:
        raise ArgumentError(f"return_{name} must be True if {name} is supplied")
    if getattr(array, "shape", None) != shape:
        raise ArgumentError(f"{name} array has wrong shape; it needs {shape}")
    if array.dtype.type is not dtype.type:
        raise ArgumentError(f"{name} array must be {dtype}")


def _transform_without_fp64(
    mask: Any, spacing: tuple[float, ...], lengths: Any, sites: Any
) -> None:
    """The device finds integers, squares or sites, and the host takes the roots in float64."""
    squares = None
    if sites is None and len(set(spacing)) == 1:
        whole = distance(mask, squared=True, out=np.empty(mask.shape, np.float32))
        if whole.max(initial=0) < _EXACT_IN_FLOAT32:
            squares = np.multiply(whole, spacing[0] ** 2, dtype=np.float64)
    if squares is None:
        found: Any = np.empty((mask.ndim, *mask.shape), np.int32) if sites is None else sites
        nearest_sites(mask, spacing, out=found)
        if lengths is None:
            return
        squares = _squares_to(found.get() if is_on_device(found) else found, spacing)
    if is_on_device(lengths):
        convert(np.sqrt(squares, out=squares), out=lengths)
    else:
        np.sqrt(squares, out=lengths)


def _squares_to(sites: NDArray[np.int32], spacing: tuple[float, ...]) -> NDArray[np.float64]:
    squares = np.zeros(sites.shape[1:])
    for axis, step in enumerate(spacing):
        own = np.arange(squares.shape[axis]).reshape(-1, *[1] * (squares.ndim - 1 - axis))
        way = np.subtract(sites[axis], own, dtype=np.float64)
        way *= step
        squares += np.square(way, out=way)
    squares[sites[0] < 0] = np.inf
    return squares

"""Arrays in host memory, and the types that the library takes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from imcl._errors import ArgumentError

BOOL = np.dtype(np.bool_)
INT32 = np.dtype(np.int32)
FLOAT32 = np.dtype(np.float32)
FLOAT64 = np.dtype(np.float64)
PIXEL_TYPES = frozenset(np.dtype(letter) for letter in "?bBhHiIlLqQfd")


def as_host(name: str, value: Any) -> NDArray[Any]:
    if type(value) is np.ndarray:
        return value
    if np.ma.is_masked(value):
        raise ArgumentError(f"{name} has masked values, which would count; call its filled() first")
    return np.asarray(value)


def pixel_type(name: str, dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The nearest type that the library takes."""
    if dtype in PIXEL_TYPES:
        return dtype
    if dtype.kind == "f":
        return FLOAT32 if dtype.itemsize <= FLOAT32.itemsize else FLOAT64
    if dtype.kind in "iu":
        return dtype.newbyteorder("=")
    raise TypeError(f"{name} is {dtype}; it must be boolean, integer or floating-point")


def within_32_bits(array: Any) -> Any:
    """Host integers of 64 bits as int32 or uint32, if they fit. Anything else is left as it is."""
    if isinstance(array, np.ndarray) and array.dtype.kind in "iu" and array.itemsize == 8:
        for dtype in (np.int32, np.uint32):
            if np.array_equal(narrowed := array.astype(dtype), array):
                return narrowed
    return array


def check_has_white(name: str, dtype: np.dtype[Any]) -> None:
    if dtype.kind != "f" and not (dtype.kind == "u" and dtype.itemsize <= 2):
        raise TypeError(f"{name} is {dtype}; a picture must be uint8, uint16 or floating-point")

"""Arrays in device memory."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Iterator, Sequence
from types import EllipsisType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from imcl import _core
from imcl._context import Context, current_context
from imcl._errors import ArgumentError
from imcl._host import PIXEL_TYPES, as_host, pixel_type
from imcl._options import axis_index
from imcl._pool import Block

Shape: TypeAlias = tuple[int, ...]
_Part: TypeAlias = int | slice | EllipsisType | None
Index: TypeAlias = _Part | tuple[_Part, ...]

MOST_AXES = 4  # three, and the channels


class DeviceArray:
    """An array that stays on a context's device. Make one with `to_device` or `empty`.

    Integers, slices, None and ... index it as in NumPy, and give views.
    """

    __slots__ = ("__weakref__", "_block", "_offset", "context", "dtype", "shape", "strides")

    def __init__(
        self,
        context: Context,
        block: Block,
        dtype: np.dtype[Any],
        shape: Shape,
        strides: Shape,
        offset: int,
    ) -> None:
        if len(shape) > MOST_AXES:
            raise ArgumentError(f"the shape is {shape}; a device array has at most four axes")
        self.context, self.dtype, self.shape, self.strides = context, dtype, shape, strides
        self._block, self._offset = block, offset

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    @property
    def T(self) -> DeviceArray:
        return self.transpose()

    def __repr__(self) -> str:
        return f"<imcl.DeviceArray {self.shape} {self.dtype} on {self.context.device.name}>"

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array with no axes has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[DeviceArray]:
        return (self[i] for i in range(len(self)))

    def __bool__(self) -> bool:
        return bool(self.get())

    def __eq__(self, other: object) -> bool:
        raise TypeError("a device array has no operators; use imcl.threshold, or its get()")

    __hash__ = object.__hash__

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a device array reaches the host only as a copy")
        return np.asarray(self.get(), dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a device array cannot be pickled; use its get() or its copy()")

    def __getitem__(self, index: Index) -> DeviceArray:
        shape, strides, offset, axis = [], [], self._offset, 0
        for part in _spelled_out(index, self.ndim):
            if part is None:
                shape.append(1)
                strides.append(0)
                continue
            taken = range(self.shape[axis])[part]
            if isinstance(taken, range):
                shape.append(len(taken))
                strides.append(self.strides[axis] * (taken.step if len(taken) > 1 else 1))
            offset += self.strides[axis] * (taken.start if isinstance(taken, range) else taken)
            axis += 1
        return self._view(shape, strides, offset)

    def __setitem__(self, index: Index, values: ArrayLike | DeviceArray) -> None:
        self[index].set(values)

    def transpose(self, axes: Sequence[int] | None = None) -> DeviceArray:
        """A view with the axes in another order, by default reversed."""
        every = range(self.ndim)
        order = every[::-1] if axes is None else [axis_index("axis", i, self.ndim) for i in axes]
        if sorted(order) != list(every):
            raise ArgumentError(f"the axes {axes} are no order of {self.ndim}")
        shape, strides = [self.shape[i] for i in order], [self.strides[i] for i in order]
        return self._view(shape, strides, self._offset)

    def get(self) -> NDArray[Any]:
        """Waits, and copies the values to a new NumPy array."""
        values = np.empty(self.shape, self.dtype)
        self._transfer(self._place(), values)
        return values

    def set(self, values: ArrayLike | DeviceArray) -> None:
        """Overwrites the values. Host values are cast and broadcast as NumPy does."""
        if not isinstance(values, DeviceArray):
            host = as_host("values", values).astype(self.dtype, copy=False)
            self._transfer(np.broadcast_to(host, self.shape), self._place())
        elif (values.shape, values.dtype) == (self.shape, self.dtype):
            self._transfer(values._place(), self._place())
        else:
            raise ArgumentError(f"{values} does not match {self}; imcl.convert changes the type")

    def copy(self) -> DeviceArray:
        """A packed copy on the same device."""
        copied = allocate(self.context, self.shape, self.dtype)
        copied.set(self)
        return copied

    def _view(self, shape: list[int], strides: list[int], offset: int) -> DeviceArray:
        return DeviceArray(
            self.context, self._block, self.dtype, tuple(shape), tuple(strides), offset
        )

    def _place(self) -> _core._Place:
        block, dtype = self._block, self.dtype
        return (
            block.memory,
            dtype.char,
            dtype.itemsize,
            self.shape,
            self.strides,
            self._offset,
            block,
        )

    def _transfer(
        self, source: NDArray[Any] | _core._Place, target: NDArray[Any] | _core._Place
    ) -> None:
        if self.size:
            channels = MOST_AXES - 1 if self.ndim == MOST_AXES else -1
            operands: _core._Operands = [
                (source, channels, None, False),
                (target, channels, None, True),
            ]
            _core.copy(self.context._handle, operands, ())


def _spelled_out(index: Index, axes: int) -> list[int | slice | None]:
    """An index with a part for every axis."""
    parts = list(index) if isinstance(index, tuple) else [index]
    for part in parts:
        is_number = isinstance(part, int | np.integer) and not isinstance(part, bool)
        if not (is_number or isinstance(part, slice | EllipsisType | None)):
            raise IndexError("only integers, slices, None and ... index a device array")
    missing = axes - sum(part is not None and part is not ... for part in parts)
    if missing < 0 or parts.count(...) > 1:
        raise IndexError(f"{index} does not fit an array of {axes} axes")
    at = parts.index(...) if ... in parts else len(parts)
    parts[at : at + 1] = [slice(None)] * missing
    return [part for part in parts if not isinstance(part, EllipsisType)]


def allocate(context: Context, shape: Shape, dtype: np.dtype[Any]) -> DeviceArray:
    if dtype not in PIXEL_TYPES:
        raise TypeError(f"a device array cannot be {dtype}")
    strides: Shape = ()
    size = dtype.itemsize
    for length in reversed(shape):
        strides = (size, *strides)
        size *= length
    return DeviceArray(context, context._pool.take(size or 1), dtype, shape, strides, 0)


def empty(shape: int | Sequence[int], dtype: DTypeLike = np.float32) -> DeviceArray:
    """An array on the current context's device, with unspecified values."""
    sizes = tuple(map(operator.index, shape if isinstance(shape, Iterable) else [shape]))
    if min(sizes, default=0) < 0:
        raise ArgumentError(f"the shape is {sizes}; no size can be negative")
    return allocate(current_context(), sizes, np.dtype(dtype))


def to_device(array: ArrayLike) -> DeviceArray:
    """A copy on the current context's device. float16 becomes float32."""
    host = as_host("array", array)
    copied = allocate(current_context(), host.shape, pixel_type("array", host.dtype))
    copied.set(host)
    return copied

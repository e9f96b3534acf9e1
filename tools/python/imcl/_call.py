"""What every operation does with its arrays: find their context, check them, and pass them on."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from imcl import _core, _opencl
from imcl._context import Context, current_context
from imcl._device_array import DeviceArray, Shape, allocate
from imcl._errors import ArgumentError, OutOfMemoryError
from imcl._host import BOOL, FLOAT32, FLOAT64, PIXEL_TYPES, as_host, pixel_type
from imcl._needs import Measured, Needs, is_measuring
from imcl._opencl import OpenCLArray
from imcl._options import PerAxis, axis_index, per_axis

Array: TypeAlias = NDArray[Any] | DeviceArray | OpenCLArray
Input: TypeAlias = ArrayLike | DeviceArray | OpenCLArray
# A result is of the same kind as the first argument.
A = TypeVar("A", NDArray[Any], DeviceArray, OpenCLArray)
Options = TypeVar("Options")
Result = TypeVar("Result")


def is_on_device(value: object) -> bool:
    kind = type(value)
    return kind is DeviceArray or (kind is not np.ndarray and _opencl.is_array(value))


def as_array(name: str, value: Any) -> Any:
    return value if type(value) is np.ndarray or is_on_device(value) else as_host(name, value)


def _context_of(arrays: tuple[Any, ...]) -> Context:
    foreign = None
    for array in arrays:
        if array is None or type(array) is np.ndarray:
            continue
        if isinstance(array, DeviceArray):
            return array.context
        if foreign is None and _opencl.is_array(array):
            foreign = array
    return current_context() if foreign is None else _opencl.context_for(foreign)


class Call(Generic[A]):
    """One operation. Name its images in the library's order with `read` and `write`, then `run`.

    Where `narrows` is set the library gets float32 in the place of float64.
    """

    __slots__ = (
        "_foreign",
        "_is_empty",
        "_operands",
        "_overwrites",
        "_staged",
        "context",
        "first",
        "lacks_fp64",
    )

    def __init__(self, first: A, *others: Any) -> None:
        self.first = as_array("the array", first)
        self.context = _context_of((first, *others))
        self.lacks_fp64 = not self.context.device.has_fp64
        self._operands: _core._Operands = []
        self._foreign: list[Any] = []
        self._staged: list[tuple[NDArray[Any], NDArray[Any]]] = []
        self._is_empty = self._overwrites = False

    def read(
        self,
        name: str,
        value: Any,
        shape: Shape | None = None,
        *,
        spacing: PerAxis | None = None,
        channel_axis: int | None = None,
        narrows: bool = False,
    ) -> Any:
        """Adds an input, which must have `shape`, and returns it as the library gets it."""
        array = as_array(name, value)
        if shape is not None and array.shape != shape:
            raise ArgumentError(f"{name} has the shape {array.shape}, and needs {shape}")
        dtype = _stand_in(name, array.dtype, narrows)
        if dtype is not array.dtype:
            array = _cast(array, dtype)
        self._add(name, array, channel_axis, spacing, False)
        return array

    def read_optional(self, name: str, value: Any, shape: Shape) -> Any:
        return self.skip() if value is None else self.read(name, value, shape)

    def skip(self) -> None:
        self._operands.append(None)

    def new(self, shape: Shape, dtype: np.dtype[Any]) -> A:
        made: Any
        if type(self.first) is np.ndarray:
            made = np.empty(shape, dtype)
        elif isinstance(self.first, DeviceArray):
            made = allocate(self.context, shape, dtype)
        else:
            made = _opencl.allocate(self.first, shape, dtype)
        result: A = made
        return result

    def write(
        self,
        out: Any,
        shape: Shape,
        default: np.dtype[Any],
        dtype: DTypeLike | None = None,
        *,
        name: str = "out",
        spacing: PerAxis | None = None,
        channel_axis: int | None = None,
        narrows: bool = False,
        reverses_channels: bool = False,
    ) -> A:
        """Adds an output: `out`, or else a new array of `dtype` or the `default`."""
        if out is None:
            out = self.new(shape, default if dtype is None else np.dtype(dtype))
        else:
            _check_output(name, out, shape, dtype)
            self._overwrites = True
        target = out
        if out.dtype is not default and out.dtype == BOOL != default:
            raise TypeError(f"{name} is boolean, and the result is no mask")
        if isinstance(out, np.ndarray):
            target = as_host(name, out)
            written = _stand_in(name, out.dtype, narrows)
            if written is not out.dtype:
                target = np.empty(shape, written)
                self._staged.append((out, target))
        self._add(name, target[::-1] if reverses_channels else target, channel_axis, spacing, True)
        result: A = out
        return result

    def _add(
        self,
        name: str,
        array: Any,
        channel_axis: int | None,
        spacing: PerAxis | None,
        is_written: bool,
    ) -> None:
        shape = array.shape
        axes = len(shape)
        if channel_axis is None:
            channel_axis = -1
        else:
            channel_axis = axis_index("channel_axis", channel_axis, axes)
            axes -= 1
        if axes > 3:
            raise ArgumentError(f"{name} has the shape {shape}; imcl takes at most three axes")
        if 0 in shape:
            self._is_empty = True
        source: NDArray[Any] | _core._Place
        if type(array) is np.ndarray:
            source = array
        elif isinstance(array, DeviceArray):
            if array.context is not self.context:
                raise ArgumentError(f"{name} belongs to another context than the other arrays")
            source = array._place()
        else:
            source = _opencl.place(name, array)
            self._foreign.append(array)
        steps = None if spacing is None else per_axis("spacing", spacing, axes, float)
        self._operands.append((source, channel_axis, steps, is_written))

    def run(
        self,
        operation: Callable[[_core.Handle, _core._Operands, Options], Result],
        options: Options,
    ) -> Result | None:
        """Gives None, and does nothing, if an array is empty."""
        if is_measuring.get():
            handle = self.context._handle
            if self._is_empty:
                raise Measured(Needs(0, 0, 0, 0, 0))
            measured = _core.needs(handle, lambda: operation(handle, self._operands, options))
            raise Measured(Needs(*measured))
        return None if self._is_empty else self._launch(operation, options)

    def _launch(
        self,
        operation: Callable[[_core.Handle, _core._Operands, Options], Result],
        options: Options,
    ) -> Result:
        context = self.context
        if self._foreign:
            _opencl.wait_for(context, self._foreign)
        try:
            result = operation(context._handle, self._operands, options)
        except OutOfMemoryError:
            # The failed attempt may have changed an input that is also the output.
            if not context._pool.clear() or self._overwrites:
                raise
            result = operation(context._handle, self._operands, options)
        if self._foreign:
            _opencl.announce(context, self._foreign)
        for out, staged in self._staged:
            out[...] = staged
        return result


def _stand_in(name: str, dtype: np.dtype[Any], narrows: bool) -> np.dtype[Any]:
    taken = pixel_type(name, dtype)
    return FLOAT32 if narrows and taken == FLOAT64 else taken


def _cast(array: Any, dtype: np.dtype[Any]) -> Any:
    if isinstance(array, np.ndarray):
        return array.astype(dtype)
    if array.dtype not in PIXEL_TYPES:
        return array  # to be refused
    call, result = begin_copy(array, dtype, None)
    if array.size:
        call._launch(_core.convert, ())
    return result


def _check_output(name: str, out: Any, shape: Shape, dtype: DTypeLike | None) -> None:
    if isinstance(out, np.ndarray):
        if not out.flags.writeable:
            raise ArgumentError(f"{name} is read-only")
    elif not is_on_device(out):
        raise TypeError(f"{name} is a {type(out).__name__}; it must be an array")
    if out.shape != shape:
        raise ArgumentError(f"{name} has the shape {out.shape}, and needs {shape}")
    if dtype is not None and out.dtype != dtype:
        raise ArgumentError(f"{name} is {out.dtype}, and dtype is {np.dtype(dtype)}")


def begin_copy(array: A, dtype: DTypeLike | None, out: Array | None) -> tuple[Call[A], A]:
    call = Call(array, out)
    first = call.first
    channel_axis = -1 if first.ndim == 4 else None
    wanted = first.dtype if dtype is None and out is None else getattr(out, "dtype", dtype)
    # Without fp64 only the host can round a float64.
    narrows = call.lacks_fp64 and first.dtype == FLOAT64 and np.dtype(wanted) == FLOAT32
    source = first.get() if narrows and is_on_device(first) else first
    call.read("array", source, channel_axis=channel_axis, narrows=narrows)
    return call, call.write(out, first.shape, first.dtype, dtype, channel_axis=channel_axis)

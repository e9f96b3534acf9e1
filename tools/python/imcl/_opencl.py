"""PyOpenCL's arrays, used in place. PyOpenCL is imported only by whoever made one."""

from __future__ import annotations

import functools
import sys
from typing import Any, Protocol

import numpy as np

from imcl import _core
from imcl._context import Context, chosen_context
from imcl._errors import ArgumentError
from imcl._host import PIXEL_TYPES


class OpenCLArray(Protocol):
    """What marks a `pyopencl.array.Array`, for type checkers that lack PyOpenCL."""

    @property
    def base_data(self) -> Any: ...
    @property
    def queue(self) -> Any: ...


def is_array(value: object) -> bool:
    module = sys.modules.get("pyopencl.array")
    return module is not None and isinstance(value, module.Array)


@functools.lru_cache(maxsize=8)
def _adopted(queue: Any) -> Context:
    return Context(queue=queue)


def context_for(array: OpenCLArray) -> Context:
    chosen = chosen_context()
    if chosen is not None and chosen.queue is not None and array.queue in (None, chosen.queue):
        return chosen
    if array.queue is None:
        raise ArgumentError("a PyOpenCL array has no queue; give it one with its with_queue()")
    return _adopted(array.queue)


def place(name: str, array: Any) -> _core._Place:
    memory, dtype = array.base_data, array.dtype
    if dtype not in PIXEL_TYPES:
        raise TypeError(f"{name} is a PyOpenCL array of {dtype}, which imcl does not take")
    if array.size and not isinstance(memory, sys.modules["pyopencl"].MemoryObjectHolder):
        raise TypeError(f"{name} is a PyOpenCL array that does not lie in a buffer")
    address = memory.int_ptr if array.size else 0
    return address, dtype.char, dtype.itemsize, array.shape, array.strides, array.offset, array


def allocate(model: Any, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Any:
    where = model.context if model.queue is None else model.queue
    return sys.modules["pyopencl.array"].Array(where, shape, dtype, allocator=model.allocator)


def wait_for(context: Context, arrays: list[Any]) -> None:
    """Work that PyOpenCL has enqueued for the arrays, on any queue, goes first."""
    complete = sys.modules["pyopencl"].command_execution_status.COMPLETE
    for array in arrays:
        for event in array.events:
            if event.command_execution_status != complete:
                _core.wait_for_event(context._handle, event.int_ptr)


def announce(context: Context, arrays: list[Any]) -> None:
    """PyOpenCL's later work on the arrays waits for ours."""
    address = _core.record_event(context._handle)
    event = sys.modules["pyopencl"].Event.from_int_ptr(address, retain=False)
    for array in arrays:
        array.add_event(event)

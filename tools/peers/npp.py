"""NVIDIA's NPP through ctypes, on CuPy's arrays."""

import ctypes
import ctypes.util
from ctypes import c_int, c_size_t, c_uint, c_void_p
from typing import Any


class Size(ctypes.Structure):
    _fields_ = (("width", c_int), ("height", c_int))


class StreamContext(ctypes.Structure):
    _fields_ = (
        ("stream", c_void_p),
        ("device", c_int),
        ("multiprocessors", c_int),
        ("threads_per_multiprocessor", c_int),
        ("threads_per_block", c_int),
        ("shared_memory_per_block", c_size_t),
        ("major", c_int),
        ("minor", c_int),
        ("stream_flags", c_uint),
        ("reserved", c_int),
    )


def stream_context() -> StreamContext:
    import cupy

    device = cupy.cuda.Device().id
    facts = cupy.cuda.runtime.getDeviceProperties(device)
    names = ["multiProcessorCount", "maxThreadsPerMultiProcessor", "maxThreadsPerBlock"]
    names += ["sharedMemPerBlock", "major", "minor"]
    return StreamContext(None, device, *(facts[name] for name in names))


def filters() -> ctypes.CDLL:
    return ctypes.CDLL(ctypes.util.find_library("nppif") or "/usr/local/cuda/lib64/libnppif.so")


def pointer(array: Any) -> c_void_p:
    return c_void_p(array.data.ptr)


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(f"NPP failed with status {status}")

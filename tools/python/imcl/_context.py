"""Devices, contexts, and which context a call uses."""

from __future__ import annotations

import atexit
import os
import weakref
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import TYPE_CHECKING, NamedTuple, Self

from imcl import _core
from imcl._errors import ArgumentError, Error
from imcl._options import limit
from imcl._pool import Pool

if TYPE_CHECKING:
    import pyopencl


class Device(NamedTuple):
    name: str
    kind: str
    platform: str
    driver: str
    compute_units: int
    memory_bytes: int
    max_buffer_bytes: int
    has_fp64: bool
    shares_memory: bool


class Usage(NamedTuple):
    """Of a context. The scratch memory is the latest operation's; the counts are totals."""

    scratch_bytes: int
    pooled_bytes: int
    allocations: int
    uploaded_bytes: int
    downloaded_bytes: int
    programs: int
    programs_from_disk: int
    build_seconds: float


class KernelTime(NamedTuple):
    name: str
    launches: int
    seconds: float


def devices() -> list[Device]:
    """Every OpenCL device of this machine. A position in the list selects one for a `Context`."""
    return [Device(*facts) for facts in _core.devices()]


class Context:
    """One device and one queue. Within `with context:`, this thread's calls use it.

    device            an index, a kind such as "gpu", or part of a name. By default it is
                      IMCL_DEVICE, or else the best device.
    queue             a PyOpenCL queue to work on, instead of a device
    max_memory_bytes  the most device memory to use
    cache_folder      where compiled programs are kept, or "" for nowhere; by default as the tools
    profile           time every kernel, for `take_profile`
    allow_fp64, allow_shared_memory
                      False makes the device seem to lack these
    """

    def __init__(
        self,
        device: str | int | None = None,
        *,
        queue: pyopencl.CommandQueue | None = None,
        max_memory_bytes: int | None = None,
        cache_folder: str | os.PathLike[str] | None = None,
        profile: bool = False,
        allow_fp64: bool = True,
        allow_shared_memory: bool = True,
    ) -> None:
        if device is not None and queue is not None:
            raise ArgumentError("a context takes a device or a queue, not both")
        most_bytes = limit("max_memory_bytes", max_memory_bytes)
        self._handle = _core.create_context(
            None if device is None else str(device),
            0 if queue is None else queue.int_ptr,
            _core.default_cache_folder() if cache_folder is None else os.fsencode(cache_folder),
            most_bytes,
            profile,
            allow_fp64,
            allow_shared_memory,
        )
        self.queue = queue
        self.device = Device(*_core.context_device(self._handle))
        self._pool = Pool(self._handle, min(self.device.memory_bytes, most_bytes) // 8)
        _alive.add(self)

    def __repr__(self) -> str:
        return f"<imcl.Context on {self.device.name}>"

    def __enter__(self) -> Self:
        _entered.set((*_entered.get(), self))
        return self

    def __exit__(self, *exception: object) -> None:
        # A generator may leave its block while a later one is open.
        entered = _entered.get()
        last = max((i for i, each in enumerate(entered) if each is self), default=len(entered))
        _entered.set(entered[:last] + entered[last + 1 :])

    def finish(self) -> None:
        """Waits for all work, and raises a failure that happened on the device."""
        _core.finish(self._handle)

    def trim(self) -> None:
        """Gives the memory that is kept for later calls back to the driver."""
        self._pool.clear()
        _core.trim(self._handle)

    def usage(self) -> Usage:
        """Counts memory, transfers and builds."""
        return Usage(*_core.usage(self._handle))

    def take_profile(self) -> list[KernelTime]:
        """Waits, and gives each kernel's time since the last take."""
        return [KernelTime(*time) for time in _core.take_profile(self._handle)]


_alive: weakref.WeakSet[Context] = weakref.WeakSet()
_entered: ContextVar[tuple[Context, ...]] = ContextVar("imcl.contexts", default=())
# A dict, whose setdefault settles a race without a lock that a fork could leave held.
_default: dict[None, Context] = {}


def chosen_context() -> Context | None:
    entered = _entered.get()
    return entered[-1] if entered else _default.get(None)


def context_or(make_default: Callable[[], Context]) -> Context:
    return chosen_context() or _default.setdefault(None, make_default())


def current_context() -> Context:
    """That of the innermost `with`, or else the default one, which is made at its first use."""
    return context_or(Context)


def set_default_context(context: Context) -> None:
    """Replaces the default context, for all threads."""
    if not isinstance(context, Context):
        raise TypeError(f"{context!r} is no imcl.Context")
    _default[None] = context


@atexit.register
def _finish_all() -> None:
    """Drivers can crash if the process ends with work in flight."""
    _core.keep_objects()
    for context in list(_alive):
        with suppress(Error):
            context.finish()

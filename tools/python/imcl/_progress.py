"""The progress of operations that work in slabs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float], object]

_listener: ContextVar[Listener | None] = ContextVar("imcl.progress", default=None)


@contextmanager
def progress(callback: Listener) -> Iterator[None]:
    """Within the block, this thread's operations that work in slabs call `callback(name, done)`.

    `done` rises from 0 to 1. An exception in the callback cancels the operation, and is raised
    from it. The callback must not call imcl.
    """
    token = _listener.set(callback)
    try:
        yield
    finally:
        _listener.reset(token)


def report(operation: str, done: float) -> None:
    """Called by core/progress.c."""
    if (listener := _listener.get()) is not None:
        listener(operation, done)

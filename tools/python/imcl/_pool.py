"""Device memory that waits to be used again, since allocating can cost more than an operation."""

from __future__ import annotations

from imcl import _core
from imcl._errors import OutOfMemoryError

_MOST_BLOCKS = 8


class Pool:
    """The queue runs in order, so memory may be reused while earlier work on it is still pending.

    Blocks come back from finalisers on any thread. A lock could deadlock there, so each step is
    one operation on the dict.
    """

    def __init__(self, context: _core.Handle, most_bytes: int) -> None:
        self._context = context
        self._most_bytes = most_bytes
        self._idle: dict[_core.Handle, int] = {}

    def _reuse(self, size: int) -> _core.Handle | None:
        for memory, idle_size in self._idle.copy().items():
            if idle_size == size and self._idle.pop(memory, 0):
                return memory
        return None

    def take(self, size: int) -> Block:
        try:
            return Block(self, self._reuse(size) or _core.allocate(self._context, size), size)
        except OutOfMemoryError:
            if not self.clear():
                raise
        return self.take(size)

    def give_back(self, memory: _core.Handle, size: int) -> None:
        if size > self._most_bytes:
            return
        self._idle[memory] = size
        while (
            len(idle := self._idle.copy()) > _MOST_BLOCKS or sum(idle.values()) > self._most_bytes
        ):
            self._idle.pop(next(iter(idle)), None)

    def clear(self) -> bool:
        """Returns whether there was anything to free."""
        had_memory = bool(self._idle)
        self._idle.clear()
        return had_memory


class Block:
    __slots__ = ("memory", "pool", "size")

    def __init__(self, pool: Pool, memory: _core.Handle, size: int) -> None:
        self.pool, self.memory, self.size = pool, memory, size

    def __del__(self) -> None:
        self.pool.give_back(self.memory, self.size)

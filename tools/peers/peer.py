"""What a peer is. Each imports its library only when it is asked to run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

Call = Callable[[], object]


@dataclass(frozen=True)
class Case:
    picture: NDArray[Any]
    spacing: tuple[float, ...]  # in the array's order, x last
    variant: str  # the last part of the case's name, but for "host" or "mapped"
    is_from_host: bool  # the input starts in host memory, and the result ends there


@dataclass(frozen=True)
class Peer:
    name: str
    is_cuda: bool
    # Puts the input in place, and gives a call that returns once its result is finished;
    # or None if the peer cannot do this case.
    prepare: Callable[[Case], Call | None]


def finished_on_gpu(call: Call) -> Call:
    import cupy

    return lambda: (call(), cupy.cuda.Device().synchronize())

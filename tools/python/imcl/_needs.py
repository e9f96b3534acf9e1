"""Asking what an operation would need, without running it."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import NamedTuple, ParamSpec

from imcl._errors import ArgumentError

Parameters = ParamSpec("Parameters")


class Needs(NamedTuple):
    """What an operation takes, beside the arrays that it is given."""

    device_bytes: int  # to run in one piece
    buffer_bytes: int  # the largest buffer of those
    sweeps: int  # over the arrays; 0 if it runs in one piece
    slabs: int  # in all
    host_bytes: int  # to work in slabs


class Measured(BaseException):
    """Leaves an operation before it uses results that were not computed."""


is_measuring = ContextVar("imcl.is_measuring", default=False)


def needs(
    operation: Callable[Parameters, object], /, *args: Parameters.args, **kwargs: Parameters.kwargs
) -> Needs:
    """What one of imcl's operations would need for these arguments, without running it.

    It raises OutOfMemoryError if the operation would not fit, even in slabs.
    """
    token = is_measuring.set(True)
    try:
        operation(*args, **kwargs)
    except Measured as measured:
        found: Needs = measured.args[0]
        return found
    finally:
        is_measuring.reset(token)
    raise ArgumentError(f"{operation!r} ran none of imcl's operations")

"""Checking options, and putting them as the library wants them."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from imcl._errors import ArgumentError

T = TypeVar("T")
PerAxis: TypeAlias = float | np.number[Any] | Sequence[float] | NDArray[Any]

NO_LIMIT = 2**64 - 1
_NEIGHBOURS = ((2,), (2,), (4, 8), (6, 18, 26))


def per_axis(name: str, value: Any, axes: int, convert: Callable[[Any], T]) -> tuple[T, ...]:
    """A number for each axis, from one for all or from as many."""
    if type(value) in (int, float):
        return (convert(value),) * axes
    if isinstance(value, str):
        raise TypeError(f"{name} is {value!r}; it must be a number, or one for each axis")
    if not hasattr(value, "__len__") or getattr(value, "ndim", 1) == 0:
        return (convert(value),) * axes
    if len(value) != axes:
        raise ArgumentError(f"{name} has {len(value)} entries, for {axes} axes")
    return tuple(map(convert, value))


def check_spacing(name: str, steps: tuple[float, ...]) -> None:
    """For where the library does not get to see it first."""
    if not all(0 < step < math.inf for step in steps):
        raise ArgumentError(f"{name} is {steps}; it must be positive and finite")


def padded(values: tuple[T, ...], filler: T) -> tuple[T, ...]:
    return values + (filler,) * (3 - len(values))


def xyz(values: tuple[T, ...], filler: T) -> tuple[T, ...]:
    """From NumPy's order to the library's."""
    return (*values[::-1], filler, filler, filler)[:3]


def axis_index(name: str, axis: int, axes: int) -> int:
    if not -axes <= operator.index(axis) < axes:
        raise ArgumentError(f"{name} is {axis}, and the array has {axes} axes")
    return axis % axes


def without_channels(shape: tuple[int, ...], channel_axis: int | None) -> tuple[int, ...]:
    if channel_axis is None:
        return shape
    at = axis_index("channel_axis", channel_axis, len(shape))
    return shape[:at] + shape[at + 1 :]


def channel_place(grid: tuple[int, ...], model: tuple[int, ...], channel_axis: int) -> int:
    """Where the channels of the shape `model` go among the axes of `grid`. The last stay last."""
    at = channel_axis % len(model)
    return len(grid) if at == len(model) - 1 else min(at, len(grid))


def with_channels(
    grid: tuple[int, ...], model: tuple[int, ...], channel_axis: int | None
) -> tuple[int, ...]:
    """`grid`, with the channels of the shape `model`."""
    if channel_axis is None:
        return grid
    at = channel_place(grid, model, channel_axis)
    return (*grid[:at], model[channel_axis], *grid[at:])


def choice(name: str, word: str, choices: Mapping[str, int]) -> int:
    if word not in choices:
        raise ArgumentError(f"{name} is {word!r}; it must be one of {', '.join(choices)}")
    return choices[word]


def limit(name: str, value: int | None, most: int = NO_LIMIT) -> int:
    """A count, where None is no limit."""
    if value is None:
        return most
    if operator.index(value) < 0:
        raise ArgumentError(f"{name} is {value}; it cannot be negative")
    return min(int(value), most)


def neighbours(connectivity: int, axes: int) -> int:
    """How many neighbours differ from a voxel along at most `connectivity` axes."""
    if not 1 <= operator.index(connectivity) <= len(_NEIGHBOURS[axes]):
        raise ArgumentError(
            f"connectivity is {connectivity}; it must be from 1, for the neighbours that share a "
            f"face, to {len(_NEIGHBOURS[axes])}, for all"
        )
    return _NEIGHBOURS[axes][connectivity - 1]

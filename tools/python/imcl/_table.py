"""Interpolated tables."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from imcl import _core
from imcl._call import A, Array, Call
from imcl._errors import ArgumentError
from imcl._host import FLOAT32, as_host, pixel_type
from imcl._options import PerAxis, limit, padded, per_axis


class Table:
    """Values on a grid of 1 to 3 axes, interpolated linearly in float32. Any context may use it.

    values        are copied
    low, high     where the first and the last node of each axis lie
    has_channels  the last axis of `values` holds 1 to 4 values for each node
    """

    def __init__(
        self, values: ArrayLike, low: PerAxis = 0, high: PerAxis = 1, *, has_channels: bool = False
    ) -> None:
        nodes = as_host("values", values)
        axes = nodes.ndim - has_channels
        if not 1 <= axes <= 3:
            raise ArgumentError(f"values has the shape {nodes.shape}; a table has 1 to 3 axes")
        self.shape: tuple[int, ...] = nodes.shape
        self.low = per_axis("low", low, axes, float)
        self.high = per_axis("high", high, axes, float)
        self._axes = axes
        self._channels = self.shape[axes:]
        # The library's x is the first axis here, so that points need no reordering.
        self._order = (*reversed(range(axes)), *range(axes, nodes.ndim))
        self._handle = _core.create_table(
            axes,
            self.shape[-1] if has_channels else 1,
            padded(self.shape[:axes], 1),
            padded(self.low, 0.0),
            padded(self.high, 1.0),
        )
        self.set(nodes)

    def __repr__(self) -> str:
        return f"<imcl.Table {self.shape} from {self.low} to {self.high}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Table, has_channels=bool(self._channels)), (self.get(), self.low, self.high)

    def get(self) -> NDArray[np.float32]:
        """A copy of the values."""
        stored = np.frombuffer(_core.read_table(self._handle), np.float32)
        return stored.reshape([self.shape[i] for i in self._order]).transpose(self._order)

    def set(self, values: ArrayLike) -> None:
        """Replaces the values. No other thread may use the table meanwhile."""
        nodes = as_host("values", values)
        pixel_type("values", nodes.dtype)
        if nodes.shape != self.shape:
            raise ArgumentError(f"values has the shape {nodes.shape}, and needs {self.shape}")
        stored = np.ascontiguousarray(nodes.transpose(self._order), np.float32)
        _core.write_table(self._handle, stored)

    def at(self, *point: float) -> Any:
        """The value, or the tuple of values, at one point. It needs no device."""
        values = _core.table_at(
            self._handle, padded(per_axis("point", point, self._axes, float), 0.0)
        )
        return values[: self.shape[-1]] if self._channels else values[0]

    def lookup(
        self,
        points: A,
        *,
        extra_bytes: int | None = None,
        dtype: DTypeLike | None = None,
        out: Array | None = None,
    ) -> A:
        """The values at `points`, whose last axis has a coordinate for each of the table's axes.

        Points outside are clamped to the edge, and a NaN gives NaN.

        extra_bytes  the most device memory to spend on speed; by default 2 GiB
        dtype        float32 by default
        """
        call = Call(points, out)
        shape = call.first.shape
        if shape[-1:] != (self._axes,):
            raise ArgumentError(f"points has the shape {shape}; it must end with {self._axes}")
        narrows = call.lacks_fp64
        call.read("points", call.first, channel_axis=-1, narrows=narrows)
        axis = -1 if self._channels else None
        shape = shape[:-1] + self._channels
        result = call.write(out, shape, FLOAT32, dtype, channel_axis=axis, narrows=narrows)
        if extra_bytes is None:
            call.run(_core.lookup, (self._handle,))
        else:
            call.run(_core.lookup, (self._handle, limit("extra_bytes", extra_bytes)))
        return result

"""Exposure fusion."""

from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from imcl import _core
from imcl._call import A, Array, Call, Input, as_array
from imcl._errors import ArgumentError
from imcl._host import FLOAT32, check_has_white
from imcl._options import choice, limit

Weighting: TypeAlias = Literal["mertens", "live"]

_WEIGHTINGS = {"mertens": _core.WEIGHTING_MERTENS, "live": _core.WEIGHTING_LIVE}
_ALL_LEVELS = 2**31 - 1


class _Bracket:
    """A call whose last operands are frames."""

    def __init__(self, frames: Any, *others: Any) -> None:
        self.frames = [as_array("a frame", frame) for frame in frames]
        if not 2 <= len(self.frames) <= _core.MAX_FRAMES:
            raise ArgumentError(
                f"there are {len(self.frames)} frames; 2 to {_core.MAX_FRAMES} are possible"
            )
        for frame in self.frames:
            check_has_white("a frame", frame.dtype)
        self.shape = self.frames[0].shape
        if len(self.shape) not in (2, 3):
            raise ArgumentError(
                f"a frame has the shape {self.shape}; it needs rows, columns and perhaps channels"
            )
        self.channel_axis = 2 if len(self.shape) == 3 else None
        self.weights_shape = (len(self.frames), *self.shape[:2])
        self.call: Call[Any] = Call(*self.frames, *others)

    def write_picture(self, dtype: DTypeLike | None, out: Array | None) -> Any:
        common = np.result_type(*(frame.dtype for frame in self.frames))
        default = FLOAT32 if common.kind == "f" else common
        return self.call.write(
            out, self.shape, default, dtype, channel_axis=self.channel_axis, narrows=True
        )

    def run(self, operation: Any, weighting: Weighting, levels: int | None, *powers: float) -> None:
        for i, frame in enumerate(self.frames):
            self.call.read(
                f"frame {i}", frame, self.shape, channel_axis=self.channel_axis, narrows=True
            )
        kind = choice("weighting", weighting, _WEIGHTINGS)
        self.call.run(operation, (kind, limit("levels", levels, _ALL_LEVELS), *powers))


def fuse(
    frames: Iterable[A],
    *,
    weighting: Weighting = "mertens",
    contrast: float = 1,
    saturation: float = 1,
    exposedness: float = 1,
    levels: int | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> A:
    """Fuses 2 to 32 aligned exposures, which may also be stacked in one array.

    A frame is (rows, columns) or (rows, columns, channels): grey, grey and alpha, RGB or RGBA. It
    is uint8, uint16 or a float, of which 255, 65535 and 1 are white.

    weighting  "mertens", or "live" for video, which weighs each pixel by itself
    contrast, saturation, exposedness
               Mertens's exponents
    levels     at most so many; 1 is a plain weighted mean
    dtype      by default the frames', with float32 for floats, which is not clamped
    """
    bracket = _Bracket(frames, out)
    result: A = bracket.write_picture(dtype, out)
    bracket.run(_core.fuse, weighting, levels, contrast, saturation, exposedness)
    return result


def fusion_weights(
    frames: Iterable[A],
    *,
    weighting: Weighting = "mertens",
    contrast: float = 1,
    saturation: float = 1,
    exposedness: float = 1,
    out: Array | None = None,
) -> A:
    """The weights that `fuse` uses, as float32 in the shape (frames, rows, columns)."""
    bracket = _Bracket(frames, out)
    shape = bracket.weights_shape
    result: A = bracket.call.write(out, shape, FLOAT32, channel_axis=0, narrows=True)
    bracket.run(_core.fusion_weights, weighting, None, contrast, saturation, exposedness)
    return result


def blend(
    frames: Iterable[A],
    weights: Input,
    *,
    weighting: Weighting = "mertens",
    levels: int | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> A:
    """Fuses with your own weights, on any scale, in the shape (frames, rows, columns).

    `weighting` says only where they are normalised: at full size, or "live" at each level.
    """
    bracket = _Bracket(frames, weights, out)
    result: A = bracket.write_picture(dtype, out)
    bracket.call.read("weights", weights, bracket.weights_shape, channel_axis=0, narrows=True)
    bracket.run(_core.blend, weighting, levels)
    return result

"""Colour LUTs."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Literal, Self

from numpy.typing import DTypeLike

from imcl import _core
from imcl._call import A, Array, Call
from imcl._errors import ArgumentError
from imcl._host import check_has_white
from imcl._options import choice
from imcl._table import Table

_INTERPOLATIONS = {"tetrahedral": _core.TETRAHEDRAL, "linear": _core.LINEAR}


class Lut:
    """A curve for each of R, G and B, a cube, or the curves and then the cube.

    It shares the tables, so setting their values changes it.

    cube    a table with channels, indexed as [red, green, blue, channel]
    curves  three tables of one axis
    """

    def __init__(self, cube: Table | None = None, curves: Sequence[Table] | None = None) -> None:
        if curves is not None and len(curves) != 3:
            raise ArgumentError(f"there are {len(curves)} curves; a LUT needs three")
        if not all(
            isinstance(t, Table) for t in [*(curves or ()), *([] if cube is None else [cube])]
        ):
            raise TypeError("a LUT is made of imcl.Table objects; Lut.read takes a file")
        handles = [curve._handle for curve in curves or ()]
        self._handle = _core.create_lut(None if cube is None else cube._handle, *handles)

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Self:
        """From a .cube file, in Adobe's dialect or Resolve's."""
        return cls._holding(_core.load_lut(os.fsencode(path), True))

    @classmethod
    def parse(cls, text: str | bytes) -> Self:
        """From the text of a .cube file."""
        return cls._holding(_core.load_lut(text.encode() if isinstance(text, str) else text, False))

    @classmethod
    def _holding(cls, handle: _core.Handle) -> Self:
        lut = cls.__new__(cls)
        lut._handle = handle
        return lut

    def apply(
        self,
        picture: A,
        *,
        interpolation: Literal["tetrahedral", "linear"] = "tetrahedral",
        strength: float = 1,
        dtype: DTypeLike | None = None,
        out: Array | None = None,
    ) -> A:
        """Grades a picture whose last axis is RGB or RGBA. Alpha is left alone.

        It is uint8, uint16 or a float, of which 255, 65535 and 1 are white.

        strength  from 0, which gives the input, to 1
        dtype     by default the picture's, with float32 for floats
        """
        call = Call(picture, out)
        check_has_white("picture", call.first.dtype)
        source = call.read("picture", call.first, channel_axis=-1, narrows=True)
        result = call.write(out, source.shape, source.dtype, dtype, channel_axis=-1, narrows=True)
        kind = choice("interpolation", interpolation, _INTERPOLATIONS)
        call.run(_core.apply_lut, (self._handle, kind, strength))
        return result

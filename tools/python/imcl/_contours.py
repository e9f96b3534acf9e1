"""The borders of the labels of a 2D image."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from imcl import _core
from imcl._call import Call, Input, Options
from imcl._errors import ArgumentError
from imcl._options import choice

_KINDS = {"boundary": _core.CONTOUR_BOUNDARY, "corners": _core.CONTOUR_CORNERS}


class Ring(NamedTuple):
    """A closed line along the edges of pixels, whose first point is not repeated."""

    label: int
    is_hole: bool
    points: NDArray[np.int32]  # (row, column); pixel (r, c) reaches from there to (r + 1, c + 1)


def _trace(
    labels: Any, operation: Callable[["_core.Handle", Any, Options], Any], options: Options
) -> list[Ring]:
    call = Call(labels)
    if call.first.ndim != 2:
        raise ArgumentError(f"labels has the shape {call.first.shape}; it must have two axes")
    is_unsigned = call.read("labels", call.first).dtype.kind == "u"
    return [
        Ring(
            label % 2**64 if is_unsigned else label,
            is_hole,
            np.frombuffer(points, np.int32).reshape(-1, 2)[:, ::-1],
        )
        for label, is_hole, points in call.run(operation, options) or ()
    ]


def contours(
    labels: Input, kind: Literal["boundary", "corners"] = "boundary"
) -> dict[int, NDArray[np.int32]]:
    """For each label but 0, some of its pixels as (row, column), in raster order.

    boundary  those with a face neighbour that has another label, or lies outside
    corners   those that do not lie between two of their own label; they span the convex hull
    """
    found = _trace(labels, _core.find_contours, (choice("kind", kind, _KINDS),))
    return {contour.label: contour.points for contour in found}


def outlines(labels: Input) -> list[Ring]:
    """Each piece of each label but 0 as a polygon: its outer ring, followed by its holes."""
    return _trace(labels, _core.find_outlines, ())

"""Statistics of each label."""

import functools
from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from imcl import _core
from imcl._call import Call, Input
from imcl._errors import ArgumentError
from imcl._host import pixel_type
from imcl._options import PerAxis, choice

Measure: TypeAlias = Literal["box", "centroid", "sum", "range", "deviation"]

_MEASURES = {
    "box": _core.MEASURE_BOX,
    "centroid": _core.MEASURE_CENTROID,
    "sum": _core.MEASURE_SUM,
    "range": _core.MEASURE_RANGE,
    "deviation": _core.MEASURE_DEVIATION,
}
_OF_SHAPE = _core.MEASURE_BOX | _core.MEASURE_CENTROID

# The library's imcl_region.
REGION = np.dtype(
    {
        "names": [name for name, _, _ in _core.REGION_FIELDS],
        "formats": [form for _, form, _ in _core.REGION_FIELDS],
        "offsets": [offset for _, _, offset in _core.REGION_FIELDS],
        "itemsize": _core.REGION_BYTES,
    }
)


def flags_of(measures: Iterable[Measure] | None, has_values: bool) -> int:
    if measures is None:
        return sum(_MEASURES.values()) if has_values else _OF_SHAPE
    words = [measures] if isinstance(measures, str) else measures
    flags = sum({choice("a measure", word, _MEASURES) for word in words})
    if flags & ~_OF_SHAPE and not has_values:
        raise ArgumentError("sum, range and deviation need values")
    return flags


def measure_regions(
    labels: Any, values: Any, spacing: PerAxis | None, flags: int
) -> tuple[bytearray, Any, Any]:
    """The library's records, and the labels and values that it was given."""
    call = Call(labels, values)
    labels = call.read("labels", call.first, spacing=spacing)
    values = call.read_optional("values", values, labels.shape)
    return call.run(_core.measure_labels, (flags,)) or bytearray(), labels, values


@functools.cache
def _columns(
    flags: int, axes: int, label_type: np.dtype[Any], value_type: np.dtype[Any] | None
) -> tuple[np.dtype[Any], tuple[str, ...]]:
    """The type of a table's rows, and the field of REGION that fills each column."""
    is_exact = value_type is not None and value_type.kind != "f"
    columns: list[tuple[str, str, Any]] = [
        ("label", "label", pixel_type("labels", label_type)),
        ("count", "count", "i8"),
        ("size", "size", "f8"),
    ]
    if flags & _core.MEASURE_BOX:
        columns += [(name, name, ("i8", (axes,))) for name in ("first", "last")]
    if flags & _core.MEASURE_CENTROID:
        columns += [("centroid", "centroid", ("f8", (axes,)))]
    if flags & (_core.MEASURE_SUM | _core.MEASURE_DEVIATION):
        columns += [("sum", "sum", "f8"), ("mean", "mean", "f8")]
        if is_exact:
            columns += [("sum_low", "exact_sum.low", "u8"), ("sum_high", "exact_sum.high", "i8")]
    if flags & _core.MEASURE_RANGE and value_type is not None:
        form = "exact_{}.low" if is_exact else "{}"
        kept = pixel_type("values", value_type)
        columns += [(name, form.format(name), kept) for name in ("min", "max")]
    if flags & _core.MEASURE_DEVIATION:
        columns += [("deviation", "deviation", "f8")]
    row = np.dtype([(name, kind) for name, _, kind in columns], align=True)
    return row, tuple(field for _, field, _ in columns)


def tabulate(
    records: bytearray,
    flags: int,
    axes: int,
    label_type: np.dtype[Any],
    value_type: np.dtype[Any] | None,
) -> NDArray[np.void]:
    row, fields = _columns(flags, axes, label_type, value_type)
    regions = np.frombuffer(records, REGION)
    table = np.zeros(len(regions), row)
    for name, field in zip(row.names or (), fields, strict=True):
        column = regions[field]
        table[name] = column if column.ndim == 1 else column[:, :axes][:, ::-1]
    return table


def statistics(
    labels: Input,
    values: Input | None = None,
    spacing: PerAxis | None = None,
    *,
    measures: Iterable[Measure] | None = None,
) -> NDArray[np.void]:
    """A structured array with a row for each label but 0, in rising order.

    The fields are `label`, `count` and `size`, and those of the measures, by default all:

    box        `first` and `last`: indices that both lie inside the box
    centroid   `centroid`, as indices
    sum        `sum` and `mean`. Of integers, sum_high * 2**64 + sum_low is the exact sum.
    range      `min` and `max`, in the values' type
    deviation  `deviation`, of the population; and the fields of the sum
    """
    flags = flags_of(measures, values is not None)
    records, read, measured = measure_regions(labels, values, spacing, flags)
    value_type = None if measured is None else measured.dtype
    return tabulate(records, flags, read.ndim, read.dtype, value_type)

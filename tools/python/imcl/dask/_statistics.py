"""Statistics of each chunk, merged in a tree."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from dask.delayed import Delayed
from numpy.typing import NDArray

from imcl import _core
from imcl._errors import ArgumentError
from imcl._options import PerAxis, per_axis, xyz
from imcl._statistics import REGION, Measure, flags_of, measure_regions, tabulate
from imcl.dask._chunks import as_chunked, origins, rechunked
from imcl.dask._graph import Graph
from imcl.dask._worker import worker_context

_BRANCHES = 8


def _measure_block(
    labels: NDArray[Any],
    values: NDArray[Any] | None,
    origin: tuple[int, ...],
    spacing: tuple[float, ...],
    flags: int,
) -> bytearray:
    with worker_context():
        records = measure_regions(labels, values, spacing, flags)[0]
    regions = np.frombuffer(records, REGION)
    for field in ("first", "last", "centroid"):
        regions[field] += xyz(origin, 0)
    return records


def _merge(parts: list[bytearray], is_unsigned: bool) -> bytearray:
    records = bytearray().join(parts)
    del records[_core.merge_regions(records, is_unsigned) * REGION.itemsize :]
    return records


def statistics(
    labels: Any,
    values: Any = None,
    spacing: PerAxis | None = None,
    *,
    measures: Iterable[Measure] | None = None,
) -> Delayed:
    """`imcl.statistics`, whose table the result's `compute()` gives."""
    labels = as_chunked("labels", labels)
    flags = flags_of(measures, values is not None)
    steps = per_axis("spacing", 1 if spacing is None else spacing, labels.ndim, float)
    if values is not None:
        values = as_chunked("values", values)
        if values.shape != labels.shape:
            raise ArgumentError(f"values has the shape {values.shape}, and needs {labels.shape}")
        values = rechunked(values, labels.chunks)

    graph = Graph(labels) if values is None else Graph(labels, values)
    parts = [
        graph.add(
            _measure_block,
            graph.chunk(labels, i),
            None if values is None else graph.chunk(values, i),
            origin,
            steps,
            flags,
        )
        for i, origin in origins(labels.chunks).items()
    ]
    while len(parts) > 1:
        parts = [
            graph.add(_merge, parts[i : i + _BRANCHES], labels.dtype.kind == "u")
            for i in range(0, len(parts), _BRANCHES)
        ]
    value_type = None if values is None else values.dtype
    return graph.result(graph.add(tabulate, parts[0], flags, labels.ndim, labels.dtype, value_type))

"""Labels in two sweeps: one finds how the chunks' labels join, and one writes the final numbers.

The first sweep runs at once. In one graph with the second, it would keep every chunk in memory.
"""

import operator
from typing import Any

import dask.array as da
import numpy as np
from dask.delayed import delayed
from numpy.typing import ArrayLike, NDArray

from imcl import _label
from imcl._errors import StateError
from imcl._options import neighbours
from imcl.dask import _seams
from imcl.dask._chunks import as_chunked, origins
from imcl.dask._graph import Graph
from imcl.dask._seams import Index, Survey
from imcl.dask._worker import worker_context


def _label_block(block: NDArray[Any], options: dict[str, Any]) -> tuple[NDArray[np.uint32], int]:
    with worker_context():
        labels, count = _label.label(block, output=np.uint32, **options)
    return labels, count


def _survey(block: NDArray[Any], origin: Index, shape: Index, options: dict[str, Any]) -> Survey:
    labels, count = _label_block(block, options)
    values = np.asarray(block) if options["by_value"] else None
    faces = _seams.faces_of(labels, np.min_scalar_type(count), values)
    # Labels are in raster order, so each starts where the running maximum reaches it.
    highest = np.maximum.accumulate(labels.ravel())
    starts = np.searchsorted(highest, np.arange(1, count + 1, dtype=highest.dtype))
    places = tuple(map(operator.add, np.unravel_index(starts, labels.shape), origin))
    return Survey(np.ravel_multi_index(places, shape).astype(np.int64), faces)


def _paint(
    block: NDArray[Any],
    numbering: dict[Index, NDArray[np.int64]],
    options: dict[str, Any],
    kind: np.dtype[Any],
    block_id: Index,
) -> NDArray[Any]:
    labels, count = _label_block(block, options)
    numbers = numbering[block_id]
    if count != len(numbers):
        raise StateError("label: the input changed between its two readings; persist it first")
    painted: NDArray[Any] = np.insert(numbers, 0, 0).astype(kind)[labels]
    return painted


def label(
    input: Any,
    structure: ArrayLike | None = None,
    *,
    connectivity: int | None = None,
    by_value: bool = False,
) -> tuple[da.Array, int]:
    """`imcl.label`'s very labels, in the input's chunks, and their number.

    The call computes the input once, to number the labels. The lazy result computes it again.
    """
    array = as_chunked("input", input)
    reach = _label.connectivity_of(structure, connectivity, array.ndim)
    neighbours(reach, array.ndim)
    options = {"connectivity": reach, "by_value": by_value}

    graph = Graph(array)
    backwards = [step for step in _seams.steps(array.ndim, reach) if step < (0,) * array.ndim]
    surveys: dict[Index, Any] = {}
    linked = []
    for index, origin in origins(array.chunks).items():
        surveys[index] = graph.add(_survey, graph.chunk(array, index), origin, array.shape, options)
        beside = [tuple(map(operator.add, index, step)) for step in backwards]
        earlier = tuple(other for other in beside if other in surveys)
        others = [surveys[other] for other in earlier]
        linked.append(graph.add(_seams.link, index, surveys[index], earlier, others, reach))
    numbering, count = graph.result(graph.add(_seams.number, linked)).compute()

    kind = _label.default_label_type(array.size)
    labels = array.map_blocks(
        _paint,
        delayed(numbering, pure=True, traverse=False),
        options,
        kind,
        meta=np.empty((0,) * array.ndim, kind),
    )
    return labels, count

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
from imcl.dask._chunks import as_chunked, origins, task
from imcl.dask._seams import Faces, Index
from imcl.dask._worker import worker_context


def _label_block(block: NDArray[Any], options: dict[str, Any]) -> tuple[NDArray[np.uint32], int]:
    with worker_context():
        labels, count = _label.label(block, output=np.uint32, **options)
    return labels, count


def _survey(
    block: NDArray[Any], origin: Index, shape: Index, options: dict[str, Any]
) -> tuple[NDArray[np.int64], Faces]:
    """Where in the whole array each of a chunk's labels starts, and the chunk's faces."""
    labels, count = _label_block(block, options)
    faces = _seams.faces_of(labels, np.asarray(block) if options["by_value"] else None)
    # Labels are in raster order, so each starts where the running maximum reaches it.
    highest = np.maximum.accumulate(labels.ravel())
    starts = np.searchsorted(highest, np.arange(1, count + 1, dtype=highest.dtype))
    places = tuple(map(operator.add, np.unravel_index(starts, labels.shape), origin))
    return np.ravel_multi_index(places, shape).astype(np.int64), faces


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

    blocks, starts = array.to_delayed(), origins(array.chunks)
    firsts, faces = {}, {}
    for index in np.ndindex(array.numblocks):
        origin = tuple(map(operator.getitem, starts, index))
        survey = task(_survey)(blocks[index], origin, array.shape, options)
        firsts[index], faces[index] = survey[0], survey[1]

    onwards = [step for step in _seams.steps(array.ndim, reach) if step > (0,) * array.ndim]
    seams = [
        (index, other, task(_seams.contacts)(faces[index], faces[other], step, reach))
        for index in faces
        for step in onwards
        if (other := tuple(map(operator.add, index, step))) in faces
    ]
    numbering, count = task(_seams.number)(list(firsts), list(firsts.values()), seams).compute()

    kind = _label.default_label_type(array.size)
    labels = array.map_blocks(
        _paint,
        delayed(numbering, pure=True, traverse=False),
        options,
        kind,
        meta=np.empty((0,) * array.ndim, kind),
    )
    return labels, count

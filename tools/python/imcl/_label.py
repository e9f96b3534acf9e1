"""Connected components, and dropping some of them."""

import functools
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from imcl import _core
from imcl._call import A, Array, Call, Input, is_on_device
from imcl._errors import ArgumentError, TooManyLabelsError
from imcl._host import INT32
from imcl._options import limit, neighbours


@functools.cache
def _structures(axes: int) -> list[bytes]:
    """Those of each connectivity, without their centres."""
    steps = np.abs(np.indices((3,) * axes) - 1).sum(axis=0)
    return [((steps > 0) & (steps <= reach)).tobytes() for reach in range(1, axes + 1)]


def connectivity_of(structure: ArrayLike | None, connectivity: int | None, axes: int) -> int:
    if axes > 3:
        raise ArgumentError(f"input has {axes} axes; imcl takes at most three axes")
    if structure is None:
        return 1 if connectivity is None else connectivity
    if connectivity is not None:
        raise ArgumentError("give a structure or a connectivity, not both")
    given = np.array(structure, dtype=bool)
    if given.ndim != axes:
        raise ArgumentError("structure and input must have equal rank")
    if given.shape != (3,) * axes:
        raise ArgumentError("structure dimensions must be equal to 3")
    if not axes:
        return 1
    given[(1,) * axes] = False
    if given.tobytes() not in _structures(axes):
        raise ArgumentError(
            "imcl takes only the structures of scipy.ndimage.generate_binary_structure, which "
            "treat all axes alike"
        )
    return _structures(axes).index(given.tobytes()) + 1


def default_label_type(voxels: int) -> np.dtype[Any]:
    """SciPy's rule."""
    return INT32 if voxels < 2**31 - 2 else np.dtype(np.intp)


@overload
def label(
    input: A,
    structure: ArrayLike | None = None,
    output: type | np.dtype[Any] | str | None = None,
    *,
    connectivity: int | None = None,
    by_value: bool = False,
) -> tuple[A, int]: ...
@overload
def label(
    input: Input,
    structure: ArrayLike | None = None,
    output: Array | type | np.dtype[Any] | str | None = None,
    *,
    connectivity: int | None = None,
    by_value: bool = False,
) -> Any: ...
def label(
    input: Any,
    structure: ArrayLike | None = None,
    output: Any = None,
    *,
    connectivity: int | None = None,
    by_value: bool = False,
) -> Any:
    """`scipy.ndimage.label`, for up to three axes and `generate_binary_structure`'s structures.

    It returns the labels and their number or, if `output` is an array, only the number.

    connectivity  instead of a structure: from 1, for faces, to the number of axes, for all
    by_value      neighbours join only if their values are the same
    """
    is_given = output is not None and (isinstance(output, np.ndarray) or is_on_device(output))
    call = Call(input if is_on_device(input) else np.asarray(input), output if is_given else None)
    mask = call.read("input", call.first)
    count_of_neighbours = neighbours(connectivity_of(structure, connectivity, mask.ndim), mask.ndim)
    default = default_label_type(mask.size)
    if not is_given:
        output = call.new(mask.shape, default if output is None else np.dtype(output))
    elif output.shape != mask.shape:
        raise ArgumentError(f"output shape not correct: it is {output.shape}, not {mask.shape}")

    # SciPy also numbers in floats and booleans.
    is_direct = output.dtype.kind in "iu" or is_on_device(output)
    labels = output if is_direct else np.empty(mask.shape, default)
    call.write(labels, mask.shape, default, name="output")
    count = call.run(_core.label, (count_of_neighbours, by_value)) or 0
    if not is_direct:
        _store_inexact(labels, count, output)
    return count if is_given else (output, count)


def _store_inexact(labels: NDArray[Any], count: int, output: NDArray[Any]) -> None:
    most = 1 if output.dtype == bool else 2 ** (np.finfo(output.dtype).nmant + 1)
    if count > most:
        raise TooManyLabelsError(
            f"insufficient bit-depth in requested output type: {output.dtype} cannot hold {count}"
        )
    output[...] = labels


def select_labels(
    labels: A,
    *,
    min_voxels: int = 0,
    max_voxels: int | None = None,
    drop_edge: bool = False,
    keep_largest: int | None = None,
    renumber: bool = True,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> tuple[A, int]:
    """Sets some labels to 0, and returns the result and the number of labels that stay.

    min_voxels, max_voxels  drop the labels with fewer or more
    drop_edge               drop those that reach either end of an axis longer than one voxel
    keep_largest            keep this many of the rest; in a tie, the lower label
    renumber                those that stay become 1, 2 and so on, in their old order
    """
    call = Call(labels, out)
    source = call.read("labels", call.first)
    result = call.write(out, source.shape, source.dtype, dtype)
    least, most = limit("min_voxels", min_voxels), limit("max_voxels", max_voxels)
    options = (least, most, drop_edge, limit("keep_largest", keep_largest), renumber)
    return result, call.run(_core.select_labels, options) or 0

"""Joining the labels of chunks into those of the whole array."""

import itertools
import operator
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import scipy.sparse
import scipy.sparse.csgraph
from numpy.typing import NDArray

Index: TypeAlias = tuple[int, ...]


class Face(NamedTuple):
    """The outermost slice of a chunk, which keeps all axes."""

    labels: NDArray[Any]
    bits: NDArray[Any] | None  # of the values, if only equal ones join


# By axis, and by side: -1 or 1.
Faces: TypeAlias = dict[tuple[int, int], Face]


class Survey(NamedTuple):
    firsts: NDArray[np.int64]  # the raster position of each label's first voxel
    faces: Faces


class Linked(NamedTuple):
    """What is kept of a chunk once its faces have met those before it."""

    chunk: Index
    firsts: NDArray[np.int64]
    contacts: dict[Index, NDArray[Any]]


def _side(axis: int, side: int) -> tuple[slice, ...]:
    return (slice(None),) * axis + (slice(0, 1) if side < 0 else slice(-1, None),)


def faces_of(labels: NDArray[Any], kind: np.dtype[Any], values: NDArray[Any] | None) -> Faces:
    def face(part: tuple[slice, ...]) -> Face:
        bits = None if values is None else values[part].copy().view(f"V{values.itemsize}")
        return Face(labels[part].astype(kind), bits)

    faces: Faces = {}
    for axis, length in enumerate(labels.shape):
        faces[axis, -1] = face(_side(axis, -1))
        faces[axis, 1] = face(_side(axis, 1)) if length > 1 else faces[axis, -1]
    return faces


def steps(axes: int, connectivity: int) -> Iterator[Index]:
    """The ways to a voxel's neighbours, and to itself."""
    for step in itertools.product((-1, 0, 1), repeat=axes):
        if np.count_nonzero(step) <= connectivity:
            yield step


def _part(faces: Faces, towards: Index, shift: Index) -> Face:
    """What lies at the face, edge or corner `towards`, and has a neighbour at `shift` along it."""
    axis = next(i for i, side in enumerate(towards) if side)
    along = {-1: slice(1, None), 0: slice(None), 1: slice(None, -1)}
    part = tuple(
        _side(0, side)[0] if side else along[way] for side, way in zip(towards, shift, strict=True)
    )
    labels, bits = faces[axis, towards[axis]]
    return Face(labels[part], None if bits is None else bits[part])


def contacts(own: Faces, other: Faces, towards: Index, connectivity: int) -> NDArray[Any]:
    """The distinct pairs of labels that touch, between a chunk and its neighbour at `towards`."""
    found = []
    for step in steps(len(towards), connectivity):
        if all(way == side for way, side in zip(step, towards, strict=True) if side):
            here = _part(own, towards, step)
            there = _part(other, tuple(-side for side in towards), tuple(-way for way in step))
            touch = (here.labels != 0) & (there.labels != 0)
            if here.bits is not None:
                touch &= here.bits == there.bits
            # As one number each, which sorts much faster than rows do.
            found.append(here.labels[touch].astype(np.uint64) << 32 | there.labels[touch])
    pairs = np.unique(np.concatenate(found))
    return np.stack([pairs >> 32, pairs & 0xFFFFFFFF]).astype(np.int64)


def link(
    index: Index, own: Survey, earlier: tuple[Index, ...], others: list[Survey], connectivity: int
) -> Linked:
    found = {
        at: contacts(own.faces, other.faces, tuple(map(operator.sub, at, index)), connectivity)
        for at, other in zip(earlier, others, strict=True)
    }
    return Linked(index, own.firsts, found)


def number(linked: list[Linked]) -> tuple[dict[Index, NDArray[np.int64]], int]:
    """For each chunk, the final numbers of its labels from 1 on; and how many there are."""
    chunks, firsts = [own.chunk for own in linked], [own.firsts for own in linked]
    bounds = list(itertools.accumulate(map(len, firsts), initial=0))
    starts = dict(zip(chunks, bounds, strict=False))
    edges = [
        pairs + np.array([[starts[own.chunk] - 1], [starts[other] - 1]])
        for own in linked
        for other, pairs in own.contacts.items()
    ]
    rows, columns = np.concatenate([np.empty((2, 0), np.int64), *edges], axis=1)
    nodes = bounds[-1]
    graph = scipy.sparse.coo_array((np.ones(len(rows), bool), (rows, columns)), (nodes, nodes))
    count, components = scipy.sparse.csgraph.connected_components(graph, directed=False)

    earliest = np.full(count, np.iinfo(np.int64).max)
    np.minimum.at(earliest, components, np.concatenate(firsts))
    numbers = np.empty(count, np.int64)
    numbers[np.argsort(earliest)] = np.arange(1, count + 1)
    return dict(zip(chunks, np.split(numbers[components], bounds[1:-1]), strict=True)), int(count)

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

import imcl


@pytest.mark.parametrize("connectivity", [1, 2, 3])
def test_equals_scipy(connectivity, mask):
    speckled = mask ^ (np.random.default_rng(2).random(mask.shape) < 0.1)
    structure = ndimage.generate_binary_structure(3, connectivity)
    expected, count = ndimage.label(speckled, structure)
    for options in ({"structure": structure}, {"connectivity": connectivity}):
        labels, found = imcl.label(speckled, **options)
        assert_array_equal(labels, expected, strict=True)
        assert found == count


def test_by_value(volume):
    measure = pytest.importorskip("skimage.measure")
    classes = np.digitize(volume, [0, 0.5, 1]).astype(np.uint8)
    expected = measure.label(classes, connectivity=1)
    assert_array_equal(imcl.label(classes, by_value=True)[0], expected)


@pytest.mark.parametrize("dtype", [np.uint8, np.float16, bool])
def test_a_narrow_output_is_refused(dtype):
    with pytest.raises(imcl.TooManyLabelsError, match="2500"):
        imcl.label(np.arange(5000) % 2.0, output=dtype)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((np.ones((2,) * 4),), "three axes"),
        ((np.ones((2, 2)), np.ones(3)), "equal rank"),
        ((np.ones((2, 2)), np.ones((5, 5))), "equal to 3"),
    ],
)
def test_refusals(arguments, words):
    with pytest.raises(imcl.ArgumentError, match=words):
        imcl.label(*arguments)


def test_a_count_of_neighbours_is_no_connectivity(mask):
    with pytest.raises(ValueError, match=r"from 1, .* to 3"):
        imcl.label(mask, connectivity=26)


def test_statistics(labels, volume):
    table = imcl.statistics(labels, volume, spacing=(2, 1, 0.25))
    index = np.arange(1, labels.max() + 1)
    assert_array_equal(table["label"], index)
    assert_array_equal(table["count"], np.bincount(labels.ravel())[1:])
    assert_array_equal(table["size"], table["count"] / 2)
    boxes = ndimage.find_objects(labels)
    assert_array_equal(table["first"], [[side.start for side in box] for box in boxes])
    assert_array_equal(table["last"], [[side.stop - 1 for side in box] for box in boxes])
    assert_allclose(table["centroid"], ndimage.center_of_mass(labels > 0, labels, index))
    for field, reference in [
        ("sum", ndimage.sum_labels),
        ("mean", ndimage.mean),
        ("min", ndimage.minimum),
        ("max", ndimage.maximum),
        ("deviation", ndimage.standard_deviation),
    ]:
        expected = ndimage.labeled_comprehension(
            volume.astype(float), labels, index, reference, float, 0
        )
        assert_allclose(table[field], expected, rtol=1e-6, atol=1e-7, err_msg=field)


def test_statistics_of_wide_integers_are_exact():
    labels = np.array([[2**64 - 1] * 3, [0, 5, 5]], np.uint64)
    values = np.array([[2**63 - 1, 2**63 - 2, 2**63 - 3], [9, -(2**62) - 1, 4]])
    table = imcl.statistics(labels, values, measures=["sum", "range", "box"])
    assert table["label"].tolist() == [5, 2**64 - 1]
    assert table["first"].tolist() == [[1, 1], [0, 0]]
    assert table["min"].tolist() == [-(2**62) - 1, 2**63 - 3]
    assert table["max"].tolist() == [4, 2**63 - 1]
    sums = [int(row["sum_high"]) * 2**64 + int(row["sum_low"]) for row in table]
    assert sums == [3 - 2**62, 3 * 2**63 - 6]
    assert "centroid" not in table.dtype.names


def test_statistics_of_nothing(labels):
    table = imcl.statistics(labels[:0])
    assert table.dtype.names == ("label", "count", "size", "first", "last", "centroid")
    assert len(table) == 0
    with pytest.raises(ValueError, match="need values"):
        imcl.statistics(labels, measures=["sum"])


def test_selection(labels):
    counts = np.bincount(labels.ravel())
    stays = (counts >= 5) & (counts <= 200) & (np.arange(len(counts)) > 0)
    selected, count = imcl.select_labels(labels, min_voxels=5, max_voxels=200)
    assert 0 < count == stays.sum() < labels.max()
    assert_array_equal(selected, (np.cumsum(stays) * stays)[labels])

    inner = np.setdiff1d(labels, np.where(np.pad(labels[1:-1, 1:-1, 1:-1] >= 0, 1), 0, labels))
    largest = inner[np.argmax(counts[inner])]
    selected, _ = imcl.select_labels(labels, drop_edge=True, keep_largest=1, renumber=False)
    assert_array_equal(selected, np.where(labels == largest, labels, 0))


def test_contours(labels):
    picture = labels[10]
    found = imcl.contours(picture)
    assert list(found) == np.unique(picture)[1:].tolist()
    for number, points in found.items():
        own = picture == number
        assert_array_equal(points, np.argwhere(own & ~ndimage.binary_erosion(own)))
    box = np.pad(np.full((3, 5), 7, np.int32), 1)
    assert imcl.contours(box, "corners")[7].tolist() == [[1, 1], [1, 5], [3, 1], [3, 5]]


def test_outlines():
    picture = np.full((3, 5), 7, np.int32)
    picture[1, 3] = 0
    outer, hole = imcl.outlines(picture)
    assert (outer.label, outer.is_hole, hole.label, hole.is_hole) == (7, False, 7, True)
    assert sorted(outer.points.tolist()) == [[0, 0], [0, 5], [3, 0], [3, 5]]
    assert sorted(hole.points.tolist()) == [[1, 3], [1, 4], [2, 3], [2, 4]]

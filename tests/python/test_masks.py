import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import ndimage

import imcl


def test_threshold(volume):
    low, high = np.sort(volume.ravel())[[9000, 20000]]
    assert_array_equal(imcl.threshold(volume, low), volume > low, strict=True)
    assert_array_equal(imcl.threshold(volume, at_most=high), volume <= high)
    assert_array_equal(imcl.threshold(volume - low), volume - low > 0)
    between = imcl.threshold(volume, at_least=low, at_most=high)
    assert_array_equal(between, (volume >= low) & (volume <= high))


def test_a_bound_is_exact_or_refused():
    wide = np.array([2**53 + 1, 2**53])
    assert list(imcl.threshold(wide, 2**53, at_most=2**63 - 1)) == [True, False]
    for least in 2**53 + 1, 2**63 - 1:
        with pytest.raises(ValueError, match="not exact"):
            imcl.threshold(wide, at_least=least)


def test_otsu(volume):
    filters = pytest.importorskip("skimage.filters")
    # scikit-image gives the centre of the last dark bin, and imcl its end.
    assert imcl.otsu(volume.astype(float)) == pytest.approx(
        filters.threshold_otsu(volume) + np.ptp(volume) / 512, abs=1e-5
    )
    assert np.isnan(imcl.otsu([]))
    with pytest.raises(ValueError, match="32 bits"):
        imcl.otsu([0, 2**40])


def test_morphology(mask):
    ball = (np.square(np.mgrid[-2:3, -2:3, -2:3]).sum(axis=0) <= 4).astype(bool)

    def grown(array):
        return ndimage.binary_dilation(array, ball)

    def shrunk(array):
        return ndimage.binary_erosion(array, ball, border_value=1)

    assert_array_equal(imcl.dilation(mask, 2), grown(mask), strict=True)
    assert_array_equal(imcl.erosion(~mask, 1, spacing=0.5), shrunk(~mask))
    assert_array_equal(imcl.opening(~mask, 2), grown(shrunk(~mask)))
    assert_array_equal(imcl.closing(mask, 2), shrunk(grown(mask)))


def test_growing():
    seeds = np.zeros((3, 12), np.int32)
    seeds[:, 0], seeds[:, 7] = 4, 9
    assert_array_equal(imcl.grow_labels(seeds, 1.5, 0.5), [[4] * 4 + [9] * 7 + [0]] * 3)


def test_filling(mask):
    assert_array_equal(imcl.fill_holes(~mask), ndimage.binary_fill_holes(~mask))
    every = ndimage.binary_fill_holes(~mask, np.ones((3, 3, 3)))
    assert_array_equal(imcl.fill_holes(~mask, connectivity=3), every)


def test_comparing(mask):
    other = np.roll(mask, 2, axis=1)
    scores = imcl.compare_masks(mask, other, 2)
    surfaces = [m & ~ndimage.binary_erosion(m) for m in (mask, other)]
    ways = [ndimage.distance_transform_edt(~a, 2)[b] for a, b in (surfaces, surfaces[::-1])]
    assert scores.voxels == (mask.sum(), other.sum())
    assert scores.shared_voxels == (mask & other).sum()
    assert scores.dice == pytest.approx((mask & other).sum() / mask.sum())
    assert scores.hausdorff == pytest.approx(np.concatenate(ways).max())
    assert scores.hausdorff_95 == pytest.approx(max(np.percentile(way, 95) for way in ways))
    assert scores.mean_distance == pytest.approx(np.concatenate(ways).mean())


def test_maxima_and_watershed(volume):
    relief = volume[10]
    inside = relief > -0.5
    peaks = imcl.local_maxima(relief, mask=inside)
    assert_array_equal(peaks, inside & (relief == ndimage.maximum_filter(relief, 3)), strict=True)
    assert_array_equal(imcl.local_maxima(-relief, mask=inside, invert=True), peaks)
    segmentation = pytest.importorskip("skimage.segmentation")
    seeds = ndimage.label(peaks)[0]
    basins = imcl.watershed(relief.astype(float), seeds, inside, invert=True)
    assert_array_equal(basins, segmentation.watershed(-relief, seeds, mask=inside))


def test_wide_integers_that_fit_32_unsigned_bits():
    assert 0 <= imcl.otsu(np.array([0, 3_000_000_000])) < 3_000_000_000

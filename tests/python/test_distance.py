import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

import imcl

SPACING = (2.5, 1, 0.7)


def lengths_to(sites, spacing):
    ways = np.moveaxis(sites - np.indices(sites.shape[1:]), 0, -1)
    return np.linalg.norm(ways * spacing, axis=-1)


def test_equals_scipy_bit_for_bit(mask, any_device):
    expected = ndimage.distance_transform_edt(~mask)
    assert_array_equal(imcl.distance_transform_edt(~mask), expected, strict=True)
    on_device = imcl.distance_transform_edt(imcl.to_device(~mask))
    assert_array_equal(on_device.get(), expected, strict=True)


def test_sampling_and_indices(mask, any_device):
    expected = ndimage.distance_transform_edt(~mask, SPACING)
    lengths, sites = imcl.distance_transform_edt(~mask, SPACING, return_indices=True)
    assert (lengths.dtype, sites.dtype) == (np.float64, np.int32)
    assert_allclose(lengths, expected, rtol=1e-12)
    assert_allclose(lengths_to(sites, SPACING), expected, rtol=1e-12)
    assert mask[tuple(sites)].all()
    alone = imcl.distance_transform_edt(~mask, SPACING, False, True)
    assert_array_equal(alone, sites)
    assert_allclose(
        imcl.distance_transform_edt(~mask, 0.3), ndimage.distance_transform_edt(~mask, 0.3)
    )


def test_squares_past_float32_stay_exact_without_fp64(without_fp64):
    line = np.arange(5000)
    with without_fp64:
        assert_array_equal(imcl.distance_transform_edt(line > 0), line)


def test_no_site(mask, any_device):
    full = np.ones_like(mask)
    assert np.isposinf(imcl.distance_transform_edt(full)).all()
    lengths, sites = imcl.distance_transform_edt(full, SPACING, return_indices=True)
    assert np.isposinf(lengths).all()
    assert (sites == -1).all()


@pytest.mark.parametrize("shape", [(0,), (3, 0)])
def test_empty(shape, any_device):
    lengths, sites = imcl.distance_transform_edt(np.ones(shape), return_indices=True)
    assert (lengths.shape, sites.shape) == (shape, (len(shape), *shape))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"return_distances": False}, "at least one"),
        ({"indices": np.zeros((1, 4), np.int32)}, "return_indices must be True"),
        ({"distances": np.zeros(4, np.float32)}, "must be float64"),
        ({"distances": np.zeros(5)}, "wrong shape"),
        ({"indices": np.zeros((1, 4), np.int64), "return_indices": True}, "must be int32"),
        ({"sampling": (1, 2)}, "2 entries"),
    ],
)
def test_fails_as_scipy_does(options, words):
    with pytest.raises(RuntimeError):
        ndimage.distance_transform_edt([0, 1, 1, 1], **options)
    with pytest.raises(RuntimeError, match=words):
        imcl.distance_transform_edt([0, 1, 1, 1], **options)


def test_options(mask):
    mask = mask[10]
    inside, outside = (ndimage.distance_transform_edt(m) for m in (mask, ~mask))
    assert imcl.distance(mask).dtype == np.float32
    assert_allclose(imcl.distance(mask, invert=True), outside, rtol=1e-6)
    assert_array_equal(imcl.distance(mask, squared=True), np.rint(inside**2))
    assert_allclose(imcl.distance(mask, signed=True), outside - inside, rtol=1e-6)

    halves = mask * np.where(np.arange(mask.shape[1]) < 20, 1, 2).astype(np.uint8)
    each = sum(ndimage.distance_transform_edt(halves == value) for value in (1, 2))
    assert_allclose(imcl.distance(halves, per_label=True), each, rtol=1e-6)
    assert_allclose(lengths_to(imcl.nearest_sites(mask, invert=True), 1), outside)


def test_passes_give_the_squares(mask, any_device):
    squares = np.where(mask, 0, np.inf)
    for axis in (1, -1, 0):
        squares = imcl.distance_pass(squares, axis, SPACING)
    assert squares.dtype == np.float64
    assert_allclose(squares, ndimage.distance_transform_edt(~mask, SPACING) ** 2, rtol=1e-6)


@pytest.mark.parametrize("sampling", [0, np.inf])
def test_a_sampling_without_a_length_is_refused(mask, any_device, sampling):
    with pytest.raises(ValueError, match="positive and finite"):
        imcl.distance_transform_edt(mask, sampling)

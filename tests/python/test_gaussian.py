import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

import imcl


def sampled(array, sigma, order=0):
    return ndimage.gaussian_filter(array.astype(float), sigma, order, mode="nearest", truncate=8)


def assert_near(found, expected, share=0.03):
    """Deriche's kernel differs from the sampled one by up to 1.5% along each axis."""
    assert_allclose(found, expected, atol=share * np.abs(expected).max())


def test_sigma_order_and_spacing_are_in_numpy_order(volume):
    smooth = imcl.gaussian(volume, (1, 2, 3))
    assert smooth.dtype == np.float32
    assert_near(smooth, sampled(volume, (1, 2, 3)))
    slope = sampled(volume, (1, 2, 4), (1, 0, 0))
    assert_near(imcl.gaussian(volume, 2, (1, 0, 0), (2, 1, 0.5)), slope / 2)
    assert_near(imcl.gaussian(volume, 2, (1, 0, 0), (2, 1, 0.5), per_sample=True), slope)
    assert_near(imcl.gaussian(volume, 2, (1, 0, 0), (2, 1, 0.5), across_scale=True), slope)


def test_float64_on_any_device(volume, any_device):
    wide = volume.astype(float)
    assert_near(imcl.gaussian(wide, 2, out=wide), sampled(volume, 2))
    on_device = imcl.to_device(volume.astype(float))
    assert_near(imcl.gaussian(on_device, 2).get(), sampled(volume, 2))
    assert (imcl.convert(on_device, np.float32).get() == volume).all()


def test_channels(volume):
    assert_near(imcl.gaussian(volume, (1, 3), channel_axis=0), sampled(volume, (0, 1, 3)))


def test_gradient_magnitude_and_laplacian(volume):
    picture = volume[10]
    slopes = [sampled(picture, 2, order) for order in ((1, 0), (0, 1))]
    assert_near(imcl.gradient_magnitude(picture, 2), np.hypot(*slopes))
    bends = [sampled(picture, 2, order) for order in ((2, 0), (0, 2))]
    assert_near(imcl.laplacian(picture, 2), sum(bends), 0.05)


def test_masked(volume, mask):
    picture, counts = volume[10].copy(), ~mask[10]
    expected = sampled(picture * counts, 3) / sampled(counts, 3)
    picture[~counts] = 1000
    assert_near(imcl.gaussian_masked(picture, 3, counts), expected)
    filled = imcl.gaussian_masked(picture, 3, counts, fill_only=True, least_weight=1)
    assert_array_equal(filled, np.where(counts, picture, np.nan))


def test_a_nan_is_an_error(volume):
    holed = volume.copy()
    holed[3, 4, 5] = np.nan
    with pytest.raises(imcl.NotFiniteError):
        imcl.gaussian(holed, 2)
    result = imcl.gaussian(imcl.to_device(holed), 2)
    with pytest.raises(imcl.NotFiniteError):
        result.get()

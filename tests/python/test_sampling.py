"""Tables and resampling."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import interpolate, ndimage

import imcl


def test_table(any_device):
    random = np.random.default_rng(4)
    values = random.random((4, 5, 6, 2), np.float32)
    low, high = (0, -1, 10), (1, 3, 20)
    table = imcl.Table(values, low, high, has_channels=True)
    assert_array_equal(table.get(), values)
    points = random.uniform(low, high, (7, 9, 3))
    grid = list(map(np.linspace, low, high, values.shape))
    expected = interpolate.interpn(grid, values.astype(float), points)
    assert_allclose(table.lookup(points), expected, atol=1e-5)
    assert_allclose(table.lookup(points[0, 0], extra_bytes=0), expected[0, 0], atol=1e-5)
    assert_allclose(table.at(*points[1, 2]), expected[1, 2], atol=1e-5)
    table.set(-values)
    assert_allclose(table.lookup(points), -expected, atol=1e-5)
    with pytest.raises(ValueError, match="must end with 3"):
        table.lookup(points[..., :2])


def test_a_table_is_pickled():
    table = imcl.Table([[0, 1], [2, 3]], 1, 3, has_channels=True)
    assert pickle.loads(pickle.dumps(table)).at(2) == (1, 2)


def test_a_table_without_channels():
    assert imcl.Table([[0, 1], [2, 3]]).at(1, 0.5) == 2.5


def test_affine(volume):
    matrix, offset = [[0.9, 0.1, 0], [-0.2, 1.1, 0.05], [0, 0.3, 0.7]], (1.5, -2, 3.25)
    expected = ndimage.affine_transform(
        volume, matrix, offset, (9, 30, 50), order=1, mode="nearest"
    )
    assert_allclose(imcl.resample(volume, matrix, offset, (9, 30, 50)), expected, atol=1e-4)


def test_spacing_fill_and_channels(volume):
    options = {"spacing": (1, 2), "out_spacing": (2, 2), "channel_axis": 0, "fill": 7}
    found = imcl.resample(volume, offset=(0, 4), interpolation="nearest", **options)
    expected = np.full_like(volume, 7)
    expected[:, :18, :-2] = volume[:, ::2, 2:]
    assert_array_equal(found, expected, strict=True)


def test_field(volume):
    positions = np.random.default_rng(5).uniform(-2, 40, (3, 8, 11)).astype(np.float32)
    expected = ndimage.map_coordinates(volume, positions, order=1, mode="nearest")
    assert_allclose(imcl.resample_field(volume, positions), expected, atol=1e-4)


def test_a_field_of_another_rank_keeps_the_channels_last():
    picture = np.arange(60, dtype=np.float32).reshape(4, 5, 3)
    positions = np.array([[0, 3], [1, 4]], np.float32)
    for axis in (2, -1):
        found = imcl.resample_field(picture, positions, channel_axis=axis)
        assert_array_equal(found, picture[[0, 3], [1, 4]])

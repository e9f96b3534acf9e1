"""Fusion, pyramids and colour LUTs."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

import imcl


@pytest.fixture(scope="module")
def frames():
    scene = np.random.default_rng(3).random((12, 17, 3))
    return [(scene**gamma).astype(np.float32) for gamma in (2, 1, 0.5)]


def mertens_weights(frames):
    stack = np.array(frames, float)
    grey = stack @ [0.299, 0.587, 0.114]
    contrast = np.abs([ndimage.laplace(frame, mode="mirror") for frame in grey])
    exposedness = np.exp(-np.square(stack - 0.5) / 0.08).prod(axis=-1)
    weights = contrast * (stack.std(axis=-1) * 3**0.5) ** 2 * exposedness**0.5 + 1e-12
    return weights / weights.sum(axis=0)


def test_weights_and_one_level(frames):
    weights = mertens_weights(frames)
    powers = {"saturation": 2, "exposedness": 0.5}
    assert_allclose(imcl.fusion_weights(frames, **powers), weights, atol=1e-3)
    mean = (weights[..., None] * frames).sum(axis=0)
    assert_allclose(imcl.fuse(frames, levels=1, **powers), mean, atol=1e-3)
    assert_allclose(imcl.blend(frames, weights, levels=1), mean, atol=1e-5)


def test_a_picture_fused_with_itself_stays(frames):
    stack = imcl.to_device([frames[1]] * 3)
    assert_allclose(imcl.fuse(stack).get(), frames[1], atol=1e-5)


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        (lambda frames: frames[:1], ValueError, "1 frames"),
        (lambda frames: [frames[0], frames[1][1:]], ValueError, "frame 1 has the shape"),
        (lambda frames: [frame > 0.5 for frame in frames], TypeError, "uint8, uint16"),
    ],
)
def test_wrong_frames(frames, change, error, words):
    with pytest.raises(error, match=words):
        imcl.fuse(change(frames))


def test_pyramid(frames):
    fine = expected = frames[0]
    for axis in (0, 1):
        expected = ndimage.correlate1d(
            expected, np.array([1, 4, 6, 4, 1]) / 16, axis, mode="mirror"
        )
    coarse = imcl.pyramid_reduce(fine)
    assert_allclose(coarse, expected[::2, ::2], atol=1e-6)
    assert_allclose(imcl.pyramid_expand_subtract(fine, np.ones_like(coarse)), fine - 1, atol=1e-6)
    assert_allclose(imcl.pyramid_expand_add(fine, np.ones_like(coarse)), fine + 1, atol=1e-6)
    assert imcl.pyramid_levels(fine.shape) == 4


def test_luts(frames, tmp_path):
    picture = frames[1]
    corners = np.moveaxis(np.indices((2, 2, 2)), 0, -1)
    cube = imcl.Table(corners[..., [1, 2, 0]], has_channels=True)
    turned = picture[..., [1, 2, 0]]
    assert_allclose(imcl.Lut(cube).apply(picture), turned, atol=1e-6)

    path = tmp_path / "turn.cube"
    rows = (f"{g} {b} {r}\n" for b, g, r in np.ndindex(2, 2, 2))
    path.write_text("LUT_3D_SIZE 2\n" + "".join(rows))
    for lut in (imcl.Lut.read(path), imcl.Lut.parse(path.read_text())):
        assert_allclose(lut.apply(picture, strength=0.5), (picture + turned) / 2, atol=1e-6)

    curves = [imcl.Table([1, 0]), imcl.Table([0, 1]), imcl.Table([0, 0.5])]
    lut = imcl.Lut(curves=curves)
    curves[1].set([0, 0])
    assert_allclose(lut.apply(picture), picture * [-1, 0, 0.5] + [1, 0, 0], atol=1e-6)
    assert_array_equal(curves[1].get(), [0, 0])


def test_a_missing_lut_is_an_os_error(tmp_path):
    with pytest.raises(OSError, match=r"missing\.cube"):
        imcl.Lut.read(tmp_path / "missing.cube")

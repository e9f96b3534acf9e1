"""The arrays that users bring."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

import imcl


def unaligned(array):
    moved = np.frombuffer(bytearray(array.nbytes + 1), array.dtype, offset=1).reshape(array.shape)
    moved[...] = array
    return moved


FORMS = {
    "fortran": np.asfortranarray,
    "reversed": lambda array: array[::-1, :, ::-1].copy()[::-1, :, ::-1],
    "stepped": lambda array: np.repeat(array, 2, axis=2)[..., ::2],
    "big-endian": lambda array: array.astype(">f4"),
    "unaligned": unaligned,
    "masked nowhere": lambda array: np.ma.array(array.copy()),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_forms_of_input_and_output(form, volume):
    expected = imcl.gaussian(volume, (1, 2, 3))
    # A GPU cuts its lines by their order in memory, which changes the rounding.
    assert_allclose(imcl.gaussian(form(volume), (1, 2, 3)), expected, atol=1e-5, strict=True)
    out = form(np.zeros_like(volume))
    assert imcl.gaussian(volume, (1, 2, 3), out=out) is out
    assert_allclose(out, expected, atol=1e-5)


@pytest.mark.parametrize(
    "form",
    [
        lambda array: array.astype(np.float16),
        lambda array: array.astype(np.longdouble),
        lambda array: np.broadcast_to(array[:1], array.shape),
        np.ndarray.tolist,
        lambda array: array[0, 0, 0],
        lambda array: array[:, :0],
    ],
    ids=["float16", "longdouble", "broadcast", "list", "scalar", "empty"],
)
def test_other_inputs(form, volume):
    given = form(volume)
    assert_array_equal(imcl.threshold(given, 0.5), np.asarray(given) > 0.5, strict=True)


def test_memory_maps(volume, tmp_path):
    np.save(tmp_path / "in.npy", volume)
    out = np.memmap(tmp_path / "out.raw", bool, "w+", shape=volume.shape)
    imcl.threshold(np.load(tmp_path / "in.npy", mmap_mode="r"), 0.5, out=out)
    assert_array_equal(out, volume > 0.5)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda a: imcl.gaussian(a[None], 1), ValueError, "at most three axes"),
        (lambda a: imcl.gaussian(a.astype(complex), 1), TypeError, "complex"),
        (lambda a: imcl.gaussian(np.ma.masked_less(a, 0), 1), ValueError, "masked values"),
        (lambda a: imcl.gaussian(a, (1, 2)), ValueError, "sigma has 2 entries"),
        (lambda a: imcl.gaussian(a, "2"), TypeError, "must be a number"),
        (lambda a: imcl.gaussian(a, -1), ValueError, "^gaussian: sigma"),
        (lambda a: imcl.gaussian(a, 1, spacing=0), ValueError, "must be positive"),
        (lambda a: imcl.gaussian(a, 1, out=a), ValueError, "read-only"),
        (lambda a: imcl.gaussian(a, 1, out=[]), TypeError, "must be an array"),
        (lambda a: imcl.gaussian(a, 1, out=a.T.copy()), ValueError, "has the shape"),
        (lambda a: imcl.gaussian(a, 1, out=a > 0), TypeError, "boolean"),
        (lambda a: imcl.gaussian(a, 1, dtype="i2", out=a.copy()), ValueError, "dtype is int16"),
        (lambda a: imcl.gaussian(a, 1, channel_axis=3), ValueError, "channel_axis is 3"),
        (imcl.statistics, ValueError, "integer type"),
        (lambda a: imcl.select_labels(a, min_voxels=-1), ValueError, "negative"),
        (lambda a: imcl.resample(a, interpolation="cubic"), ValueError, "linear, nearest"),
    ],
)
def test_refusals(call, error, words, volume):
    with pytest.raises(error, match=words):
        call(volume)


def test_convert_rounds_and_saturates():
    values = np.array([-3, 0.5, 1.5, 300, np.nan], np.float32)
    assert_array_equal(imcl.convert(values, np.uint8), np.uint8([0, 0, 2, 255, 0]), strict=True)


def test_a_chain_stays_on_the_device(volume):
    def chain(array):
        return imcl.label(imcl.threshold(imcl.gaussian(array, 1), 0.4))[0]

    expected = ndimage.label(imcl.gaussian(volume, 1) > np.float32(0.4))[0]
    on_device = imcl.to_device(volume)
    chain(on_device)
    before = on_device.context.usage()
    labels = chain(on_device)
    after = on_device.context.usage()
    assert after.allocations == before.allocations
    assert after.uploaded_bytes - before.uploaded_bytes < 100
    assert after.downloaded_bytes - before.downloaded_bytes < 100
    assert isinstance(labels, imcl.DeviceArray)
    assert_array_equal(np.asarray(labels), expected, strict=True)


@pytest.mark.parametrize(
    "index",
    [np.s_[3], np.s_[::-2, 5:, -1], np.s_[..., None, 30:2:-3], np.s_[1, 2, 3], np.s_[4:4], ()],
    ids=str,
)
def test_views(index, volume):
    on_device = imcl.to_device(volume)
    assert_array_equal(on_device[index].get(), volume[index], strict=True)
    expected = volume.copy()
    expected[index] = on_device[index] = 7
    assert_array_equal(on_device.T.copy().get(), expected.T)


def test_a_view_keeps_its_memory(volume):
    view = imcl.to_device(volume).transpose((1, 2, 0))
    others = [imcl.to_device(-volume) for _ in range(3)]
    assert_array_equal(view.get(), volume.transpose(1, 2, 0))
    assert_array_equal(others[0].get(), -volume)


def test_what_a_device_array_refuses(without_fp64):
    array = imcl.empty((2, 3))
    for index in (2, (0, 0, 0), [0], True, (..., ...)):
        with pytest.raises(IndexError):
            array[index]
    with pytest.raises(TypeError, match="no operators"):
        _ = array == 0
    with pytest.raises(TypeError, match="pickled"):
        pickle.dumps(array)
    with without_fp64:
        elsewhere = imcl.empty((2, 3))
    with pytest.raises(ValueError, match="another context"):
        imcl.gaussian(array, 1, out=elsewhere)

"""imcl.dask on two worker processes, against the result in one piece."""

import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

import imcl

da = pytest.importorskip("dask.array")
distributed = pytest.importorskip("distributed")

import dask  # noqa: E402
from dask.callbacks import Callback  # noqa: E402

import imcl.dask  # noqa: E402

CHUNKS = (10, 18, 20)


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(2, **options) as cluster, distributed.Client(cluster) as client:
        yield client


def assert_same_table(found, expected):
    assert found.dtype == expected.dtype
    for field in expected.dtype.names:
        assert_allclose(found[field], expected[field], rtol=1e-6, atol=1e-7, err_msg=field)


def test_distance(client, mask):
    spacing = (2.5, 1, 0.7)
    far = np.ones_like(mask)
    far[0, 1, 2] = far[-1, -3, 4] = False
    for array in (far, ~mask):
        result = imcl.dask.distance_transform_edt(da.from_array(array, CHUNKS), spacing)
        expected = ndimage.distance_transform_edt(array, spacing)
        has_fp64 = imcl.current_context().device.has_fp64
        assert_allclose(result.compute(), expected, rtol=1e-12 if has_fp64 else 1e-6, strict=True)


def test_distance_in_float32(client, mask):
    result = imcl.dask.distance_transform_edt(da.from_array(~mask[10], 20), dtype=np.float32)
    expected = ndimage.distance_transform_edt(~mask[10]).astype(np.float32)
    assert_allclose(result.compute(), expected, rtol=1e-6, strict=True)


@pytest.mark.parametrize("connectivity", [1, 2, 3])
def test_labels(client, mask, connectivity):
    speckled = mask ^ (np.random.default_rng(2).random(mask.shape) < 0.1)
    structure = ndimage.generate_binary_structure(3, connectivity)
    expected = ndimage.label(speckled, structure)
    labels, count = imcl.dask.label(da.from_array(speckled, CHUNKS), structure)
    assert_array_equal(labels.compute(), expected[0], strict=True)
    assert count == expected[1]


@pytest.mark.parametrize("axes", [1, 2, 3])
def test_seams_between_chunks_of_any_size(axes, monkeypatch):
    """SciPy labels the chunks here, since each of their shapes would compile a program."""

    def label_block(block, options):
        return ndimage.label(block, structure(options["connectivity"]), np.uint32)

    def structure(connectivity):
        return ndimage.generate_binary_structure(axes, connectivity)

    monkeypatch.setattr(imcl.dask._label, "_label_block", label_block)
    random = np.random.default_rng(axes)
    chunks = ((3, 1, 0, 2), (1, 4, 2), (2, 1, 2))[:axes]
    for connectivity in range(1, axes + 1):
        for share in (0, 0.15, 0.3, 0.5, 1):
            mask = random.random([sum(sizes) for sizes in chunks]) < share
            expected = ndimage.label(mask, structure(connectivity))
            with dask.config.set(scheduler="sync"):
                found, count = imcl.dask.label(da.from_array(mask, chunks), structure(connectivity))
                assert_array_equal(found.compute(), expected[0])
            assert count == expected[1]


def test_labels_by_value_of_a_persisted_array(client, volume):
    measure = pytest.importorskip("skimage.measure")
    classes = np.digitize(volume, [0, 0.5, 1]).astype(np.uint8)
    labels, _ = imcl.dask.label(da.from_array(classes, CHUNKS).persist(), by_value=True)
    assert_array_equal(labels.compute(), measure.label(classes, connectivity=1))


def test_statistics(client, labels, volume):
    chunked = da.from_array(labels, CHUNKS), da.from_array(volume, 16)
    table = imcl.dask.statistics(*chunked, spacing=(2, 1, 0.25)).compute()
    assert_same_table(table, imcl.statistics(labels, volume, spacing=(2, 1, 0.25)))


@pytest.mark.parametrize(
    ("sigma", "order"), [(1, 0), ((0.1, 1, 2), (2, 0, 0)), (30, 0), ((40, 0, 1), (1, 0, 0))]
)
def test_gaussian(client, volume, sigma, order):
    tall = np.tile(volume, (10, 1, 1))
    result = imcl.dask.gaussian(da.from_array(tall, (99, 18, 40)), sigma, order, (1, 2, 0.5))
    assert result.chunks == ((99, 99, 2), (18, 18), (40,))
    expected = imcl.gaussian(tall, sigma, order, (1, 2, 0.5))
    assert_allclose(result.compute(), expected, atol=2e-5 * np.abs(tall).max(), strict=True)


def test_from_zarr_to_zarr(client, mask, labels, tmp_path):
    zarr = pytest.importorskip("zarr")
    da.from_array(mask, CHUNKS).to_zarr(tmp_path / "mask.zarr")
    found, _ = imcl.dask.label(zarr.open(tmp_path / "mask.zarr"))
    found.to_zarr(tmp_path / "labels.zarr")
    assert_array_equal(zarr.open(tmp_path / "labels.zarr")[:], labels)


def test_no_task_holds_much_more_than_a_chunk(mask, volume):
    def tiled(array):
        return da.from_array(np.tile(array, (2, 1, 1)), CHUNKS).map_blocks(np.copy)

    sizes = []
    watch = Callback(posttask=lambda key, result, *_: sizes.append(getattr(result, "size", 0)))
    with dask.config.set({"scheduler": "sync", "array.rechunk.method": "tasks"}), watch:
        imcl.dask.distance_transform_edt(tiled(mask)).max().compute()
        imcl.dask.gaussian(tiled(volume), 30).max().compute()
        imcl.dask.label(tiled(mask))[0].max().compute()
    assert max(sizes) == np.prod(CHUNKS)


def test_refusals():
    with pytest.raises(ValueError, match="one to three axes"):
        imcl.dask.gaussian(da.ones((2,) * 4), 1)
    with pytest.raises(ValueError, match="unknown size"):
        imcl.dask.label(da.arange(4)[da.arange(4) > 1])
    with pytest.raises(ValueError, match="has the shape"):
        imcl.dask.statistics(da.ones(4, dtype=int), da.ones(5))


@pytest.mark.parametrize("job", ["distance", "labels and statistics"])
def test_the_loss_of_a_worker(client, mask, labels, volume, job, tmp_path):
    def die_once(block, block_id=None):
        if block_id == (1, 1, 0):
            try:
                (tmp_path / "died").touch(exist_ok=False)
            except FileExistsError:
                return block
            os.kill(os.getpid(), signal.SIGKILL)
        return block

    def fragile(array):
        return array.map_blocks(die_once, meta=array._meta)

    client.wait_for_workers(2)
    chunked = da.from_array(mask, CHUNKS)
    if job == "distance":
        found = fragile(imcl.dask.distance_transform_edt(~chunked)).compute()
        assert_allclose(found, ndimage.distance_transform_edt(~mask), rtol=1e-6)
    else:
        numbered = fragile(imcl.dask.label(chunked)[0])
        found, table = da.compute(numbered, imcl.dask.statistics(numbered, volume))
        assert_array_equal(found, labels)
        assert_same_table(table, imcl.statistics(labels, volume))
    assert (tmp_path / "died").exists()


def test_workers_take_different_devices(tmp_path):
    """PoCL plays two devices. A worker that comes after a loss takes the one that is free."""
    if "Portable" not in imcl.current_context().device.platform:
        pytest.skip("the default device is not PoCL's")
    source = "import imcl.dask as d; print(d.worker_device(), flush=True); input()"
    settings = {"POCL_DEVICES": "pthread pthread", "TMPDIR": str(tmp_path), "IMCL_DEVICE": ""}

    def start():
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        worker = subprocess.Popen(
            [sys.executable, "-c", source], env=os.environ | settings, **pipes
        )
        return worker, int(worker.stdout.readline())

    def stop(worker):
        worker.kill()
        worker.communicate()

    (first, first_device), (second, second_device) = start(), start()
    stop(first)
    third, third_device = start()
    stop(second)
    stop(third)
    assert third_device == first_device != second_device

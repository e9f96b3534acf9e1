"""Contexts, memory limits, progress, threads, fork and exit."""

import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from processes import run_python

import imcl

LIMIT = 1 << 20


@pytest.fixture(scope="module")
def small():
    return imcl.Context(max_memory_bytes=LIMIT, allow_shared_memory=False)


@pytest.fixture(scope="module")
def large(volume):
    return np.tile(volume, (20, 1, 1))


def test_choosing_a_device(without_fp64):
    default = imcl.current_context()
    assert imcl.Context(imcl.devices().index(default.device)).device == default.device
    with without_fp64:
        assert not imcl.current_context().device.has_fp64
        with ThreadPoolExecutor() as pool:
            assert pool.submit(imcl.current_context).result() is default
    assert imcl.current_context() is default
    with pytest.raises(imcl.NoDeviceError, match="the devices are"):
        imcl.Context("no such device")


def test_profile_and_cache_folder(volume, tmp_path):
    with imcl.Context(profile=True, cache_folder=tmp_path) as context:
        imcl.threshold(volume, 0)
    assert [time.launches for time in context.take_profile()] == [1]
    assert any(tmp_path.iterdir())


def test_slabs_under_a_memory_limit(small, large):
    reports = []
    with small, imcl.progress(lambda *report: reports.append(report)):
        needed = imcl.needs(imcl.gaussian, large, 1)
        assert not reports
        smooth = imcl.gaussian(large, 1)
        with pytest.raises(MemoryError):
            imcl.to_device(large)
    assert needed.device_bytes > LIMIT
    assert needed.slabs > 1
    assert imcl.needs(imcl.gaussian, large, 1).slabs == 0
    assert_allclose(smooth, imcl.gaussian(large, 1), atol=1e-4)
    names, shares = zip(*reports, strict=True)
    assert set(names) == {"gaussian"}
    assert (shares[0], shares[-1]) == (0, 1)
    assert list(shares) == sorted(shares)


def test_needs_runs_nothing(volume, labels):
    out = np.zeros_like(labels)
    assert imcl.needs(imcl.label, volume > 0, output=out).device_bytes > 0
    assert not out.any()
    on_device = imcl.to_device(out)
    imcl.needs(imcl.convert, labels, out=on_device)
    assert not on_device.get().any()
    assert imcl.needs(imcl.statistics, labels).slabs == 0
    with pytest.raises(ValueError, match="none of imcl's operations"):
        imcl.needs(np.sum, volume)


def test_idle_memory_gives_way(small):
    with small:
        small.trim()
        imcl.empty(LIMIT // 8, np.uint8)
        assert imcl.empty(LIMIT * 15 // 16, np.uint8).nbytes == LIMIT * 15 // 16


@pytest.mark.parametrize(
    ("callback", "error"),
    [
        (lambda _, done: 1 / (done == 0), ZeroDivisionError),
        (lambda *_: signal.raise_signal(signal.SIGINT), KeyboardInterrupt),
        (lambda *_: imcl.otsu([1.0]), RuntimeError),
    ],
    ids=["exception", "ctrl-c", "calling imcl"],
)
def test_a_callback_cancels(callback, error, small, large, volume):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    out = np.full_like(large, 7)
    with small:
        with imcl.progress(callback), pytest.raises(error):
            imcl.gaussian(large, 1, out=out)
        assert (out == 7).any()
        assert_array_equal(imcl.threshold(volume, 0), volume > 0)
    signal.signal(signal.SIGINT, previous)


def test_calls_release_the_gil(large):
    """With no forced switches, the other thread runs only while a call has let go."""
    on_device, out = imcl.to_device(large), np.empty_like(large)
    go, has_run = threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: (go.wait(), has_run.set()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.set()
        for _ in range(1000):
            if not has_run.is_set():
                imcl.gaussian(on_device, 1, out=out)
        assert has_run.is_set()
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_threads_share_a_context(small, large, volume):
    def work(level):
        with small, imcl.progress(lambda *_: None):
            if level == 0:
                return np.allclose(imcl.gaussian(large, 1), expected, atol=1e-4)
            found = imcl.threshold(imcl.to_device(volume[:2]), level / 64).get()
            return np.array_equal(found, volume[:2] > level / 64)

    expected = imcl.gaussian(large, 1)
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, [i % 16 for i in range(128)]))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_import_fork_and_exit():
    printed = run_python("""
        import os, sys, threading
        import numpy as np
        import imcl

        print([name for name in ("dask", "scipy", "pyopencl") if name in sys.modules], flush=True)
        values = np.arange(4, dtype=np.float32)

        def in_child():
            if os.fork() == 0:
                try:
                    print(imcl.threshold(values, 1).sum())
                except imcl.ForkedError:
                    print("refused")
                sys.exit()
            assert os.wait()[1] == 0

        in_child()
        alive = imcl.threshold(imcl.to_device(values), 1), imcl.Table(values)
        in_child()

        def work():
            while True:
                imcl.threshold(values, 1)
                has_worked.set()

        has_worked = threading.Event()
        threading.Thread(target=work, daemon=True).start()
        has_worked.wait()
    """)
    assert printed.split() == ["[]", "2", "refused"]


def test_blocks_may_end_out_of_order(small, without_fp64):
    def within_small():
        with small:
            yield

    suspended = within_small()
    next(suspended)
    with without_fp64:
        suspended.close()
        assert imcl.current_context() is without_fp64

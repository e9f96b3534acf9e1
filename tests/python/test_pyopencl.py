import numpy as np
import pytest
from numpy.testing import assert_array_equal

import imcl

cl = pytest.importorskip("pyopencl")
cl_array = pytest.importorskip("pyopencl.array")


@pytest.fixture(scope="module")
def queue():
    name = imcl.current_context().device.name
    found = (device for platform in cl.get_platforms() for device in platform.get_devices())
    return cl.CommandQueue(cl.Context([next(d for d in found if d.name.strip() == name)]))


def test_arrays_are_used_in_place(queue, volume):
    expected = volume.copy()
    expected[2:, ::-1] = imcl.gaussian(volume[2:, ::-1], 2)
    array = cl_array.to_device(queue, volume)
    with imcl.Context(queue=queue) as context:
        imcl.gaussian(array[2:, ::-1], 2, out=array[2:, ::-1])
        assert context.usage().programs > 0
        assert context.usage().uploaded_bytes < 100
    np.testing.assert_allclose(array.get(), expected, atol=1e-5)


def test_results_are_pyopencl_arrays(queue, volume):
    mask = imcl.threshold(cl_array.to_device(queue, volume), 0.5)
    assert isinstance(mask, cl_array.Array)
    assert_array_equal(mask.get(), volume > 0.5)


def test_work_on_another_queue_is_waited_for(queue, volume):
    other = cl.CommandQueue(queue.context)
    array = cl_array.to_device(queue, -volume)
    imcl.threshold(array, 0.5).finish()  # so that the next call only enqueues
    gate = cl.UserEvent(queue.context)
    array.add_event(cl.enqueue_copy(other, array.data, volume, is_blocking=False, wait_for=[gate]))
    other.flush()
    try:
        mask = imcl.threshold(array, 0.5)
    finally:
        gate.set_status(cl.command_execution_status.COMPLETE)
    assert_array_equal(mask.get(queue=other), volume > 0.5)


def test_refusals(queue, volume):
    array = cl_array.to_device(queue, volume)
    with pytest.raises(ValueError, match="no queue"):
        imcl.threshold(array.with_queue(None), 0)
    with pytest.raises(imcl.Error, match="context"):
        imcl.gaussian(array, 1, out=imcl.empty(volume.shape))
    with pytest.raises(TypeError, match="float16"):
        imcl.threshold(cl_array.to_device(queue, volume.astype(np.float16)), 0)

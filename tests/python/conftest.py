"""Each new mix of types and options compiles a program, so the tests share a few arrays."""

import numpy as np
import pytest
from scipy import ndimage

import imcl


def frozen(array):
    array.flags.writeable = False
    return array


@pytest.fixture(scope="session")
def volume():
    noise = np.random.default_rng(1).standard_normal((20, 36, 40))
    return frozen(ndimage.gaussian_filter(noise, 1.5).astype(np.float32) * 10)


@pytest.fixture(scope="session")
def mask(volume):
    return frozen(volume > 0.6)


@pytest.fixture(scope="session")
def labels(mask):
    return frozen(ndimage.label(mask)[0])


@pytest.fixture(scope="session")
def without_fp64():
    return imcl.Context(allow_fp64=False)


@pytest.fixture(params=["default", "without fp64"])
def any_device(request, without_fp64):
    with imcl.current_context() if request.param == "default" else without_fp64 as context:
        yield context

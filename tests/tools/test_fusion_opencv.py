"""The command against OpenCV's MergeMertens."""

import numpy as np
import pytest
from conftest import house, run, save_frames

cv2 = pytest.importorskip("cv2")


def difference(frames, exponents):
    option = ",".join(map(str, exponents))
    run("imcl", "fuse", *save_frames(frames), "--exponents", option, "-o", "out.npy")
    return np.load("out.npy") - cv2.createMergeMertens(*exponents).process(list(frames))


@pytest.mark.parametrize("size", [(2, 2), (3, 7), (33, 65), (129, 258), (250, 187)])
def test_the_pyramid_is_opencvs(size):
    frames = np.random.default_rng(size).integers(0, 256, (3, *size, 3), dtype="u1")
    assert np.abs(difference(frames, (0, 0, 1))).max() < 1e-4


def test_a_real_bracket():
    _, frames = house()
    assert np.abs(difference(frames, (0, 0, 1))).max() < 1e-4
    assert -10 * np.log10(np.mean(difference(frames, (1, 1, 1)) ** 2)) > 50

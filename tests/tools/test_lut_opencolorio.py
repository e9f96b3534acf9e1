"""The command against OpenColorIO, on .cube files that other programs wrote."""

import numpy as np
import pytest
from conftest import DATA, present, run

ocio = pytest.importorskip("PyOpenColorIO")


def check(path, interpolation):
    colours = np.random.default_rng(1).uniform(-1.2, 3.2, (9000, 3)).astype("f4")
    colours[:6000] = np.random.default_rng(2).random((6000, 3))
    np.save("in.npy", colours)
    run("imcl", "lut", "in.npy", "-o", "out.npy", "--cube", path, "--interpolation", interpolation)
    how = ocio.INTERP_LINEAR if interpolation == "trilinear" else ocio.INTERP_BEST
    processor = ocio.Config.CreateRaw().getProcessor(ocio.FileTransform(str(path), "", how))
    processor.getOptimizedCPUProcessor(ocio.OPTIMIZATION_NONE).applyRGB(colours)
    assert np.abs(np.load("out.npy") - colours).max() < 2e-6 * max(1, np.abs(colours).max())


@pytest.mark.parametrize("interpolation", ["tetrahedral", "trilinear"])
@pytest.mark.parametrize(
    "name",
    [
        "foundry_colour_correct",
        "iridas_1d_demo",
        "iridas_eotf_sRGB_3D",
        "resolve_17_crlf",
        "resolve_1d3d",
    ],
)
def test_public_files(name, interpolation):
    check(present(DATA / "luts" / f"{name}.cube"), interpolation)


@pytest.mark.parametrize("interpolation", ["tetrahedral", "trilinear"])
def test_a_random_cube(interpolation, tmp_path):
    values = np.random.default_rng(3).random((125, 3))
    np.savetxt(tmp_path / "look.cube", values, "%.6f", header="LUT_3D_SIZE 5", comments="")
    check(tmp_path / "look.cube", interpolation)

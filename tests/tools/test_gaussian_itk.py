"""The double reference and the command against ITK itself."""

import subprocess

import numpy as np
import pytest
from conftest import BUILD, run

itk = pytest.importorskip("SimpleITK")


@pytest.mark.parametrize("order", [0, 1, 2])
@pytest.mark.parametrize("across_scale", [False, True])
def test_the_reference_is_itks_filter(order, across_scale):
    line, spacing = np.random.default_rng(order).uniform(-1, 1, 3000), 0.7
    image = itk.GetImageFromArray(np.tile(line, (4, 1)))
    image.SetSpacing((spacing, 1))
    for s in (0.3, 0.5, 1, 4, 30, 100):
        sigma = s * spacing
        wanted = itk.GetArrayFromImage(itk.RecursiveGaussian(image, sigma, across_scale, order, 0))
        command = [BUILD / "reference-gaussian", *map(str, [sigma, spacing, order, +across_scale])]
        got = subprocess.run(command, input=line.tobytes(), capture_output=True, check=True).stdout
        scale = ((sigma if across_scale else 1) / max(s, 1)) ** order
        # ITK gives floats, and its recursion loses digits as s grows, even in double.
        assert np.abs(np.frombuffer(got) - wanted[0]).max() < (3e-7 + 1e-14 * s**4) * scale


@pytest.mark.parametrize(
    ("option", "name"),
    [
        ([], "SmoothingRecursiveGaussian"),
        (["--gradient-magnitude"], "GradientMagnitudeRecursiveGaussian"),
        (["--laplacian"], "LaplacianRecursiveGaussian"),
    ],
)
def test_the_command_gives_itks_volumes(option, name):
    image = itk.GetImageFromArray(np.random.default_rng(1).uniform(-1, 1, (18, 77, 90)))
    image.SetSpacing((0.75, 1, 2.5))
    itk.WriteImage(image, "in.nii")
    run("imcl", "gaussian", "in.nii", "-o", "out.nii", "--sigma", 2, *option)
    got, wanted = itk.ReadImage("out.nii"), getattr(itk, name)(image, 2)
    assert np.abs(itk.GetArrayFromImage(got) - itk.GetArrayFromImage(wanted)).max() < 1e-6

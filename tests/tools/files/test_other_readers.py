"""pynrrd and SimpleITK read what imcl writes, and the other way round."""

import numpy as np
import pytest
from conftest import DATA, present
from helpers import assert_same, convert, info, noise, numbers, oblique, values

nrrd = pytest.importorskip("nrrd")
sitk = pytest.importorskip("SimpleITK")


@pytest.mark.parametrize(
    "name",
    [
        "BallBinary30x30x30.nhdr",
        "BallBinary30x30x30_gz.nrrd",
        "test2d_ascii.nrrd",
        "test_simple4d_raw.nrrd",
    ],
)
@pytest.mark.parametrize("output", ["out.nrrd", "out.nhdr"])
def test_public_files_read_as_pynrrd_reads_them(name, output):
    path = present(DATA / "formats/nrrd" / name)
    data, header = nrrd.read(str(path), index_order="C")
    assert_same(values(path).squeeze(), data.squeeze())
    steps = header.get("spacings")
    steps = np.linalg.norm(header["space directions"][:3], axis=1) if steps is None else steps
    assert np.allclose(numbers(info(path)["spacing"]), steps)
    convert(path, output)
    assert_same(nrrd.read(output, index_order="C")[0].squeeze(), data.squeeze())


@pytest.mark.parametrize("source", ["in.nii.gz", "in.nrrd", "in.nhdr"])
@pytest.mark.parametrize("target", ["out.nii", "out.nrrd", "out.nhdr"])
@pytest.mark.parametrize("shape", [(3, 4, 5), (3, 4, 5, 2), (4, 5)])
def test_an_output_overlays_its_input_in_itk(source, target, shape):
    image = sitk.GetImageFromArray(noise(shape, "f4"), isVector=len(shape) == 4)
    axes = image.GetDimension()
    image.SetDirection(oblique((1, 1, 1))[:3, :3].flat if axes == 3 else (0.6, 0.8, -0.8, 0.6))
    image.SetSpacing((0.7, 1.1, 2.5)[:axes])
    image.SetOrigin((10, -20, 30)[:axes])
    sitk.WriteImage(image, source)
    convert(source, target)
    back = sitk.ReadImage(target)
    assert np.array_equal(sitk.GetArrayFromImage(back), sitk.GetArrayFromImage(image))
    for getter in "GetOrigin", "GetSpacing", "GetDirection":
        assert np.allclose(getattr(back, getter)(), getattr(image, getter)(), atol=1e-5)


@pytest.mark.parametrize("spacing", [0.1, 0.127, 0.2])
def test_itks_resolution_is_a_spacing_even_in_whole_dots_per_inch(spacing):
    image = sitk.GetImageFromArray(noise((4, 5)))
    image.SetSpacing((spacing, spacing))
    sitk.WriteImage(image, "in.tif")
    assert numbers(info("in.tif")["spacing"]) == [spacing, spacing]

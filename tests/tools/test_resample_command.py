import nibabel
import numpy as np
import pytest
from conftest import DATA, present, refused, run
from scipy.ndimage import affine_transform

VALUES = np.random.default_rng(1).integers(0, 1000, (20, 15, 9), dtype="i2")
TURN = np.array([[0.8, 0.36, 0.48], [-0.6, 0.48, 0.64], [0, 0.8, -0.6]])
AFFINE = nibabel.affines.from_matvec(TURN * [0.75, 1, 2.5], [-30, 12, 7])


def resample(path, *options):
    run("imcl", "resample", path, "-o", "out.nii", *options)
    return nibabel.load("out.nii")


def centre(image, affine):
    return nibabel.affines.apply_affine(affine, (np.array(image.shape) - 1) / 2)


def assert_lies_on(before, after):
    assert np.allclose(centre(before, before.affine), centre(after, after.affine), atol=1e-4)
    to_before = np.linalg.inv(before.affine) @ after.affine
    options = {"output_shape": after.shape, "order": 1, "mode": "nearest"}
    wanted = affine_transform(before.get_fdata(), to_before, **options)
    assert np.abs(after.get_fdata() - wanted).max() < 1e-4 * np.abs(wanted).max()


@pytest.mark.parametrize(("qform", "sform"), [(1, 0), (0, 2), (1, 4)])
def test_an_oblique_scan_stays_where_it_lies(qform, sform):
    scan = nibabel.Nifti1Image(VALUES, AFFINE)
    scan.set_qform(AFFINE, qform)
    scan.set_sform(AFFINE, sform)
    scan.header.set_slope_inter(0.5, -20)
    nibabel.save(scan, "in.nii.gz")
    result = resample("in.nii.gz", "--spacing", "1.1,0.5,1")
    assert (result.shape, result.get_data_dtype()) == ((14, 30, 23), "f4")
    assert np.allclose(result.header.get_zooms(), (1.1, 0.5, 1))
    assert (result.header["qform_code"], result.header["sform_code"]) == (qform, sform)
    assert not qform or np.allclose(result.get_qform(), result.affine, atol=1e-4)
    assert_lies_on(nibabel.load("in.nii.gz"), result)


def test_a_wrong_pixdim_is_mended():
    scan = nibabel.Nifti1Image(VALUES, AFFINE)
    scan.header["pixdim"] = 1
    nibabel.save(scan, "in.nii")
    refused("resample", "in.nii", "-o", "out.nii", "--spacing", 2, saying="with --input-spacing")
    result = resample("in.nii", "--spacing", 2, "--input-spacing", "0.75,1,2.5")
    assert np.allclose(result.header.get_zooms(), 2)
    assert_lies_on(scan, result)


def test_a_public_scan():
    path = present(DATA / "formats/nifti/anatomical.nii")
    assert_lies_on(nibabel.load(path), resample(path, "--spacing", 1.3))


def test_labels_keep_their_type_and_the_same_spacing_changes_nothing():
    nibabel.save(nibabel.Nifti1Image(VALUES, np.diag([0.7, 0.7, 2.1, 1])), "in.nii")
    result = resample("in.nii", "--spacing", 0.7, "--interpolation", "nearest")
    assert result.get_data_dtype() == "i2"
    assert np.array_equal(result.dataobj, VALUES.repeat(3, 2))
    assert np.array_equal(resample("in.nii", "--spacing", "0.7,0.7,2.1").dataobj, VALUES)


def test_arrays_have_x_last_and_a_spacing_of_one():
    np.save("in.npy", np.arange(8.0).reshape(2, 4))
    run("imcl", "resample", "in.npy", "-o", "out.npy", "--spacing", "2,0.5")
    assert np.load("out.npy").tolist() == [[0.5, 2.5], [1.5, 3.5], [3.5, 5.5], [4.5, 6.5]]
    result = resample("in.npy", "--input-spacing", "3,1", "--spacing", "6,2", "--type", "u8")
    assert result.get_fdata().tolist() == [[2], [4]]
    assert np.allclose(result.affine[:2], [[-6, 0, 0, -1.5], [0, -2, 0, -0.5]])


@pytest.mark.parametrize(
    ("line", "saying", "code"),
    [
        ("", "needs the new voxel size", 2),
        ("--spacing 1,0", "--spacing needs positive numbers", 2),
        ("--spacing 1 --input-spacing x", "--input-spacing needs positive numbers", 2),
        ("--spacing 1 --interpolation cubic", "linear or nearest", 2),
        ("--spacing 1,1", "--spacing has 2 values, and in.npy has 3 axes", 1),
        ("--spacing 1000", "measures only 9 along x", 1),
        ("--spacing 1e-4", "the limit of 2^35 voxels", 1),
    ],
)
def test_refusals(line, saying, code):
    np.save("in.npy", VALUES)
    refused("resample", "in.npy", "-o", "out.nii", *line.split(), saying=saying, code=code)

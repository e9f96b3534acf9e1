"""imcl distance against SciPy, through files that NumPy and nibabel write and read."""

import nibabel as nib
import numpy as np
import pytest
from conftest import DATA, MRI, present, run
from PIL import Image
from scipy.ndimage import distance_transform_edt as edt
from scipy.ndimage import gaussian_filter

FIELD = gaussian_filter(np.random.default_rng(1).standard_normal((20, 30, 40)), 2)
MASK = FIELD > 0
OBLIQUE = np.array([[0, -0.6, 2, 10], [1.5, 0, 0, -20], [0, 0.8, 1.5, 5], [0, 0, 0, 1]])


def distances(array, *options):
    np.save("in.npy", array)
    run("imcl", "distance", "in.npy", "-o", "out.npy", *options)
    return np.load("out.npy")


def assert_close(got, wanted):
    assert got.dtype == np.float32
    assert got.shape == wanted.shape
    np.testing.assert_allclose(got, wanted, rtol=1e-6)


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ([], edt(MASK)),
        (["--invert"], edt(~MASK)),
        (["--squared"], edt(MASK) ** 2),
        (["--signed"], edt(~MASK) - edt(MASK)),
        (["--spacing", "0.5"], edt(MASK, 0.5)),
        (["--spacing", "0.7, 1.1, 2.5"], edt(MASK, (2.5, 1.1, 0.7))),
    ],
)
def test_options(options, wanted):
    assert_close(distances(MASK, *options), wanted)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["i1", "u1", ">i2", "<u2", ">u4", "i4", "i8", ">u8", "f4", ">f8"])
def test_threshold_in_each_dtype_and_order(dtype, order):
    array = np.asarray((FIELD * 100 + 50).astype(dtype), order=order)
    assert_close(distances(array, "--threshold", 50), edt(array > 50))


def test_threshold_is_strict_and_may_be_negative():
    line = np.float32([0.1, 0.2, 0.2, np.nan, -1])
    assert distances(line, "--threshold", "0.1").tolist() == [0, 1, 1, 0, 0]
    assert distances(line, "--threshold", "-0.5").tolist() == [3, 2, 1, 0, 0]


@pytest.mark.parametrize("mask", [MASK, MASK[3], MASK[3, 3]])
def test_nearest_is_laid_out_as_scipy_has_it(mask):
    wanted = distances(mask, "--nearest", "sites.npy")
    sites = np.load("sites.npy")
    assert sites.shape == edt(mask, return_indices=True)[1].shape
    assert not mask[tuple(sites)].any()
    assert_close(wanted, np.linalg.norm(sites - np.indices(mask.shape), axis=0))


def test_no_background_gives_infinity_and_no_site():
    assert np.isposinf(distances(np.ones((4, 5)), "--nearest", "sites.npy")).all()
    assert (np.load("sites.npy") == -1).all()


@pytest.mark.parametrize("kind", [nib.Nifti1Image, nib.Nifti2Image])
@pytest.mark.parametrize("name", ["in.nii", "in.nii.gz", "IN.NII", "in.Nii.GZ"])
def test_nifti_keeps_its_place_in_space(kind, name, tmp_path):
    image = kind(MASK.T.astype("i2"), OBLIQUE)
    image.set_qform(OBLIQUE, code=1)
    image.header.set_xyzt_units("mm")
    saved = "saved.nii.gz" if name.lower().endswith("gz") else "saved.nii"
    nib.save(image, saved)
    (tmp_path / saved).rename(name)
    run("imcl", "distance", name, "-o", "out.nii.gz", "--nearest", "sites.nii")

    out, sites = nib.load("out.nii.gz"), nib.load("sites.nii")
    assert_close(np.asarray(out.dataobj), edt(MASK.T, (1.5, 1, 2.5)))
    for result in out, sites:
        np.testing.assert_allclose(result.get_sform(), OBLIQUE, atol=1e-6)
        np.testing.assert_allclose(result.get_qform(), OBLIQUE, atol=1e-5)
        assert result.header.get_xyzt_units()[0] == "mm"
    assert sites.shape == (40, 30, 20, 1, 3)
    offsets = np.asarray(sites.dataobj)[..., 0, :] - np.moveaxis(np.indices(out.shape), 0, -1)
    assert_close(np.asarray(out.dataobj), np.linalg.norm(offsets * (1.5, 1, 2.5), axis=-1))


def test_the_named_file_is_read_and_not_its_namesake():
    nib.save(nib.Nifti1Image(MASK.astype("u1"), np.eye(4)), "in.nii.gz")
    nib.save(nib.Nifti1Image((~MASK).astype("u1"), np.eye(4)), "in.nii")
    run("imcl", "distance", "in.nii.gz", "-o", "out.npy")
    assert_close(np.load("out.npy").T, edt(MASK))


def test_a_single_slice_with_no_voxel_offset():
    stored = nib.Nifti1Image(MASK[:1].T.astype("u1"), np.eye(4)).to_bytes()
    with open("in.nii", "wb") as file:
        file.write(stored[:108] + bytes(4) + stored[112:])
    run("imcl", "distance", "in.nii", "-o", "out.npy", "--spacing", "1,2")
    assert_close(np.load("out.npy"), edt(MASK[:1], (1, 2, 1)))


def test_nifti_scaling_and_infinity_count():
    image = nib.Nifti1Image(np.float32([[5, 0, np.inf, 0, 5]]).T, np.eye(4))
    image.header.set_slope_inter(2, -10)
    nib.save(image, "in.nii")
    run("imcl", "distance", "in.nii", "-o", "out.nii")
    assert nib.load("out.nii").get_fdata().T.tolist() == [[0, 1, 2, 1, 0]]


@pytest.mark.parametrize("shape", [(3, 50), (3, 40000)])
def test_an_array_becomes_nifti_with_its_spacing(shape):
    mask = np.random.default_rng(2).random(shape) > 0.1
    np.save("in.npy", mask)
    run("imcl", "distance", "in.npy", "-o", "out.nii", "--spacing", "0.5,2")
    out = nib.load("out.nii")
    assert out.header.get_zooms() == (0.5, 2)
    assert_close(np.asarray(out.dataobj).T, edt(mask, (2, 0.5)))


@pytest.mark.parametrize(("name", "cut"), [("anatomical.nii", 8000), ("air.hdr", 0.5)])
def test_public_scans(name, cut):
    path = present(DATA / "formats" / "nifti" / name)
    run("imcl", "distance", path, "-o", "out.nii", "--threshold", cut)
    scan, out = nib.load(path), nib.load("out.nii")
    assert_close(np.asarray(out.dataobj), edt(scan.get_fdata() > cut, scan.header.get_zooms()))
    np.testing.assert_allclose(out.affine, scan.affine, atol=1e-4)


def test_public_array():
    array = np.load(path := present(DATA / "formats" / "npy" / "chessboard_GRAY_U8.npy"))
    run("imcl", "distance", path, "-o", "out.npy")
    assert_close(np.load("out.npy"), edt(array))


def test_the_demo_mri_equals_scipy():
    done = run("imcl", "distance", present(MRI), "--threshold", 0, "-o", "out.nii", "--verbose")
    assert "device: " in done.stdout
    assert " ms " in done.stdout
    scan = nib.load(MRI)
    wanted = edt(np.asarray(scan.dataobj) > 0, scan.header.get_zooms())
    np.testing.assert_array_equal(nib.load("out.nii").dataobj, wanted.astype("f4"))


def test_the_preview_shows_the_middle_slice():
    middle = distances(MASK, "--signed", "--preview", "slice.png")[10]
    picture = np.asarray(Image.open("slice.png")).astype(int)
    assert ((picture[..., 2] > picture[..., 0]) <= (middle < 0)).all()
    brightness = picture.sum(axis=-1).ravel()[np.argsort(abs(middle).ravel())]
    assert (np.diff(brightness) >= 0).all()
    assert brightness[0] < brightness[-1] == 3 * 255

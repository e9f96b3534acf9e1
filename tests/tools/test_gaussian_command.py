import nibabel
import numpy as np
import pytest
from conftest import MRI, present, refused, run
from scipy import ndimage

SHAPE = (77, 90)


def waves(shape=SHAPE):
    """Smooth enough that Deriche's filter and a true Gaussian agree."""
    field = ndimage.gaussian_filter(np.random.default_rng(2).standard_normal(shape), 3)
    return (field / np.abs(field).max()).astype("f4")


def gaussian(array, *options):
    np.save("in.npy", array)
    run("imcl", "gaussian", "in.npy", "-o", "out.npy", *options)
    return np.load("out.npy")


def assert_close(got, wanted, share):
    assert np.abs(got - wanted).max() <= share * np.abs(wanted).max()


@pytest.mark.parametrize(
    ("options", "function", "share"),
    [
        ("", ndimage.gaussian_filter, 0.005),
        ("--order 1,0", lambda *a, **k: ndimage.gaussian_filter(*a, order=(0, 1), **k), 0.015),
        ("--order 0,2", lambda *a, **k: ndimage.gaussian_filter(*a, order=(2, 0), **k), 0.05),
        ("--gradient-magnitude", ndimage.gaussian_gradient_magnitude, 0.015),
        ("--laplacian", ndimage.gaussian_laplace, 0.05),
    ],
)
def test_results_are_near_a_true_gaussians(options, function, share):
    got = gaussian(waves(), "--sigma", "2,3", *options.split())
    assert got.dtype == np.float32
    assert_close(got, function(waves().astype("f8"), (3, 2), mode="nearest", truncate=8), share)


def test_spacing_and_the_scales_of_a_derivative():
    ramp = np.asfortranarray(np.tile(np.arange(90, dtype="i2"), (77, 1)))
    line = ["--sigma", "1.5", "--order", "1,0", "--spacing", "0.5,4"]
    for option, slope in [([], 2), (["--per-sample"], 1), (["--across-scale"], 3)]:
        assert np.allclose(gaussian(ramp, *line, *option)[:, 45], slope, rtol=1e-5)


def test_a_files_scaling_applies_and_integers_are_rounded_if_they_fit():
    place = np.diag([2.0, 2, 1, 1])
    scan = nibabel.Nifti1Image((100 * waves()).astype("i2").T, place)
    scan.header.set_slope_inter(4, 100)
    nibabel.save(scan, "in.nii")
    line = ["imcl", "gaussian", "in.nii", "--sigma", 4, "-o"]
    run(*line, "floats.nii")
    run(*line, "whole.nii", "--type", "I16")
    refused(*line[1:], "bytes.nii", "--type", "u8", saying="too low for u8")
    floats, rounded = nibabel.load("floats.nii"), nibabel.load("whole.nii")
    wanted = ndimage.gaussian_filter(nibabel.load("in.nii").get_fdata(), 2, mode="nearest")
    assert_close(floats.get_fdata(), wanted, 0.005)
    assert np.array_equal(floats.affine, place)
    assert rounded.get_data_dtype() == np.int16
    assert np.array_equal(rounded.get_fdata(), floats.get_fdata().round())


@pytest.mark.parametrize("sigma", [0.4, 1, 5])
def test_a_smoothed_step_fits_its_own_type_and_its_slope_does_not(sigma):
    np.save("in.npy", np.kron([[0, 65535, 0], [65535, 0, 65535]], np.ones((40, 40))).astype("u2"))
    line = ["gaussian", "in.npy", "-o", "out.npy", "--sigma", sigma, "--type", "u16"]
    run("imcl", *line)
    assert np.ptp(np.load("out.npy")) > 65500
    refused(*line, "--order", "1,0", saying="too low for u16")


def test_nan_and_infinity_are_skipped():
    image = waves().astype("f8")
    holed = image.copy()
    holed[[0, 30, 76], [0, 40, 89]] = np.nan, np.inf, -np.inf
    weights = np.isfinite(holed).astype("f4")
    wanted = gaussian(image * weights, "--sigma", 2) / gaussian(weights, "--sigma", 2)
    assert_close(gaussian(holed, "--sigma", 2), wanted, 1e-5)
    assert "skipped" in run("imcl", "gaussian", "in.npy", "-o", "out.npy", "--sigma", 2).stderr
    np.save("mask.npy", np.where(weights > 0, 1, np.nan))
    assert_close(gaussian(image, "--sigma", 2, "--mask", "mask.npy"), wanted, 1e-5)
    for option in ("--gradient-magnitude", "--laplacian", "--order=1,1"):
        got, whole = (gaussian(each, "--sigma", 2, option) for each in (holed, image))
        assert np.isfinite(got).all()
        assert_close(got[10:-10, 10:-10], whole[10:-10, 10:-10], 0.05)


def test_a_wide_gap_stays_nan_and_makes_no_edge():
    image = np.full(SHAPE, 1000, "f4")
    image[:, 20:] = np.nan
    for option, value in [([], 1000), (["--gradient-magnitude"], 0)]:
        got = gaussian(image, "--sigma", 2, *option)
        assert np.abs(got[:, :20] - value).max() < 0.01
        assert np.isnan(got[:, 30:]).all()
    assert np.isnan(gaussian(np.full(SHAPE, np.nan, "f4"), "--sigma", 2, "--laplacian")).all()


def test_gaps_are_not_filled_across_a_skipped_axis():
    stack = np.zeros((18, *SHAPE), "f4")
    stack[1], stack[1, :, 10:], stack[2] = 1000, np.nan, np.nan
    got = gaussian(stack, "--sigma", "2,2,0", "--gradient-magnitude")
    assert np.nanmax(got) < 0.1
    assert np.isfinite(got[1, :, :10]).all()


def test_a_lone_voxel_keeps_its_value_at_a_large_sigma():
    stack = np.full((18, 77, 900), np.nan, "f4")
    stack[..., :50] = stack[9, 40, 700] = 1000
    assert abs(gaussian(stack, "--sigma", 40)[9, 40, 700] - 1000) < 1


def test_the_mri_is_near_a_true_gaussian():
    run("imcl", "gaussian", present(MRI), "--sigma", 1, "-o", "out.npy", "--preview", "out.png")
    scan = np.asarray(nibabel.load(MRI).dataobj, "f4").T
    assert_close(np.load("out.npy"), ndimage.gaussian_filter(scan, 2, mode="nearest"), 0.01)


@pytest.mark.parametrize(
    ("options", "code", "saying"),
    [
        ("", 2, "needs --sigma"),
        ("--sigma -1", 2, "from 0 up"),
        ("--sigma nan", 2, "from 0 up"),
        ("--sigma 1,5", 1, "--sigma has 2 values, and in.npy has 3 axes"),
        ("--sigma 1 --order 1", 1, "--order has 1 value"),
        ("--sigma 1 --order 3,0,0", 2, "0, 1 or 2"),
        ("--sigma 1 --order 1,0,0 --laplacian", 2, "exclude each other"),
        ("--sigma 1 --type float", 2, "f32"),
    ],
)
def test_refusals_leave_the_old_output(options, code, saying):
    np.save("in.npy", np.ones((2, 3, 4)))
    np.save("old.npy", np.ones(3))
    refused("gaussian", "in.npy", "-o", "old.npy", *options.split(), saying=saying, code=code)


def test_a_value_too_large_for_f32_is_refused():
    np.save("in.npy", np.array([1, 1e300]))
    refused("gaussian", "in.npy", "-o", "out.npy", "--sigma", 1, saying="too large for f32")
    np.save("in.npy", np.tile(np.repeat([np.nan, 100, np.finfo("f4").min], 30), (77, 1)))
    done = run("imcl", "gaussian", "in.npy", "-o", "out.npy", "--sigma", 2, code=1)
    assert "overflow f32" in done.stderr

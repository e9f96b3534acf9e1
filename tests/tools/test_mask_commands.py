import csv
from pathlib import Path

import nibabel as nib
import numpy as np
import pytest
from conftest import MRI, present, refused, run, run_the_manual
from scipy import ndimage

SPACING = (2.0, 1.0, 0.5)  # z, y, x
VALUES = ndimage.gaussian_filter(np.random.default_rng(1).normal(size=(18, 21, 40)), 1.2)
MASK = VALUES > -0.03


def result_of(array, line, *options):
    np.save("in.npy", array)
    printed = run("imcl", *line.split(), "in.npy", "-o", "out.npy", *options).stdout
    return np.load("out.npy"), printed


def scores_in(text):
    pairs = (line.split(": ") for line in text.splitlines())
    return {name: float(value) for name, value in pairs if name not in ("unit", "voxels")}


def scores_of(first, second, spacing):
    a, b = (mask & ~ndimage.binary_erosion(mask) for mask in (first, second))
    apart = [ndimage.distance_transform_edt(~to, spacing)[start] for start, to in ((a, b), (b, a))]
    return {
        "shared voxels": (first & second).sum(),
        "dice": 2 * (first & second).sum() / (first.sum() + second.sum()),
        "hausdorff": max(each.max() for each in apart),
        "hausdorff 95": max(np.percentile(each, 95) for each in apart),
        "mean surface distance": np.concatenate(apart).mean(),
    }


def test_morphology_equals_scipys_with_a_ball():
    ball = (np.square(np.mgrid[-1:2, -2:3, -4:5].T * SPACING).sum(-1) <= 4).T
    eroded = ndimage.binary_erosion(MASK, ball, border_value=1)
    dilated = ndimage.binary_dilation(~MASK, ball)
    for verb, mask, wanted in [
        ("erode", MASK, eroded),
        ("dilate", ~MASK, dilated),
        ("open", MASK, ndimage.binary_dilation(eroded, ball)),
        ("close", ~MASK, ndimage.binary_erosion(dilated, ball, border_value=1)),
    ]:
        got, _ = result_of(mask, verb, "--radius", 2, "--spacing", "0.5,1,2")
        assert 0 < wanted.mean() < 1
        assert np.array_equal(got, wanted)


def test_filling_equals_scipys():
    got, _ = result_of(VALUES, "fill --threshold -0.1")
    assert np.array_equal(got, ndimage.binary_fill_holes(VALUES > -0.1))
    assert got.sum() > (VALUES > -0.1).sum()


def test_grown_labels_keep_their_numbers_and_are_measured():
    labels = np.zeros((18, 21, 40), "u1")
    labels[9, 10, [5, 10, 39]] = 200, 7, 9
    grown, _ = result_of(labels, "grow --distance 3")
    assert list(grown[9, 10, :15]) == [0, 0, *[200] * 6, *[7] * 6, 0]
    line = "label --keep-labels --min-volume 800 --spacing 2 --stats out.csv"
    kept, count = result_of(grown, line)
    assert (kept.dtype, count) == ("u1", "2\n")
    assert np.array_equal(kept, np.where(grown == 9, 0, grown))
    with Path("out.csv").open() as table:
        assert [row["label"] for row in csv.DictReader(table)] == ["7", "200"]


def test_thresholds():
    values = (VALUES * 400 + 100).clip(0, 255).astype("u1")
    cuts = range(values.min(), values.max())
    within = [
        sum(side.var() * side.size for side in (values[values <= t], values[values > t]))
        for t in cuts
    ]
    wanted = cuts[np.argmin(within)]
    for line, mask in [
        ("--otsu", values > wanted),
        ("--otsu --dark", values <= wanted),
        ("--range 90,110", (values >= 90) & (values <= 110)),
        ("--above 99.5", values >= 100),
    ]:
        got, printed = result_of(values, f"threshold {line}")
        assert np.array_equal(got, mask)
        assert printed == (f"{wanted}\n" if "otsu" in line else "")


def test_masks_are_scored_in_physical_units():
    np.save("a.npy", MASK * 3 + ~MASK)
    np.save("b.npy", np.asfortranarray((VALUES > 0.08) * 3.0))
    line = ["imcl", "compare", "a.npy", "b.npy", "--spacing", "0.5,1,2", "--label"]
    assert scores_in(run(*line, 3).stdout) == pytest.approx(
        scores_of(MASK, VALUES > 0.08, SPACING), 2e-6
    )
    assert list(scores_in(run(*line, 1).stdout).values()) == [0, 0, np.inf, np.inf, np.inf]
    assert list(scores_in(run(*line, 9).stdout).values()) == [0, 1, 0, 0, 0]


def test_both_files_have_a_say_in_the_spacing():
    np.save("a.npy", MASK)
    np.save("b.npy", VALUES > 0.08)
    run("imcl", "convert", "b.npy", "--spacing", "0.5,1,2", "-o", "b.nrrd")
    wanted = pytest.approx(scores_of(MASK, VALUES > 0.08, SPACING), 2e-6)
    assert scores_in(run("imcl", "compare", "a.npy", "b.nrrd").stdout) == wanted
    run("imcl", "convert", "a.npy", "--spacing", 3, "-o", "a.tif")
    refused("compare", "a.tif", "b.nrrd", saying="differ in voxel size")


def test_wide_and_scaled_values_are_cut_where_they_should_be():
    for far in 1.7e9 + 40 * MASK + VALUES, 2**40 + 40 * MASK:
        got, printed = result_of(far, "threshold --otsu")
        assert np.array_equal(got, MASK)
        assert np.array_equal(far > float(printed), MASK)
    steps = nib.Nifti1Image(np.arange(6, dtype="i2"), np.eye(4))
    steps.header.set_slope_inter(0.1, 0)
    steps.to_filename("in.nii")
    run("imcl", "threshold", "in.nii", "--range", "0.1,0.3", "-o", "out.npy")
    assert list(np.load("out.npy")) == [0, 1, 1, 1, 0, 0]


def test_greys_are_scored_without_losing_digits():
    random = np.random.default_rng(2)
    first = 10**12 + random.integers(0, 50, (1100, 1000))
    second = first + random.integers(-9, 20, first.shape)
    np.save("a.npy", first)
    np.save("b.npy", np.asfortranarray(second))
    wanted = {
        "rms difference": np.sqrt(np.square(first - second).mean()),
        "largest difference": 19,
        "correlation": np.corrcoef(first.ravel() - 10**12, second.ravel() - 10**12)[0, 1],
    }
    assert scores_in(run("imcl", "compare", "a.npy", "b.npy", "--grey").stdout) == pytest.approx(
        wanted, 1e-5
    )


@pytest.mark.parametrize(
    ("line", "code", "saying"),
    [
        ("dilate in.npy -o out.npy", 2, "--radius R"),
        ("grow in.npy -o out.npy --distance -1", 2, "from 0 up"),
        ("grow in.npy -o out.npy --distance 1 --threshold 5", 2, "--threshold"),
        ("threshold in.npy -o out.npy", 2, "one of"),
        ("threshold in.npy -o out.npy --range 3,1", 2, "rising"),
        ("compare in.npy", 2, "two inputs"),
        ("compare in.npy in.npy", 1, "no mask"),
        ("compare in.npy nan.npy --grey", 1, "nan.npy has NaN"),
        ("label in.npy --keep-labels", 1, "not whole numbers"),
    ],
)
def test_refusals(line, code, saying):
    np.save("in.npy", VALUES)
    np.save("nan.npy", VALUES * np.nan)
    refused(*line.split(), code=code, saying=saying)


def test_the_manuals_segmentation():
    scan = nib.load(present(MRI)).slicer[::6, ::6, ::6]
    values, spacing = np.asarray(scan.dataobj), scan.header.get_zooms()
    for name, array in ("scan", values), ("segmentation", values > 70), ("reference", values > 0):
        nib.Nifti1Image(array.astype("u1"), scan.affine).to_filename(f"{name}.nii.gz")
    run_the_manual("medical.md")
    labels, _ = ndimage.label(values > 70)
    clean = ndimage.binary_fill_holes(labels == np.bincount(labels.flat)[1:].argmax() + 1)
    margin = ndimage.distance_transform_edt(~clean, spacing) <= 5
    assert np.array_equal(nib.load("margin.nii.gz").dataobj, margin)
    assert np.array_equal(nib.load("margin.nii.gz").affine, scan.affine)
    row = np.genfromtxt("margin.csv", delimiter=",", names=True)
    assert np.allclose((row["size"], row["mean"]), (27 * margin.sum(), values[margin].mean()))
    assert scores_in(Path("scores.txt").read_text()) == pytest.approx(
        scores_of(clean, values > 0, spacing), 2e-6
    )

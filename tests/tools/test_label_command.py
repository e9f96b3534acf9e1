import csv
from pathlib import Path

import nibabel
import numpy as np
import pytest
from conftest import DATA, MRI, present, refused, run
from PIL import Image
from scipy import ndimage
from scipy.spatial import ConvexHull


def blobs(shape, sigma=1.5, seed=3):
    field = ndimage.gaussian_filter(np.random.default_rng(seed).standard_normal(shape), sigma)
    return field > 0.7 * field.std()


def label(array, *options):
    np.save("in.npy", array)
    count = int(run("imcl", "label", "in.npy", "-o", "out.npy", *options).stdout)
    labels = np.load("out.npy")
    assert labels.dtype == np.int32
    assert count == labels.max()
    return labels


def test_a_volume_past_the_memory_goes_in_slabs():
    mask = blobs((60, 70, 80))
    wanted, count = ndimage.label(mask)
    assert (label(mask, "--memory", "0.001", "--stats", "out.csv") == wanted).all()
    assert len(rows_of("out.csv")) == count
    refused("label", "in.npy", "--memory=0.001", "--min-size=9", saying="selection: out of device")
    refused("label", "in.npy", "--memory=0", saying="--memory needs", code=2)


def rows_of(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def column(rows, name):
    return np.array([float(row[name]) for row in rows])


def renumbered(labels):
    """In the raster order of each label's first voxel."""
    values, firsts, inverse = np.unique(labels, return_index=True, return_inverse=True)
    firsts[values == 0] = -1
    return (np.argsort(np.argsort(firsts)) + (0 not in values))[inverse].reshape(labels.shape)


def scipy_by_value(classes, foreground):
    labels = np.zeros(classes.shape, int)
    for value in np.unique(classes[foreground]):
        part = ndimage.label(classes == value)[0]
        labels[part > 0] = part[part > 0] + labels.max()
    return renumbered(labels)


@pytest.mark.parametrize(
    ("shape", "connectivity", "rank"),
    [
        ((999,), None, 1),
        ((131, 290), None, 1),
        ((131, 290), 8, 2),
        ((35, 41, 290), 6, 1),
        ((35, 41, 290), 18, 2),
        ((35, 41, 290), 26, 3),
    ],
)
def test_labels_equal_scipys(shape, connectivity, rank):
    mask = np.random.default_rng(rank).random(shape) < 0.45 / rank
    wanted = ndimage.label(mask, ndimage.generate_binary_structure(len(shape), rank))[0]
    options = ["--connectivity", connectivity] if connectivity else []
    assert np.array_equal(label(mask, *options), wanted)
    assert np.array_equal(label(np.asfortranarray(mask), *options), wanted)


def test_by_value_with_a_threshold_or_a_files_scaling():
    classes = np.random.default_rng(1).integers(-2, 3, (60, 290)).astype("i2")
    assert np.array_equal(label(classes, "--by-value"), scipy_by_value(classes, classes != 0))
    cut = label(np.asfortranarray(classes), "--by-value", "--threshold", -1.5)
    assert np.array_equal(cut, scipy_by_value(classes, classes > -1.5))

    scan = nibabel.Nifti1Image(classes.T, np.eye(4))
    scan.header.set_slope_inter(2, -2)
    nibabel.save(scan, "scaled.nii")
    run("imcl", "label", "scaled.nii", "--by-value", "-o", "out.npy")
    assert np.array_equal(np.load("out.npy"), scipy_by_value(classes, classes != 1))


def test_selection_drops_then_keeps_the_largest():
    mask = blobs((131, 290))
    labels = ndimage.label(mask)[0]
    sizes = np.bincount(labels.ravel())
    on_edge = np.r_[labels[0], labels[-1], labels[:, 0], labels[:, -1], 0]
    allowed = np.setdiff1d(np.flatnonzero((sizes >= 9) & (sizes <= 80)), on_edge)
    largest = allowed[np.argsort(-sizes[allowed], kind="stable")[:12]]
    options = ["--min-size", 9, "--max-size", 80, "--drop-edge"]
    for kept, more in [(allowed, []), (largest, ["--keep-largest", 12])]:
        wanted = renumbered(labels * np.isin(labels, kept))
        assert np.array_equal(label(mask, *options, *more, "--stats", "s.csv"), wanted)
        assert np.array_equal(column(rows_of("s.csv"), "count"), sizes[np.sort(kept)])


def test_statistics_agree_with_scipy():
    mask = blobs((21, 41, 90))
    values = np.random.default_rng(5).normal(100, 3, mask.shape).astype("f4")
    np.save("values.npy", np.asfortranarray(values))
    labels = label(mask, "--stats", "s.csv", "--values", "values.npy", "--spacing", "0.5,2,3")
    rows, index = rows_of("s.csv"), np.arange(1, labels.max() + 1)
    assert Path("s.csv").read_text().startswith("label,count,")
    assert np.array_equal(column(rows, "label"), index)
    assert np.array_equal(column(rows, "size"), 3 * np.bincount(labels.ravel())[1:])
    centres = np.array(ndimage.center_of_mass(mask, labels, index))
    for axis, name in enumerate("zyx"):
        spans = [box[axis] for box in ndimage.find_objects(labels)]
        assert list(column(rows, f"{name}_min")) == [span.start for span in spans]
        assert list(column(rows, f"{name}_max")) == [span.stop - 1 for span in spans]
        assert np.allclose(column(rows, f"centroid_{name}"), centres[:, axis], rtol=1e-14)
    measures = {
        "sum": ndimage.sum_labels,
        "mean": ndimage.mean,
        "min": ndimage.minimum,
        "max": ndimage.maximum,
        "deviation": ndimage.standard_deviation,
    }
    for name, measure in measures.items():
        wanted = measure(values.astype("f8"), labels, index)
        assert np.allclose(column(rows, name), wanted, rtol=1e-12, atol=0), name


def test_integer_sums_are_printed_exactly():
    low, high = -(2**63), 2**63 - 1
    np.save("values.npy", np.array([low, low, low, 0, high, high, high - 1], "i8"))
    label(np.array([1, 1, 1, 0, 1, 1, 1]), "--stats", "s.csv", "--values", "values.npy")
    got = [[int(row[name]) for name in ("sum", "min", "max")] for row in rows_of("s.csv")]
    assert got == [[3 * low, low, low], [3 * high - 1, high - 1, high]]


def test_values_take_their_files_scaling_and_must_overlay():
    place = np.diag([-2.0, 1, 1, 1])
    nibabel.save(nibabel.Nifti1Image(np.ones((2, 2, 1), "u1"), place), "mask.nii")
    scan = nibabel.Nifti1Image(np.array([1, 1, 3, 3], "i2").reshape(2, 2, 1), place)
    scan.header.set_slope_inter(-2, 10)
    nibabel.save(scan, "scan.nii")
    run("imcl", "label", "mask.nii", "--values", "scan.nii", "--stats", "s.csv", "-o", "out.nii")
    (row,) = rows_of("s.csv")
    names = ["size", "sum", "mean", "min", "max", "deviation"]
    assert [row[name] for name in names] == ["8", "24", "6", "4", "8", "2"]
    assert np.array_equal(nibabel.load("out.nii").affine, place)

    nibabel.save(nibabel.Nifti1Image(np.ones((2, 2, 1), "u1"), np.abs(place)), "flipped.nii")
    line = ["label", "mask.nii", "--stats", "s.csv", "--values"]
    refused(*line, "flipped.nii", saying="lie differently in space")
    np.save("small.npy", np.ones(3))
    refused(*line, "small.npy", saying="small.npy is 3x1x1, but mask.nii is 2x2x1")


def check_contours(mask):
    labels = label(mask, "--connectivity", 8, "--corners", "c.csv", "--boundary", "b.csv")
    corners, boundary = (np.loadtxt(f"{n}.csv", int, delimiter=",", skiprows=1) for n in "cb")
    y, x = np.nonzero((labels > 0) & ~ndimage.binary_erosion(labels > 0))
    assert boundary.tolist() == sorted(np.c_[labels[y, x], x, y].tolist(), key=lambda row: row[0])
    hulls = 0
    for number in range(1, labels.max() + 1):
        points = boundary[boundary[:, 0] == number, 1:]
        if np.linalg.matrix_rank(points - points[0]) == 2:
            vertices = set(map(tuple, points[ConvexHull(points).vertices]))
            assert vertices <= set(map(tuple, corners[corners[:, 0] == number, 1:]))
            hulls += 1
    assert hulls > 20
    assert len(corners) < len(boundary)


def test_corners_hold_the_convex_hull():
    check_contours(blobs((131, 290)))


def test_a_page_of_text():
    page = np.asarray(Image.open(present(DATA / "masks/2d/bw_text.png")).convert("L")) < 128
    assert np.array_equal(label(page), ndimage.label(page)[0])
    check_contours(page)


def test_the_mri_equals_scipy():
    scan = np.asarray(nibabel.load(present(MRI)).dataobj)
    done = run("imcl", "label", MRI, "--threshold", 100, "-o", "out.npy", "--preview", "out.png")
    wanted, count = ndimage.label(scan.T > 100)
    assert done.stdout == f"{count}\n"
    assert np.array_equal(np.load("out.npy"), wanted)
    is_coloured = np.asarray(Image.open("out.png")).any(axis=2)
    assert np.array_equal(is_coloured[::-1], wanted[len(wanted) // 2] > 0)


def test_an_empty_mask_gives_tables_with_a_header_alone():
    label(np.zeros((5, 7)), "--stats", "s.csv", "--corners", "c.csv", "--keep-largest", 1)
    assert Path("c.csv").read_text() == "label,x,y\n"
    assert Path("s.csv").read_text().count("\n") == 1


@pytest.mark.parametrize(
    ("options", "code", "saying"),
    [
        ("--connectivity 5", 2, "4 or 8 in 2D"),
        ("--connectivity 8", 1, "it must be 6, 18 or 26"),
        ("--min-size 2.5", 2, "whole number"),
        ("--min-size 9 --max-size 8", 2, "from 9 up"),
        ("--keep-largest 0", 2, "from 1 up"),
        ("--values in.npy", 2, "needs --stats"),
        ("--stats s.txt", 1, "must end in .csv"),
        ("--stats s.csv --values absent.npy", 1, "No such file"),
        ("--stats s.csv --values old.npy", 1, "would replace the input"),
        ("--corners c.csv", 1, "need a 2D image"),
    ],
)
def test_refusals_leave_the_old_output(options, code, saying):
    np.save("in.npy", np.ones((2, 3, 4)))
    np.save("old.npy", np.ones((2, 3, 4)))
    refused("label", "in.npy", "-o", "old.npy", *options.split(), saying=saying, code=code)


def test_two_spacings_leave_a_slices_thickness():
    nibabel.save(nibabel.Nifti1Image(np.ones((2, 2, 1), "u1"), np.diag([1, 1, 3, 1])), "in.nii")
    run("imcl", "label", "in.nii", "--stats", "s.csv", "--spacing", "2,0.125")
    assert rows_of("s.csv")[0]["size"] == "3"


def test_labels_past_int64_keep_their_numbers():
    big = 2**63 + 5
    np.save("ids.npy", np.array([[0, big], [big, big]], np.uint64))
    files = ["--stats", "s.csv", "--corners", "c.csv", "--outlines", "o.geojson"]
    run("imcl", "label", "ids.npy", "--keep-labels", *files)
    assert {row["label"] for row in rows_of("s.csv") + rows_of("c.csv")} == {str(big)}
    assert f'"label":{big}}}' in Path("o.geojson").read_text()


def test_a_refusal_names_the_option_that_was_given():
    refused("label", "x.npy", "--verbose=1", saying="no value belongs in --verbose=1", code=2)
    refused("label", "x.npy", "--values-channel", 1, saying="--values-channel needs", code=2)

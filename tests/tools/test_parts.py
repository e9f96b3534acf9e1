"""Every verb takes every format, and any one channel and time point of it."""

from pathlib import Path

import nibabel as nib
import numpy as np
import pytest
import tifffile
from conftest import DATA, present, refused, run
from PIL import Image
from scipy import ndimage

STACK = np.random.default_rng(1).integers(0, 200, (2, 6, 3, 20, 30), "u2")  # TZCYX
PART = ["stack.tif", "--time", 1, "--channel", 2]


@pytest.fixture(autouse=True)
def stack(in_empty_folder):
    notes = {"axes": "TZCYX", "spacing": 2, "unit": "um"}
    tifffile.imwrite("stack.tif", STACK, imagej=True, resolution=(2, 2), metadata=notes)
    np.save("part.npy", STACK[1, :, 2])


@pytest.mark.parametrize(
    ("line", "spacing"),
    [
        ("distance --threshold 20", "--spacing"),
        ("gaussian --sigma 1", "--spacing"),
        ("label --threshold 150", "--spacing"),
        ("resample --spacing 1", "--input-spacing"),
    ],
)
def test_a_part_is_processed_as_if_it_were_alone(line, spacing):
    run("imcl", *line.split(), *PART, "-o", "got.tif")
    run("imcl", *line.split(), "part.npy", spacing, "0.5,0.5,2", "-o", "wanted.npy")
    assert np.array_equal(tifffile.imread("got.tif"), np.load("wanted.npy"))
    with tifffile.TiffFile("got.tif") as file:
        assert file.imagej_metadata["spacing"] == (1 if "resample" in line else 2)
    refused(*line.split(), *PART[:3], "-o", "got.tif", saying="choose one with --channel 0 to 2")
    refused(*line.split(), PART[0], *PART[3:], "-o", "got.tif", saying="--time 0 to 1")


def test_another_channel_is_measured_at_the_same_time():
    line = ["label", *PART, "--threshold", 150, "--stats", "out.csv"]
    run("imcl", *line, "--values-channel", 0)
    labels, count = ndimage.label(STACK[1, :, 2] > 150)
    wanted = ndimage.sum(STACK[1, :, 0], labels, range(1, count + 1))
    assert np.array_equal(np.genfromtxt("out.csv", delimiter=",", names=True)["sum"], wanted)
    refused(*line, "--values", "stack.tif", saying="--values-channel 0 to 2")
    np.save("still.npy", STACK[1, :, 0])
    run("imcl", *line, "--values", "still.npy")
    assert np.array_equal(np.genfromtxt("out.csv", delimiter=",", names=True)["sum"], wanted)


def test_a_picture_of_greys_needs_no_channel_and_its_labels_fit_a_png():
    page = present(DATA / "masks/2d/bw_text.png")
    run("imcl", "label", page, "-o", "out.png")
    assert np.array_equal(Image.open("out.png"), ndimage.label(Image.open(page).convert("L"))[0])
    refused("label", present(DATA / "formats/png/basi2c08.png"), saying="3 colour channels")
    assert "palette" in run("imcl", "label", present(DATA / "formats/png/basn3p04.png")).stderr


@pytest.mark.parametrize("ending", ["nrrd", "hdr"])
def test_results_overlay_a_scan_in_another_format(ending):
    scan = present(DATA / "formats/nifti/example4d.nii.gz")
    run("imcl", "convert", scan, "--time", 1, "-o", f"in.{ending}")
    for verb in ["distance"], ["resample", "--spacing", 3]:
        run("imcl", *verb, f"in.{ending}", "-o", f"middle.{ending}")
        run("imcl", "convert", f"middle.{ending}", "-o", "got.nii")
        run("imcl", *verb, scan, "--time", 1, "-o", "wanted.nii")
        got, wanted = nib.load("got.nii"), nib.load("wanted.nii")
        assert np.allclose(got.affine, wanted.affine, atol=1e-4)
        assert np.allclose(got.get_fdata(), wanted.get_fdata(), 1e-4, 0.02)


def test_a_result_that_cannot_overlay_says_so():
    nib.Nifti1Image(STACK[0, :, 0], np.eye(4)).to_filename("in.nii")
    assert (
        "out.tif leaves out: the orientation"
        in run("imcl", "label", "in.nii", "-o", "out.tif").stderr
    )


def test_files_of_two_formats_must_overlay():
    nib.Nifti1Image(STACK[0, :, 0], np.diag([1, 1, 1, 1])).to_filename("in.nii")
    run("imcl", "convert", "in.nii", "-o", "in.nrrd")
    line = ["label", "in.nii", "--values", "in.nrrd", "--stats", "out.csv"]
    run("imcl", *line)
    Path("in.nrrd").write_bytes(Path("in.nrrd").read_bytes().replace(b"(-1,0,0)", b"(1,0,0)"))
    refused(*line, saying="lie differently")


def test_fusion_takes_a_part_of_each_frame():
    tifffile.imwrite("in.tif", STACK[:, 0], imagej=True, metadata={"axes": "TCYX"})
    run("imcl", "fuse", "in.tif", "in.tif", *PART[1:], "--levels", 1, "-o", "out.tif")
    assert np.array_equal(tifffile.imread("out.tif"), STACK[1, 0, 2])
    refused("fuse", "stack.tif", "stack.tif", *PART[1:], "-o", "out.tif", saying="a stack")

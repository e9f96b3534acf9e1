import csv
import json
from pathlib import Path

import numpy as np
import tifffile
from conftest import DATA, present, refused, run, run_the_manual
from scipy import ndimage

# Two that touch, one by itself, and one that the edge cuts.
CENTRES = [(40, 40), (40, 66), (100, 90), (140, 3)]


def stack(brightness=900):
    """Nuclei in channel 0, and in channel 1 a stain that rises along x."""
    y, x = np.indices((150, 140))
    nuclei = np.any([np.hypot(y - row, x - column) < 15 for row, column in CENTRES], axis=0)
    noise = np.random.default_rng(1).integers(0, 200, nuclei.shape)
    return np.array([nuclei * brightness + noise, 10 * x], "u2")


def save(path, pixels):
    Path(path).parent.mkdir(exist_ok=True)
    tifffile.imwrite(path, pixels, imagej=True, metadata={"axes": "CYX"})


def rows_of(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def test_the_manuals_steps_and_its_folder_give_the_same():
    save("cells.tif", stack())
    save("plate/A1.tif", stack())
    save("plate/A2.tif", stack()[:, ::-1])
    save("plate/blank.tif", np.full((2, 150, 140), 777, "u2"))
    Path("plate/notes.txt").touch()
    Path("plate/._A1.tif").touch()
    run_the_manual("microscopy.md", "## Step by step")
    run_the_manual("microscopy.md", "## A whole folder")

    labels, rows = tifffile.imread("cells_labels.tif"), rows_of("cells.csv")
    assert [labels[centre] for centre in CENTRES] == [1, 2, 3, 0]
    means = ndimage.mean(stack()[1], labels, [1, 2, 3])
    np.testing.assert_allclose([float(row["mean"]) for row in rows], means)
    assert abs(int(rows[2]["count"]) - np.pi * 18**2) < 50
    assert np.array_equal(tifffile.imread("results/A1.tif"), labels)
    table = rows_of("plate.csv")
    assert [row.pop("file") for row in table] == ["plate/A1.tif"] * 3 + ["plate/A2.tif"] * 3
    assert table[:3] == rows
    assert len(json.loads(Path("results/A2.geojson").read_text())["features"]) == 3
    assert not tifffile.imread("results/blank.tif").any()


def test_options_change_the_recipe():
    save("in.tif", stack())
    save("dark.tif", 2000 - stack())

    def count(*options):
        return int(run("imcl", "segment", "--channel", 0, *options).stdout.split("\t")[0])

    assert count("in.tif") == count("dark.tif", "--dark") == 4
    assert count("in.tif", "--keep-clumps") == count("in.tif", "--prominence", 12) == 3
    assert count("in.tif", "--threshold", 5000) == 0


def test_a_bad_file_is_left_out_and_names_stay_text():
    names = ['=1+1,"a".tif', "cut.tif", "z.tif"]
    for name in names:
        save(name, stack())
    Path("cut.tif").write_bytes(b"II*\0")
    options = ["--channel", 0, "--stats", "all.csv", "-o", "{}.npy"]
    done = run("imcl", "segment", *names, *options, code=1)
    assert done.stderr.startswith("imcl: cut.tif")
    assert "1 of the 3 inputs failed" in done.stderr
    assert {row["file"] for row in rows_of("all.csv")} == {"./" + names[0], "z.tif"}
    assert {path.name for path in Path().iterdir()} == {*names, "all.csv", '=1+1,"a".npy', "z.npy"}


def test_no_output_replaces_an_input_or_another():
    for name in ["a.npy", "a_labels.npy", "b.npy"]:
        np.save(name, stack()[0])
    Path("all.csv").write_text("old")
    Path("empty").mkdir()
    save("b.tif", stack())
    refused("segment", "a.npy", "b.npy", "-o", "out.npy", saying="needs {}")
    refused("segment", "b.npy", "b.tif", "-o", "{}.nii", saying="two inputs")
    refused("segment", "a.npy", "a_labels.npy", "-o", "{}_labels.npy", saying="replace an input")
    refused("segment", "a.npy", "b.npy", "-o", "absent/{}.npy", saying="absent/a.npy")
    refused("segment", "empty", saying="holds no file")
    refused("segment", "b.tif", "--stats", "all.csv", saying="--channel")


def test_real_nuclei_are_split():
    path = present(DATA / "masks/2d/human_nuclei.tif")
    run("imcl", "segment", path, "-o", "split.npy")
    run("imcl", "segment", path, "--keep-clumps", "-o", "clumps.npy")
    split, clumps = np.load("split.npy"), np.load("clumps.npy")
    assert np.array_equal(split > 0, clumps > 0)
    assert 1.1 < split.max() / clumps.max() < 1.4


def test_inputs_that_would_mislead_are_left_out():
    for name, unit in {"a.tif": "um", "b.tif": "cm"}.items():
        tifffile.imwrite(name, stack()[0], imagej=True, resolution=(4, 4), metadata={"unit": unit})
    np.save("gap.npy", np.where(stack()[0] > 1090, np.nan, stack()[0]))
    done = run("imcl", "segment", "gap.npy", "a.tif", "b.tif", "--grow", 1, code=1)
    assert done.stdout.endswith("\ta.tif\n")
    assert "b.tif has the unit cm" in done.stderr
    assert "gap.npy has NaN" in done.stderr


def test_thick_slices_do_not_split_a_nucleus():
    z, y, x = np.indices((19, 60, 60)) * np.reshape([1, 0.25, 0.25], (3, 1, 1, 1))
    for tilt in np.arange(0.1, 1.5, 0.2):
        along = (x - 7) * np.cos(tilt) + (z - 9) * np.sin(tilt)
        across = (z - 9) * np.cos(tilt) - (x - 7) * np.sin(tilt)
        np.save(f"{tilt:.1f}.npy", (along / 6) ** 2 + (across / 3) ** 2 + ((y - 7) / 4) ** 2 < 1)
    lines = run("imcl", "segment", ".", "--spacing", "0.25,0.25,1").stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["1"] * 7


def test_holes_are_filled_unless_they_are_kept():
    pixels = stack()[0]
    pixels[97:104, 87:94] = 0
    np.save("in.npy", pixels)
    run("imcl", "segment", "in.npy", "-o", "filled.npy")
    run("imcl", "segment", "in.npy", "--keep-holes", "-o", "kept.npy")
    assert np.load("filled.npy")[100, 90]
    assert not np.load("kept.npy")[100, 90]

import nibabel as nib
import numpy as np
import pytest
from conftest import DATA, present, refused, run
from helpers import TYPES, assert_same, convert, info, noise, oblique, values


def test_public_arrays():
    grey, rgb = (
        present(DATA / f"formats/npy/chessboard_{name}_U8.npy") for name in ("GRAY", "RGB")
    )
    assert_same(values(grey), np.load(grey))
    assert_same(values(rgb), np.load(rgb))
    assert "--axes yxc" in convert(rgb, "out.tif")
    assert_same(values(rgb, "--channel", 2), np.load(rgb)[..., 2])


@pytest.mark.parametrize("seed", range(20))
def test_any_axes_order_and_type_pass_through_every_format(seed):
    random = np.random.default_rng(seed)
    sizes = dict(zip("tzyxc", random.integers(2, 7, 5), strict=True))
    axes = random.permutation(list("tzyxc"))
    data = noise([sizes[axis] for axis in axes], random.choice(["<", ">"]) + TYPES[seed % 10], seed)
    np.save("in.npy", np.asarray(data, order="CF"[seed // 10]))
    wanted = data.transpose([list(axes).index(axis) for axis in "tzyxc"])
    name = ["out.nii.gz", "out.nrrd", "out.tif", "out.nhdr", "out.hdr", "out.npy"][seed % 6]
    convert("in.npy", name, "--axes", "".join(axes))
    assert_same(values(name, *["--axes", "tzyxc"] * (name == "out.npy")), wanted)
    part = values("in.npy", "--axes", "".join(axes), "--time", 1, "--channel", 1)
    assert_same(part, wanted[1, ..., 1])


def test_axes_are_guessed_only_where_that_is_safe():
    data = noise((6, 7, 8, 3))
    np.save("in.npy", data)
    assert_same(values("in.npy", "--time", 5), data[5])
    assert_same(values("in.npy", "--channel", 2), data[..., 2])
    refused("info", "in.npy", saying="--axes")
    np.save("in.npy", data.T)
    refused("info", "in.npy", "--channel", 0, saying="--axes")
    refused("info", "in.npy", "--axes", "zyx", saying="has 4 axes")
    refused("info", "in.npy", "--axes", "zzyx", saying="different letters")


@pytest.mark.parametrize("dtype", TYPES[:8])
def test_a_type_takes_all_that_it_can_hold_and_no_more(dtype):
    limits, name = np.iinfo(dtype), dtype[0] + str(8 * int(dtype[1]))
    wide = "u8" if dtype[0] == "u" else "i8"
    np.save("in.npy", np.array([limits.min, 0, limits.max], wide))
    assert_same(values("in.npy", "--type", name), np.load("in.npy").astype(dtype))
    for value, saying in (limits.max + 1, "too large"), (2 * limits.min - 1, "too low"):
        np.save("in.npy", np.array([0, value], "f8"))
        refused("convert", "in.npy", "-o", "out.npy", "--type", name, saying=f"{saying} for {name}")


@pytest.mark.parametrize(
    ("array", "name", "saying", "rounded"),
    [
        ([0.5, 1.5, 254.9], "u8", "not whole", [0, 2, 255]),
        ([2**24 + 1], "f32", "16777217 exactly", [2**24]),
        ([np.nan], "i32", "NaN", None),
        ([1e39], "f32", "too large", None),
    ],
)
def test_rounding_must_be_asked_for(array, name, saying, rounded):
    np.save("in.npy", array)
    line = ["convert", "in.npy", "-o", "out.npy", "--type", name]
    refused(*line, saying=saying)
    if rounded:
        assert list(values("in.npy", "--type", name, "--round")) == rounded
    else:
        refused(*line, "--round", saying=saying)


def test_convert_says_what_a_format_cannot_hold():
    nib.Nifti1Image(noise((3, 4, 5)), oblique()).to_filename("in.nii")
    assert convert("in.nii", "out.tif").endswith("leaves out: the origin, the orientation\n")
    assert "the spacing" in convert("in.nii", "out.npy")


def test_info_gives_the_range_and_goes_on_after_a_bad_file():
    np.save("a.npy", [[-2.5, np.nan, np.inf, 7]])
    np.save("b.npy", np.array([2**64 - 1, 3], "u8"))
    facts = info("a.npy", "--range")
    assert (facts["size"], facts["range"], facts["not finite"]) == ("4 1", "-2.5 7", "2")
    done = run("imcl", "info", "--range", "gone.tif", "b.npy", code=1)
    assert "gone.tif: No such file" in done.stderr
    assert f"range: 3 {2**64 - 1}\n" in done.stdout


def test_the_example_of_axes_has_the_channel_that_was_asked_for():
    np.save("in.npy", noise((2, 5, 6)))
    refused("info", "in.npy", "--channel", 1, saying="such as --axes cyx")


def test_opaque_grey_in_f64_needs_no_channel():
    np.save("in.npy", np.full((5, 6, 4), [0.5, 0.5, 0.5, 1]))
    line = ["distance", "in.npy", "--axes", "yxc", "-o", "out.npy", "--spacing", "1,1,1"]
    refused(*line, saying="--spacing has 3 values")  # which is checked after the reading

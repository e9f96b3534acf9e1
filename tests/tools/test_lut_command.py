from pathlib import Path

import numpy as np
import pytest
from conftest import refused, run
from PIL import Image
from scipy.ndimage import map_coordinates

CUBE = np.random.default_rng(1).uniform(-0.1, 1.1, (5, 5, 5, 3)).round(6)
IDENTITY = np.stack(np.mgrid[0:1:17j, 0:1:17j, 0:1:17j][::-1], -1)


def save_cube(values):
    np.savetxt(
        "look.cube", values.reshape(-1, 3), "%.6f", header=f"LUT_3D_SIZE {len(values)}", comments=""
    )


def grade(array, *options):
    np.save("in.npy", array)
    run("imcl", "lut", "in.npy", "-o", "out.npy", "--cube", "look.cube", *options)
    return np.load("out.npy")


def trilinear(colours):
    indices = 4 * np.moveaxis(colours[..., 2::-1], -1, 0).clip(0, 1)
    return np.stack([map_coordinates(CUBE[..., c], indices, order=1) for c in range(3)], -1)


@pytest.mark.parametrize("shape", [(50, 3), (3, 4, 3), (2, 5, 7, 4)])
@pytest.mark.parametrize("order", ["C", "F"])
def test_the_last_axis_is_colour(shape, order):
    save_cube(CUBE)
    colours = np.asarray(np.random.default_rng(2).uniform(-0.2, 1.2, shape), order=order)
    got = grade(colours, "--interpolation", "Trilinear", "--strength", 0.25)
    assert (got.dtype, got.shape) == ("f4", shape)
    assert np.abs(got[..., :3] - 0.75 * colours[..., :3] - 0.25 * trilinear(colours)).max() < 1e-6
    assert np.array_equal(got[..., 3:], colours[..., 3:].astype("f4"))


def test_tetrahedral_is_the_default_and_keeps_greys_on_the_diagonal():
    save_cube(CUBE)
    greys = np.linspace(0, 1, 41, dtype="f4")
    wanted = [np.interp(4 * greys, range(5), line) for line in np.einsum("iiic->ci", CUBE)]
    assert np.abs(grade(greys[:, None].repeat(3, 1)).T - wanted).max() < 1e-6


@pytest.mark.parametrize("dtype", ["u1", "u2"])
def test_an_identity_keeps_integers_and_their_type(dtype):
    save_cube(IDENTITY)
    pixels = np.random.default_rng(3).integers(0, np.iinfo(dtype).max, (90, 70, 4), dtype, True)
    got = grade(pixels)
    assert got.dtype == dtype
    assert np.array_equal(got, pixels)


def test_a_picture_keeps_its_alpha_and_its_exif():
    save_cube(CUBE)
    pixels = np.random.default_rng(4).integers(0, 256, (20, 30, 4), dtype="u1")
    exif = Image.Exif()
    exif[0x10F] = "Maker"
    Image.fromarray(pixels).save("in.png", exif=exif)
    line = "lut in.png -o out.png --cube look.cube --interpolation trilinear"
    run("imcl", *line.split())
    got = np.array(Image.open("out.png"))
    assert np.abs(got[..., :3] - 255 * trilinear(pixels / 255).clip(0, 1)).max() < 0.501
    assert np.array_equal(got[..., 3], pixels[..., 3])
    assert Image.open("out.png").getexif()[0x10F] == "Maker"


@pytest.mark.parametrize(
    ("line", "saying", "code"),
    [
        ("rgb.npy", "needs a LUT", 2),
        ("rgb.npy --cube look.cube --strength 0,5", "from 0 to 1, such as 0.5", 2),
        ("rgb.npy --cube look.cube --strength 2", "from 0 to 1", 2),
        ("rgb.npy --cube look.cube --interpolation cubic", "tetrahedral or trilinear", 2),
        ("rgb.npy --cube none.cube", "none.cube: No such file", 1),
        ("rgb.npy --cube cut.cube", "cut.cube: line 3: the file ends after 2 of its 125 rows", 1),
        ("grey.npy --cube look.cube", "the last is RGB or RGBA", 1),
        ("grey.png --cube look.cube", "grey.png is grey", 1),
        ("rgb.npy --cube look.cube", "cannot hold a stack", 1),
    ],
)
def test_refusals(line, saying, code):
    save_cube(CUBE)
    Path("cut.cube").write_text("".join(Path("look.cube").read_text().splitlines(True)[:3]))
    np.save("rgb.npy", np.zeros((2, 2, 2, 3)))
    np.save("grey.npy", np.zeros((5, 5)))
    Image.new("L", (5, 5)).save("grey.png")
    refused("lut", *line.split(), "-o", "out.png", saying=saying, code=code)

import subprocess

import numpy as np
import pytest
from conftest import BUILD, house, refused, run, save_frames
from PIL import Image


def reference(frames, weights="mertens"):
    frames = np.ascontiguousarray(frames)
    height, width, channels = np.atleast_3d(frames[0]).shape
    numbers = [len(frames), height, width, channels, frames.itemsize, +(weights == "live")]
    command = [BUILD / "reference-fusion", *map(str, numbers)]
    planes = subprocess.run(command, input=frames.tobytes(), capture_output=True, check=True).stdout
    return np.moveaxis(np.frombuffer(planes).reshape(-1, height, width), 0, 2)


def fuse(*arguments):
    run("imcl", "fuse", *arguments, "-o", "out.npy")
    return np.load("out.npy")


def noise(*shape, seed=0):
    return np.random.default_rng(seed).integers(0, 256, shape, dtype="u1")


@pytest.mark.parametrize("weights", ["mertens", "live"])
def test_a_real_bracket_matches_the_reference(weights):
    paths, frames = house()
    got = fuse(*paths, "--weights", weights)
    assert got.dtype == "f4"
    assert got.max() > 1
    assert np.abs(got - reference(frames, weights)).max() < 1e-4


@pytest.mark.parametrize("white", [np.uint16(65535), np.float32(1)])
def test_so_it_does_in_other_types(white):
    frames = (house()[1] * (int(white) / 255)).astype(white.dtype)
    assert np.abs(fuse(*save_frames(frames)) - reference(frames)).max() < 1e-4


def test_integer_outputs_round_and_saturate():
    paths, _ = house()
    wanted = np.clip(fuse(*paths), 0, 1) * 255
    run("imcl", "fuse", *paths, "-o", "out.PNG")
    assert np.abs(np.array(Image.open("out.PNG")) - wanted).max() < 0.501
    run("imcl", "fuse", *paths, "-o", "out.jpeg")
    assert np.sqrt(np.mean((np.array(Image.open("out.jpeg")) - wanted) ** 2)) < 3


@pytest.mark.parametrize("shape", [(1, 1), (5, 3), (1, 1, 3), (7, 9, 3)])
def test_small_arrays_keep_their_shape(shape):
    frames = noise(3, *shape)
    got = fuse(*save_frames(frames))
    assert got.shape == shape
    assert np.abs(got - reference(frames).reshape(shape)).max() < 1e-4


def test_arrays_may_differ_in_type_and_order():
    a, b, c = frames = noise(3, 31, 45, 3)
    mixed = [np.asfortranarray(a), (b * np.uint16(257)).astype(">u2"), c / 255]
    got = fuse(*save_frames(mixed), "--weights", "LIVE")
    assert np.abs(got - reference(frames, "live")).max() < 1e-4


def test_one_level_with_no_exponents_is_the_mean():
    frames = noise(32, 20, 31, 3)
    got = fuse(*save_frames(frames), "--exponents", "0,0,0", "--levels", 1)
    assert np.abs(got - frames.mean(0) / 255).max() < 1e-6


def test_a_transparent_frame_does_not_count():
    frames = noise(3, 31, 45, 4)
    frames[..., 3] = 255
    frames[1, ..., 3] = 0
    got = fuse(*save_frames(frames))
    assert (got[..., 3] == 1).all()
    assert np.abs(got[..., :3] - reference(frames[::2, ..., :3])).max() < 1e-4


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("0.npy", "fuse takes 2 to 32 frames, not 1"),
        ("0.npy " * 33, "not 33"),
        ("0.npy 1.npy --weights best", 'mertens or live, not "best"'),
        ("0.npy 1.npy --exponents 1,1", "three numbers"),
        ("0.npy 1.npy --exponents 1,-1,1", "from 0 to 50"),
        ("0.npy 1.npy --exponents 1,1,1 --weights live", "live has none"),
        ("0.npy 1.npy --levels 0", "a whole number from 1"),
        ("0.npy 1.npy --levels 2.5", "a whole number from 1"),
    ],
)
def test_bad_options(line, saying):
    refused("fuse", *line.split(), "-o", "out.png", saying=saying, code=2)


@pytest.mark.parametrize(
    ("frame", "saying"),
    [
        (noise(7, 8, 3), "1.npy is 8x7, but 0.npy is 9x7"),
        (noise(7, 9), "1.npy is grey, but 0.npy is RGB"),
        (noise(7, 9, 4), "1.npy is RGBA, but 0.npy is RGB"),
        (noise(3, 7, 9), "1.npy: a picture's shape is"),
        (noise(9), "1.npy: a picture's shape is"),
        (noise(7, 9, 3).astype("i8"), "1.npy is i64"),
        (noise(7, 9, 3) > 9, "1.npy: the array is bool"),
        (np.full((7, 9, 3), [0, 0, np.nan]), "1.npy has NaN"),
        (np.full((7, 9, 3), [1e30, 0, 0]), "too large"),
    ],
)
def test_a_bad_frame_is_named(frame, saying):
    refused("fuse", *save_frames([noise(7, 9, 3) / 255, frame]), "-o", "out.npy", saying=saying)


def test_bad_outputs():
    paths = save_frames(noise(2, 7, 9, 3))
    refused("fuse", *paths, saying="needs an output", code=2)
    refused("fuse", *paths, "-o", "out.nii", saying="must end in .tif, .png, .jpg or .npy")
    refused("fuse", *paths, "-o", paths[1], saying="would replace the input")

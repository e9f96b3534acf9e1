import numpy as np
import pytest
from conftest import DATA, present, refused
from helpers import assert_same, convert, noise, values
from PIL import Image, ImageCms, ImageOps


@pytest.mark.parametrize(
    "name",
    [
        *(f"formats/png/{name}.png" for name in ("basi2c08", "basn0g01", "basn0g16", "basn3p04")),
        *(f"formats/png/{name}.png" for name in ("basn4a08", "basn6a16", "tbbn3p08")),
        *(f"masks/2d/{name}.png" for name in ("bw_text", "coins", "horse", "page")),
        *(f"formats/jpeg/Landscape_{turn}.jpg" for turn in (1, 6)),
        *(f"brackets/house/{name}.jpg" for name in "ABCD"),
    ],
)
def test_public_files_read_as_pillow_reads_them(name):
    path = present(DATA / name)
    got = values(path)
    if name.endswith("6a16.png"):  # Pillow keeps only their high bytes
        got = got >> 8
    assert np.array_equal(got, ImageOps.exif_transpose(Image.open(path)))


def test_a_channel_of_a_palette_is_a_colour():
    picture = Image.fromarray(noise((9, 10, 3), "u1")).quantize(7)
    picture.save("in.png")
    assert_same(values("in.png", "--channel", 1), np.asarray(picture.convert("RGB"))[..., 1])
    assert "a palette" in convert("in.png", "out.png")


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("width", [1, 10])
def test_a_picture_is_turned_upright_and_keeps_its_notes(orientation, width):
    exif = Image.Exif()
    exif.update({0x0112: orientation, 0x010F: "Maker"})
    Image.fromarray(noise((9, width, 3), "u1")).save("in.png", exif=exif)
    assert convert("in.png", "middle.tif") == convert("middle.tif", "out.png") == ""
    assert np.array_equal(Image.open("out.png"), ImageOps.exif_transpose(Image.open("in.png")))
    assert dict(Image.open("out.png").getexif()) == {0x010F: "Maker"}
    assert "EXIF" in convert("in.png", "out.nrrd")


def test_png_holds_whole_numbers_up_to_65535_in_one_picture():
    labels = noise((9, 10)).astype("i4")
    np.save("in.npy", labels)
    convert("in.npy", "out.png")
    assert np.array_equal(Image.open("out.png"), labels)
    refused("convert", "in.npy", "-o", "out.jpg", saying="too large for u8")
    for array, saying in (
        (labels + 9999, "too large"),
        (labels / 2, "whole"),
        ([labels] * 2, "stack"),
    ):
        np.save("in.npy", array)
        refused("convert", "in.npy", "-o", "out.png", saying=saying)


@pytest.mark.parametrize(
    "line",
    [
        "label",
        "threshold --otsu",
        "fill",
        "segment",
        "resample --spacing 2 --interpolation nearest",
    ],
)
def test_labels_and_masks_are_not_written_as_jpeg(line):
    refused(*line.split(), "in.npy", "-o", "out.jpg", saying="JPEG would change the values")


def test_three_plain_channels_are_rgb_and_two_are_refused():
    data = noise((5, 6, 3), "u1")
    np.save("in.npy", np.moveaxis(data, 2, 0))
    convert("in.npy", "out.png", "--axes", "cyx")
    assert np.array_equal(Image.open("out.png"), data)
    np.save("in.npy", data[..., :2])
    refused("convert", "in.npy", "-o", "out.png", "--axes", "yxc", saying="2 channels are neither")


@pytest.mark.parametrize(("dots", "unit"), [(300, 2), (118.11, 3)])
def test_dots_per_inch_may_be_in_the_exif_alone(dots, unit):
    exif = Image.Exif()
    exif.update({0x011A: dots, 0x011B: dots, 0x0128: unit})
    Image.new("L", (6, 5)).save("in.jpg", exif=exif)
    convert("in.jpg", "out.tif")
    assert Image.open("out.tif").info["dpi"] == (300, 300)


def test_one_channel_has_no_rgb_profile():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Image.new("RGB", (6, 5)).save("in.jpg", icc_profile=profile)
    assert "colour profile" in convert("in.jpg", "out.jpg", "--channel", 0)
    assert "icc_profile" not in Image.open("out.jpg").info


def test_an_exif_that_is_too_long_for_jpeg_is_dropped_with_a_note():
    exif = Image.Exif()
    exif[0x010E] = "a" * 70000
    Image.new("L", (6, 5)).save("in.png", exif=exif)
    assert "EXIF is too long for JPEG, so it is dropped" in convert("in.png", "out.jpg")

"""PNG and JPEG files. Fusing a picture with itself gives it back, which shows how it was read."""

import resource
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from conftest import DATA, present, refused, run
from PIL import Image, ImageCms, ImageOps

ORIENTATION, MAKE, EXIF_DIRECTORY, WIDTH, HEIGHT = 0x112, 0x10F, 0x8769, 0xA002, 0xA003
PICTURE = Image.fromarray(np.random.default_rng(1).integers(0, 256, (21, 35, 3), dtype="u1"))
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def copy(source, target):
    assert not run("imcl", "fuse", source, source, "--levels", 1, "-o", target).stderr
    return np.load(target) if target.endswith(".npy") else Image.open(target)


def chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def png_of(width, height, depth, rows, extra=b""):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows)))
    return b"\x89PNG\r\n\x1a\n" + header + extra + pixels + chunk(b"IEND", b"")


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("png/basn0g01.png", "L"),
        ("png/basn0g16.png", "I"),
        ("png/basn3p04.png", "RGB"),
        ("png/basi2c08.png", "RGB"),
        ("png/basn4a08.png", "LA"),
        ("png/tbbn3p08.png", "RGBA"),
        ("jpeg/Landscape_6.jpg", "RGB"),
    ],
)
def test_public_files_read_as_pillow_reads_them(name, mode):
    path = present(DATA / "formats" / name)
    wanted = np.array(ImageOps.exif_transpose(Image.open(path)).convert(mode))
    assert np.array_equal(np.array(copy(path, "out.png").convert(mode)), wanted)


def test_16_bits_are_kept():
    pixels = np.random.default_rng(2).integers(0, 65536, (21, 35, 3)).astype(">u2")
    Path("in.png").write_bytes(png_of(35, 21, 16, pixels))
    copy("in.png", "out.png")
    assert np.array_equal(np.rint(copy("out.png", "out.npy") * 65535), pixels)


@pytest.mark.parametrize("options", [{"progressive": True}, {"subsampling": 2}, {}])
def test_kinds_of_jpeg(options):
    (PICTURE if options else PICTURE.convert("L")).save("in.JPG", "JPEG", **options)
    assert np.array_equal(copy("in.JPG", "out.png"), Image.open("in.JPG"))


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_comes_out_upright(orientation):
    exif = Image.Exif()
    exif.endian = "<>"[orientation % 2]
    exif.update({ORIENTATION: orientation, MAKE: "Maker", EXIF_DIRECTORY: {WIDTH: 35, HEIGHT: 21}})
    source = ["in.jpg", "in.png"][orientation // 2 % 2]
    PICTURE.save(source, exif=exif)
    result = copy(source, "out.png")
    assert np.array_equal(result, ImageOps.exif_transpose(Image.open(source)))
    tags = result.getexif()
    assert (tags[ORIENTATION], tags[MAKE]) == (1, "Maker")
    assert tags.get_ifd(EXIF_DIRECTORY) == {WIDTH: result.width, HEIGHT: result.height}


@pytest.mark.parametrize("source", ["in.jpg", "in.png"])
@pytest.mark.parametrize("target", ["out.jpg", "out.png"])
def test_the_first_frames_exif_and_profile_are_kept(source, target):
    exif = Image.Exif()
    exif.update({MAKE: "Maker", 0xC123: "a tag that nobody knows"})
    PICTURE.save(source, exif=exif, icc_profile=PROFILE)
    PICTURE.save("plain.png")
    run("imcl", "fuse", source, "plain.png", "--levels", 1, "-o", target)
    assert Image.open(target).info["exif"] == exif.tobytes()
    assert Image.open(target).info["icc_profile"] == PROFILE
    run("imcl", "fuse", "plain.png", source, "--levels", 1, "-o", target)
    assert not {"exif", "icc_profile"} & set(Image.open(target).info)


def test_the_old_thumbnail_is_unlinked():
    first = struct.pack("<4sIHHHII", b"II*\0", 8, 1, ORIENTATION, 3, 1, 1)
    second = struct.pack("<HHHIIHHIII", 2, 0x201, 4, 1, 56, 0x202, 4, 1, 4, 0) + b"\xff\xd8\xff\xd9"
    PICTURE.save("in.jpg", exif=b"Exif\0\0" + first + struct.pack("<I", 26) + second)
    assert copy("in.jpg", "out.jpg").info["exif"] == b"Exif\0\0" + first + bytes(4) + second


def test_a_pngs_other_colour_chunks_are_kept():
    extra = chunk(b"cICP", bytes([9, 16, 0, 1])) + chunk(b"gAMA", struct.pack(">I", 100000))
    Path("in.png").write_bytes(png_of(35, 21, 8, np.array(PICTURE), extra))
    assert np.array_equal(copy("in.png", "out.png"), PICTURE)
    assert extra in Path("out.png").read_bytes()
    Path("in.png").write_bytes(png_of(35, 21, 8, np.array(PICTURE), extra[:-1] + b"?"))
    refused("fuse", "in.png", "in.png", "-o", "out.png", saying="gAMA: CRC error")


def test_jpeg_takes_alpha_only_if_it_is_opaque():
    picture = PICTURE.convert("RGBA")
    picture.save("in.png")
    PICTURE.save("plain.png")
    assert np.array_equal(copy("in.png", "a.jpg"), copy("plain.png", "b.jpg"))
    picture.putpixel((34, 20), (0, 0, 0, 254))
    picture.save("in.png")
    refused("fuse", "in.png", "in.png", "--levels", 1, "-o", "c.jpg", saying="transparent pixels")


@pytest.mark.parametrize("name", ["in.png", "in.jpg"])
def test_cut_and_damaged_files_are_refused(name):
    PICTURE.save(name)
    whole = Path(name).read_bytes()
    damaged = whole[:-200] + b"\xff\xd9" * 50 + whole[-100:]
    for contents in (b"", b"not a picture", whole[:30], whole[:-100], damaged):
        Path(name).write_bytes(contents)
        refused("fuse", name, name, "-o", "out.png", saying=f"{name}: ")


def test_fractions_are_refused_with_a_way_out():
    np.save("in.npy", np.full((4, 5), 0.5, "f4"))
    refused("convert", "in.npy", "-o", "out.png", saying="not whole numbers; use .tif, or --type")


def test_other_refusals():
    PICTURE.convert("CMYK").save("cmyk.jpg")
    refused("fuse", "cmyk.jpg", "cmyk.jpg", "-o", "out.png", saying="CMYK")
    Path("huge.png").write_bytes(png_of(2**31 - 1, 9, 8, []))
    refused("fuse", "huge.png", "huge.png", "-o", "out.png", saying="the limit is 2^30")
    refused("fuse", "none.png", "huge.png", "-o", "out.png", saying="none.png: No such file")
    refused("fuse", "a.gif", "huge.png", "-o", "out.png", saying="a.gif: a picture's name must end")


@pytest.mark.parametrize("target", ["out.png", "out.jpg"])
def test_a_full_disk_leaves_the_old_output(target):
    np.save("in.npy", np.random.default_rng(3).integers(0, 256, (1501, 1501, 3), dtype="u1"))
    copy("in.npy", target)

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3 << 20, 3 << 20))

    line = f"fuse in.npy in.npy --levels 1 -o {target}".split()
    refused(*line, saying="File too large", preexec_fn=limit)

"""A 16-bit bracket goes to a graded picture with its metadata, and video through two pipes."""

import itertools
import resource
import shutil
import subprocess
from pathlib import Path

import bracket
import numpy as np
import pytest
import tifffile
from conftest import BUILD, refused, run, run_the_manual
from PIL import Image, ImageCms, ImageOps, IptcImagePlugin

ORIENTATION, MAKE, ARTIST, XMP = 274, 271, 315, 700
EXIF, GPS, EXPOSURE, LENS = 34665, 34853, 33434, 42036
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
FRAMES = np.random.default_rng(1).integers(0, 65536, (7, 36, 64, 3), "u2")
VIDEO = ["lut", "--cube", "look.cube", "--video", "64x36"]


@pytest.fixture(autouse=True)
def cube(in_empty_folder):
    """It swaps red and blue."""
    nodes = ["{} {} {}".format(*node) for node in itertools.product((0, 1), repeat=3)]
    Path("look.cube").write_text("\n".join(["LUT_3D_SIZE 2", *nodes]))


@pytest.mark.parametrize("dtype", ["u2", "f4"])
def test_a_bracket_keeps_its_depth_and_is_graded_in_one_step(dtype):
    for index, frame in enumerate(FRAMES[:3] if dtype == "u2" else FRAMES[:3] / 65535):
        tifffile.imwrite(
            f"{index}.tif", frame.astype(dtype), photometric="rgb", byteorder="<>>"[index]
        )
        np.save(f"{index}.npy", frame.astype(dtype))
    run("imcl", "fuse", "0.tif", "1.tif", "2.tif", "--cube", "look.cube", "-o", "out.tif")
    run("imcl", "fuse", "0.npy", "1.npy", "2.npy", "-o", "plain.npy")
    got = tifffile.imread("out.tif")
    assert got.dtype == dtype
    wanted = np.load("plain.npy").clip(0, 1)[..., ::-1]
    assert np.abs(got / (65535 if dtype == "u2" else 1) - wanted).max() < 1e-5


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("endings", ["jpg tif tif png", "png tif jpg jpg", "png png tif tif"])
def test_metadata_passes_between_all_formats(order, endings):
    exif = Image.Exif()
    exif.endian = order
    exif.update({ORIENTATION: 6, MAKE: "A maker", GPS: {1: "N", 2: (51.0, 28.0, 40.5)}})
    exif[EXIF] = {EXPOSURE: 0.004, LENS: "A lens"}
    names = [f"{index}.{ending}" for index, ending in enumerate(endings.split())]
    picture = Image.fromarray(FRAMES[0].astype("u1"))
    picture.save(names[0], exif=exif, icc_profile=PROFILE)
    for source, target in itertools.pairwise(names):
        assert not run("imcl", "lut", source, "--cube", "look.cube", "-o", target).stderr
        with Image.open(target) as got:
            tags = got.getexif()
            assert (got.size, tags[MAKE], tags.get(ORIENTATION, 1)) == ((36, 64), "A maker", 1)
            assert (tags.get_ifd(EXIF), tags.get_ifd(GPS)) == (exif[EXIF], exif[GPS])
            assert got.info["icc_profile"] == PROFILE


def test_a_caption_keywords_and_dots_per_inch_pass_through_jpeg():
    keyword = b"\x1c\x02\x19\x00\x04dusk"
    tags = [(33723, 7, len(keyword), keyword, True)]
    options = {"description": "A caption", "metadata": None, "resolution": (300, 300)}
    tifffile.imwrite("0.tif", FRAMES[0], extratags=tags, **options)
    for source, target in itertools.pairwise(["0.tif", "1.jpg", "2.tif", "3.png"]):
        notes = run("imcl", "lut", source, "--cube", "look.cube", "-o", target).stderr
        with Image.open(target) as got:
            assert (got.getexif()[270], round(got.info["dpi"][0])) == ("A caption", 300)
            if target == "3.png":
                assert notes.endswith("leaves out: IPTC\n")
            else:
                assert (IptcImagePlugin.getiptcinfo(got), notes) == ({(2, 25): b"dusk"}, "")


def test_a_turned_tiff_comes_upright_and_its_xmp_says_so():
    packet = b'<x:xmpmeta tiff:Orientation="8" xmp:Rating="5"/>'
    tags = [(ORIENTATION, "H", 1, 8, True), (XMP, "B", len(packet), packet, True)]
    tifffile.imwrite("0.tif", FRAMES[0].astype("u1"), extratags=tags)
    for source, target in itertools.pairwise(["0.tif", "1.png", "2.jpg", "3.tif"]):
        run("imcl", "lut", source, "--cube", "look.cube", "-o", target)
        assert packet.replace(b"8", b"1") in Path(target).read_bytes()
    wanted = np.rot90(FRAMES[0].astype("u1"))[..., ::-1]
    assert np.array_equal(ImageOps.exif_transpose(Image.open("1.png")), wanted)


def test_tiffs_whose_numbers_are_not_colours_are_refused():
    picture = Image.fromarray(FRAMES[0].astype("u1"))
    for mode in "CMYK", "P", "1":
        picture.convert(mode).save("in.tif")
        refused("fuse", "in.tif", "in.tif", "-o", "out.tif", saying="not plain grey or RGB")
    tifffile.imwrite("in.tif", FRAMES[0][..., [0, 1, 2, 0]], extrasamples=["assocalpha"])
    refused("fuse", "in.tif", "in.tif", "-o", "out.tif", saying="multiplied by their alpha")


def start(*options, **pipes):
    line = [BUILD / "imcl", *VIDEO, "-", "-o", "-", *options]
    return subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **pipes)


@pytest.mark.parametrize(("pixels", "dtype"), [("rgb24", "u1"), ("RGB48LE", "<u2")])
def test_each_frame_comes_out_before_the_next_goes_in(pixels, dtype):
    with start("--pixels", pixels) as command:
        for frame in FRAMES.astype(dtype):
            command.stdin.write(frame.tobytes())
            command.stdin.flush()
            assert command.stdout.read(frame.nbytes) == frame[..., ::-1].tobytes()
        assert command.communicate()[0] == b""
    assert command.returncode == 0


def test_many_frames_keep_their_order_from_file_to_file():
    frames = np.random.default_rng(2).integers(0, 256, (500, 36, 64, 3), "u1")
    frames.tofile("in.rgb")
    assert "500 frames" in run("imcl", *VIDEO, "in.rgb", "-o", "out.rgb", "-v").stderr
    assert Path("out.rgb").read_bytes() == frames[..., ::-1].tobytes()

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, 3_000_000))

    refused(*VIDEO, "in.rgb", "-o", "out.rgb", saying="File too large", preexec_fn=limit_files)


def test_a_cut_frame_is_an_error_after_the_whole_ones():
    frames = FRAMES.astype("u1")
    with start(stderr=subprocess.PIPE) as command:
        got, message = command.communicate(frames.tobytes()[:-5])
    assert (command.returncode, got) == (1, frames[:6, ..., ::-1].tobytes())
    assert b"into frame 7" in message


@pytest.mark.parametrize(
    ("line", "code", "saying"),
    [
        ("in.rgb -o out.rgb", 1, "has no frames"),
        ("gone.rgb -o out.rgb", 1, "No such file"),
        (". -o out.rgb", 1, "Is a directory"),
        ("in.rgb -o in.rgb", 1, "replace the input"),
        ("in.rgb -o out.mp4", 1, ".rgb"),
        ("in.rgb -o - --pixels yuv420p", 2, "rgb24 or rgb48le"),
        ("in.rgb -o - --time 3", 2, "--video"),
    ],
)
def test_bad_video(line, code, saying):
    Path("in.rgb").touch()
    refused(*VIDEO, *line.split(), code=code, saying=saying)


def test_the_manuals_bracket():
    bracket.draw()
    run_the_manual("photos.md", "## A bracket")
    fused, plain = (tifffile.imread(name) / 65535 for name in ("fused.tif", "plain.tif"))
    assert np.abs(fused - plain ** (0.85, 1, 1.15)).max() < 0.01
    assert (plain == 1).mean() < 0.5 * (tifffile.imread("middle.tif") == 65535).mean()
    assert Image.open("graded.jpg").getexif()[ARTIST] == "middle.tif"


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is absent")
def test_the_manuals_video():
    def ffmpeg(line):
        return subprocess.check_output(["ffmpeg", "-v", "error", *line.split()])

    Path("look.cube").rename("warm.cube")
    ffmpeg("-f lavfi -i testsrc=d=0.16:s=1280x720 -f lavfi -i sine=d=0.16 -c:v ffv1 clip.mkv")
    run_the_manual("photos.md", "## Video")
    before, after = (
        np.frombuffer(ffmpeg(f"-i {name} -f rawvideo -pix_fmt rgb48le -"), "<u2").reshape(4, -1, 3)
        for name in ("clip.mkv", "graded.mkv")
    )
    assert np.array_equal(after, before[..., ::-1])

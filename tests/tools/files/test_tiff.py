from pathlib import Path

import numpy as np
import pytest
import tifffile
from conftest import DATA, present, refused, run
from helpers import TYPES, assert_same, convert, info, noise, numbers, values
from PIL import Image

HYPERSTACK = noise((2, 3, 4, 5, 6))  # TZCYX
ZYX = {"axes": "ZYX"}
CHANNELS_LAST = HYPERSTACK.transpose(0, 1, 3, 4, 2)


def as_tifffile_reads(path):
    with tifffile.TiffFile(path) as file:
        axes = file.series[0].axes.translate(str.maketrans("SIQ", "CZZ"))
        return file.asarray().transpose([axes.index(axis) for axis in "TZYXC" if axis in axes])


@pytest.mark.parametrize(
    "name",
    [
        "formats/tiff/gray8-3x2-stack.tif",
        "formats/tiff/imagej_hyperstack_tzcyx.tif",
        "formats/tiff/minisblack-1c-16b.tiff",
        "formats/tiff/miniswhite-1c-1b.tiff",
        "masks/2d/dsb2018_nuclei_labels.tif",
        "masks/2d/human_nuclei.tif",
        "masks/3d/electrode.tiff",
    ],
)
def test_public_files_read_as_tifffile_reads_them(name):
    path = present(DATA / name)
    assert np.array_equal(values(path), as_tifffile_reads(path))


def test_public_tiles_and_calibration():
    path = present(DATA / "formats/tiff/shapes_lzw_tiled.tif")
    assert_same(values(path), np.asarray(Image.open(path)))
    path = present(DATA / "formats/tiff/gray8-3x2-stack.tif")
    with tifffile.TiffFile(path) as file:
        steps = [1 / each for each in file.pages[0].resolution]
        steps.append(file.imagej_metadata.get("spacing", 1))
    assert np.allclose(numbers(info(path)["spacing"]), steps)
    assert info(path)["unit"] == "um"


@pytest.mark.parametrize("dtype", [*TYPES, "f2"])
def test_every_type(dtype):
    data = noise((5, 20, 37), dtype)
    tifffile.imwrite("in.tif", data, byteorder=">", metadata=None, rowsperstrip=3)
    wanted = data.astype("f4") if dtype == "f2" else data
    assert_same(values("in.tif"), wanted)
    convert("in.tif", "out.tif")
    assert_same(tifffile.imread("out.tif"), wanted)


@pytest.mark.parametrize("planar", ["contig", "separate"])
@pytest.mark.parametrize("tile", [None, (16, 32)])
@pytest.mark.parametrize("options", [{"bigtiff": True}, {"compression": "zlib", "predictor": True}])
def test_tiles_planes_and_bigtiff(planar, tile, options):
    data = noise((2, 21, 70, 3))
    stored = data.transpose(0, 3, 1, 2) if planar == "separate" else data
    tifffile.imwrite("in.tif", stored, photometric="rgb", planarconfig=planar, tile=tile, **options)
    assert_same(values("in.tif"), data)
    assert_same(values("in.tif", "--channel", 1), data[..., 1])
    convert("in.tif", "out.tif")
    assert_same(tifffile.imread("out.tif"), data)


@pytest.mark.parametrize(
    ("mode", "compression"),
    [("1", "group4"), ("L", "packbits"), ("RGBA", "tiff_lzw"), ("YCbCr", "jpeg"), ("P", None)],
)
def test_what_pillow_writes(mode, compression):
    ramp = Image.fromarray(np.indices((40, 50, 3)).prod(0).astype("u1"))
    ramp.convert(mode).save("in.tif", compression=compression)
    saved = Image.open("in.tif")
    assert np.array_equal(values("in.tif"), saved.convert("RGB") if mode == "YCbCr" else saved)


@pytest.mark.parametrize("bits", [1, 2, 4, 7, 10, 12, 14, 24, 31])
@pytest.mark.parametrize("sign", [0, 1])
def test_samples_of_any_width(bits, sign):
    data = noise((3, 11), "u4").astype("i8") % 2**bits
    rows = np.packbits((data[..., None] >> np.arange(bits)[::-1] & 1).reshape(3, -1), axis=1)
    tifffile.imwrite("in.tif", rows.view("i1"), byteorder=">", metadata=None)
    with tifffile.TiffFile("in.tif", mode="r+b") as file:
        for tag, value in ("ImageWidth", 11), ("BitsPerSample", bits), ("SampleFormat", 1 + sign):
            file.pages[0].tags[tag].overwrite(value)
    assert np.array_equal(values("in.tif"), data - sign * (data >> bits - 1 << bits))


def check_hyperstack(path):
    assert_same(values(path), CHANNELS_LAST)
    assert_same(values(path, "--time", 1, "--channel", 2), HYPERSTACK[1, :, 2])
    facts = info(path)
    assert np.allclose(numbers(facts["spacing"]), (0.25, 0.4, 1.5))
    assert (facts["unit"], facts["time step"]) == ("um", "2.5 s")


@pytest.mark.parametrize("truncate", [False, True])
def test_imagej(truncate):
    notes = {"axes": "TZCYX", "spacing": 1500, "unit": "\\u00B5m", "zunit": "nm", "finterval": 2.5}
    tifffile.imwrite(
        "in.tif", HYPERSTACK, imagej=True, resolution=(4, 2.5), metadata=notes, truncate=truncate
    )
    check_hyperstack("in.tif")
    for source, target in [("in.tif", "a.nrrd"), ("a.nrrd", "b.nii"), ("b.nii", "out.tif")]:
        assert convert(source, target) == ""
        check_hyperstack(target)
    with tifffile.TiffFile("out.tif") as file:
        assert_same(file.asarray(), HYPERSTACK)
        assert file.series[0].axes == "TZCYX"
        assert file.pages[0].resolution == (4, 2.5)
        assert (file.imagej_metadata["spacing"], file.imagej_metadata["unit"]) == (1.5, "micron")


@pytest.mark.parametrize("axes", ["TZCYX", "CTZYX", "ZCTYX"])
def test_ome(axes):
    notes = {"PhysicalSizeX": 0.25, "PhysicalSizeY": 0.4, "TimeIncrement": 2.5, "axes": axes}
    notes |= {"PhysicalSizeZ": 1500, "PhysicalSizeZUnit": "nm"}
    stored = HYPERSTACK.transpose(["TZCYX".index(axis) for axis in axes])
    tifffile.imwrite("in.ome.tif", stored, metadata=notes, photometric="minisblack")
    check_hyperstack("in.ome.tif")
    convert("in.ome.tif", "out.ome.tif")
    check_hyperstack("out.ome.tif")
    assert_same(as_tifffile_reads("out.ome.tif"), CHANNELS_LAST)


def write_ome(pages, inside, sizes='SizeZ="2" SizeC="2"', images=1):
    image = f'<Image><Pixels DimensionOrder="XYZCT" {sizes}>{inside}</Pixels></Image>'
    description = f'<?xml version="1.0"?><OME>{image * images}</OME>'
    tifffile.imwrite("in.tif", pages, description=description, metadata=None, photometric=1)


def test_ome_pages_in_any_order_but_all_in_one_file():
    pages = noise((4, 5, 6))
    places = [(1, 1), (0, 0), (0, 1), (1, 0)]
    runs = [f'<TiffData IFD="{i}" FirstZ="{z}" FirstC="{c}"/>' for i, (z, c) in enumerate(places)]
    write_ome(pages, "".join(runs))
    assert_same(values("in.tif", "--channel", 1), pages[[2, 0]])
    write_ome(pages[:2], "".join(runs))
    refused("info", "in.tif", saying="other files")
    write_ome(pages, "", images=2)
    refused("info", "in.tif", saying="2 separate images")
    write_ome(pages, "<")
    refused("info", "in.tif", saying="OME description is damaged")
    write_ome(pages, "", 'SizeZ="4" PhysicalSizeX="2" PhysicalSizeY="2"')
    refused("distance", "in.tif", "-o", "out.npy", saying="along z is not given")


def test_an_arrays_axes_are_taken_or_asked_for():
    tifffile.imwrite("in.tif", HYPERSTACK, metadata={"axes": "TZCYX"}, photometric="minisblack")
    assert_same(values("in.tif"), CHANNELS_LAST)
    tifffile.imwrite("in.tif", HYPERSTACK, photometric="minisblack")
    refused("info", "in.tif", saying="--axes")
    assert_same(values("in.tif", "--axes", "TZCYX"), CHANNELS_LAST)
    assert_same(values("in.tif", "--axes", "tzyxc"), HYPERSTACK)
    tifffile.imwrite("in.tif", HYPERSTACK[0, :, 0], photometric="rgb", planarconfig="separate")
    assert_same(values("in.tif", "--axes", "zyx"), HYPERSTACK[0, :, 0])


def test_pages_added_one_by_one_and_thumbnails():
    pages = noise((3, 8, 9))
    with tifffile.TiffWriter("in.tif") as file:
        for page in pages:
            file.write(page)
            file.write(page[::2, ::2], subfiletype=1)
    assert_same(values("in.tif"), pages)
    assert_same(values("in.tif", "--axes", "tyx", "--time", 2), pages[2])
    tifffile.imwrite("in.tif", pages[0, 1:], append=True)
    refused("info", "in.tif", "--range", saying="page 4 differs")


def test_dots_per_inch_are_no_spacing():
    tifffile.imwrite("in.tif", noise((5, 6)), resolution=(300, 300), resolutionunit="inch")
    assert numbers(info("in.tif")["spacing"]) == [1, 1]
    tifffile.imwrite("in.tif", noise((5, 6)), resolution=(400, 500), resolutionunit="centimeter")
    assert (numbers(info("in.tif")["spacing"]), info("in.tif")["unit"]) == ([0.0025, 0.002], "cm")


def test_an_origin_and_an_odd_unit_survive_as_text():
    notes = {"unit": 'a"b\\', "xorigin": 8, "zorigin": -2, "spacing": 3, "axes": "ZYX"}
    tifffile.imwrite("in.tif", noise((2, 5, 6)), imagej=True, resolution=(4, 4), metadata=notes)
    convert("in.tif", "middle.nrrd")
    assert b"space origin: (-2,0,6)" in Path("middle.nrrd").read_bytes()
    convert("middle.nrrd", "out.tif")
    with tifffile.TiffFile("out.tif") as file:
        kept = file.imagej_metadata
    assert (kept["unit"], kept["xorigin"], kept["zorigin"]) == ("a_b_", 8, -2)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(
    ("axes", "shape"),
    [("YXC", (20, 30, 5)), ("XYZ", (6, 7, 8)), ("ZYX", (4, 20, 30)), ("ZYXC", (6, 7, 8, 2))],
)
def test_named_axes_need_not_end_in_y_and_x(axes, shape):
    data = noise(shape)
    tifffile.imwrite("in.tif", data, metadata={"axes": axes})
    wanted = data.transpose([axes.index(axis) for axis in "ZYXC" if axis in axes])
    assert_same(values("in.tif"), wanted)
    assert info("in.tif")["channels"] == str(shape[-1] if "C" in axes else 1)


def test_any_other_resolution_is_a_spacing_and_a_stack_then_needs_its_third():
    tifffile.imwrite("in.tif", noise((5, 6)), resolution=(50.8, 50.8), resolutionunit="inch")
    assert (numbers(info("in.tif")["spacing"]), info("in.tif")["unit"]) == ([0.5, 0.5], "mm")
    tifffile.imwrite("in.tif", noise((2, 5, 6)), resolution=(4, 4), resolutionunit="micrometer")
    assert numbers(info("in.tif")["spacing"]) == [0.25, 0.25, 1]
    refused("distance", "in.tif", "-o", "out.npy", saying="slices have no distance")
    write_ome(noise((4, 5, 6)), "", 'SizeZ="4" PhysicalSizeZ="2"')
    assert "not given" in info("in.tif")["doubt"]


def test_sparse_tiles_a_turned_picture_and_a_page_from_a_stack():
    tile = noise((16, 16))
    tiles = iter([tile, None])
    options = {"shape": (16, 32), "dtype": "u2", "extratags": [(274, "H", 1, 6, True)]}
    tifffile.imwrite("in.tif", tiles, tile=(16, 16), **options)
    assert_same(values("in.tif"), np.hstack([tile, 0 * tile]))
    assert convert("in.tif", "out.tif") == ""
    assert Image.open("out.tif").getexif()[274] == 6
    assert "shown turned" in convert("in.tif", "out.png")
    page = noise((50, 60))
    tifffile.imwrite("in.tif", page, description="ImageJ=1.5\nimages=9\n", metadata=None)
    refused("info", "in.tif", saying="--axes")
    assert_same(values("in.tif", "--axes", "yx"), page)


@pytest.mark.parametrize(
    ("dots", "unit", "spacing", "named"),
    [
        (72, "none", 1, "none"),
        (118.11, "centimeter", 1, "none"),
        (220, "inch", 1, "none"),
        (25400, "inch", 0.001, "mm"),
        (25.4 / 0.9765625, "inch", 0.9765625, "mm"),
        (100, "millimeter", 0.01, "mm"),
        (1, "micrometer", 1, "um"),
    ],
)
def test_a_resolution_is_for_printing_or_a_spacing(dots, unit, spacing, named):
    for kind in {}, {"bigtiff": True}, {"bigtiff": True, "byteorder": ">"}:
        options = {"resolution": (dots, dots), "resolutionunit": unit, **kind}
        tifffile.imwrite("in.tif", noise((5, 6)), **options)
        facts = info("in.tif")
        assert (numbers(facts["spacing"]), facts["unit"]) == (pytest.approx([spacing] * 2), named)


def test_a_written_resolution_reads_as_it_was_meant():
    Image.new("L", (6, 5)).save("in.png", dpi=(50, 50))
    assert convert("in.png", "middle.tif") == convert("middle.tif", "out.png") == ""
    assert round(Image.open("out.png").info["dpi"][0]) == 50
    refused("convert", "in.png", "-o", "out.tif", "--spacing", 1e-10, saying="pixels of 1e-10")
    convert("in.png", "out.ome.tif", "--spacing", 1e-10)
    assert numbers(info("out.ome.tif")["spacing"]) == [1e-10, 1e-10]


@pytest.mark.parametrize("subifds", [0, 1])
def test_a_thumbnail_is_no_slice_of_a_stale_description(subifds):
    page = noise((8, 9))
    with tifffile.TiffWriter("in.tif") as file:
        file.write(page, description="ImageJ=1.5\nimages=2\n", metadata=None, subifds=subifds)
        file.write(page[::2, ::2], subfiletype=1, metadata=None)
    refused("info", "in.tif", saying="describes 2 pages, and has 1")


def test_an_imagej_stack_without_a_unit_needs_its_z_step():
    tifffile.imwrite("in.tif", noise((2, 5, 6)), imagej=True, resolution=(4, 4), metadata=ZYX)
    assert "slices have no distance" in info("in.tif")["doubt"]


def test_a_palettes_indices_are_taken_with_a_note():
    Image.new("P", (6, 5)).save("in.tif")
    line = ["threshold", "in.tif", "--above", 1, "-o", "out.npy", "--device", "no such device"]
    assert "whose indices are taken\n" in run("imcl", *line, code=1).stderr


def test_an_unspecified_fourth_sample_is_alpha():
    data = noise((5, 6, 4), "u1")
    tifffile.imwrite("in.tif", data, photometric="rgb", extrasamples=["unspecified"])
    convert("in.tif", "out.png")
    assert np.array_equal(Image.open("out.png"), data)


def test_the_loss_of_imagejs_notes_or_of_a_caption_is_told():
    notes = ZYX | {"Labels": ["a", "b"], "min": 0, "max": 9}
    tifffile.imwrite("in.tif", noise((2, 5, 6)), imagej=True, metadata=notes)
    assert "labels, Info and the like, ImageJ's display range" in convert("in.tif", "out.tif")
    tifffile.imwrite("in.tif", noise((2, 5, 6)), description="Day 3", metadata=None)
    assert "the caption is dropped" in convert("in.tif", "out.tif")

import bz2
import gzip
from pathlib import Path

import nibabel as nib
import numpy as np
import pytest
from conftest import refused
from helpers import TYPES, assert_same, convert, info, noise, numbers, oblique, values

DATA = noise((2, 3, 4), "i2")
START = "NRRD0005\n# a comment\ntype: short\n"
CUBE = "dimension: 3\nsizes: 4 3 2\n"
RAW = "encoding: raw\nendian: little\n"


def write(fields, data=b"", name="in.nrrd"):
    Path(name).write_bytes(f"{START}{fields}\n".encode() + data)
    return name


@pytest.mark.parametrize(
    ("fields", "data"),
    [
        (RAW, DATA.tobytes()),
        (RAW + "line skip: 1\nbyte skip: 2\n", b"a line\n.." + DATA.tobytes()),
        (RAW + "byte skip: -1\n", b"anything" + DATA.tobytes()),
        ("encoding: gz\nendian: big\n", gzip.compress(DATA.astype(">i2").tobytes())),
        ("encoding: gzip\nendian: little\nbyte skip: 3\n", gzip.compress(b"..." + DATA.tobytes())),
        ("encoding: bzip2\nendian: big\n", bz2.compress(DATA.astype(">i2").tobytes())),
        ("encoding: hex\nendian: little\n", DATA.tobytes().hex().encode()),
        ("Encoding: ASCII\n", "\t\r\n".join(map(str, DATA.flat)).encode()),
    ],
    ids=lambda value: value[10:13] if isinstance(value, str) else "",
)
def test_every_encoding_attached_and_detached(fields, data):
    assert_same(values(write(CUBE + fields, data)), DATA)
    Path("a folder").mkdir()
    Path("a folder/the data").write_bytes(data)
    path = Path(write(CUBE + fields + "data file: the data\n", name="a folder/in.nhdr"))
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert_same(values(path), DATA)


@pytest.mark.parametrize("files", ["slice%d.raw 0 1 1", "LIST\nslice0.raw\nslice1.raw"])
def test_a_file_for_each_slice(files):
    for index, each in enumerate(DATA):
        each.tofile(f"slice{index}.raw")
    Path("in.nhdr").write_text(f"{START}{CUBE}{RAW}data file: {files}\n")
    assert_same(values("in.nhdr"), DATA)
    Path("slice1.raw").write_bytes(b"short")
    refused("convert", "in.nhdr", "-o", "out.npy", saying="got only")


@pytest.mark.parametrize(
    ("space", "signs"),
    [
        ("space: left-posterior-superior", (-1, -1, 1)),
        ("space: RAS", (1, 1, 1)),
        ("space: left-anterior-superior", (-1, 1, 1)),
        ("space dimension: 3", (-1, -1, 1)),
    ],
)
@pytest.mark.parametrize("mirrors", [False, True])
def test_its_place_becomes_both_transforms_of_a_nifti(space, signs, mirrors):
    affine = oblique(mirrors=mirrors)
    *steps, origin = ["({},{},{})".format(*column) for column in affine[:3].T * signs]
    fields = f"{space}\nspace directions: {' '.join(steps)}\nspace origin: {origin}\n"
    write(CUBE + RAW + fields + 'space units: "mm" "mm" "mm"\n', DATA.tobytes())
    assert convert("in.nrrd", "again.nrrd") == convert("again.nrrd", "out.nii") == ""
    image = nib.load("out.nii")
    assert np.allclose(image.get_sform(coded=True)[0], affine, atol=1e-5)
    assert np.allclose(image.get_qform(coded=True)[0], affine, atol=1e-5)
    assert image.header.get_xyzt_units()[0] == "mm"


def test_a_slice_keeps_its_place():
    nib.Nifti1Image(noise((4, 3)), oblique()).to_filename("in.nii")
    convert("in.nii", "middle.nrrd")
    convert("middle.nrrd", "out.nii")
    assert np.allclose(nib.load("out.nii").affine, oblique(), atol=1e-5)


def test_a_tilted_gantry_survives_but_is_not_measured():
    fields = "space: LPS\nspace directions: (1,0,0) (0,1,0) (0,1,3)\n"
    write(CUBE + RAW + fields, DATA.tobytes())
    convert("in.nrrd", "out.nii")
    assert np.allclose(nib.load("out.nii").affine[:3, 2], (0, -1, 3))
    assert nib.load("out.nii").header["qform_code"] == 0
    refused("distance", "out.nii", "-o", "out.npy", saying="not at right angles")


@pytest.mark.parametrize(
    ("fields", "order"),
    [
        ("kinds: list domain domain domain", "cxyz"),
        ("kinds: space space space time", "xyzt"),
        ("space: RAS\nspace directions: (1,0,0) (0,1,0) none (0,0,1)", "xycz"),
        ("spacings: 1 1 1 1", "xyzt"),
    ],
)
def test_other_axes_are_channels_or_times(fields, order):
    data = noise((5, 4, 3, 2), "i2")
    write(f"dimension: 4\nsizes: 2 3 4 5\n{RAW}{fields}\n", data.tobytes())
    other = order.strip("xyz")
    wanted = data.take(1, order[::-1].index(other))
    assert_same(values("in.nrrd", "--time" if other == "t" else "--channel", 1), wanted)
    convert("in.nrrd", "out.nrrd")
    assert_same(values("out.nrrd"), values("in.nrrd"))


def test_spacings_without_directions():
    write(CUBE + RAW + 'spacings: 0.5 2 3\nunits: "nm" "nm" "nm"\n', DATA.tobytes())
    convert("in.nrrd", "out.nii")
    assert np.allclose(nib.load("out.nii").header.get_zooms(), (0.0005, 0.002, 0.003))
    assert nib.load("out.nii").header.get_xyzt_units()[0] == "micron"
    write(CUBE + RAW + 'spacings: 1 2 -30\nunits: "cm" "cm" "mm"\n', DATA.tobytes())
    convert("in.nrrd", "out.nrrd")
    assert b"(10,0,0) (0,20,0) (0,0,-30)" in Path("out.nrrd").read_bytes()
    assert info("out.nrrd")["unit"] == "mm"
    write(CUBE + RAW + "spacings: 0.5 2 nan\n", DATA.tobytes())
    assert "along z" in info("in.nrrd")["doubt"]
    assert numbers(info(write(CUBE + RAW, DATA.tobytes()))["spacing"]) == [1, 1, 1]


@pytest.mark.parametrize("dtype", TYPES)
def test_every_type(dtype):
    data = noise((3, 4, 5), dtype)
    np.save("in.npy", data)
    convert("in.npy", "out.nrrd")
    assert gzip.decompress(Path("out.nrrd").read_bytes().split(b"\n\n", 1)[1]) == data.tobytes()
    assert_same(values("out.nrrd"), data)


@pytest.mark.parametrize("stem", ["LIST", " a: b ", "é#"])
def test_a_detached_header_finds_its_data_under_any_name(stem):
    np.save("in.npy", DATA)
    convert("in.npy", f"{stem}.nhdr")
    assert Path(f"{stem}.raw").read_bytes() == DATA.tobytes()
    assert_same(values(f"{stem}.nhdr"), DATA)


def test_refusals():
    np.save("in.npy", DATA)
    refused("convert", "in.npy", "-o", "a\nb.nhdr", saying="line end")
    refused("convert", "in.npy", "-o", "%d.nhdr", saying="%")
    DATA.tofile("out.raw")
    write(CUBE + RAW + "data file: out.raw\n", name="in.nhdr")
    refused("convert", "in.nhdr", "-o", "out.nhdr", saying="would replace the input")
    write(CUBE + RAW + "data file: gone.raw\n", name="in.nhdr")
    refused("info", "in.nhdr", saying="gone.raw")
    refused("info", write(CUBE + RAW + "data file: %d%s 0 1 1\n"), saying="may have one %")
    refused(
        "info", write("dimension: 3\nsizes: 4 3\n" + RAW), saying="2 values, but dimension is 3"
    )
    Path("in.nrrd").write_text("1 2 3\n4 5 6\n")
    refused("info", "in.nrrd", saying="not a NRRD")


def test_each_coordinate_has_its_own_unit():
    fields = "space: RAS\nspace directions: (4,0,0) (0,4,0) (0,0,2)\nspace origin: (1,1,3)\n"
    facts = info(write(f'{CUBE}{RAW}{fields}space units: "nm" "nm" "um"\n', DATA.tobytes()))
    assert (facts["spacing"], facts["unit"]) == ("4 4 2000", "nm")
    assert facts["to superior"] == "0 0 2000 3000"


def test_a_short_data_file_is_named():
    Path("d.raw").write_bytes(b"short")
    write(CUBE + RAW + "data file: d.raw\n", name="d.nhdr")
    refused("info", "d.nhdr", saying="d.raw: the file is cut short")


def test_units_in_the_plural_and_the_loss_of_a_unit_or_a_time_step():
    fields = f"{CUBE}{RAW}kinds: space space time\nspacings: 1 1 2\n"
    facts = info(write(fields + 'units: "micrometers" "um" "minutes"\n', DATA.tobytes()))
    assert (facts["unit"], facts["time step"]) == ("um", "120 s")
    assert convert("in.nrrd", "out.npy").endswith("leaves out: the time step\n")
    write(fields + 'units: "ms" "ms" "s"\n', DATA.tobytes())
    for name in "out.nii", "out.ome.tif":
        assert convert("in.nrrd", name).endswith("leaves out: the unit\n")

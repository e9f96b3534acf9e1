import gzip
import re
import zlib
from pathlib import Path

import nibabel as nib
import numpy as np
import pytest
from conftest import DATA, present, refused, run
from helpers import TYPES, assert_same, convert, info, noise, numbers, oblique, values


@pytest.mark.parametrize(
    "name", ["anatomical.nii", "functional.nii", "example4d.nii.gz", "air.hdr", "air.img"]
)
def test_public_files_read_as_nibabel_reads_them(name):
    path = present(DATA / "formats/nifti" / name)
    image, facts = nib.load(path), info(path)
    assert np.allclose(values(path, "--type", "f64"), image.get_fdata().T, 1e-14, equal_nan=True)
    assert np.allclose(numbers(facts["spacing"]), image.header.get_zooms()[:3])
    assert facts["orientation"] == "".join(nib.aff2axcodes(image.affine))
    rows = [numbers(facts[f"to {way}"]) for way in ("right", "anterior", "superior")]
    assert np.allclose(rows, image.affine[:3], atol=1e-5)
    for middle in "middle.nrrd", "middle.nhdr", "middle.hdr":
        convert(path, middle)
        convert(middle, "back.nii.gz")
        back = nib.load("back.nii.gz")
        assert np.allclose(back.get_fdata(), image.get_fdata(), 1e-7, equal_nan=True)
        assert np.allclose(back.affine, image.affine, atol=1e-5)
        assert np.allclose(back.header.get_zooms()[:3], image.header.get_zooms()[:3])
        assert back.header.get_xyzt_units()[0] == image.header.get_xyzt_units()[0]


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        (nib.Nifti1Image, "in.nii.gz"),
        (nib.Nifti2Image, "in.nii"),
        (nib.Nifti1Pair, "in.hdr.gz"),
        (nib.Nifti2Pair, "IN.IMG"),
    ],
)
@pytest.mark.parametrize("order", "<>")
def test_every_kind_gives_any_part(kind, name, order):
    data = noise((5, 4, 3, 6, 2), "i2")
    kind(data, oblique(), kind.header_class(endianness=order), dtype="i2").to_filename(name)
    assert_same(values(name), data.transpose(3, 2, 1, 0, 4))
    assert_same(values(name, "--time", 4), data[:, :, :, 4].transpose(2, 1, 0, 3))
    assert_same(values(name, "--channel", 1), data[..., 1].T)
    assert_same(values(name, "--channel", 1, "--time", 5), data[..., 5, 1].T)
    refused("convert", name, "-o", "out.npy", "--time", 6, saying="6 time points, counted from 0")


@pytest.mark.parametrize("name", ["out.nii", "out.nii.gz", "out.hdr", "OUT.HDR", "out.hdr.gz"])
def test_both_transforms_and_the_scaling_survive(name):
    image = nib.Nifti1Image(noise((5, 4, 3, 2), "i2"), oblique())
    image.set_qform(oblique(seed=1, mirrors=True), 1)
    image.header.set_slope_inter(0.25, -7)
    image.to_filename("in.nii")
    assert convert("in.nii", name) == ""
    old, new = nib.load("in.nii"), nib.load(name)
    assert np.array_equal(new.get_sform(), old.get_sform())
    assert np.array_equal(new.get_qform(), old.get_qform())
    assert np.array_equal(new.get_fdata(), old.get_fdata())
    assert new.get_data_dtype() == "i2"


@pytest.mark.parametrize("dtype", TYPES)
def test_every_type(dtype):
    data = noise((3, 4, 5), dtype)
    np.save("in.npy", data)
    convert("in.npy", "out.nii")
    assert_same(np.asarray(nib.load("out.nii").dataobj), data.T)
    assert_same(values("out.nii"), data)


@pytest.mark.parametrize("name", ["out.nii", "out.hdr"])
def test_a_long_axis_takes_version_2(name):
    np.save("in.npy", noise((2, 40000)))
    convert("in.npy", name)
    assert nib.load(name).header["sizeof_hdr"] == 540
    assert_same(np.asarray(nib.load(name).dataobj), np.load("in.npy").T)


def test_rgb():
    data = noise((3, 4, 5, 3), "u1")
    packed = data.view([(name, "u1") for name in "RGB"])[..., 0].T
    nib.Nifti1Image(packed, np.eye(4)).to_filename("in.nii")
    assert_same(values("in.nii"), data)
    assert_same(values("in.nii", "--channel", 2), data[..., 2])
    convert("in.nii", "out.nii")
    assert np.array_equal(nib.load("out.nii").dataobj, packed)


@pytest.mark.parametrize("kind", [nib.AnalyzeImage, nib.Spm2AnalyzeImage])
@pytest.mark.parametrize("order", "<>")
def test_analyze_has_values_and_spacing_but_no_place(kind, order):
    data = noise((5, 4, 3), "i2")
    data[:2, 0, 0] = np.frombuffer(b"\x1f\x8b\x08\0", order + "i2")  # as a gzip file starts
    image = kind(data, np.diag([2, 3, 4, 1]), kind.header_class(endianness=order))
    image.set_data_dtype("i2")
    if kind is nib.Spm2AnalyzeImage:
        image.header.set_slope_inter(0.5)
    image.to_filename("in.hdr")
    assert np.array_equal(values("in.hdr"), nib.load("in.hdr").get_fdata().T)
    assert numbers(info("in.hdr")["spacing"]) == [2, 3, 4]
    assert "ANALYZE's orientation" in convert("in.hdr", "out.nii")
    assert np.array_equal(nib.load("out.nii").get_fdata(), nib.load("in.hdr").get_fdata())


def test_a_gzipped_output_is_one_member_whatever_its_length():
    data = noise((9, 500, 501), "u2") // np.arange(1, 10, dtype="u2")[:, None, None] ** 5
    np.save("in.npy", data)
    convert("in.npy", "out.nii.gz")
    member = zlib.decompressobj(31)
    assert member.decompress(Path("out.nii.gz").read_bytes())[352:] == data.tobytes()
    assert member.eof
    assert member.unused_data == b""


def test_neither_file_of_a_pair_may_be_replaced():
    nib.Nifti1Pair(noise((2, 3, 4)), np.eye(4)).to_filename("in.hdr")
    refused("convert", "in.img", "-o", "in.hdr", saying="would replace the input")
    Path("link.img").symlink_to("in.img")
    refused("convert", "in.hdr", "-o", "link.hdr", saying="would replace the input")


def test_a_doubted_spacing_is_not_passed_on_as_known():
    image = nib.Nifti1Image(noise((2, 3, 4)), np.eye(4))
    image.set_sform(np.diag([1, 1, 2.5, 1]))
    Path("in.nii.gz").write_bytes(gzip.compress(image.to_bytes()))
    refused("convert", "in.nii.gz", "-o", "out.nrrd", saying="--spacing")
    convert("in.nii.gz", "out.nii", "--spacing", "1,1,3")
    assert np.allclose(nib.load("out.nii").affine, np.diag([1, 1, 3, 1]))
    assert "doubt" not in info("out.nii")


def save_doubted(name):
    mask = np.zeros((8, 8, 6), "u1")
    mask[2:6, 2:6, 1:5] = 1
    image = nib.Nifti1Image(mask, np.eye(4))
    image.set_sform(np.diag([1, 1, 2, 1]))
    Path(name).write_bytes(image.to_bytes())


@pytest.mark.parametrize("verb", ["threshold --above 0", "fill", "label", "maxima"])
@pytest.mark.parametrize("output", ["out.nrrd", "out.nhdr", "out.tif"])
def test_no_verb_passes_a_doubted_spacing_on_as_known(verb, output):
    save_doubted("in.nii")
    refused(*verb.split(), "in.nii", "-o", output, saying="--spacing")
    run("imcl", *verb.split(), "in.nii", "-o", output, "--spacing", "1,1,3")
    assert numbers(info(output)["spacing"]) == [1, 1, 3]
    assert "doubt" not in info(output)


def test_resampling_settles_a_doubt_with_the_new_spacing():
    save_doubted("in.nii")
    run("imcl", "resample", "in.nii", "--input-spacing", "1,1,3", "--spacing", 2, "-o", "out.nrrd")
    assert numbers(info("out.nrrd")["spacing"]) == [2, 2, 2]
    assert values("out.nrrd").shape == (9, 4, 4)


def test_resampling_corrects_a_doubt_as_convert_does():
    save_doubted("in.nii")
    convert("in.nii", "corrected.nii", "--spacing", "1,1,3")
    run("imcl", "resample", "corrected.nii", "--spacing", "1,1,9", "-o", "wanted.nii")
    run("imcl", "resample", "in.nii", "--input-spacing=1,1,3", "--spacing=1,1,9", "-o", "out.nii")
    assert np.allclose(nib.load("out.nii").affine, nib.load("wanted.nii").affine)
    assert nib.load("out.nii").affine[2, 3] == 3


def test_a_corrected_result_still_overlays_its_source():
    save_doubted("in.nii")
    run("imcl", "maxima", "in.nii", "--spacing=1", "-o", "seeds.nrrd")
    run("imcl", "watershed", "in.nii", "--seeds", "seeds.nrrd", "--spacing=1", "-o", "out.nii")
    assert "dice: 1\n" in run("imcl", "compare", "seeds.nrrd", "in.nii", "--spacing=1").stdout


@pytest.mark.parametrize("fault", ["pixdim", "sform", "shear"])
def test_a_doubt_that_the_output_cannot_show_needs_the_spacing(fault):
    image = nib.Nifti1Image(np.ones((4, 5, 6), "u1"), None)
    sform = np.diag([1, 1, fault != "sform", 1.0])
    sform[0, 2] = 0.1 * (fault == "shear")
    image.set_sform(sform)
    stored = bytearray(image.to_bytes())
    stored[88:92] = np.float32(fault != "pixdim").tobytes()
    Path("in.nii").write_bytes(stored)
    output = "out.nii" if fault == "pixdim" else "out.tif" if fault == "shear" else "out.nrrd"
    refused("fill", "in.nii", "-o", output, saying="--spacing")
    run("imcl", "fill", "in.nii", "-o", output, "--spacing", "1,1,3")
    assert numbers(info(output)["spacing"]) == [1, 1, 3]
    assert "doubt" not in info(output)


def test_a_doubt_stays_in_a_nifti_and_matters_to_no_array():
    save_doubted("in.nii")
    run("imcl", "fill", "in.nii", "-o", "out.nii")
    assert "sform" in info("out.nii")["doubt"]
    run("imcl", "fill", "in.nii", "-o", "out.npy")
    assert np.load("out.npy").sum() == 64


@pytest.mark.parametrize("stored", ["u1", "i2"])
def test_labels_that_nibabel_has_scaled_are_whole_unless_it_moved_them(stored):
    def save(name, labels):
        header = nib.Nifti1Image(labels.astype(stored), np.eye(4)).header
        nib.save(nib.Nifti1Image(labels.astype(float), np.eye(4), header), name)
        assert nib.load(name).dataobj.slope != 1

    labels = np.arange(60).reshape(3, 4, 5) % 4
    save("in.nii", labels)
    run("imcl", "label", "in.nii", "--keep-labels", "-o", "out.npy")
    assert np.array_equal(np.load("out.npy").T, labels)
    assert np.array_equal(values("in.nii", "--type", "f64").T, labels)
    np.save("ones.npy", (labels == 1).T.astype("u1"))
    assert "dice: 1\n" in run("imcl", "compare", "in.nii", "ones.npy", "--label", "1").stdout
    save("moved.nii", labels % 3)
    refused("label", "moved.nii", "--keep-labels", "-o", "out.npy", saying="slope")


def test_an_intent_survives_or_its_loss_is_told():
    image = nib.Nifti1Image(noise((6, 7, 8, 1, 3), "f4"), np.eye(4))
    image.header.set_intent("displacement vector", name="warp")
    image.set_qform(np.diag([-1, -1, 1, 1]), 1)
    image.to_filename("in.nii")
    assert convert("in.nii", "out.nii", "--type", "f64") == ""
    assert nib.load("out.nii").header.get_intent() == ("displacement vector", (), "warp")
    convert("in.nii", "out.nii", "--channel", 0)
    assert nib.load("out.nii").header["intent_code"] == 0
    assert re.search("a qform that differs.*intent", convert("in.nii", "out.nrrd"))


def test_a_time_step_without_a_unit_survives():
    image = nib.Nifti1Image(noise((2, 3, 4, 5)), np.eye(4))
    image.header.set_zooms((1, 1, 1, 2.5))
    image.to_filename("in.nii")
    convert("in.nii", "middle.nrrd")
    convert("middle.nrrd", "out.nii")
    assert nib.load("out.nii").header.get_zooms()[3] == 2.5


def test_a_qform_does_not_settle_a_spacing_that_the_sform_contradicts():
    image = nib.Nifti1Image(noise((2, 3, 4)), np.eye(4))
    image.set_qform(np.diag([2, 2, 2, 1]), 1)
    image.to_filename("in.nii")
    refused("convert", "in.nii", "-o", "out.nrrd", saying="2 in pixdim but 1 in the sform")


@pytest.mark.parametrize("zipped", ["in.hdr", "in.img"])
def test_one_file_of_a_pair_may_be_gzipped(zipped):
    data = noise((2, 3, 4))
    nib.Nifti1Pair(data, np.eye(4)).to_filename("in.hdr")
    Path(f"{zipped}.gz").write_bytes(gzip.compress(Path(zipped).read_bytes()))
    Path(zipped).unlink()
    for name in Path().glob("in.*"):
        assert_same(values(name), data.T)

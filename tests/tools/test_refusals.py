"""Bad files and options get one clear line, and cost the user nothing."""

import gzip
import os
import resource
import signal
import subprocess
from pathlib import Path

import nibabel as nib
import numpy as np
import pytest
from conftest import BUILD, refused, run

MASK = np.random.default_rng(3).random((20, 30, 40)) > 0.1


@pytest.fixture(autouse=True)
def files(in_empty_folder):
    np.save("in.npy", MASK)
    nib.save(nib.Nifti1Image(MASK.astype("u1"), np.eye(4)), "in.nii")
    Path("out.npy").write_text("the old result")


@pytest.mark.parametrize(
    ("line", "code", "saying"),
    [
        ("", 2, "verb"),
        ("blur in.npy", 2, '"blur"'),
        ("distance -o out.npy", 2, "one input"),
        ("distance in.npy", 2, "-o FILE"),
        ("distance in.npy -o", 2, "needs a value"),
        ("distance in.npy -o out.npy --fast", 2, "--fast"),
        ("distance in.npy -o out.npy --signed=no", 2, "--signed=no"),
        ("distance in.npy -o out.npy --threshold 0,5", 2, '"0,5"'),
        ("distance in.npy -o out.npy --threshold nan", 2, '"nan"'),
        ("distance in.npy -o out.npy --spacing 1,0,1", 2, "positive"),
        ("distance in.npy -o out.npy --spacing 1,2", 1, "3 axes"),
        ("distance in.npy -o out.npy --spacing 1,1,1e12", 1, "1e9"),
        ("distance in.npy -o out.npy --device voodoo", 1, "the devices are 0: "),
        ("--device voodoo distance in.npy -o out.npy", 1, '"voodoo"'),
        ("distance in.nii.gz -o out.npy", 1, "No such file"),
        ("distance in.npy -o ./in.npy", 1, "replace the input"),
        ("distance in.npy -o a.npy -o b.npy", 2, "twice"),
        ("distance in.dcm -o out.npy", 1, ".nii.gz"),
        ("distance in.npy -o out.dcm", 1, ".nii.gz"),
        ("distance in.npy -o out.npy --nearest sites.csv", 1, "sites.csv"),
        ("distance in.npy -o out.png", 1, "--preview"),
        ("distance in.npy -o out.npy --channel -1", 2, '"-1"'),
        ("distance in.nii -o out.npy --channel 1", 1, "there is no channel 1"),
        ("distance in.nii -o out.npy --axes zyx", 1, "names its own axes"),
        ("distance in.npy -o out.npy --nearest ./out.npy", 1, "two outputs"),
        ("distance in.npy -o out.npy --nearest nowhere/sites.npy", 1, "No such file"),
    ],
)
def test_bad_command_lines(line, code, saying):
    refused(*line.split(), code=code, saying=saying)


@pytest.mark.parametrize(
    ("array", "saying"),
    [
        (np.zeros((2, 2, 2, 2)), "4 axes"),
        (np.zeros(()), "0 axes"),
        (np.zeros((0, 3)), "empty"),
        (np.zeros(3, "c8"), "c8"),
        (np.zeros(3, "i4,f4"), "no plain number type"),
    ],
)
def test_arrays_that_are_not_images(array, saying):
    np.save("bad.npy", array)
    refused("distance", "bad.npy", "-o", "out.npy", saying=saying)


@pytest.mark.parametrize(
    ("array", "saying"),
    [
        (np.zeros((2, 2, 2, 5), "u1"), "5 time points; choose one with --time 0 to 4"),
        (np.zeros(3, "c8"), "COMPLEX"),
    ],
)
def test_scans_that_are_not_volumes(array, saying):
    nib.save(nib.Nifti1Image(array, np.eye(4)), "bad.nii")
    refused("distance", "bad.nii", "-o", "out.npy", saying=saying)


def test_two_voxel_sizes_need_a_choice():
    image = nib.Nifti1Image(MASK.astype("u1"), np.eye(4))
    image.set_sform(np.diag([1, 1, 2.5, 1]))
    nib.save(image, "bad.nii")
    refused("distance", "bad.nii", "-o", "out.npy", saying="1 in pixdim but 2.5 in the sform")
    run("imcl", "distance", "bad.nii", "-o", "out.npy", "--spacing", "1,1,2.5")


def with_bad_checksum(data):
    packed = bytearray(gzip.compress(data))
    packed[-6] ^= 1
    return packed


@pytest.mark.parametrize(
    ("name", "damage", "saying"),
    [
        ("bad.npy", lambda data: data[:-1], "cut short"),
        ("bad.npy", lambda data: b"", "cut short"),
        ("bad.npy", lambda data: b"text" + data, "not a NumPy"),
        (
            "bad.npy",
            lambda data: data.replace(b"20, 30, 40), }" + b" " * 9, b"20, 30, 40000000000), }"),
            "2^35",
        ),
        ("bad.nii", lambda data: data[:-1], "cut short"),
        ("bad.nii", lambda data: data[:100], "cut short"),
        ("bad.nii", lambda data: b"text" * 200, "not a NIfTI"),
        ("bad.nii", lambda data: data[:42] + b"\xff\x7f" * 3 + data[48:], "2^35"),
        ("bad.nii", lambda data: data[:44] + b"\xfe\xff" + data[46:], "damaged"),
        ("bad.nii", lambda data: data[:70] + b"\x99\x09" + data[72:], "damaged"),
        ("bad.nii.gz", lambda data: gzip.compress(data)[:-200], "cut short"),
        ("bad.nii", lambda data: data[:108] + b"\xff" * 4 + data[112:], "damaged"),
        ("bad.nii", lambda data: data[:88] + bytes(4) + data[92:], "along z is 0"),
        ("bad.nii", lambda data: data[:344] + bytes(4) + data[348:], "must end in .hdr"),
        ("bad.nii", lambda data: data[:344] + b"ni1" + data[347:], "must end in .hdr"),
        ("bad.nii.gz", with_bad_checksum, "damaged"),
    ],
)
def test_damaged_files(name, damage, saying):
    Path(name).write_bytes(damage(Path("in" + name[3:7]).read_bytes()))
    refused("distance", name, "-o", "out.npy", saying=saying)


def test_a_failed_write_spares_the_old_output():
    np.save("large.npy", np.zeros((3000, 3000), bool))
    limit = 60_000_000  # the distances fit, and the sites do not

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    line = "distance large.npy -o out.npy --nearest sites.npy"
    refused(*line.split(), saying="sites.npy: File too large", preexec_fn=limit_files)


def test_an_interrupt_leaves_no_partial_output():
    os.mkfifo("slow.npy")
    before = set(os.listdir())
    command = subprocess.Popen([BUILD / "imcl", "distance", "slow.npy", "-o", "out.npy"])
    with open("slow.npy", "wb"):
        assert set(os.listdir()) > before
        command.send_signal(signal.SIGTERM)
        assert command.wait() == -signal.SIGTERM
    assert set(os.listdir()) == before
    assert Path("out.npy").read_text() == "the old result"


def test_with_no_driver_the_error_says_what_to_install(tmp_path):
    nothing = {"OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": ""}
    refused("devices", env=nothing, saying="apt install pocl-opencl-icd")


def test_devices_help_and_version():
    assert "* 0: " in run("imcl", "devices", env={"IMCL_DEVICE": "0"}).stdout
    assert "distance" in run("imcl", "--help").stdout
    assert "--threshold T" in run("imcl", "distance", "--help").stdout
    assert run("imcl", "--version").stdout.startswith("imcl 0.")

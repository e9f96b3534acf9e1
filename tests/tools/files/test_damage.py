"""Files that are cut or that lie, disks that are full, and runs that take long."""

import contextlib
import gzip
import os
import pty
import resource
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
import tifffile
from conftest import BUILD, refused
from helpers import convert, noise

ENDINGS = ["nii", "nii.gz", "hdr", "nrrd", "nhdr", "tif", "png", "jpg", "npy"]


def picture(ending):
    np.save("source.npy", noise((300, 400), "u1"))
    convert("source.npy", f"in.{ending}")
    return Path(f"in.{ending}")


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_file_cut_anywhere_is_refused(ending):
    path = picture(ending)
    cut = Path("in." + {"hdr": "img", "nhdr": "raw"}.get(ending, ending))
    whole = cut.read_bytes()
    for length in 0, 3, 60, 400, len(whole) // 2, len(whole) - 200:
        cut.write_bytes(whole[:length])
        refused("convert", path, "-o", "out.npy", saying="in.")


@pytest.mark.parametrize("ending", ["nii.gz", "nrrd", "tif", "png"])
def test_altered_compressed_data_is_refused(ending):
    path = picture(ending)
    altered = bytearray(path.read_bytes())
    altered[len(altered) // 2] ^= 0x55
    path.write_bytes(altered)
    refused("convert", path, "-o", "out.npy", saying="in.")


def claim_gigabytes(kind):
    """A small file whose header has 30000 x 30000 pixels."""
    if kind.startswith("nrrd"):
        encoding = kind.split()[1]
        header = f"NRRD0004\ntype: uchar\ndimension: 2\nsizes: 30000 30000\nencoding: {encoding}\n"
        Path("data").write_text("10")
        files = "data file: LIST 2\ndata\ndata\n" if "list" in kind else "\n10"
        Path("in.nrrd").write_text(header + files)
        return "in.nrrd"
    path = picture(kind)
    data = bytearray(gzip.decompress(path.read_bytes()) if kind == "nii.gz" else path.read_bytes())
    if kind == "tif":
        with tifffile.TiffFile(path, mode="r+b") as file:
            for tag in "ImageWidth", "ImageLength", "RowsPerStrip":
                file.pages[0].tags[tag].overwrite(30000)
        return path
    if kind == "png":
        struct.pack_into(">II", data, 16, 30000, 30000)
        struct.pack_into(">I", data, 29, zlib.crc32(data[12:29]))
    elif kind == "jpg":
        struct.pack_into(">HH", data, data.index(b"\xff\xc0") + 5, 30000, 30000)
    elif kind == "npy":
        data = data.replace(b"(300, 400, )}    ", b"(30000, 30000, )}")
    else:
        struct.pack_into("<hh", data, 42, 30000, 30000)
    path.write_bytes(gzip.compress(data) if kind == "nii.gz" else data)
    return path


NRRDS = ["nrrd raw", "nrrd gzip", "nrrd bzip2", "nrrd ascii", "nrrd raw list"]


@pytest.mark.parametrize("kind", ["nii", "nii.gz", "tif", "png", "jpg", "npy", *NRRDS])
def test_a_header_that_claims_too_much_costs_no_memory(kind):
    # Through a small process, since a child starts with the peak of its parent.
    probe = "import os, sys; _, code, use = os.wait4(os.spawnv(1, sys.argv[1], sys.argv[1:]), 0)"
    probe += "; print(code >> 8, use.ru_maxrss)"
    line = [BUILD / "imcl", "convert", claim_gigabytes(kind), "-o", "out.npy"]
    done = subprocess.run([sys.executable, "-c", probe, *line], capture_output=True, check=True)
    code, kilobytes = map(int, done.stdout.split())
    assert (code, done.stderr.count(b"\n")) == (1, 1)
    assert kilobytes < 400_000


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_full_disk_spares_the_old_output(ending):
    old = picture(ending)

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

    refused("convert", "source.npy", "-o", old, saying="File too large", preexec_fn=limit_files)


def test_a_long_run_shows_progress_on_a_terminal_and_clears_it():
    data = picture("npy").read_bytes()
    os.mkfifo("slow.npy")
    screen, terminal = pty.openpty()
    line = [BUILD / "imcl", "convert", "slow.npy", "-o", "out.nii"]
    with subprocess.Popen(line, stderr=terminal) as command:
        os.close(terminal)
        shown = os.read(screen, 1000)
        Path("slow.npy").write_bytes(data)
    with contextlib.suppress(OSError):
        while more := os.read(screen, 1000):
            shown += more
    assert command.returncode == 0
    assert b" s  reading slow.npy" in shown
    assert shown.endswith(b"\r\033[K")

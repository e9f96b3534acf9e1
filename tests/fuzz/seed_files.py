"""Writes the first inputs of fuzz_files.c into the current folder."""

import io
from pathlib import Path

import nibabel
import numpy as np
import tifffile
from PIL import Image

STACK = np.arange(48, dtype="u2").reshape(2, 2, 2, 2, 3)
NRRD = """NRRD0005
type: ushort
dimension: 5
sizes: 3 2 2 2 2
space: RAS
space directions: (1,0,0) (0,2,0) none (0,0,3) none
kinds: space space list space time
space units: "mm" "mm" "mm"
encoding: raw
endian: big

"""


def saved(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def tiff(array=STACK, **options):
    return saved(lambda file: tifffile.imwrite(file, array, **options))


def picture(kind):
    exif = Image.Exif()
    exif.update({274: 6, 271: "A maker", 34665: {33434: 0.5, 42036: "A lens"}, 34853: {1: "N"}})
    return saved(lambda file: Image.new("RGB", (3, 2)).save(file, kind, exif=exif.tobytes()))


def main():
    notes = {"axes": "TZCYX", "unit": "um", "spacing": 2, "PhysicalSizeX": 3}
    seeds = [
        (0, saved(lambda file: np.save(file, STACK))),
        (0, saved(lambda file: np.save(file, STACK[0, 0].T))),
        (1, nibabel.Nifti1Image(STACK, np.eye(4)).to_bytes()),
        (1, nibabel.Nifti2Image(STACK, np.eye(4)).to_bytes()),
        (2, tiff(imagej=True, metadata=notes)),
        (2, tiff(imagej=True, metadata=notes, truncate=True)),
        (2, tiff(ome=True, metadata=notes, photometric="minisblack")),
        (2, tiff(metadata=notes, photometric="minisblack")),
        (2, tiff(STACK[0, 0] > 3, tile=(16, 16), photometric="minisblack")),
        (2, picture("TIFF")),
        (3, picture("PNG")),
        (4, NRRD.encode() + STACK.tobytes()),
    ]
    for index, (kind, data) in enumerate(seeds):
        Path(f"seed-{index}").write_bytes(bytes([kind]) + data)


if __name__ == "__main__":
    main()

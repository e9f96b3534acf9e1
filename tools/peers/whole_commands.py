"""Times whole imcl commands on a scan, from the process's start to its written file, beside the
same jobs in Python with SimpleITK. It prints a table in Markdown.

    whole_commands.py [--imcl build/imcl] [--scan FILE]
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import median_ms

START = "import sys, SimpleITK as sitk; scan = sitk.ReadImage(sys.argv[1]); sitk.WriteImage("
END = ", sys.argv[2], useCompression=not sys.argv[2].endswith('.nii'), compressionLevel=1)"
# imcl's arguments, and the same in SimpleITK.
JOBS = {
    "distance --threshold 100 --signed": (
        "sitk.SignedMaurerDistanceMap(scan > 100, squaredDistance=False, useImageSpacing=True)"
    ),
    "label --threshold 100": "sitk.ConnectedComponent(scan > 100)",
    "gaussian --sigma 2": "sitk.SmoothingRecursiveGaussian(scan, 2)",
}
CASES = [(*job, ending) for job in JOBS.items() for ending in (".nii.gz", ".nii")]
CASES += [("convert", "scan", ".nrrd")]


def median_seconds(command: list[str | Path]) -> float:
    """Of three runs, after one that fills the caches of files and kernels."""
    return (
        median_ms(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL), 0) / 1e3
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--imcl", default="build/imcl")
    parser.add_argument("--scan", default="/usr/share/mricron/templates/ch2better.nii.gz")
    options = parser.parse_args()
    print("| Command | Output | imcl, s | SimpleITK, s | Speed-up | MB, imcl and SimpleITK |")
    print("|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for line, code, ending in CASES:
            ours, theirs = Path(folder, "ours" + ending), Path(folder, "theirs" + ending)
            own = median_seconds([options.imcl, *line.split(), options.scan, "-o", ours])
            peer = median_seconds([sys.executable, "-c", START + code + END, options.scan, theirs])
            sizes = ", ".join(f"{path.stat().st_size / 1e6:.1f}" for path in (ours, theirs))
            print(f"| `{line}` | {ending} | {own:.2f} | {peer:.2f} | {peer / own:.1f}x | {sizes} |")


if __name__ == "__main__":
    main()

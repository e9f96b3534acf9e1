"""Runs every kernel at small sizes under Oclgrind's checks of bounds, barriers and races.

oclgrind.py BUILD
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kernels import all_kernels, function_at

# The races that do no harm: the kernels, the functions of the two accesses, and why.
BENIGN = [
    (
        {"join_tiles", "join_seams", "count_roots"},
        {"parent_of", "lower_parent", "set_parent"},
        "any parent that a node has had is in its tree, and an atomic decides who is a root",
    ),
    (
        {"accumulate_regions", "refine_ranges"},
        {"load_word", "claim_word"},
        "a claimed word never changes, and an empty one is claimed by an atomic",
    ),
    (
        {"accumulate_regions", "refine_ranges"},
        {"raise_word", "raise_low_word", "note_key_bits", "note_miss", "insert"},
        "the word only rises, so a stale value costs only an atomic, or more probes",
    ),
    (
        {"mark_outside"},
        {"mark_outside"},
        "all store the same value in a mark",
    ),
    (
        {"find_firsts"},
        {"find_firsts"},
        "the word only falls, so a stale value costs only an atomic",
    ),
    (
        {"find_key_bits"},
        {"note_key_bits"},
        "bits are only set, so a stale value costs only an atomic",
    ),
    (
        {"reduce_levels", "collapse_levels"},
        {"read_sample", "load", "write_bits", "store"},
        "what is read past the end of a row is dropped",
    ),
    (
        {"relax_levels", "relax_steps"},
        {"load_tile", "may_fall", "offer", "relax_cells", "store_tile"},
        "values only fall to one fixed point, and whoever lowers one wakes its readers",
    ),
    (
        {"paint_basins"},
        {"seed_of"},
        "any source that a voxel has had leads to its seed",
    ),
    (
        {"double_links", "relax_levels", "relax_steps"},
        {"double_links", "settle_tile"},
        "all store the same value in the flag, so a stale one costs only a store",
    ),
]

# Oclgrind cannot run some of what LLVM's optimiser and inliner make.
OPTIONS = ["--check-api", "--data-races", "--uniform-writes", "--inst-counts"]
OPTIONS += ["--max-errors", "10000000", "--build-options", "-cl-opt-disable -Dalways_inline=unused"]

# Oclgrind's limits, and cl-bench's arguments. Small limits give small images several tiles.
RUNS = [
    # Not the Gaussian, whose wide vectors corrupt Oclgrind's own heap.
    ("", "--cpu-shapes --shrink 3000 --filter distance,label,statistics,selection,contours"),
    ("", "--cpu-shapes --shrink 1500 --filter convert,live,pyramid,lookup,lut,resample,threshold"),
    ("", "--cpu-shapes --shrink 1500 --filter blobs/masked"),
    ("", "--shrink 3000 --filter distance,label,statistics,selection,contours,convert"),
    ("", "--shrink 1500 --filter gaussian,fusion,pyramid,lookup,lut,resample"),
    ("", "--shrink 1500 --filter threshold,morphology,compare,maxima,watershed,outlines"),
    (
        "--max-wgsize 16 --local-mem-size 8192",
        "--shrink 6000 --filter noise/s,sigma1000,live,diagonal,largest,corners,blobs/masked",
    ),
    ("", "--size 33x21x2 --filter slabs"),
    ("", "--size 11x41 --filter signed-nearest"),  # rows of every alignment
    ("--local-mem-size 8192", "--size 13x401 --filter 401/blobs/squared"),  # a tile of steps
    ("", "--size 3x3x700 --filter label/3x3x700/noise"),
    ("--global-mem-size 4194304", "--shrink 8192 --filter noise/side17"),
]


def run(build, limits, arguments):
    """Gives the kernels that ran, and Oclgrind's reports."""
    with tempfile.NamedTemporaryFile("r") as log:
        command = ["oclgrind", *OPTIONS, *limits.split(), "--log", log.name, build / "cl-bench"]
        command += ["--device", "oclgrind", "--check", *arguments.split()]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(f"cl-bench {arguments} failed:\n{done.stderr}")
        kernels = re.findall(r"executed for kernel '(\w+)'", done.stdout)
        return set(kernels), re.split(r"\n(?=\S)", log.read())[1:]


def excuse_for(report):
    if "data race" not in report.splitlines()[0]:
        return None
    kernel = re.search(r"Kernel: (\w+)", report)[1]
    places = re.findall(r"At line (\d+) .* of (\S+):", report)
    functions = {function_at(file, int(line)) for line, file in places}
    for kernels, allowed, why in BENIGN:
        if kernel in kernels and len(places) == 2 and functions <= allowed:
            return f"{kernel}, in {' and '.join(sorted(functions))}: {why}"
    return None


def main(build):
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda each: run(Path(build).resolve(), *each), RUNS))
    faults = [f"{name} never ran" for name in all_kernels().difference(*(k for k, _ in results))]
    excuses, seen = Counter(), set()
    for report in (report for _, reports in results for report in reports):
        excuse = excuse_for(report)
        places = tuple(re.findall(r"Kernel: .*|At line .*", report))
        if excuse:
            excuses[excuse] += 1
        elif places not in seen:
            seen.add(places)
            faults.append(report)
    for excuse, count in sorted(excuses.items()):
        print(f"{count} benign races in {excuse}")
    print(*faults, f"Oclgrind: {len(all_kernels())} kernels, {len(faults)} faults", sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main(*sys.argv[1:])

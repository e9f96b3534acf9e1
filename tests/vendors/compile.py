"""Compiles recorded programs for AMD's and Intel's GPUs, and holds them to the devices' limits.

    compile.py --targets gfx906,pvc RECORD...

A record is a folder that tests/drivers/small_gpu.c has filled.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
AMD_LIBRARIES = "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode"


class Target(NamedTuple):
    items: int
    local_bytes: int
    has_fp64: bool


TARGETS = {
    "gfx906": Target(256, 65536, True),
    "gfx90a": Target(256, 65536, True),
    "gfx1030": Target(256, 65536, True),
    "tgllp": Target(512, 65536, False),
    "acm-g10": Target(1024, 65536, False),
    "pvc": Target(1024, 131072, True),
}


class Usage(NamedTuple):
    local_bytes: int
    spills: int


def read_record(folder, launches):
    """Adds (kernel, items, bytes of local arguments) under each (source, options)."""
    programs = {}
    for line in (folder / "record.tsv").read_text().splitlines():
        kind, handle, *rest = line.split("\t")
        if kind == "program":
            programs[handle] = (folder / rest[0]).read_text(), rest[1]
        elif handle in programs:
            launches[programs[handle]].add((rest[0], int(rest[1]), int(rest[2])))


def run(command, folder):
    return subprocess.run(
        command, cwd=folder, check=True, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ).stdout


def total(name, text):
    return sum(map(int, re.findall(rf"{name}:\s+(\d+)", text)))


def compile_for_amd(name, options, folder):
    # It links too, or a missing built-in would pass.
    command = ["clang-15", "-O3", "-target", "amdgcn-amd-amdhsa", f"-mcpu={name}"]
    command += [f"--rocm-device-lib-path={AMD_LIBRARIES}", "-Rpass-analysis=kernel-resource-usage"]
    log = run([*command, *options.split(), "k.cl"], folder)
    parts = log.split("Function Name:")[1:]
    # A function that is not inlined counts against every kernel.
    in_functions = sum(total("GPRs Spill", part) for part in parts if "LDS Size" not in part)
    return {
        part.split()[0]: Usage(
            total(r"LDS Size \S+", part), total("GPRs Spill", part) + in_functions
        )
        for part in parts
    }


def compile_for_intel(name, options, folder):
    # Without -w, which would hide the spills.
    options = options.replace(" -w ", " ")
    command = ["ocloc", "compile", "-file", "k.cl", "-device", name, "--format", "zebin"]
    log = run([*command, "-output", "k", "-output_no_suffix", "-options", options], folder)
    spills = {k: int(n) for k, n in re.findall(r"kernel (\w+) .* spilled around (\d+)", log)}
    facts = (Path(folder) / "k").read_bytes().decode("latin-1")
    return {
        part.split()[0]: Usage(total("slm_size", part), spills.get(part.split()[0], 0))
        for part in facts.split("kernels_misc_info")[0].split("\n  - name:")[1:]
    }


def faults_of(name, source, options, launches):
    target = TARGETS[name]
    options = re.sub(r"FP64=\d", f"FP64={target.has_fp64:d}", options)
    compile_for = compile_for_amd if name.startswith("gfx") else compile_for_intel
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "k.cl").write_text(source)
        try:
            usages = compile_for(name, options, folder)
        except subprocess.CalledProcessError as error:
            return [f"{name}: does not compile with {options}\n{error.stdout}"]
    faults = set()
    for kernel, items, argument_bytes in launches:
        usage = usages[kernel]
        if usage.spills:
            faults.add(f"{kernel} spills {usage.spills}")
        if items > target.items:
            faults.add(f"{kernel} has {items} items in a group")
        if usage.local_bytes + argument_bytes > target.local_bytes:
            faults.add(f"{kernel} takes {usage.local_bytes + argument_bytes} bytes of local memory")
    return [f"{name}: {fault} with {options}" for fault in sorted(faults)]


def all_kernels():
    text = "".join(path.read_text() for path in (ROOT / "cl").rglob("*.cl"))
    names = set(re.findall(r"^(?:GROUP_KERNEL|kernel .*void)\s(\w+)\(", text, re.M))
    aliases = re.findall(r"^#define (\w+) (\w+)$", text, re.M)
    return names - {old for old, _ in aliases} | {new for old, new in aliases if old in names}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--targets", default=",".join(TARGETS))
    parser.add_argument("records", nargs="+", type=Path)
    arguments = parser.parse_args()
    launches = defaultdict(set)
    for folder in arguments.records:
        read_record(folder, launches)
    kernels = {launch[0] for each in launches.values() for launch in each}
    faults = [f"{kernel} was never launched" for kernel in sorted(all_kernels() - kernels)]

    names = arguments.targets.split(",")
    jobs = [(name, *program, each) for name in names for program, each in launches.items()]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for found in pool.map(lambda job: faults_of(*job), jobs):
            faults += found
    print(*faults, sep="\n", end="\n" * bool(faults))
    print(f"{', '.join(names)}: {len(kernels)} kernels, {len(launches)} programs, {len(faults)} faults")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()

"""Compiles the kernels for AMD's and Intel's GPUs, and holds them to those devices' limits.

    compile.py [--brief] BUILD [PROGRAM [ARGUMENT]...]

It learns what each GPU would be given by running a program of the build, by default
`cl-bench --check`, on a device that poses as that GPU. Intel's CPU runtime can pose as them all.
With --brief, a kernel's variants after its first two go to one GPU of each family, in turn.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from kernels import all_kernels

AMD_LIBRARIES = "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode"


class Family(NamedTuple):
    """The fields after the targets are the settings of tests/drivers/small_gpu.c."""

    targets: list[str]
    items: int
    local_bytes: int
    fp64: int
    lanes: int


FAMILIES = [
    Family(["gfx906", "gfx90a", "gfx1030"], 256, 65536, 1, 0),
    Family(["tgllp", "acm-g10"], 512, 65536, 0, 8),
    Family(["pvc"], 1024, 131072, 1, 16),
]


class Usage(NamedTuple):
    local_bytes: int
    spills: int


def record(family, build, command):
    """Gives a set of (kernel, items, bytes of local arguments) for each (source, options)."""
    settings = {f"SMALL_GPU_{name.upper()}": str(getattr(family, name)) for name in family._fields}
    preload = f"{os.environ.get('LD_PRELOAD', '')} {build / 'libsmall_gpu.so'}"
    programs, launches = {}, defaultdict(set)
    with tempfile.TemporaryDirectory() as folder:
        run(command, folder, LD_PRELOAD=preload, SMALL_GPU_RECORD=folder, **settings)
        for line in Path(folder, "record.tsv").read_text().splitlines():
            kind, handle, *rest = line.split("\t")
            if kind == "program":
                programs[handle] = Path(folder, rest[0]).read_text(), rest[1]
            elif handle in programs:
                launches[programs[handle]].add((rest[0], int(rest[1]), int(rest[2])))
    return launches


def run(command, folder, **variables):
    done = subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, **variables},
        text=True,
        capture_output=True,
        check=False,
    )
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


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


def faults_of(name, family, source, options, launches):
    compile_for = compile_for_amd if name.startswith("gfx") else compile_for_intel
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "k.cl").write_text(source)
        usages = compile_for(name, options, folder)
    faults = set()
    for kernel, items, argument_bytes in launches:
        usage = usages[kernel]
        if usage.spills:
            faults.add(f"{kernel} spills {usage.spills}")
        if items > family.items:
            faults.add(f"{kernel} has {items} items in a group")
        if usage.local_bytes + argument_bytes > family.local_bytes:
            faults.add(f"{kernel} takes {usage.local_bytes + argument_bytes} bytes of local memory")
    return [f"{name}: {fault} with {options}" for fault in sorted(faults)]


def check_that_spills_are_seen(name, family):
    launches = {("hog", 1, 0)}
    source = (Path(__file__).parent / "hog.cl").read_text()
    if not faults_of(name, family, source, "-cl-std=CL1.2", launches):
        sys.exit(f"{name}: the compiler's report of spills is not understood")


def jobs_for(family, launches, is_brief):
    variants = Counter()
    for key, each in launches.items():
        kernels = frozenset(launch[0] for launch in each)
        variants[kernels] += 1
        targets = family.targets
        if is_brief and variants[kernels] > 2:
            targets = [targets[variants[kernels] % len(targets)]]
        yield from ((name, family, *key, each) for name in targets)


def check(family, launches, pool, wants_all_kernels, is_brief):
    kernels = {launch[0] for each in launches.values() for launch in each}
    missed = sorted(all_kernels() - kernels) if wants_all_kernels else []
    faults = [f"{kernel} was never launched" for kernel in missed]
    jobs = jobs_for(family, launches, is_brief)
    list(pool.map(lambda name: check_that_spills_are_seen(name, family), family.targets))
    for found in pool.map(lambda job: faults_of(*job), jobs):
        faults += found
    summary = f"{len(kernels)} kernels in {len(launches)} programs, {len(faults)} faults"
    print(*faults, f"{', '.join(family.targets)}: {summary}", sep="\n", flush=True)
    return not faults


def main(build, program="cl-bench", *arguments, is_brief):
    build = Path(build).resolve()
    is_check = program == "cl-bench" and not arguments
    command = [build / program, *(["--check"] if is_check else arguments)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        records = [pool.submit(record, family, build, command) for family in FAMILIES]
        passed = [
            check(family, each.result(), pool, is_check, is_brief)
            for family, each in zip(FAMILIES, records, strict=True)
        ]
    sys.exit(not all(passed))


if __name__ == "__main__":
    brief = sys.argv[1:2] == ["--brief"]
    main(*sys.argv[1 + brief :], is_brief=brief)

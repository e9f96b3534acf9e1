#!/usr/bin/env python3
"""Runs cl-bench and the installed peers on the same inputs, and prints their ratios in Markdown.

Other options, such as --device, --filter and --size, go to cl-bench.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import distance
import flood
import fusion
import gaussian
import label
import masks
import numpy as np
import regions
import table
from peer import Case, Peer

PEERS = {
    "distance": distance.PEERS,
    "label": label.PEERS,
    "statistics": regions.STATISTICS_PEERS,
    "selection": regions.SELECTION_PEERS,
    "contours": [],
    "gaussian": gaussian.PEERS,
    "fusion": fusion.PEERS,
    "pyramid": fusion.PYRAMID_PEERS,
    "lookup": table.LOOKUP_PEERS,
    "lut": table.LUT_PEERS,
    "resample": table.RESAMPLE_PEERS,
    "convert": [],
    "threshold": masks.peers_of(masks.threshold),
    "morphology": masks.peers_of(masks.morphology),
    "compare": masks.peers_of(masks.compare),
    "maxima": flood.MAXIMA_PEERS,
    "watershed": flood.WATERSHED_PEERS,
    "outlines": regions.OUTLINES_PEERS,
}
# In a sweep, these have peers. They get the packed input, and skip options that they do not know.
SWEPT_JOBS = {"distance", "label", "gaussian", "lookup"}


def median_ms(call: Callable[[], object]) -> float:
    """After a warm-up, unless that alone takes so long that it needs none."""

    def seconds() -> float:
        start = time.perf_counter()
        call()
        return time.perf_counter() - start

    if (first := seconds()) > 20:
        return 1e3 * first
    times: list[float] = []
    while len(times) < 3 or (len(times) < 101 and sum(times) < 0.3):
        times.append(seconds())
    return 1e3 * statistics.median(times)


def time_peers(peers: list[Peer], result: dict[str, Any]) -> dict[str, float]:
    variant, from_host = re.subn("^(host|mapped)-?", "", result["name"].split("/")[-1])
    if "cost" in result:
        if result["name"].split("/")[0] not in SWEPT_JOBS:
            return {}
        variant = re.sub(r"\+.*|\b[uif]\d+-", "", variant)
    case = Case(np.load(result["input"]), tuple(result["spacing"][::-1]), variant, from_host > 0)
    times = {}
    for peer in peers:
        try:
            call = peer.prepare(case)
        except (ImportError, OSError) as absent:
            print(f"skipping {peer.name}: {absent}", file=sys.stderr)
            continue
        if call:
            print(f"{result['name']}: {peer.name}", file=sys.stderr)
            times[peer.name] = median_ms(call)
    return times


def figure(number: float) -> str:
    return f"{number:.0f}" if number >= 100 else f"{number:#.3g}"


def row(result: dict[str, Any], times: dict[str, float]) -> str:
    ours = result["median_ms"]
    peers = ", ".join(
        f"{name} {figure(ms)}" for name, ms in sorted(times.items(), key=lambda t: t[1])
    )
    ratio = f"{min(times.values()) / ours:.1f}x" if times else ""
    scratch = result["scratch_bytes"] / np.prod(result["size"])
    cells = [
        result["name"],
        figure(ours),
        peers,
        ratio,
        f"{result['floor_share']:.0%}",
        f"{scratch:.2f}",
    ]
    return f"| {' | '.join(cells)} |"


def print_table(report: dict[str, Any], names: list[str] | None) -> None:
    device = report["device"]
    on_gpu = "NVIDIA" in device["platform"]
    print(f"{device['name']}, {device['platform']} {device['driver']}\n")
    for ceiling in report["ceilings"]:
        print(f"- {ceiling['name']}: {figure(ceiling['rate'])} {ceiling['unit']}")
    print("\n| Case | imcl, ms | Peers, ms | Speed-up | Floor | Scratch, B/voxel |")
    print("|---|--:|---|--:|--:|--:|")
    for result in report["cases"]:
        peers = [
            peer
            for peer in PEERS[result["name"].split("/")[0]]
            if (peer.name.lower() in names if names else peer.is_cuda == on_gpu)
        ]
        print(row(result, time_peers(peers, result)), flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument(
        "--cl-bench", default=Path(__file__).resolve().parents[2] / "build/cl-bench", metavar="FILE"
    )
    parser.add_argument(
        "--peers",
        type=lambda text: text.lower().split(","),
        metavar="A,B",
        help="by default, the CUDA peers beside an NVIDIA GPU and the CPU peers otherwise",
    )
    options, others = parser.parse_known_args()
    known = sorted({peer.name.lower() for peers in PEERS.values() for peer in peers})
    if set(options.peers or []) - set(known):
        parser.error(f"the peers are {', '.join(known)}")
    with tempfile.TemporaryDirectory() as folder:
        command = [options.cl_bench, "--json", "--save-inputs", folder, *others]
        try:
            bench = subprocess.run(command, stdout=subprocess.PIPE, check=False)
        except OSError as failure:
            parser.error(f"cannot run cl-bench: {failure}")
        if bench.returncode == 0:
            print_table(json.loads(bench.stdout), options.peers)
    return bench.returncode


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Runs cl-bench and the installed peers on the same inputs, and prints their ratios in Markdown.

Other options, such as --device, --filter and --size, go to cl-bench.
"""

import argparse
import re
import sys
import tempfile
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
from timing import BUILD, bench_report, figure, median_ms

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
            if call := peer.prepare(case):
                print(f"{result['name']}: {peer.name}", file=sys.stderr)
                times[peer.name] = median_ms(call, once_above_ms=20_000)
        # On a sweep's odd shapes, a peer can ask for more memory than there is.
        except (ImportError, OSError, MemoryError) as cause:
            print(f"skipping {peer.name}: {cause}", file=sys.stderr)
    return times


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--cl-bench", type=Path, default=BUILD / "cl-bench", metavar="FILE")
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
        print_table(bench_report(options.cl_bench, folder, others), options.peers)


if __name__ == "__main__":
    main()

"""Timing a call, and getting cl-bench's own times."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

BUILD = Path(__file__).resolve().parents[2] / "build"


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


def figure(number: float) -> str:
    return f"{number:.0f}" if number >= 100 else f"{number:#.3g}"


def bench_report(cl_bench: Path, folder: str, options: list[str]) -> Any:
    """It saves the cases' inputs in `folder`. If cl-bench fails, so does this program."""
    command = [str(cl_bench), "--json", "--save-inputs", folder, *options]
    try:
        bench = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    except OSError as failure:
        sys.exit(f"cannot run cl-bench: {failure}")
    if bench.returncode:
        sys.exit(bench.returncode)
    return json.loads(bench.stdout)

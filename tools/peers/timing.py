"""Timing a call, and getting cl-bench's own times."""

import json
import math
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Call = Callable[[], object]

BUILD = Path(__file__).resolve().parents[2] / "build"


def median_ms(
    call: Call, seconds: float = 0.3, settle: Call = tuple, once_above_ms: float = math.inf
) -> float:
    """Of the calls that fit in `seconds`, and at least three, after a warm-up. If that takes over
    `once_above_ms`, its time is the result. `settle` runs after each call, and is not timed."""

    def time_once() -> float:
        start = time.perf_counter()
        call()
        spent = time.perf_counter() - start
        settle()
        return 1e3 * spent

    if (first := time_once()) > once_above_ms:
        return first
    times: list[float] = []
    end = time.perf_counter() + seconds
    while len(times) < 3 or time.perf_counter() < end:
        times.append(time_once())
    return statistics.median(times)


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

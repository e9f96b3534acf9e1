#!/usr/bin/env python3
"""Runs cl-bench's distances, labels and Gaussians through Python and the command too, checks that
those two agree, and prints the times in Markdown. Cases with nearest sites are left out.

Other options, such as --sweep and --seed, go to cl-bench.
"""

import argparse
import re
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from timing import BUILD, bench_report, figure, median_ms
from whole_commands import median_seconds

import imcl

VIEWS = ("cropped", "flipped", "transposed", "alternate")


@dataclass(frozen=True)
class Request:
    """One job, as each interface is asked for it."""

    function: Callable[..., object]  # takes the input, and the output as `keyword`
    keyword: str
    dtype: str
    options: list[str]  # of the command


def type_in(words: str, pattern: str, usual: str) -> str:
    found = re.search(pattern.format(r"([uif])(\d+)"), words)
    return f"{found[1]}{int(found[2]) // 8}" if found else usual


def listed(numbers: list[float]) -> str:
    return ",".join(map(str, numbers))


def distance(variant: str, spacing: list[float]) -> Request:
    flags = [word for word in ("signed", "squared", "per-label") if word in variant]
    named: dict[str, Any] = {word.replace("-", "_"): True for word in flags}
    function = partial(imcl.distance, spacing=spacing[::-1], **named)
    options = ["--spacing", listed(spacing), *(f"--{word}" for word in flags)]
    return Request(function, "out", type_in(variant, "{}", "f4"), options)


def label(variant: str, spacing: list[float]) -> Request:
    axes, by_value = len(spacing), "by-value" in variant
    is_diagonal = "diagonal" in variant
    function = partial(imcl.label, connectivity=axes if is_diagonal else 1, by_value=by_value)
    options = ["--connectivity", str(3**axes - 1 if is_diagonal else 2 * axes)]
    return Request(function, "output", "i4", options + ["--by-value"] * by_value)


def gaussian(variant: str, spacing: list[float]) -> Request:
    kind, sigma = variant.split("-")[0], float(variant.split("sigma")[1])
    sigmas = [sigma * (len(kind) > 1 or kind == axis) for axis in "xyz"[: len(spacing)]]
    dtype = type_in(variant, "{}", "f4")
    options = ["--sigma", listed(sigmas), "--type", f"{dtype[0]}{8 * int(dtype[1])}"]
    name = {"magnitude": "gradient_magnitude", "laplacian": "laplacian"}.get(kind)
    options += [f"--{name.replace('_', '-')}"] if name else []
    return Request(
        partial(getattr(imcl, name or "gaussian"), sigma=sigmas[::-1]), "out", dtype, options
    )


JOBS = {"distance": distance, "label": label, "gaussian": gaussian}


def empty_view(shape: tuple[int, ...], dtype: str, view: str) -> NDArray[Any]:
    *rows, width = shape
    if view == "cropped":
        return np.empty((*rows, width + 1), dtype)[..., 1:]
    if view == "alternate":
        return np.empty((*rows, 2 * width), dtype)[..., ::2]
    array = np.empty(shape, dtype, "F" if view == "transposed" else "C")
    return np.flip(array, tuple(range(len(shape)))[-2:]) if view == "flipped" else array


def time_case(result: dict[str, Any], program: Path, folder: Path) -> tuple[float, float, int]:
    """The ms in Python and in the command, and the bytes that they move."""
    name, *worn = result["name"].split("+")
    job, _, _, variant = [*name.split("/"), ""][:4]
    picture = np.load(result["input"])
    request = JOBS[job](variant, result["spacing"][: picture.ndim])
    dtype = type_in(result["name"], r"\+{}-in", "f4" if job == "gaussian" else "u1")
    view = next((each for each in VIEWS if each in result["name"]), "")
    source = empty_view(picture.shape, dtype, view)
    source[...] = picture
    target = empty_view(picture.shape, request.dtype, view if view in worn else "")
    in_python = median_ms(lambda: request.function(source, **{request.keyword: target}))

    np.save(folder / "in.npy", source)
    files: list[str | Path] = [folder / "in.npy", "-o", folder / "out.npy"]
    in_command = 1e3 * median_seconds([program, job, *files, *request.options])
    # The command's distances are always f32, and the view can change a Gaussian's rounding.
    slack = 0 if job != "gaussian" else 1e-5 if target.dtype.kind == "f" else 1
    if not np.allclose(np.load(folder / "out.npy"), target, 1e-6 * (job == "distance"), slack):
        sys.exit(f"{result['name']}: Python and the command differ")
    return in_python, in_command, source.nbytes + target.nbytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--programs", type=Path, default=BUILD, help="the folder of both")
    parser.add_argument("--filter", default=",".join(f"{job}/" for job in JOBS))
    options, others = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        others += ["--filter", options.filter]
        report = bench_report(options.programs / "cl-bench", folder, others)
        print(f"{report['device']['name']}\n")
        print("| Case | On the device, ms | Python, ms | GB/s | The command, ms |")
        print("|---|--:|--:|--:|--:|")
        for result in report["cases"]:
            if result["name"].split("/")[0] not in JOBS or "nearest" in result["name"]:
                continue
            python, command, moved = time_case(result, options.programs / "imcl", Path(folder))
            figures = map(figure, [result["median_ms"], python, moved / python / 1e6, command])
            print(f"| {result['name']} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()

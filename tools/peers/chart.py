#!/usr/bin/env python3
"""Prints the speed-ups in docs/performance.md as an SVG chart, with a dot for each case."""

import math
import re
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs/performance.md"
DEVICES = {
    "NVIDIA H100": ("#1f6fb4", "an H100, against CUDA"),
    "Two cores": ("#d9730d", "two CPU cores, against CPU libraries"),
}
LEFT, TOP, ROW, DECADE = 100, 44, 28, 170
TICKS = [0.1, 0.5, 1, 2, 10, 100, 1000]


def speed_ups(heading: str) -> list[tuple[str, float]]:
    """On a GPU, a case whose only peers run on the CPU is left out."""
    section = PAGE.read_text().split(f"\n## {heading}")[1].split("\n## ")[0]
    rows = re.findall(r"^\| (\w+)/\S+ \| [\d.]+ \| (\S+).*?\| ([\d.]+)x \|", section, re.M)
    is_gpu = "NVIDIA" in heading
    return [
        (job, float(ratio))
        for job, peer, ratio in rows
        if not (is_gpu and peer in ("OpenCV", "scikit-image"))
    ]


def x_of(ratio: float) -> str:
    return f"{LEFT + DECADE * math.log10(ratio / TICKS[0]):.0f}"


def text(x: object, y: int, words: str, anchor: str, colour: str = "#222") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def chart() -> str:
    results = {heading: speed_ups(heading) for heading in DEVICES}
    jobs = list(dict.fromkeys(job for found in results.values() for job, _ in found))
    width, bottom = int(x_of(TICKS[-1])) + 30, TOP + ROW * len(jobs)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 30}" '
        'font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for tick in TICKS:
        colour = "#222" if tick == 1 else "#ddd"
        lines.append(f'<path d="M{x_of(tick)} {TOP}V{bottom}" stroke="{colour}"/>')
        lines.append(text(x_of(tick), bottom + 18, f"{tick}x", "middle"))
    lines += [text(LEFT - 10, TOP + ROW * row + 18, job, "end") for row, job in enumerate(jobs)]
    for index, (heading, (colour, words)) in enumerate(DEVICES.items()):
        lines.append(text(LEFT + 220 * index, 24, f"&#9679; {words}", "start", colour))
        lines += [
            f'<circle cx="{x_of(ratio)}" cy="{TOP + ROW * jobs.index(job) + 9 + 10 * index}" '
            f'r="4" fill="{colour}" opacity=".6"/>'
            for job, ratio in results[heading]
        ]
    return "\n".join([*lines, "</svg>"])


if __name__ == "__main__":
    print(chart())

#!/usr/bin/python3
"""Draws docs/jobs.png, the README's picture, with build/imcl. It needs NumPy and Pillow."""

import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
SIDE, GAP = 200, 8
STEPS = [
    "gaussian noise.npy --sigma 5 -o smooth.npy",
    "threshold smooth.npy --above 0.01 -o mask.npy --preview 0.png",
    "distance mask.npy -o distance.npy --preview 1.png",
    "label mask.npy -o labels.npy --preview 2.png",
    "gaussian mask.npy --sigma 1.5 --gradient-magnitude -o edges.npy --preview 3.png",
]


def main() -> None:
    np.save("noise.npy", np.random.default_rng(3).standard_normal((SIDE, SIDE), np.float32))
    for step in STEPS:
        subprocess.run([ROOT / "build/imcl", *step.split()], check=True)
    strip = Image.new("RGB", (4 * SIDE + 3 * GAP, SIDE), "white")
    for index in range(4):
        strip.paste(Image.open(f"{index}.png").resize((SIDE, SIDE)), (index * (SIDE + GAP), 0))
    strip.save(ROOT / "docs/jobs.png", optimize=True)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    main()

"""Draws a bracket of a room with a bright window, and a warm LUT, into the current folder.

Run as a program, it also makes the picture of docs/photos.md there, with the imcl on the PATH.
"""

import subprocess

import numpy as np
import tifffile

NAMES = ["dark.tif", "middle.tif", "bright.tif"]


def radiance(height=240, width=300):
    y, x = np.indices((height, width))[..., None] / height
    sky = (
        (1 - y) * (2, 5, 12)
        + y * (16, 9, 4)
        + 40 * np.exp(-300 * ((x - 0.8) ** 2 + (y - 0.3) ** 2))
    )
    hills = (0.8, 1.8, 0.7) * (1 + 0.3 * np.sin(90 * y + 9 * np.sin(14 * x)))
    view = np.where(y > 0.45 + 0.05 * np.sin(11 * x), hills, sky)
    wall = (0.1, 0.085, 0.07) * (1 + 0.25 * np.sin(70 * x)) * np.exp(-abs(x - 0.7))
    floor = (0.08, 0.045, 0.02) * (1 + 0.5 * np.sign(np.sin(14 * (x - 0.6) / (y + 0.01))))
    is_window = (abs(abs(x - 0.7) - 0.19) < 0.18) & (abs(y - 0.36) < 0.26)
    scene = np.where(is_window, view, np.where(y > 0.78, floor, wall))
    for centre, colour in (0.2, (0.3, 0.03, 0.02)), (0.5, (0.02, 0.08, 0.3)):
        rest = 1 - ((x - centre) ** 2 + (y - 0.82) ** 2) / 0.11**2
        light = 0.1 + (np.sqrt(rest.clip(0)) + 6 * (x - centre - y + 0.82)).clip(0) / 2
        scene = np.where(rest > 0, light * colour, scene)
    return scene


def draw():
    for name, exposure in zip(NAMES, (0.06, 0.5, 4), strict=True):
        frame = (exposure * radiance()).clip(0, 1) ** (1 / 2.2)
        tifffile.imwrite(
            name, (65535 * frame).round().astype("u2"), extratags=[(315, 2, 0, name, 1)]
        )
    nodes = np.stack(np.mgrid[0:1:17j, 0:1:17j, 0:1:17j][::-1], -1) ** (0.85, 1, 1.15)
    np.savetxt("warm.cube", nodes.reshape(-1, 3), "%.6f", header="LUT_3D_SIZE 17", comments="")


if __name__ == "__main__":
    draw()
    subprocess.run(["imcl", "fuse", *NAMES, "--cube", "warm.cube", "-o", "fused.tif"], check=True)
    np.save("row.npy", np.hstack([tifffile.imread(name) for name in [*NAMES, "fused.tif"]]) >> 8)
    subprocess.run(["imcl", "convert", "row.npy", "--axes", "yxc", "-o", "photos.jpg"], check=True)

"""Times operations on a volume that is larger than a memory limit, beside their transfers alone.

The volume repeats one tile, whose empty frame keeps the copies apart. So each result is checked
against that of the tile, in one piece.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import imcl

TILE, FRAME = 256, 32
SIGMA, WIDE_SIGMA = 2, 60

Volume = NDArray[Any]


def make_tile() -> Volume:
    noise = np.random.default_rng(1).standard_normal((TILE - 2 * FRAME,) * 3, np.float32)
    return np.pad(imcl.gaussian(noise, 6) > 0, FRAME)


def diagonal_tiles(volume: Volume) -> list[Volume]:
    return [volume[(slice(at, at + TILE),) * 3] for at in range(0, len(volume), TILE)]


def repeats(volume: Volume, tile: Volume, tolerance: float = 0) -> bool:
    return all(np.abs(own - tile).max() <= tolerance for own in diagonal_tiles(volume))


def repeats_labels(labels: Volume, tile: Volume) -> bool:
    """Each copy's labels have other numbers, in the same order."""
    return all((imcl.select_labels(own)[0] == tile).all() for own in diagonal_tiles(labels))


class Timer:
    def __init__(self, limit: int, upload_rate: float, download_rate: float) -> None:
        self.context = imcl.Context(max_memory_bytes=limit)
        self.rates = (1e9 * upload_rate, 1e9 * download_rate)
        print(f"{self.context.device.name}\n")
        print(
            "| Operation | Sweeps | Slabs | GB up | GB down | Seconds | Transfers alone | Ratio |"
        )
        print(f"|---|{'--:|' * 7}")

    def __call__(self, name: str, operation: Callable[..., Any], *given: Any, **named: Any) -> Any:
        """The first run builds the kernels and touches the output's pages; the second counts."""
        with self.context:
            needs = imcl.needs(operation, *given, **named)
            operation(*given, **named)
            before, start = self.context.usage(), time.perf_counter()
            result = operation(*given, **named)
            seconds, after = time.perf_counter() - start, self.context.usage()
        up = after.uploaded_bytes - before.uploaded_bytes
        down = after.downloaded_bytes - before.downloaded_bytes
        alone = up / self.rates[0] + down / self.rates[1]
        figures = f"{up / 1e9:.1f} | {down / 1e9:.1f} | {seconds:.2f} | {alone:.2f}"
        ratio = f"{seconds / alone:.2f}" if alone else ""
        print(f"| {name} | {needs.sweeps} | {needs.slabs} | {figures} | {ratio} |", flush=True)
        return result


def check(is_right: bool) -> None:
    if not is_right:
        raise SystemExit("that result is wrong")


def run(side: int, timed: Timer) -> None:
    tile, copies = make_tile(), side // TILE
    mask = np.tile(tile, (copies,) * 3)
    distances, second = np.empty(mask.shape, np.float32), np.empty(mask.shape, np.float32)
    tile_distances = imcl.distance(tile)
    timed("distance", imcl.distance, mask, out=distances)
    check(repeats(distances, tile_distances))

    labels = second.view(np.uint32)
    tile_labels, tile_count = imcl.label(tile)
    count = timed("labels", imcl.label, mask, output=labels)
    check(count == tile_count * copies**3 and repeats_labels(labels, tile_labels))

    table = timed("statistics", imcl.statistics, labels, distances)
    tile_sums = np.repeat(np.sort(imcl.statistics(tile_labels, tile_distances)["sum"]), copies**3)
    check(np.allclose(np.sort(table["sum"]), tile_sums, rtol=1e-6))

    timed(f"Gaussian, sigma {SIGMA}", imcl.gaussian, distances, SIGMA, out=second)
    check(repeats(second, imcl.gaussian(tile_distances, SIGMA), 1e-4))

    # This one reaches other copies, but it keeps the mean wherever it does not reach the edge.
    timed(f"Gaussian, sigma {WIDE_SIGMA}", imcl.gaussian, distances, WIDE_SIGMA, out=second)
    middle = diagonal_tiles(second)[copies // 2]
    check(copies < 4 or bool(np.isclose(middle.mean(), tile_distances.mean(), rtol=1e-3)))

    curve = imcl.Table(np.sqrt(np.arange(64)), low=0, high=63)
    timed("lookup", curve.lookup, distances[..., None], out=second)
    check(repeats(second, curve.lookup(tile_distances[..., None]), 1e-5))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("upload", type=float, help="GB/s, as cl-bench's ceiling/upload/pinned")
    parser.add_argument("download", type=float, help="GB/s, as ceiling/download/pinned")
    parser.add_argument("--side", type=int, default=2048, help="it takes 9 bytes a voxel")
    parser.add_argument("--memory", type=float, default=4, help="of the device, in GiB")
    options = parser.parse_args()
    if options.side < TILE or options.side % TILE:
        parser.error(f"--side must be a multiple of {TILE}")
    run(options.side, Timer(int(options.memory * 2**30), options.upload, options.download))


if __name__ == "__main__":
    main()

"""Times imcl's Python calls: beside the C calls that they make, and beside SciPy and CuPy."""

import argparse
import ctypes
import importlib.util
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from timing import Call, median_ms

import imcl

SHAPES = [(64, 64), (1024, 1024), (4096, 4096), (256, 256, 256)]
SIGMA = 2


class Layout(ctypes.Structure):
    """Room for an imcl_layout, which only the library looks into."""

    _fields_ = (("words", ctypes.c_int64 * 32),)


class Library:
    """The shared library. Its images are made once, and ctypes adds about 0.3 µs to a call."""

    def __init__(self, path: Path) -> None:
        self.c = ctypes.CDLL(str(path))
        self.c.imcl_layout_2d.restype = Layout
        self.c.imcl_type_name.restype = self.c.imcl_last_error.restype = ctypes.c_char_p
        self.context = self.make("imcl_context_create", None)

    def call(self, name: str, *arguments: Any) -> Call:
        bound = partial(getattr(self.c, name), *arguments)
        if bound():
            raise RuntimeError(self.c.imcl_last_error().decode())
        return bound

    def make(self, name: str, *arguments: Any) -> ctypes.c_void_p:
        made = ctypes.c_void_p()
        self.call(name, *arguments, ctypes.byref(made))
        return made

    def image(self, array: NDArray[Any], is_on_device: bool) -> ctypes.c_void_p:
        name = f"{array.dtype.kind}{8 * array.itemsize}".encode()
        kind = [self.c.imcl_type_name(i) for i in range(10)].index(name)
        layout = ctypes.byref(self.c.imcl_layout_2d(kind, *map(ctypes.c_int64, array.shape[::-1])))
        pixels = ctypes.c_void_p(array.ctypes.data)
        if not is_on_device:
            return self.make("imcl_image_wrap_host", self.context, layout, pixels)
        image = self.make("imcl_image_create", self.context, layout)
        self.call("imcl_image_write", image, pixels)
        return image


def blobs(shape: tuple[int, ...]) -> NDArray[np.float32]:
    return imcl.gaussian(np.random.default_rng(1).standard_normal(shape, np.float32), 4)


def print_overheads(library: Library, seconds: float) -> None:
    values = blobs((32, 32))
    mask = (values > 0).astype(np.uint8)
    count = ctypes.byref(ctypes.c_uint64())
    gaussian = partial(imcl.gaussian, sigma=1)
    cases: list[tuple[str, Any, str, NDArray[Any], type, str, tuple[Any, ...]]] = [
        ("edt", imcl.distance_transform_edt, "distances", mask, np.float64, "distance", (None,)),
        ("label", imcl.label, "output", mask, np.int32, "label", (count,)),
        ("gaussian", gaussian, "out", values, np.float32, "gaussian", ()),
    ]
    finish = library.call("imcl_finish", library.context)
    print("| 32x32, in µs | Arrays | C | Python adds, given the output | And making it |")
    print("|---|---|--:|--:|--:|")
    for name, function, keyword, array, dtype, c_name, more in cases:
        if dtype is np.float64 and not imcl.current_context().device.has_fp64:
            continue
        out: NDArray[Any] = np.zeros(array.shape, dtype)
        for is_on_device in (False, True):
            images = (library.image(own, is_on_device) for own in (array, out))
            source, target = (imcl.to_device(own) if is_on_device else own for own in (array, out))
            # They do not take turns: a GPU is slow to switch between their two contexts.
            c = median_ms(library.call(f"imcl_{c_name}", *images, *more, None), seconds, finish)
            given, made = (
                median_ms(
                    partial(function, source, **named), seconds, imcl.current_context().finish
                )
                for named in ({keyword: target}, {})
            )
            where = "device" if is_on_device else "NumPy"
            figures = " | ".join(f"{1e3 * own:.1f}" for own in (c, given - c, made - c))
            print(f"| {name} | {where} | {figures} |", flush=True)


def three_jobs(module: Any) -> Iterator[Callable[[Any], Any]]:
    yield module.distance_transform_edt
    yield lambda mask: module.label(mask)[0]
    if module is imcl:
        yield partial(imcl.gaussian, sigma=SIGMA)
    else:
        yield partial(module.gaussian_filter, sigma=SIGMA, mode="nearest")


def contenders(arrays: list[NDArray[Any]]) -> Iterator[tuple[str, list[Call]]]:
    """Each call returns when its result is finished."""

    def finished(job: Any, array: imcl.DeviceArray) -> None:
        job(array).context.finish()

    def bound(module: Any, before: Any, around: Any) -> list[Call]:
        jobs = zip(three_jobs(module), arrays, strict=True)
        return [partial(around, job, before(array)) for job, array in jobs]

    yield "NumPy arrays", bound(imcl, np.asarray, lambda job, array: job(array))
    yield "Device arrays", bound(imcl, imcl.to_device, finished)
    yield "SciPy", bound(ndimage, np.asarray, lambda job, array: job(array))
    if importlib.util.find_spec("cupy"):
        import cupy
        import cupyx.scipy.ndimage as on_gpu

        yield (
            "CuPy, host to host",
            bound(on_gpu, np.asarray, lambda job, a: job(cupy.array(a)).get()),
        )


def print_times(shapes: list[tuple[int, ...]], seconds: float) -> None:
    for shape in shapes:
        values = blobs(shape)
        columns = {
            name: [median_ms(call, seconds) for call in calls]
            for name, calls in contenders([values > 0, values > 0, values])
        }
        if shape == shapes[0]:
            print(f"\n| In ms | Shape | {' | '.join(columns)} |\n|---|---|{'--:|' * len(columns)}")
        for row, job in enumerate(["distance_transform_edt", "label", f"gaussian, sigma {SIGMA}"]):
            figures = " | ".join(f"{times[row]:.3f}" for times in columns.values())
            print(f"| {job} | {'x'.join(map(str, shape))} | {figures} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", type=Path, default=Path("build/libimcl.so"))
    parser.add_argument("--seconds", type=float, default=0.5, help="for each figure")
    parser.add_argument("shapes", nargs="*", help="such as 512x512x512")
    options = parser.parse_args()
    shapes = [tuple(map(int, shape.split("x"))) for shape in options.shapes]
    print(f"{imcl.current_context().device.name}\n")
    print_overheads(Library(options.library.resolve()), options.seconds)
    print_times(shapes or SHAPES, options.seconds)


if __name__ == "__main__":
    main()

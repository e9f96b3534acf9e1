import numpy as np
from conftest import run

TYPES = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8"]


def noise(shape, dtype="u2", seed=0):
    random = np.random.default_rng(seed)
    if np.dtype(dtype).kind == "f":
        return (random.normal(size=shape) * 100).astype(dtype)
    native = np.dtype(dtype).newbyteorder("=")
    limits = np.iinfo(native)
    return random.integers(limits.min, limits.max, shape, native, endpoint=True).astype(dtype)


def convert(source, target, *options):
    return run("imcl", "convert", source, "-o", target, *options).stderr


def values(path, *options):
    """With those of the axes t, z, y, x and c that the file has."""
    convert(path, "values.npy", *options)
    return np.load("values.npy")


def info(path, *options):
    lines = run("imcl", "info", path, *options).stdout.splitlines()
    return dict(line.split(": ", 1) for line in lines)


def numbers(text):
    return [float(word) for word in text.split()]


def assert_same(got, wanted):
    assert (got.shape, got.dtype) == (wanted.shape, wanted.dtype.newbyteorder("="))
    assert np.array_equal(got, wanted, equal_nan=True)


def oblique(spacing=(0.7, 1.1, 2.5), seed=0, mirrors=False):
    turn = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0]
    turn *= np.sign(np.linalg.det(turn)) * (-1 if mirrors else 1)
    return np.block([[turn * spacing, np.array([[-31.5], [12.25], [80]])], [0, 0, 0, 1]])

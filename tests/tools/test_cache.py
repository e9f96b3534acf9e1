import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from conftest import run
from scipy import ndimage

MASK = np.random.default_rng(1).random((30, 40)) < 0.9


@pytest.fixture(autouse=True)
def with_the_default_cache(in_empty_folder, monkeypatch):
    np.save("mask.npy", MASK)
    monkeypatch.delenv("IMCL_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("xdg").resolve()))
    monkeypatch.setenv("POCL_CACHE_DIR", str(Path("driver").resolve()))


def transform(output="out.npy", **options):
    assert run("imcl", "distance", "mask.npy", "-o", output, **options).stderr == ""
    assert np.allclose(np.load(output), ndimage.distance_transform_edt(MASK), rtol=1e-6)


def entries(folder):
    return {path: (path.stat().st_ino, path.stat().st_size) for path in Path(folder).iterdir()}


def test_eight_processes_fill_it_at_once_and_damage_is_repaired():
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(transform, [f"{index}.npy" for index in range(8)]))
    filled = entries("xdg/imcl")
    assert [path.suffix for path in filled] == [".imcl"] * 3
    with ThreadPoolExecutor(8) as pool:
        empty = {"POCL_CACHE_DIR": str(Path("emptied").resolve())}
        list(pool.map(lambda index: transform(f"{index}.npy", env=empty), range(8)))
    assert entries("xdg/imcl") == filled

    for path in filled:
        os.truncate(path, 1000)
    transform()
    assert all(size > 1000 for _, size in entries("xdg/imcl").values())


def test_where_it_lies():
    transform(env={"IMCL_CACHE": ""})
    assert not Path("xdg/imcl").exists()
    transform(env={"IMCL_CACHE": "own/folder"})
    transform(env={"XDG_CACHE_HOME": "relative", "HOME": str(Path.cwd())})
    assert len(entries("own/folder")) == len(entries(".cache/imcl")) == 3
    transform(env={"IMCL_CACHE": "mask.npy/folder"})

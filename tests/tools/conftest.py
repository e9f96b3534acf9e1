import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("IMCL_BUILD_DIR", ROOT / "build")).resolve()
DATA = Path(os.environ.get("IMCL_TEST_DATA", ROOT.parent / "shared" / "data"))
MRI = Path(os.environ.get("IMCL_TEST_MRI", "/usr/share/mricron/templates/ch2better.nii.gz"))


def present(path):
    if not path.exists():
        pytest.skip(f"{path} is absent")
    return path


def house():
    """A real bracket's paths and pixels."""
    paths = [present(DATA / f"brackets/house/{name}.jpg") for name in "ABCD"]
    return paths, np.array([np.array(Image.open(path)) for path in paths])


def save_frames(frames):
    for index, frame in enumerate(frames):
        np.save(f"{index}.npy", frame)
    return [f"{index}.npy" for index in range(len(frames))]


def run(program, *arguments, code=0, env=None, **options):
    done = subprocess.run(
        [BUILD / program, *map(str, arguments)],
        capture_output=True,
        text=True,
        env={**os.environ, **(env or {})},
        check=False,
        **options,
    )
    assert done.returncode == code, done.stderr
    return done


def run_the_manual(page, heading="# "):
    """Runs the commands from that heading up to the next."""
    section = (ROOT / "docs" / page).read_text().split(heading)[1].split("\n## ")[0]
    script = "".join(re.findall(r"```sh\n(.*?)```", section, re.S))
    subprocess.run(["bash", "-eo", "pipefail", "-c", f"PATH=$0:$PATH\n{script}", BUILD], check=True)


def refused(*arguments, saying, code=1, **options):
    """The command fails with one line that holds `saying`, and leaves the folder as it was."""
    before = {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
    message = run("imcl", *arguments, code=code, **options).stderr
    assert saying in message
    assert message.startswith("imcl: ")
    assert message.count("\n") == 1
    assert {path: path.read_bytes() for path in Path().iterdir() if path.is_file()} == before


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True, scope="session")
def apart_from_the_users_cache():
    """PoCL has a cache of its own, and takes twice as long to compile for ours."""
    os.environ.setdefault("IMCL_CACHE", "")
    os.environ.setdefault("IMCL_TUNING", "")

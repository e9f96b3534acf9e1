import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("IMCL_BUILD_DIR", ROOT / "build")).resolve()
EXAMPLE = ROOT / "tools/examples/distance.c"  # both C and C++
VERSION = re.search(r'IMCL_VERSION "(.*)"', (ROOT / "include/imcl/api.h").read_text())[1]
SONAME = f"libimcl.so.{VERSION.split('.')[0]}"


def run(*command, env=None, **options):
    words = [str(word) for word in command]
    env = {**os.environ, **{name: str(value) for name, value in (env or {}).items()}}
    done = subprocess.run(words, capture_output=True, text=True, env=env, check=False, **options)
    assert done.returncode == 0, f"{shlex.join(words)}\n{done.stdout}{done.stderr}"
    return done.stdout


def configure(source, build, **settings):
    run("cmake", "-S", source, "-B", build, *(f"-D{k}={v}" for k, v in settings.items()))


def build_consumer(folder, **settings):
    """Builds a copy of consumer/ in `folder`, and returns the program."""
    if not (folder / "source").exists():
        shutil.copytree(Path(__file__).parent / "consumer", folder / "source")
        shutil.copy(EXAMPLE, folder / "source")
    defaults = {"LANGUAGE": "C", "LIBRARY": "imcl::imcl"}
    configure(folder / "source", folder / "build", **defaults | settings)
    run("cmake", "--build", folder / "build")
    return folder / "build/consumer"


def check_example(program, *, is_shared, env=None):
    assert (f"[{SONAME}]" in run("readelf", "--dynamic", program)) == is_shared
    assert run(program, env=env) == "5 mm\n"


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def only(folder, pattern):
    (path,) = folder.rglob(pattern)
    return path


def symbols(library, *options, nm="nm"):
    listed = run(nm, "--defined-only", "--extern-only", "--just-symbols", *options, library)
    return set(listed.split())


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installation that has been moved since."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


@pytest.fixture(scope="session")
def declared(tmp_path_factory):
    """The functions that the compiler finds in the public headers."""
    listing = tmp_path_factory.mktemp("declared") / "listing"
    include = ROOT / "include"
    run("gcc", "-fsyntax-only", "-aux-info", listing, f"-I{include}", include / "imcl/imcl.h")
    pattern = rf"^/\* {re.escape(str(include))}/.*?\*/ extern .*?(\w+) \("
    names = set(re.findall(pattern, listing.read_text(), re.MULTILINE))
    assert {"imcl_distance", "imcl_last_error"} <= names
    return names

"""imcl as part of a parent's build. The parent enables only C++, which asks the most of it."""

import re
import shutil

import pytest
from conftest import ROOT, SONAME, build_consumer, check_example, files_under, only, run


@pytest.fixture(scope="module")
def build_parent(tmp_path_factory):
    """Builds one folder again and again, so that the library is compiled once."""
    folder = tmp_path_factory.mktemp("parent")
    # Without tests/ and the tools' sources, which a parent must not need.
    origin = folder / "origin"
    for name in ("cl", "docs", "include", "src", "tools/cmake"):
        shutil.copytree(ROOT / name, origin / name)
    for name in ("CHANGELOG.md", "CMakeLists.txt", "LICENSE", "README.md"):
        shutil.copy(ROOT / name, origin)
    git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email="]
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message=The working tree")

    def build(**settings):
        return build_consumer(folder, LANGUAGE="CXX", FROM_GIT=origin.as_uri(), **settings)

    return build


@pytest.fixture(scope="module")
def first_build(build_parent, tmp_path_factory):
    """A copy of the build folder as it is with no options."""
    return shutil.copytree(build_parent().parent, tmp_path_factory.mktemp("first") / "build")


@pytest.fixture
def rebuild(build_parent, first_build):
    """Changes options only once that copy is made."""
    return build_parent


def test_only_the_static_library_is_built(first_build):
    check_example(first_build / "consumer", is_shared=False)
    assert [path.name for path in first_build.rglob("libimcl*")] == ["libimcl.a"]
    assert list(first_build.rglob("CTestTestfile.cmake")) == []


def test_the_parent_keeps_its_settings(first_build):
    flags = (first_build / "CMakeFiles/consumer.dir/flags.make").read_text()
    assert re.findall(r"^CXX_(?:FLAGS|DEFINES) = (.*)", flags, re.MULTILINE) == ["", ""]
    assert re.findall(r"-I\S*imcl-src/(\S+)", flags) == ["include"]
    assert not (first_build / "compile_commands.json").exists()

    cache = dict(re.findall(r"^(\w+):\w+=(.*)", (first_build / "CMakeCache.txt").read_text(), re.M))
    assert cache["CMAKE_BUILD_TYPE"] == cache["CMAKE_C_FLAGS"] == ""
    assert not {"BUILD_SHARED_LIBS", "CMAKE_INSTALL_LIBDIR", "CMAKE_PROJECT_VERSION"} & set(cache)
    assert [name for name in cache if name.startswith("CPACK_")] == []
    assert {name for name in cache if "_LIBRARY" in name and "CMAKE" not in name} == {
        "OpenCL_LIBRARY"
    }


def test_it_follows_build_shared_libs(rebuild):
    check_example(rebuild(BUILD_SHARED_LIBS="ON"), is_shared=True)


def test_it_is_installed_only_when_asked(rebuild, tmp_path):
    run("cmake", "--install", rebuild(IMCL_INSTALL="OFF").parent, "--prefix", tmp_path)
    assert files_under(tmp_path) == {"bin/consumer"}
    run("cmake", "--install", rebuild(IMCL_INSTALL="ON").parent, "--prefix", tmp_path)
    assert only(tmp_path, SONAME).parent == only(tmp_path, "libimcl.a").parent
    assert {"include/imcl/imcl.h", "share/doc/imcl/LICENSE"} <= files_under(tmp_path)

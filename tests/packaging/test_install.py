"""What `cmake --install` gives, used from outside the checkout after a move."""

import re
import shlex

import pytest
from conftest import (
    BUILD,
    EXAMPLE,
    ROOT,
    SONAME,
    VERSION,
    build_consumer,
    check_example,
    files_under,
    only,
    run,
    symbols,
)


def test_the_shared_library_exports_what_the_headers_declare(prefix, declared):
    assert symbols(only(prefix, SONAME), "--dynamic") == declared


def test_every_global_of_the_static_library_has_the_prefix(prefix, declared):
    names = symbols(only(prefix, "libimcl.a"))
    assert declared <= names
    assert [name for name in names if not name.startswith("imcl_")] == []


def test_the_shared_library_has_a_soname_and_needs_only_opencl(prefix):
    library = only(prefix, "libimcl.so").resolve()
    assert library.name == f"libimcl.so.{VERSION}"
    dynamic = run("readelf", "--dynamic", library)
    assert re.findall(r"\(SONAME\).*\[(.*)\]", dynamic) == [SONAME]
    needed = set(re.findall(r"\(NEEDED\).*\[lib(\w+)", dynamic))
    assert needed - {"c", "m", "pthread"} == {"OpenCL"}


@pytest.mark.parametrize("tool", ["imcl", "cl-bench"])
def test_the_tools_run(prefix, tool):
    assert run(prefix / "bin" / tool, "--version") == f"{tool} {VERSION}\n"


def test_the_headers_licence_and_manual_are_there(prefix):
    assert files_under(prefix / "include") == files_under(ROOT / "include")
    pages = {f"docs/{page}" for page in files_under(ROOT / "docs")}
    assert files_under(prefix / "share/doc/imcl") == {
        "CHANGELOG.md",
        "LICENSE",
        "README.md",
        *pages,
    }


def test_no_package_file_names_where_it_was_built(prefix):
    for path in [*prefix.rglob("*.cmake"), only(prefix, "imcl.pc")]:
        for place in (ROOT, BUILD, prefix.parent):
            assert f"{place}/" not in path.read_text()


@pytest.mark.parametrize("language", ["C", "CXX"])
def test_find_package(prefix, tmp_path, language):
    settings = {"CMAKE_PREFIX_PATH": prefix, "LANGUAGE": language, "WANTED_VERSION": VERSION}
    check_example(build_consumer(tmp_path, **settings), is_shared=True)
    check_example(build_consumer(tmp_path, **settings, LIBRARY="imcl::static"), is_shared=False)


def test_find_package_refuses_a_later_version(prefix, tmp_path):
    with pytest.raises(AssertionError, match=f"version: {VERSION}"):
        build_consumer(tmp_path, CMAKE_PREFIX_PATH=prefix, WANTED_VERSION=f"{VERSION}.1")


def test_pkg_config(prefix, tmp_path):
    folder, program = only(prefix, "pkgconfig"), tmp_path / "program"

    def ask(*options):
        return shlex.split(run("pkg-config", *options, "imcl", env={"PKG_CONFIG_PATH": folder}))

    assert ask("--modversion") == [VERSION]
    run("cc", EXAMPLE, "-o", program, *ask("--cflags", "--libs"))
    check_example(program, is_shared=True, env={"LD_LIBRARY_PATH": folder.parent})

    # The whole archive, so that the flags must serve every operation.
    archive = "-Wl,--whole-archive,-l:libimcl.a,--no-whole-archive"
    flags = [
        archive if flag == "-limcl" else flag for flag in ask("--static", "--cflags", "--libs")
    ]
    run("cc", EXAMPLE, "-o", program, *flags)
    check_example(program, is_shared=False)

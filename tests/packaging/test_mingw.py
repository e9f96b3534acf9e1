"""The library, cross-built for Windows. The programs are linked but not run."""

import re
from pathlib import Path

import pytest
from conftest import ROOT, build_consumer, configure, run, symbols

MINGW = "x86_64-w64-mingw32"


@pytest.fixture(scope="module")
def cross(tmp_path_factory):
    """CMake's settings, with this system's OpenCL headers and an import library made from them."""
    folder = tmp_path_factory.mktemp("opencl")
    (folder / "CL").symlink_to("/usr/include/CL")
    names = set(re.findall(r"^(cl[A-Z]\w+)\(", Path(folder, "CL/cl.h").read_text(), re.MULTILINE))
    (folder / "OpenCL.def").write_text("\n".join(["LIBRARY OpenCL.dll", "EXPORTS", *names, ""]))
    run(f"{MINGW}-dlltool", "-d", "OpenCL.def", "-l", "libOpenCL.dll.a", cwd=folder)
    return {
        "CMAKE_SYSTEM_NAME": "Windows",
        "CMAKE_C_COMPILER": f"{MINGW}-gcc",
        "CMAKE_C_FLAGS": "-Werror",
        "OpenCL_INCLUDE_DIR": folder,
        "OpenCL_LIBRARY": folder / "libOpenCL.dll.a",
    }


@pytest.fixture(scope="module")
def windows(cross, tmp_path_factory):
    folder = tmp_path_factory.mktemp("windows")
    configure(ROOT, folder / "build", **cross, IMCL_BUILD_TOOLS="OFF", IMCL_BUILD_TESTS="OFF")
    run("cmake", "--build", folder / "build")
    run("cmake", "--install", folder / "build", "--prefix", folder / "prefix")
    return folder / "prefix"


def exports_and_imports(binary):
    headers = run(f"{MINGW}-objdump", "--private-headers", binary)
    exports = re.findall(r"^\t\[ *\d+\] (?:\+base\[ *\d+\] +\w+ )?(\w+)$", headers, re.MULTILINE)
    return set(exports), set(re.findall(r"DLL Name: (\S+)", headers))


def test_the_dll_exports_what_the_headers_declare(windows, declared):
    exports, imports = exports_and_imports(windows / "bin/libimcl.dll")
    assert exports == declared
    assert "OpenCL.dll" in imports


def test_the_static_library_defines_them(windows, declared):
    assert declared <= symbols(windows / "lib/libimcl.a", nm=f"{MINGW}-nm")


def test_a_program_links_either(windows, cross, tmp_path):
    for library, is_shared in [("imcl::imcl", True), ("imcl::static", False)]:
        program = build_consumer(tmp_path, **cross, CMAKE_PREFIX_PATH=windows, LIBRARY=library)
        exports, imports = exports_and_imports(program.with_suffix(".exe"))
        assert exports == set()
        assert ("libimcl.dll" in imports) == is_shared

import re

import pytest
from conftest import ROOT, run

HEADERS = sorted((ROOT / "include/imcl").glob("*.h"))
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
COMPILERS = [
    "gcc -xc -std=c11",
    "g++ -xc++ -std=c++17",
    "clang -xc -std=c11",
    "clang -xc++ -std=c++17",
]


def compile_text(compiler, prefix, text):
    run(*compiler.split(), *WARNINGS, "-fsyntax-only", f"-I{prefix}/include", "-", input=text)


@pytest.mark.parametrize("compiler", COMPILERS)
def test_each_header_compiles_alone_and_twice(compiler, prefix):
    for header in HEADERS:
        compile_text(compiler, prefix, f"#include <imcl/{header.name}>\n" * 2)


@pytest.mark.parametrize("compiler", COMPILERS)
def test_every_params_struct_has_defaults_for_all_its_fields(compiler, prefix):
    names = re.findall(r"} imcl_(\w+)_params;", "".join(path.read_text() for path in HEADERS))
    assert "context" in names
    lines = [f"imcl_{name}_params {name}_params = IMCL_{name.upper()}_DEFAULTS;" for name in names]
    compile_text(compiler, prefix, "\n".join(["#include <imcl/imcl.h>", *lines, ""]))


def test_one_header_includes_the_others():
    included = run("gcc", "-MM", f"-I{ROOT}/include", ROOT / "include/imcl/imcl.h")
    assert [header for header in HEADERS if str(header) not in included] == []

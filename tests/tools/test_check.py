import re
import subprocess

import pytest
from conftest import BUILD, ROOT, run


def results_of(report):
    return {name: rest for name, *rest in re.findall(r"^(\w+/\S+) +(\w+) +(\w+)$", report, re.M)}


def test_a_wrong_result_is_reported_and_the_rest_still_run():
    line = "--check --shrink 8192 --filter noise/signed-nearest,field"
    report = run("cl-bench-with-fault", *line.split(), code=1).stdout
    assert [result[0] for result in results_of(report).values()] == ["WRONG", "ok"]
    assert "1 of 2 cases passed" in report


def test_options_that_do_not_go_together():
    assert "does not go with" in run("cl-bench", "--check", "--json", code=2).stderr
    assert '"none"' in run("cl-bench", "--shrink", "none", code=2).stderr
    assert "ceiling" not in run("cl-bench", "--check", "--list").stdout


def called_by(path):
    if not (BUILD / path).exists():
        pytest.skip(f"{BUILD / path} is absent")
    return set(subprocess.check_output(["nm", "-u", BUILD / path], text=True).split())


def test_the_checks_call_every_operation():
    headers = "".join(path.read_text() for path in (ROOT / "include/imcl").glob("*.h"))
    operations = set(re.findall(r"imcl_status (\w+)\([^)]*imcl_image \*(?!\*)", headers))
    operations = {name for name in operations if not name.startswith("imcl_image_")}
    assert len(operations) >= 20
    assert operations <= called_by("tools/libimcl_cases.a")


def test_faults_are_injected_into_every_call_that_the_library_makes():
    fallible = re.compile(r"cl[A-Z]\w+|\w*alloc\w*|strn?dup|\w*memalign")
    called = {name for name in called_by("libimcl.a") if fallible.fullmatch(name)}
    wrapped = re.findall(r"^WRAP\w*\((\w+)", (ROOT / "tests/drivers/watch.c").read_text(), re.M)
    assert len(called) > 30
    assert {name for name in called if not name.startswith(("imcl_", "__asan"))} <= set(wrapped)

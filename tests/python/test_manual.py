import doctest
import re
from pathlib import Path

import pytest

import imcl

DOCS = Path(__file__).resolve().parents[2] / "docs"


@pytest.mark.parametrize("page", ["python", "dask"])
def test_the_examples(page):
    if page == "dask":
        pytest.importorskip("dask.array")
    results = doctest.testfile(str(DOCS / f"{page}.md"), module_relative=False, encoding="utf-8")
    assert results.attempted > 0
    assert results.failed == 0


def test_every_function_is_in_the_manual():
    words = set(re.findall(r"\w+", (DOCS / "python.md").read_text(encoding="utf-8")))
    functions = {name for name in imcl.__all__ if name.islower()}
    assert functions - words == set()

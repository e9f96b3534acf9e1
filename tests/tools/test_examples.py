from conftest import ROOT, run


def test_the_readme_example():
    assert (ROOT / "tools/examples/distance.c").read_text() in (ROOT / "README.md").read_text()
    assert run("example_distance").stdout == "5 mm\n"


def test_the_kernel_example():
    assert (ROOT / "tools/examples/kernel.c").read_text() in (ROOT / "docs/kernels.md").read_text()
    assert run("example_kernel").stdout == "10 20 30\n"


def test_the_label_example():
    assert (ROOT / "tools/examples/label.c").read_text() in (ROOT / "docs/labels.md").read_text()
    assert run("example_label").stdout == "1: 3 pixels, mean 0.75\n2: 2 pixels, mean 0.25\n"


def test_the_table_example():
    assert (ROOT / "tools/examples/table.c").read_text() in (ROOT / "docs/tables.md").read_text()
    assert run("example_table").stdout == "1 10.5 24\n"

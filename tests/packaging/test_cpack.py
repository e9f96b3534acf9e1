import re

import pytest
from conftest import BUILD, SONAME, VERSION, build_consumer, check_example, files_under, only, run


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    run("cpack", "-B", folder, cwd=BUILD, umask=0o077)
    return folder


def check_unpacked(root, prefix, folder):
    assert files_under(root) == files_under(prefix)
    assert run(root / "bin/imcl", "--version") == f"imcl {VERSION}\n"
    check_example(build_consumer(folder, CMAKE_PREFIX_PATH=root), is_shared=True)


def test_the_tarball(packages, prefix, tmp_path):
    (tarball,) = packages.glob(f"imcl-{VERSION}-*.tar.gz")
    run("tar", "-xf", tarball, "-C", tmp_path)
    check_unpacked(only(tmp_path, "imcl-*-Linux-*"), prefix, tmp_path)


def test_the_deb(packages, prefix, tmp_path):
    (deb,) = packages.glob(f"imcl_{VERSION}_*.deb")
    run("dpkg-deb", "--raw-extract", deb, tmp_path)
    check_unpacked(tmp_path / "usr", prefix, tmp_path)
    for line in run("dpkg-deb", "--contents", deb).splitlines():
        assert re.match(r"(drwxr-xr-x|-rwxr-xr-x|-rw-r--r--|lrwxrwxrwx) root/root ", line)

    assert run("dpkg-deb", "--field", deb, "Maintainer") == "The imcl project\n"
    depends = set(re.split(r"[ ,\n]+", run("dpkg-deb", "--field", deb, "Depends")))
    assert {"libc6", "libclblast1", "libopencl1", "opencl-dev", "zlib1g"} <= depends
    assert "opencl-icd" in run("dpkg-deb", "--field", deb, "Recommends")
    assert (tmp_path / "DEBIAN/triggers").read_text() == "activate-noawait ldconfig\n"
    assert (tmp_path / "DEBIAN/shlibs").read_text().startswith(SONAME.replace(".so.", " "))
    assert "Inst imcl " in run("apt-get", "install", "--simulate", "--no-install-recommends", deb)

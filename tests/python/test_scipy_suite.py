"""The tests that SciPy ships for label and distance_transform_edt, run against imcl's."""

import inspect
import re
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

import imcl

MODULES = [
    pytest.importorskip(f"scipy.ndimage.tests.{name}")
    for name in ("test_measurements", "test_morphology")
]
# It tries structures that imcl refuses. test_structures_agree_or_are_refused uses its data.
REFUSED = "test_label_structuring_elements"
ALSO_WITHOUT_FP64 = {"test_distance_transform_edt5", "test_label08", "test_label09"}


def members_of(module):
    for name, member in vars(module).items():
        if name.startswith("test_"):
            yield member
        elif name.startswith("Test"):
            yield from (getattr(member(), own) for own in vars(member) if own.startswith("test_"))


def cases():
    for module in MODULES:
        for test in members_of(module):
            source = inspect.getsource(test)
            if test.__name__ == REFUSED or not re.search(
                r"ndimage\.(label\(|distance_transform_edt)", source
            ):
                continue
            wanted = inspect.signature(test).parameters
            for dtype in module.types if "dtype" in wanted else [None]:
                given = {"xp": np, "dtype": dtype}
                arguments = {name: given[name] for name in wanted}
                yield pytest.param(test, arguments, id=f"{test.__name__}-{dtype}")


CASES = list(cases())


def test_scipy_still_has_these_tests():
    assert len({case.values[0].__name__ for case in CASES}) >= 24


@pytest.mark.parametrize(("test", "arguments"), CASES)
def test_scipy(test, arguments, monkeypatch, without_fp64):
    monkeypatch.setattr(ndimage, "label", imcl.label)
    monkeypatch.setattr(ndimage, "distance_transform_edt", imcl.distance_transform_edt)
    test(**arguments)
    # The others would only compile more programs.
    if arguments.get("dtype") == "float64" or test.__name__ in ALSO_WITHOUT_FP64:
        with without_fp64:
            test(**arguments)


def test_structures_agree_or_are_refused():
    folder = Path(MODULES[0].__file__).parent / "data"
    pictures = np.loadtxt(folder / "label_inputs.txt").reshape(-1, 7, 7)
    structures = np.loadtxt(folder / "label_strels.txt").reshape(-1, 3, 3)
    results = np.loadtxt(folder / "label_results.txt").reshape(len(pictures), -1, 7, 7)
    usual = [ndimage.generate_binary_structure(2, reach) for reach in (1, 2)]
    for picture, expected in zip(pictures, results, strict=True):
        for structure, labels in zip(structures, expected, strict=True):
            if any(np.array_equal(structure, known) for known in usual):
                np.testing.assert_array_equal(imcl.label(picture, structure)[0], labels)
            else:
                with pytest.raises(ValueError, match="generate_binary_structure"):
                    imcl.label(picture, structure)

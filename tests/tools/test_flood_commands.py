"""imcl maxima, watershed, distance --per-label and label --outlines."""

import json

import nibabel
import numpy as np
import pytest
from conftest import refused, run
from scipy import ndimage


def relief(shape, seed=1):
    """Smooth, and with no two values alike."""
    field = ndimage.gaussian_filter(np.random.default_rng(seed).random(shape), 2)
    return field.ravel().argsort().argsort().reshape(shape).astype("f4")


def test_maxima_are_numbered_seeds():
    values = relief((150, 140))
    values[0, 0] = -3.4e38  # as GIS files mark a gap
    np.save("in.npy", values.astype("f8"))
    is_top = values == ndimage.maximum_filter(values, 3)
    wanted, count = ndimage.label(is_top & (values > 9000))
    printed = run("imcl", "maxima", "in.npy", "--threshold", 9000, "-o", "out.npy").stdout
    assert printed == f"{count}\n"
    assert np.array_equal(np.load("out.npy"), wanted)


@pytest.mark.parametrize(("kind", "offset"), [("f8", 1e12), ("i8", -(2**60))])
def test_prominence_is_in_the_files_own_values(kind, offset):
    line = np.array([1, 6, 4, 5, 0, 3, 3, 1, 2, 2, 2, 9, 8, 9])
    np.save("in.npy", (-line).astype(kind) + np.array(offset, kind))
    run("imcl", "maxima", "in.npy", "--invert", "--prominence", 1, "-o", "out.npy")
    assert np.load("out.npy").tolist() == [0, 1, 0, 0, 0, 2, 2, 0, 0, 0, 0, 3, 3, 3]


def test_a_plateau_is_shared_fairly_and_the_mask_holds():
    seeds, mask = np.zeros((150, 140), "f4"), np.ones((150, 140), "u1")
    seeds[70, [10, 129]] = 7, 300
    mask[120] = 0
    for name, array in {"flat": 0 * seeds, "seeds": seeds, "mask": mask}.items():
        np.save(name, array)
    run("imcl", "watershed", "flat.npy", "--seeds", "seeds.npy", "--mask=mask.npy", "-o", "out.npy")
    labels = np.load("out.npy")
    assert (labels[:120, :70] == 7).all()
    assert (labels[:120, 70:] == 300).all()
    assert not labels[120:].any()


@pytest.mark.parametrize(("shape", "neighbours"), [((150, 140), 4), ((19, 35, 37), 26)])
def test_floods_agree_with_scikit_image(shape, neighbours):
    skimage = pytest.importorskip("skimage")
    generator, reach = np.random.default_rng(2), 1 if neighbours == 4 else 3
    values, mask = relief(shape), relief(shape, 3) > 3000
    seeds = generator.integers(1, 99, shape, "i4") * (generator.random(shape) < 0.002)
    for name, array in {"in": values, "seeds": seeds, "mask": mask, "steps": values // 99}.items():
        np.save(name, array)
    options = ["--connectivity", neighbours, "-o", "out.npy"]
    run("imcl", "watershed", "in.npy", "--seeds=seeds.npy", "--mask=mask.npy", "--invert", *options)
    wanted = skimage.segmentation.watershed(-values, seeds, reach, mask=mask)
    assert np.array_equal(np.load("out.npy"), wanted)
    run("imcl", "maxima", "steps.npy", *options)
    wanted = skimage.morphology.local_maxima(values // 99, connectivity=reach)
    assert np.array_equal(np.load("out.npy") > 0, wanted)


def save_classes():
    classes = (relief((41, 37, 75)) // 20000).astype("i2")
    nibabel.save(nibabel.Nifti1Image(classes.T, np.diag([0.5, 0.5, 2, 1])), "in.nii")
    return classes


def test_labels_are_each_others_background():
    classes = save_classes()
    run("imcl", "distance", "in.nii", "--per-label", "-o", "out.npy")
    wanted = sum(ndimage.distance_transform_edt(classes == n, (2, 0.5, 0.5)) for n in range(1, 6))
    np.testing.assert_allclose(np.load("out.npy"), wanted, rtol=1e-6)


def test_distances_per_label_agree_with_edt():
    edt = pytest.importorskip("edt")
    classes = save_classes()
    run("imcl", "distance", "in.nii", "--per-label", "--signed", "-o", "out.npy")
    np.testing.assert_allclose(-np.load("out.npy"), edt.sdf(classes, (2, 0.5, 0.5)), rtol=1e-5)


def outlines_of(labels):
    np.save("in.npy", labels)
    run("imcl", "label", "in.npy", "--keep-labels", "--outlines", "out.geojson")
    with open("out.geojson") as file:
        return {
            each["properties"]["label"]: each["geometry"] for each in json.load(file)["features"]
        }


def test_outlines_have_holes_and_pieces():
    assert outlines_of(np.zeros((3, 5), "i4")) == {}
    assert outlines_of(np.array([[4, 4, 4, 0, 9], [4, 9, 4, 0, 0], [4, 4, 4, 0, 0]], "i4")) == {
        4: {
            "type": "Polygon",
            "coordinates": [
                [[3, 0], [3, 3], [0, 3], [0, 0], [3, 0]],
                [[1, 1], [1, 2], [2, 2], [2, 1], [1, 1]],
            ],
        },
        9: {
            "type": "MultiPolygon",
            "coordinates": [
                [[[5, 0], [5, 1], [4, 1], [4, 0], [5, 0]]],
                [[[2, 1], [2, 2], [1, 2], [1, 1], [2, 1]]],
            ],
        },
    }


def test_shapely_finds_the_outlines_of_noise_valid():
    geometry, shapely = pytest.importorskip("shapely.geometry"), pytest.importorskip("shapely")
    labels = np.random.default_rng(4).choice([0, -5, 2], (90, 140), p=[0.2, 0.6, 0.2]).astype("i4")
    y, x = np.indices(labels.shape) + 0.5
    found = outlines_of(labels)
    assert list(found) == [-5, 2]
    for label, outline in found.items():
        shape = geometry.shape(outline)
        assert shape.is_valid
        assert np.array_equal(shapely.contains_xy(shape, x, y), labels == label)


def test_refusals():
    np.save("in.npy", np.ones((3, 4, 5)))
    np.save("halves.npy", np.full((3, 4, 5), 0.5))
    np.save("small.npy", np.ones((4, 5)))
    watershed = ["watershed", "in.npy", "-o", "out.npy"]
    refused(*watershed, saying="needs --seeds", code=2)
    refused(*watershed, "--seeds", "halves.npy", saying="halves.npy")
    refused(*watershed, "--seeds", "small.npy", saying="small.npy is 5x4x1")
    refused("maxima", "in.npy", "--prominence", -1, saying="from 0 up", code=2)
    refused("label", "in.npy", "--outlines", "out.geojson", saying="3 slices")
    refused("label", "small.npy", "--outlines", "out.csv", saying=".geojson")
    refused("distance", "in.npy", "--per-label", "--invert", "-o=o.npy", saying="--invert", code=2)

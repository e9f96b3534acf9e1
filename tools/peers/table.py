"""The peers of lookups, colour LUTs and resampling. They draw their own random tables."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from peer import Call, Case, Peer, finished_on_gpu

TEXTURE_KERNEL = """
extern "C" __global__ void sample(cudaTextureObject_t table, const float3 *points, float *values,
                                  float last, long count) {
    const long own = threadIdx.x + (long)blockDim.x * blockIdx.x;
    if (own < count) {
        const float3 p = points[own];
        values[own] = tex3D<float>(table, fmaf(p.x, last, .5f), fmaf(p.y, last, .5f),
                                   fmaf(p.z, last, .5f));
    }
}
"""


def table_of(case: Case, *channels: int) -> NDArray[Any]:
    side = int(case.variant.split("side")[1])
    return np.random.default_rng(2).random((*channels, side, side, side), dtype=np.float32)


def lookup_with_texture(case: Case) -> Call:
    import cupy
    from cupy.cuda import runtime, texture

    table, points = table_of(case), cupy.asarray(case.picture)
    one_float = texture.ChannelFormatDescriptor(32, 0, 0, 0, runtime.cudaChannelFormatKindFloat)
    array = texture.CUDAarray(one_float, *table.shape)
    array.copy_from(table)
    sampler = texture.TextureObject(
        texture.ResourceDescriptor(runtime.cudaResourceTypeArray, array),
        texture.TextureDescriptor([runtime.cudaAddressModeClamp] * 3, runtime.cudaFilterModeLinear),
    )
    kernel, count = cupy.RawKernel(TEXTURE_KERNEL, "sample"), len(points)
    arguments = sampler, points, cupy.empty(count, "f4"), np.float32(len(table) - 1), count
    return finished_on_gpu(lambda: kernel((count // 256 + 1,), (256,), arguments))


def grid_sample(table: NDArray[Any], points: NDArray[Any]) -> Call:
    """The points are scaled to its range from -1 to 1 beforehand."""
    import torch

    nodes = torch.as_tensor(table, device="cuda")[None]
    grid = 2 * torch.as_tensor(points, device="cuda").reshape(1, 1, 1, -1, 3) - 1
    sample = torch.nn.functional.grid_sample
    return finished_on_gpu(lambda: sample(nodes, grid, "bilinear", "border", True))


def lookup_with_scipy(case: Case) -> Call:
    from scipy import ndimage

    table = table_of(case)
    indices = np.ascontiguousarray(case.picture.T[::-1]) * np.float32(len(table) - 1)
    return lambda: ndimage.map_coordinates(table, indices, order=1, mode="nearest")


def colours_of(case: Case) -> NDArray[Any]:
    white = 255 if case.picture.dtype == np.uint8 else 1
    colours: NDArray[Any] = case.picture.reshape(-1, 3) / np.float32(white)
    return colours


def lut_with_scipy(case: Case) -> Call:
    from scipy import ndimage

    cube = table_of(case, 3)
    indices = np.ascontiguousarray(colours_of(case).T[::-1]) * np.float32(cube.shape[1] - 1)
    return lambda: [ndimage.map_coordinates(one, indices, order=1, mode="nearest") for one in cube]


def lut_with_opencolorio(case: Case) -> Call:
    import PyOpenColorIO as ocio

    cube, colours = table_of(case, 3), np.array(case.picture.reshape(-1, 3))
    transform = ocio.Lut3DTransform(cube.shape[1])
    transform.setData(cube.ravel())
    transform.setInterpolation(ocio.INTERP_LINEAR if "linear" in case.variant else ocio.INTERP_BEST)
    depth = ocio.BIT_DEPTH_UINT8 if colours.dtype == np.uint8 else ocio.BIT_DEPTH_F32
    processor = ocio.Config.CreateRaw().getProcessor(transform)
    on_cpu = processor.getOptimizedCPUProcessor(depth, depth, ocio.OPTIMIZATION_DEFAULT)
    arrays, size = (colours, np.empty_like(colours)), colours.itemsize
    width = case.picture.shape[-1] // 3
    shape = width, len(colours) // width, 3, depth, size, 3 * size, 3 * size * width
    return lambda: on_cpu.apply(*(ocio.PackedImageDesc(array, *shape) for array in arrays))


def transform_of(case: Case) -> tuple[NDArray[Any], NDArray[Any]]:
    """As in cl-bench, but in the array's order of axes."""
    axes = case.picture.ndim
    if case.variant == "zoom":
        return 0.8 * np.eye(axes), np.zeros(axes)
    spatial = [[0.8, 0.36, -0.48], [-0.6, 0.48, -0.64], [0, 0.8, 0.6]]
    turn = np.array(spatial if axes == 3 else [[0.8, 0.6], [-0.6, 0.8]])[:axes, :axes][::-1, ::-1]
    centre = (np.array(case.picture.shape) - 1) / 2
    return turn, centre - turn @ centre


def affine_transform(ndimage: Any, arrays: Any, case: Case) -> Call:
    matrix, offset = transform_of(case)
    image, on_device = arrays.asarray(case.picture).astype("f4"), arrays.asarray(matrix)
    options = {"output": arrays.empty_like(image), "order": 1, "mode": "nearest"}
    return lambda: ndimage.affine_transform(image, on_device, list(offset), **options)


def resample_with_cupy(case: Case) -> Call:
    import cupy
    from cupyx.scipy import ndimage

    return finished_on_gpu(affine_transform(ndimage, cupy, case))


def resample_with_scipy(case: Case) -> Call:
    from scipy import ndimage

    return affine_transform(ndimage, np, case)


LOOKUP_PEERS = [
    Peer("Texture", True, lookup_with_texture),
    Peer("PyTorch", True, lambda case: grid_sample(table_of(case, 1), case.picture)),
    Peer("SciPy", False, lookup_with_scipy),
]
LUT_PEERS = [
    Peer("PyTorch", True, lambda case: grid_sample(table_of(case, 3), colours_of(case))),
    Peer("SciPy", False, lut_with_scipy),
    Peer("OpenColorIO", False, lut_with_opencolorio),
]
RESAMPLE_PEERS = [Peer("CuPy", True, resample_with_cupy), Peer("SciPy", False, resample_with_scipy)]

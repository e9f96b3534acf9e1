"""Image computing on any OpenCL device.

Operations take NumPy arrays of any strides, `DeviceArray`s and PyOpenCL arrays, in NumPy's axis
order. A result is of the same kind as the first argument, unless `out` is given.
"""

from imcl import _core
from imcl._context import (
    Context,
    Device,
    KernelTime,
    Usage,
    current_context,
    devices,
    set_default_context,
)
from imcl._contours import Ring, contours, outlines
from imcl._convert import convert
from imcl._device_array import DeviceArray, empty, to_device
from imcl._distance import distance, distance_pass, nearest_sites
from imcl._edt import distance_transform_edt
from imcl._errors import (
    ArgumentError,
    BuildError,
    DeviceError,
    Error,
    FileError,
    ForkedError,
    LimitError,
    NoDeviceError,
    NotFiniteError,
    OutOfMemoryError,
    StateError,
    TooManyLabelsError,
    UnsupportedError,
)
from imcl._flood import local_maxima, watershed
from imcl._fusion import blend, fuse, fusion_weights
from imcl._gaussian import gaussian, gaussian_masked, gaussian_reach, gradient_magnitude, laplacian
from imcl._label import label, select_labels
from imcl._lut import Lut
from imcl._masks import (
    MaskScores,
    closing,
    compare_masks,
    dilation,
    erosion,
    fill_holes,
    grow_labels,
    opening,
    otsu,
    threshold,
)
from imcl._needs import Needs, needs
from imcl._progress import progress
from imcl._pyramid import (
    pyramid_expand_add,
    pyramid_expand_subtract,
    pyramid_levels,
    pyramid_reduce,
)
from imcl._resample import resample, resample_field
from imcl._statistics import statistics
from imcl._table import Table

__version__ = _core.VERSION
__all__ = [
    "ArgumentError",
    "BuildError",
    "Context",
    "Device",
    "DeviceArray",
    "DeviceError",
    "Error",
    "FileError",
    "ForkedError",
    "KernelTime",
    "LimitError",
    "Lut",
    "MaskScores",
    "Needs",
    "NoDeviceError",
    "NotFiniteError",
    "OutOfMemoryError",
    "Ring",
    "StateError",
    "Table",
    "TooManyLabelsError",
    "UnsupportedError",
    "Usage",
    "blend",
    "closing",
    "compare_masks",
    "contours",
    "convert",
    "current_context",
    "devices",
    "dilation",
    "distance",
    "distance_pass",
    "distance_transform_edt",
    "empty",
    "erosion",
    "fill_holes",
    "fuse",
    "fusion_weights",
    "gaussian",
    "gaussian_masked",
    "gaussian_reach",
    "gradient_magnitude",
    "grow_labels",
    "label",
    "laplacian",
    "local_maxima",
    "nearest_sites",
    "needs",
    "opening",
    "otsu",
    "outlines",
    "progress",
    "pyramid_expand_add",
    "pyramid_expand_subtract",
    "pyramid_levels",
    "pyramid_reduce",
    "resample",
    "resample_field",
    "select_labels",
    "set_default_context",
    "statistics",
    "threshold",
    "to_device",
    "watershed",
]

"""imcl on chunked arrays, with Dask. No task holds a whole array."""

from imcl.dask._distance import distance_transform_edt
from imcl.dask._gaussian import gaussian
from imcl.dask._label import label
from imcl.dask._statistics import statistics
from imcl.dask._worker import worker_context, worker_device

__all__ = [
    "distance_transform_edt",
    "gaussian",
    "label",
    "statistics",
    "worker_context",
    "worker_device",
]

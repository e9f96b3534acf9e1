"""Which device a worker takes."""

import functools
import getpass
import itertools
import os
import tempfile
import threading
from pathlib import Path
from typing import Any

import locket

from imcl import _core
from imcl._context import Context, context_or, devices

_choosing = threading.Lock()


@functools.cache
def _claim_place() -> tuple[int, Any]:
    """The lowest number that no other process of this host holds, and the lock that holds it.

    The system lifts the lock when its process dies, so a new worker takes a lost one's device.
    """
    user = os.getuid() if hasattr(os, "getuid") else getpass.getuser()
    for place in itertools.count():
        path = Path(tempfile.gettempdir(), f"imcl-{user}-worker-{place}.lock")
        lock = locket.lock_file(str(path), timeout=0)
        try:
            lock.acquire()
        except locket.LockError:
            continue
        return place, lock
    raise AssertionError


def worker_device() -> int | None:
    """This process's device, or None for the default one.

    Unless IMCL_DEVICE is set, the processes of a host take the devices of the best kind in turn.
    """
    if os.environ.get("IMCL_DEVICE"):
        return None
    found = devices()
    best = found[_core.default_device()]
    # Another platform's CPU is the same CPU.
    peers = [
        index
        for index, device in enumerate(found)
        if device.kind == best.kind and ("GPU" in best.kind or device.platform == best.platform)
    ]
    if len(peers) == 1:
        return None
    with _choosing:
        return peers[_claim_place()[0] % len(peers)]


def worker_context() -> Context:
    """This process's default context, which is made on `worker_device()` if there is none."""
    return context_or(lambda: Context(worker_device()))

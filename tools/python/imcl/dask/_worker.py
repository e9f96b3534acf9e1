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


def _own_device() -> int | None:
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
    """The context for this process's tasks, which is also its default one.

    Unless the process has a default context already, or IMCL_DEVICE is set, the processes of a host
    take the devices of the best kind in turn.
    """
    return context_or(lambda: Context(_own_device()))

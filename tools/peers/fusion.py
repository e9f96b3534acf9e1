"""The peers of fusion and of a pyramid's steps. PyTorch's are written with its plain operators."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from peer import Call, Case, Peer, finished_on_gpu


def frames_of(case: Case) -> NDArray[Any]:
    return case.picture.reshape(*case.picture.shape[:2], -1, 3)


class TorchPyramid:
    """On batches of channels by height by width. Expanding pads with zeros, which is cheaper."""

    def __init__(self) -> None:
        import torch

        self.functions = torch.nn.functional
        line = torch.tensor([1.0, 4, 6, 4, 1], device="cuda") / 16
        self.taps = torch.outer(line, line).expand(3, 1, 5, 5)
        self.expanding_taps = 4 * self.taps

    def reduce(self, fine: Any) -> Any:
        channels = fine.shape[1]
        border = "reflect" if min(fine.shape[2:]) > 2 else "replicate"
        padded = self.functions.pad(fine, (2, 2, 2, 2), border)
        return self.functions.conv2d(padded, self.taps[:channels], stride=2, groups=channels)

    def expand(self, coarse: Any, like: Any) -> Any:
        channels, height, width = like.shape[1:]
        taps = self.expanding_taps[:channels]
        grown = self.functions.conv_transpose2d(coarse, taps, None, 2, 2, 1, channels)
        return grown[..., :height, :width]


def torch_weights(frames: Any, is_live: bool) -> Any:
    import torch

    deviation = frames.std(1, correction=0, keepdim=True)
    if is_live:
        return 2.1213203 * deviation * (-6.25 * (frames.amax(1, True) - 0.5) ** 2).exp() + 1e-6
    grey = 0.299 * frames[:, :1] + 0.587 * frames[:, 1:2] + 0.114 * frames[:, 2:]
    cross = frames.new_tensor([[[[0, 1, 0], [1, -4, 1], [0, 1, 0]]]])
    contrast = torch.nn.functional.conv2d(grey, cross, padding=1).abs()
    exposedness = ((frames - 0.5).square().sum(1, True) / -0.08).exp()
    weights = contrast * deviation * exposedness * 3**0.5 + 1e-12
    return weights / weights.sum(0)


def fuse_with_torch(case: Case) -> Call:
    import torch

    pyramid, is_live = TorchPyramid(), "live" in case.variant
    stored = torch.as_tensor(frames_of(case), device="cuda").permute(0, 3, 1, 2)

    def blend(frames: Any, weights: Any, levels: int) -> Any:
        shares = weights / weights.sum(0) if is_live else weights
        if levels == 1:
            return (frames * shares).sum(0, True)
        coarser = pyramid.reduce(frames)
        band = ((frames - pyramid.expand(coarser, frames)) * shares).sum(0, True)
        return band + pyramid.expand(blend(coarser, pyramid.reduce(weights), levels - 1), band)

    def call() -> Any:
        frames = stored / 255
        fused = blend(frames, torch_weights(frames, is_live), min(frames.shape[2:]).bit_length())
        return (fused * 255).round().clamp(0, 255).byte()

    return finished_on_gpu(call)


def fuse_with_opencv(case: Case) -> Call:
    import cv2

    merger, frames = cv2.createMergeMertens(1, 1, 1), list(frames_of(case))
    return lambda: merger.process(frames)


def step_with_torch(case: Case) -> Call:
    import torch

    pyramid = TorchPyramid()
    fine = torch.as_tensor(case.picture, device="cuda").float()[None, None]
    coarse = pyramid.reduce(fine)
    if case.variant == "reduce":
        return finished_on_gpu(lambda: pyramid.reduce(fine))
    return finished_on_gpu(lambda: fine - pyramid.expand(coarse, fine))


def step_with_opencv(case: Case) -> Call:
    import cv2

    fine = case.picture.astype("f4")
    coarse, result = cv2.pyrDown(fine), np.empty_like(fine)
    if case.variant == "reduce":
        return lambda: cv2.pyrDown(fine, coarse)
    return lambda: cv2.subtract(fine, cv2.pyrUp(coarse, result, fine.shape[::-1]), result)


PEERS = [Peer("PyTorch", True, fuse_with_torch), Peer("OpenCV", False, fuse_with_opencv)]
PYRAMID_PEERS = [Peer("PyTorch", True, step_with_torch), Peer("OpenCV", False, step_with_opencv)]

"""Copies to and from a device, which on CUDA do not make the host wait."""

from collections.abc import Callable

import numpy as np
import torch


def uploaded(array: np.ndarray, device: torch.device) -> torch.Tensor:
    tensor = torch.from_numpy(array)
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor.to(device)


class Downloads:
    def __init__(self, device: torch.device) -> None:
        self._device = device
        self._stream = torch.cuda.Stream(device) if device.type == "cuda" else None

    def start(self, tensor: torch.Tensor) -> Callable[[], np.ndarray]:
        """Starts an asynchronous copy, and returns a function that waits for it."""
        if self._stream is None:
            return tensor.cpu().numpy
        host = torch.empty(tensor.shape, dtype=tensor.dtype, device="cpu", pin_memory=True)
        self._stream.wait_stream(torch.cuda.current_stream(self._device))
        with torch.cuda.stream(self._stream):
            host.copy_(tensor, non_blocking=True)
        tensor.record_stream(self._stream)
        copied = self._stream.record_event()

        def finished() -> np.ndarray:
            copied.synchronize()
            return host.numpy()

        return finished

"""Definition 1 as a PyTorch module. Only ``to_torch`` imports this."""

from typing import Any

import numpy as np
import torch  # pyright: ignore[reportMissingImports]

from ...inputs import Floats
from ...measures import read_bags


class TorchNetwork(torch.nn.Module):
    """A network whose matrices, biases and output vector are trainable."""

    def __init__(self, F: list[Floats], b: list[Floats], c: Floats, level: int) -> None:
        super().__init__()
        self.F = torch.nn.ParameterList(map(torch.tensor, F))
        self.b = torch.nn.ParameterList(map(torch.tensor, b))
        self.c = torch.nn.Parameter(torch.tensor(c))
        self.level = level

    def forward(self, bags: Any) -> torch.Tensor:
        """The output on each bag or measure. Gradients also reach bags that are tensors."""
        tensors = len(bags) > 0 and all(torch.is_tensor(bag) for bag in bags)
        d = self.F[0].shape[1]
        read = read_bags([bag.detach().cpu().numpy() for bag in bags] if tensors else bags, d)
        owners = torch.tensor(np.repeat(np.arange(len(read)), np.diff(read.starts)), device=self.c.device)
        h = torch.cat([bag.reshape(-1, d) for bag in bags]) if tensors else torch.tensor(read.points)
        h = self._through(range(self.level), h.to(self.c)) * torch.tensor(read.masses).to(self.c)[:, None]
        means = h.new_zeros(len(read), h.shape[1]).index_add(0, owners, h)
        return self._through(range(self.level, len(self.F)), means) @ self.c

    def _through(self, layers: range, h: torch.Tensor) -> torch.Tensor:
        for j in layers:
            h = torch.relu(torch.nn.functional.linear(h, self.F[j], -self.b[j]))
        return h

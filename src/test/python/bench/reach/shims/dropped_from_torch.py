"""Names of TorchScript that packages use as they load. Without it, their code runs as Python."""

import torch

for name in ("script", "interface"):
    vars(torch.jit).setdefault(name, lambda written: written)

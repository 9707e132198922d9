"""Counts the blobs in batches of noisy micrographs. It needs kornia 0.8.2."""

import kornia
import torch

torch.manual_seed(0)
for batch in range(6):
    images = kornia.filters.gaussian_blur2d(torch.rand(2, 1, 128, 128), (9, 9), (2.0, 2.0))
    labels = kornia.contrib.connected_components((images > 0.53).float(), num_iterations=150)
    print(batch, [len(image.unique()) - 1 for image in labels])

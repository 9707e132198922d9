import numpy as np
import torch
from scipy.spatial import KDTree
from torch_geometric import nn, transforms
from torch_geometric.data import Data
from torch_geometric.nn.models import dimenet, schnet

from reach.calls.common import given, passed_to, seam


def edges(rng, nodes, degree=10):
    """Both ways between points of a square that are near each other, sorted by their source."""
    pairs = KDTree(rng.random((nodes, 2))).query_pairs(
        (degree / np.pi / nodes) ** 0.5, output_type="ndarray"
    )
    both = np.vstack([pairs, pairs[:, ::-1]])
    return torch.tensor(both[np.lexsort(both.T[::-1])].T.copy())


def step_of(layer, name, *inputs):
    args, kwargs = passed_to(layer.eval(), name, lambda: layer(*inputs))
    return given(layer, *args, **kwargs)


def message_of(layer, rng, nodes, channels, edge_channels):
    index = edges(rng, nodes)
    return step_of(
        layer,
        "message",
        torch.randn(nodes, channels),
        index,
        torch.rand(index.size(1), edge_channels),
    )


def perceptron(inputs, hidden, outputs):
    return torch.nn.Sequential(
        torch.nn.Linear(inputs, hidden), torch.nn.ReLU(), torch.nn.Linear(hidden, outputs)
    )


@seam("torch_geometric/nn/conv/nn_conv.py::NNConv.message")
def nn_conv(scale, rng):
    return message_of(nn.NNConv(32, 32, perceptron(5, 25, 32 * 32)), rng, 500 * scale, 32, 5)


@seam("torch_geometric/nn/conv/gmm_conv.py::GMMConv.message")
def gmm_conv(scale, rng):
    return message_of(nn.GMMConv(32, 32, dim=2, kernel_size=25), rng, 500 * scale, 32, 2)


@seam("torch_geometric/nn/conv/gatv2_conv.py::GATv2Conv.edge_update")
def gatv2_conv(scale, rng):
    nodes = 1000 * scale
    return step_of(
        nn.GATv2Conv(32, 16, heads=8), "edge_update", torch.randn(nodes, 32), edges(rng, nodes)
    )


@seam("torch_geometric/nn/conv/cg_conv.py::CGConv.message")
def cg_conv(scale, rng):
    return message_of(nn.CGConv(64, dim=16), rng, 1000 * scale, 64, 16)


@seam("torch_geometric/nn/models/schnet.py::CFConv.message")
def cf_conv(scale, rng):
    layer = schnet.CFConv(128, 128, 128, perceptron(50, 128, 128), cutoff=10.0).eval()
    return given(layer, torch.randn(30_000 * scale, 128), torch.randn(30_000 * scale, 128))


@seam("torch_geometric/nn/models/dimenet.py::InteractionBlock.forward")
def interaction_block(scale, rng):
    block = dimenet.InteractionBlock(128, 8, 7, 6, 1, 2, torch.nn.SiLU()).eval()
    bonds = 400 * scale
    into = torch.arange(bonds).repeat_interleave(10)
    features = torch.randn(bonds, 128), torch.rand(bonds, 6), torch.rand(len(into), 42)
    return given(block, *features, torch.randint(bonds, into.shape), into)


@seam("torch_geometric/nn/unpool/knn_interpolate.py::knn_interpolate")
def knn_interpolate(scale, rng):
    return given(
        torch.randn(2000 * scale, 64), torch.rand(2000 * scale, 3), torch.rand(8000 * scale, 3)
    )


@seam("torch_geometric/utils/_subgraph.py::k_hop_subgraph")
def k_hop_subgraph(scale, rng):
    nodes = 60_000 * scale
    return given(
        torch.randperm(nodes)[:64], 3, torch.randint(nodes, (2, 10 * nodes)), relabel_nodes=True
    )


@seam(
    "torch_geometric/transforms/largest_connected_components.py::LargestConnectedComponents.forward"
)
def largest_components(scale, rng):
    nodes = 20_000 * scale
    return given(
        transforms.LargestConnectedComponents(), Data(torch.randn(nodes, 16), edges(rng, nodes, 5))
    )


@seam("torch_geometric/nn/pool/cluster_pool.py::ClusterPooling._merge_edges")
def merge_edges(scale, rng):
    nodes = 600 * scale
    inputs = torch.randn(nodes, 32), edges(rng, nodes, 4), torch.zeros(nodes, dtype=torch.long)
    return step_of(nn.ClusterPooling(32), "_merge_edges", *inputs)


@seam("torch_geometric/data/data.py::Data.connected_components")
def connected_components(scale, rng):
    return given(Data(torch.randn(500 * scale, 16), edges(rng, 500 * scale, 6)))


@seam("torch_geometric/nn/conv/wl_conv.py::WLConv.forward")
def wl_conv(scale, rng):
    return given(nn.WLConv().eval(), torch.randint(7, (2000 * scale,)), edges(rng, 2000 * scale, 4))


@seam("torch_geometric/utils/ppr.py::_get_ppr")
def ppr(scale, rng):
    # Its caller hands it to Numba. Here Python runs it, and so the graph is small.
    row, column = edges(rng, 8 * scale, 6).numpy()
    return given(np.searchsorted(row, np.arange(8 * scale + 1)), column, 0.2, 1e-5, None)

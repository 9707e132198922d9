import networkx as nx
import numpy as np
from networkx.drawing import layout

from reach.calls.common import given, passed_to, seam, side


def graph(rng, nodes):
    return nx.barabasi_albert_graph(nodes, 3, seed=int(rng.integers(1000)))


@seam("networkx/drawing/layout.py::_fruchterman_reingold")
def fruchterman_reingold(scale, rng):
    drawn = graph(rng, side(100, scale))
    return passed_to(layout, "_fruchterman_reingold", lambda: nx.spring_layout(drawn, seed=1))


@seam("networkx/drawing/layout.py::_sparse_fruchterman_reingold")
def sparse_fruchterman_reingold(scale, rng):
    # `spring_layout` comes here from 500 nodes on, and then asks for this method.
    drawn = graph(rng, 60 * scale)
    return passed_to(
        layout,
        "_sparse_fruchterman_reingold",
        lambda: nx.spring_layout(drawn, seed=1, method="energy"),
    )


@seam("networkx/drawing/layout.py::forceatlas2_layout")
def forceatlas2(scale, rng):
    return given(graph(rng, 50 * scale), seed=1)


@seam("networkx/drawing/layout.py::_kamada_kawai_costfn")
def kamada_kawai_cost(scale, rng):
    nodes = side(400, scale)
    hops = np.triu(rng.integers(1, 7, (nodes, nodes)), 1)
    return given(
        rng.uniform(-1, 1, 2 * nodes), np, 1 / (hops + hops.T + np.eye(nodes) * 1e-3), 1e-3, 2
    )


@seam("networkx/generators/geometric.py::_geometric_edges")
def geometric_edges(scale, rng):
    nodes, points = 2000 * scale, nx.Graph()
    points.add_nodes_from(
        (n, {"pos": pos}) for n, pos in enumerate(rng.random((nodes, 2)).tolist())
    )
    return given(points, (3 / nodes) ** 0.5, 2, "pos")


@seam("networkx/algorithms/components/connected.py::connected_components")
def connected_components(scale, rng):
    return given(nx.Graph(rng.integers(12_000 * scale, size=(10_000 * scale, 2)).tolist()))


@seam("networkx/algorithms/community/label_propagation.py::label_propagation_communities")
def label_propagation(scale, rng):
    return given(nx.relaxed_caveman_graph(50 * scale, 10, 0.2, seed=int(rng.integers(1000))))


@seam("networkx/algorithms/centrality/betweenness.py::betweenness_centrality")
def betweenness(scale, rng):
    return given(graph(rng, 80 * scale))

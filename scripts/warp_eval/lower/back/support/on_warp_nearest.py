"""Nearest points by a tree of boxes in float64, over the points in Morton order.

Node 1 is the root, and node n has the children 2n and 2n + 1, so the tree needs no links.
"""

from typing import Any

import numpy as np
import warp as wp

from warp_eval.lower.back.support.on_warp import f64, i64, launch, square

LEAF_POINTS = 8


@wp.kernel
def morton_keys(
    points: wp.array2d[f64], whole: wp.array2d[f64], keys: wp.array[i64], order: wp.array[int]
):
    j = wp.tid()
    axes = points.shape[1]
    bits = wp.min(60 // axes, 30)
    extent = f64(1e-280)
    for axis in range(axes):
        extent = wp.max(extent, whole[1, axis] - whole[0, axis])
    key = i64(0)
    for axis in range(axes):
        steps = i64((points[j, axis] - whole[0, axis]) / extent * f64((1 << bits) - 1))
        for bit in range(bits):
            key = key | (((steps >> i64(bit)) & i64(1)) << i64(bit * axes + axis))
    keys[j] = key
    order[j] = j


@wp.kernel
def leaf_boxes(points: wp.array2d[f64], order: wp.array[int], each: int, boxes: wp.array3d[f64]):
    """An empty leaf has a box that is infinitely far from everything."""
    leaf, axis = wp.tid()
    low = f64(wp.inf)
    high = f64(-wp.inf)
    for slot in range(leaf * each, wp.min((leaf + 1) * each, points.shape[0])):
        low = wp.min(low, points[order[slot], axis])
        high = wp.max(high, points[order[slot], axis])
    boxes[boxes.shape[0] // 2 + leaf, 0, axis] = low
    boxes[boxes.shape[0] // 2 + leaf, 1, axis] = high


@wp.kernel
def parent_boxes(first: int, boxes: wp.array3d[f64]):
    place, axis = wp.tid()
    node = first + place
    boxes[node, 0, axis] = wp.min(boxes[2 * node, 0, axis], boxes[2 * node + 1, 0, axis])
    boxes[node, 1, axis] = wp.max(boxes[2 * node, 1, axis], boxes[2 * node + 1, 1, axis])


def boxes_over(points: Any, order: Any) -> Any:
    count, axes = points.shape
    level = 1 << ((count - 1) // LEAF_POINTS).bit_length()
    boxes = wp.empty((2 * level, 2, axes), dtype=f64)
    launch(leaf_boxes, (level, axes), points, order, LEAF_POINTS, boxes)
    while level := level // 2:
        launch(parent_boxes, (level, axes), level, boxes)
    return boxes


def point_tree(points: Any) -> Any:
    count = points.shape[0]
    # The sort works in the second half of its arrays.
    keys = wp.empty(2 * count, dtype=i64)
    order = wp.array(np.arange(2 * count, dtype=np.int32))
    launch(morton_keys, (count,), points, boxes_over(points, order)[1], keys, order)
    wp.utils.radix_sort_pairs(keys, order, count)
    return points, order, boxes_over(points, order)


@wp.func
def square_to_box(boxes: wp.array3d[f64], node: int, queries: wp.array2d[f64], i: int):
    total = f64(0.0)
    for axis in range(queries.shape[1]):
        x = queries[i, axis]
        total += square(
            wp.max(wp.max(boxes[node, 0, axis] - x, x - boxes[node, 1, axis]), f64(0.0))
        )
    return total


@wp.func
def keep_if_near(squares: wp.array2d[f64], places: wp.array2d[int], i: int, total: f64, j: int):
    rank = int(squares.shape[1] - 1)
    if total < squares[i, rank]:
        while rank > 0 and total < squares[i, wp.max(rank - 1, 0)]:
            squares[i, rank] = squares[i, rank - 1]
            places[i, rank] = places[i, rank - 1]
            rank -= 1
        squares[i, rank] = total
        places[i, rank] = j


@wp.kernel
def search_boxes(
    points: wp.array2d[f64],
    order: wp.array[int],
    boxes: wp.array3d[f64],
    queries: wp.array2d[f64],
    each: int,
    squares: wp.array2d[f64],
    places: wp.array2d[int],
):
    """The nearer child comes first. A bit of `pending` says that a level's other one is to come."""
    i = wp.tid()
    leaves = boxes.shape[0] // 2
    node = wp.int32(1)
    pending = wp.int32(0)
    while node > 0:
        is_near = square_to_box(boxes, node, queries, i) < squares[i, squares.shape[1] - 1]
        if is_near and node < leaves:
            left = square_to_box(boxes, 2 * node, queries, i)
            node = 2 * node + (0 if left <= square_to_box(boxes, 2 * node + 1, queries, i) else 1)
            pending = 2 * pending + 1
        else:
            first = (node - leaves) * each if is_near else points.shape[0]
            for slot in range(first, wp.min(first + each, points.shape[0])):
                total = f64(0.0)
                for axis in range(points.shape[1]):
                    total += square(queries[i, axis] - points[order[slot], axis])
                keep_if_near(squares, places, i, total, order[slot])
            while node > 0 and pending % 2 == 0:
                node = node // 2
                pending = pending // 2
            if node > 0:
                node = node ^ 1
                pending -= 1


def find_nearest(places: Any, tree: Any, queries: Any) -> None:
    """A query that is not finite gets the first point, so that no index is out of range."""
    places.zero_()
    squares = wp.full(places.shape, np.inf, dtype=f64)
    launch(search_boxes, queries.shape[:1], *tree, queries, LEAF_POINTS, squares, places)

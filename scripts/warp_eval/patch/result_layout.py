"""The expression that lays out a recipe's parts, `found`, as the present code returns them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from warp_eval.patch.literals import literal

Node = dict[str, Any]

BRACKETS = {"tuple": ("(", ")"), "list": ("[", "]"), "dict": ("{", "}")}
PER_ROW = {
    "counts": "counts_per_row(found, rows)",
    "any": "any_per_row(found, rows)",
    "offsets": "row_offsets(found, rows)",
    "mask": "pair_mask(found, rows, columns)",
}
CONTAINED = {
    "array": 'as_array({part}, "{dtype}")',
    "scalar": 'as_array({part}, "{dtype}")[()]',
    "tensor": "{part}.to(torch.{dtype})",
    "number": "on_host({part}).item()",
}
FOREIGN = {"jax": "jax.numpy", "cupy": "cupy"}
"""The containers that are reached by DLPack, with the module that makes their arrays."""
OUTER = {"list": "{}", "dict": "dict(enumerate({}))", "ndarray": "object_array({})"}


def leaves(node: Node) -> Iterator[Node]:
    if node.get("members") is not None:
        for member in node["members"]:
            yield from leaves(member)
    elif node["form"] != "none":
        yield node


def suits_warp(node: Node) -> bool:
    """Whether it has foreign arrays, and nothing that only the host can lay out."""

    def suits(leaf: Node) -> bool:
        if leaf["container"] in FOREIGN:
            return bool(leaf["form"] != "ragged")
        return leaf["form"] == "plain" and leaf["container"] in ("array", "scalar", "number")

    shown = list(leaves(node))
    return any(leaf["container"] in FOREIGN for leaf in shown) and all(map(suits, shown))


def laid_out(node: Node, in_warp: bool) -> str:
    """With `in_warp`, the parts are as a Warp route gives them."""
    form, by = node["form"], "warp_" * in_warp
    if form == "none":
        return "None"
    if node.get("members") is not None:
        return _collection(node, in_warp)
    parts = [f"found[{literal(name)}]" for name in node["parts"]]
    if form == "plain":
        return _contained(node, parts[0], in_warp)
    if form == "pairs":
        return _contained(
            node, f"{by}side_by_side({parts[0]}, {parts[1]}, {node['axis']})", in_warp
        )
    if form in PER_ROW:
        return _contained(node, by + PER_ROW[form], in_warp)
    if form == "padded":
        fill = f"np.{node['fill']}" if node["fill"] in ("inf", "nan") else node["fill"]
        padded = f"{by}padded_rows(found, rows, {parts[0]}, {fill}, {node.get('width')})"
        return _contained(node, padded, in_warp)
    values = _contained(node, parts[0], in_warp)
    rows = f"ragged_rows(found, {0 if node['groups'] else 'rows'}, {values})"
    if node["container"] in ("set", "tuple"):
        rows = f"list(map({node['container']}, {rows}))"
    return OUTER[node["outer"]].format(rows)


def _collection(node: Node, in_warp: bool) -> str:
    members = [laid_out(member, in_warp).replace("\n", "\n    ") for member in node["members"]]
    if node["form"] == "dict":
        members = [f"{literal(key)}: {member}" for key, member in zip(node["keys"], members)]
    opening, closing = BRACKETS.get(node["form"]) or (f"{_class_of(node)}(", ")")
    return opening + "".join(f"\n    {member}," for member in members) + f"\n{closing}"


def _class_of(node: Node) -> str:
    name: str = node["name"]
    return f"module.{name}" if name.isidentifier() else f"getattr(module, {literal(name)})"


def _contained(leaf: Node, part: str, in_warp: bool) -> str:
    container = leaf["container"]
    if container in FOREIGN:
        library, typed = FOREIGN[container], f"{part}, {literal(leaf['dtype'])}"
        if in_warp:
            return f"handed_to({library}, {typed}, came_from_device)"
        return f"{library}.asarray(as_array({typed}))"
    if container in CONTAINED:
        return CONTAINED[container].format(part=part, dtype=leaf["dtype"])
    listed = f"{part}.tolist()"
    if leaf.get("inner") == "tuple":
        listed = f"list(map(tuple, {listed}))"
    return listed if container == "list" or leaf["form"] == "ragged" else f"{container}({listed})"

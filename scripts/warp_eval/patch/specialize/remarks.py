"""The comments and the layout of each statement, which travel with it through every change."""

from __future__ import annotations

import ast
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field

from warp_eval.patch.specialize.spelling import keep_spelling, spelled
from warp_eval.patch.specialize.syntax import blocks_of, nodes_of


@dataclass
class Remarks:
    above: list[str] = field(default_factory=list)
    beside: str = ""
    after_gap: bool = False
    was_shared: bool = False
    """It sets a variable that, as written, had several uses."""
    text: str = ""
    """A simple statement as it was written, for as long as it is spelled as `meaning`."""
    meaning: str = ""


def remarks_of(statement: ast.stmt) -> Remarks:
    remarks: Remarks = vars(statement).setdefault("remarks", Remarks())
    return remarks


def parse_with_remarks(source: str) -> ast.Module:
    tree = ast.parse(source)
    # Columns count bytes.
    lines = source.encode().split(b"\n")
    nodes = nodes_of(tree)
    for node in nodes:
        if isinstance(node, ast.Constant) and node.lineno == node.end_lineno:
            keep_spelling(node, lines[node.lineno - 1][node.col_offset : node.end_col_offset])
    for node in nodes:
        if isinstance(node, ast.stmt):
            _read(node, lines)
    return tree


def _read(statement: ast.stmt, lines: list[bytes]) -> None:
    remarks = remarks_of(statement)
    at = min(each.lineno for each in (statement, *getattr(statement, "decorator_list", ()))) - 2
    while at >= 0 and lines[at].lstrip().startswith(b"#"):
        remarks.above.insert(0, lines[at].strip().decode())
        at -= 1
    remarks.after_gap = at >= 0 and not lines[at].strip()
    if not blocks_of(statement):
        *first, last = lines[statement.lineno - 1 : statement.end_lineno]
        end = statement.end_col_offset
        remarks.beside = last[end:].decode()
        remarks.text = textwrap.dedent(b"\n".join([*first, last[:end]]).decode())
        remarks.meaning = spelled(statement)


def hand_on_gap(removed: ast.stmt, following: Sequence[ast.stmt]) -> None:
    if following and not isinstance(removed, ast.FunctionDef):
        remarks_of(following[0]).after_gap |= remarks_of(removed).after_gap


def hand_on_remarks(replaced: ast.stmt, successors: Sequence[ast.stmt]) -> None:
    hand_on_gap(replaced, successors)
    if successors:
        remarks_of(successors[0]).above[:0] = remarks_of(replaced).above

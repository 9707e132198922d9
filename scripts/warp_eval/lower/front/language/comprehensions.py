"""List comprehensions and generator expressions: as one formula, or as the loop they stand for."""

from __future__ import annotations

import ast
import functools
from typing import Any, Union

from warp_eval.lower.front.data.arrays import Array, Index
from warp_eval.lower.front.data.checks import insist_on
from warp_eval.lower.front.data.elementwise import mapped, numeric
from warp_eval.lower.front.data.indexing import subscript
from warp_eval.lower.front.data.path_types import has_fraction, joined_dtype, needed_proof
from warp_eval.lower.front.data.placing import formula, reused
from warp_eval.lower.front.data.reducing import reduce
from warp_eval.lower.front.language.branches import truth
from warp_eval.lower.front.language.calls import inline
from warp_eval.lower.front.looping.iterating import MOST_SPELLED_OUT, length_of, nth, series_of
from warp_eval.lower.front.source import located
from warp_eval.lower.front.tensors.values import tensors_in
from warp_eval.lower.front.values import Function, Items
from warp_eval.lower.front.walker import Frame, Walker
from warp_eval.lower.ir.build import ZERO, both, make
from warp_eval.lower.ir.expr import INT, NUMPY_BOOL, Expr, Kind, Var
from warp_eval.lower.ir.loops import counter
from warp_eval.lower.ir.statements import Assign, Statement
from warp_eval.lower.ir.substitution import substitute
from warp_eval.lower.notes import Unsupported
from warp_eval.target.syntax import bound_by

Comprehension = Union[ast.ListComp, ast.GeneratorExp]
COMPREHENSIONS = (ast.ListComp, ast.GeneratorExp)
_COLLECTED, _EACH = "<items>", "<each>"


def comprehension(b: Walker, node: Comprehension, *, as_array: bool = False) -> Any:
    """`as_array` is for one whose numbers go straight into a library's function."""
    site = (b.chain, node, "formula")
    if len(node.generators) == 1 and not b.facts.failures.get(site):
        try:
            return _as_formula(b, node, as_array)
        except Unsupported as why:
            b.facts.failed(site, why)
    return _as_loop(b, node, summed=False)


def summed(b: Walker, node: Comprehension) -> Any:
    return _as_loop(b, node, summed=True)


def _as_loop(b: Walker, node: Comprehension, *, summed: bool) -> Any:
    outer = b.frame.function
    function = Function(_as_function(node, summed), outer.file, outer.module, b.frame)
    return inline(b, function, {}, is_real=False)


def _as_formula(b: Walker, node: Comprehension, as_array: bool) -> Array:
    [loop], outer = node.generators, b.frame
    series = series_of(b, b.evaluate(loop.iter))
    length = length_of(series)
    if length.is_const and length.data <= MOST_SPELLED_OUT and (as_array or not _is_row(node.elt)):
        raise Unsupported("it is short enough to spell out")
    # NumPy makes floats of an empty list, whatever its items would have been.
    b.require(make("greater", length, ZERO))
    turn = counter("k", length)
    function = Function(
        outer.function.definition, outer.function.file, outer.function.module, outer
    )
    b.frames.append(Frame(function, (b.chain, node), set(bound_by([loop.target])), is_real=False))
    try:
        with b.opened(loop=True, kernel=True) as scope:
            scope.is_helper = True
            b.assign(loop.target, nth(series, turn.var))
            holds = both(*(truth(b, b.evaluate(test)) for test in loop.ifs))
            item = _item(b, node.elt, as_array)
            shape = item.sizes if isinstance(item, Array) and not item.is_filtered else ()
            inner = [counter("j", size).var for size in shape]
            element = item.at(tuple(inner)) if shape else item
    finally:
        b.frames.pop()
    values = values_of(scope.body)
    if not isinstance(element, Expr) or any(
        not size.free.isdisjoint({turn.var, *values}) for size in shape
    ):
        raise Unsupported("its items are not numbers, or rows of one length")
    # A thread has no other way to keep a long list.
    is_of_scalars = b.in_kernel and not as_array and not shape and not element.kind.weak
    if not as_array and (loop.ifs or not (element.kind.weak or is_of_scalars)):
        raise Unsupported("it makes a list that no table can stand for")

    def at(value: Expr, index: Index) -> Expr:
        places = dict(zip([turn.var, *inner], index))
        return substitute(substitute(b.expand(value), values), places)

    made = formula(b, (length, *shape), functools.partial(at, element))
    made.is_list, made.storage.holds_numpy_scalars = (
        element.kind.weak or is_of_scalars,
        is_of_scalars,
    )
    if loop.ifs:
        made.is_list = False
        made = subscript(b, made, formula(b, (length,), functools.partial(at, holds)))
        b.require(make("greater", length_of(series_of(b, made)), ZERO))
    has_unsettled_rows = any(moment >= scope.started for moment, _ in b.unsettled)
    _settle_dtype(b, made, {element.kind, INT} if has_unsettled_rows else b.kinds_of(element))
    insist_on(b, made)
    return made


def _settle_dtype(b: Walker, made: Array, kinds: set[Kind]) -> None:
    """Each item has one of these types. Two stand for all, since they may differ."""
    if len(kinds) > 1 and (join := needed_proof(b, [(made.kind, kinds)] * 2, joined_dtype)):
        reused(made)
        b.require(reduce(b, mapped(b, [made], has_fraction), join, None, kind=NUMPY_BOOL))


def _is_row(node: ast.expr) -> bool:
    is_cut = isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice)
    return is_cut or isinstance(node, (ast.List, ast.ListComp, ast.BinOp))


def _item(b: Walker, node: ast.expr, as_array: bool) -> Any:
    if isinstance(node, COMPREHENSIONS) and as_array:
        with b.at(node):
            item = comprehension(b, node, as_array=True)
    else:
        item = b.evaluate(node)
    if any(tensors_in(item)):
        raise Unsupported("its items are tensors")
    if not as_array and not isinstance(item, Expr):
        is_own = isinstance(item, Items) or (isinstance(item, Array) and item.is_list)
        if not is_own or not _is_row(node):
            raise Unsupported("its rows are arrays, or lists that something else holds")
    if not isinstance(item, (tuple, Items)):
        return item
    row = numeric(b, item)
    kinds = {getattr(member, "kind", None) for member in item}
    row.is_list = len(kinds) == 1 and all(isinstance(m, Expr) and m.kind.weak for m in item)
    return row


def values_of(body: list[Statement]) -> dict[Var, Expr]:
    """What each of a turn's variables stands for, if it did nothing but name values."""
    values: dict[Var, Expr] = {}
    for each in body:
        if not isinstance(each, Assign) or each.var in values:
            raise Unsupported("a turn does more than compute its item")
        values[each.var] = substitute(each.value, values)
    return values


@functools.cache
def as_generator(call: Any) -> ast.GeneratorExp:
    """`map(f, items)` as `(f(each) for each in items)`."""
    function, items = call.args
    element = ast.Call(function, [ast.Name(_EACH, ast.Load())], [])
    loop = ast.comprehension(ast.Name(_EACH, ast.Store()), items, [], 0)
    return located(ast.GeneratorExp(element, [loop]), call)


@functools.cache
def as_list_of_pairs(node: ast.DictComp) -> ast.ListComp:
    pairs = ast.ListComp(ast.Tuple([node.key, node.value], ast.Load()), node.generators)
    return located(pairs, node)


@functools.cache
def _as_function(node: Comprehension, summed: bool) -> ast.FunctionDef:
    def collected(context: ast.expr_context) -> ast.Name:
        return ast.Name(_COLLECTED, context)

    step: ast.stmt = ast.AugAssign(collected(ast.Store()), ast.Add(), node.elt)
    if not summed:
        method = ast.Attribute(collected(ast.Load()), "append", ast.Load())
        step = ast.Expr(ast.Call(method, [node.elt], []))
    for loop in reversed(node.generators):
        for test in reversed(loop.ifs):
            step = ast.If(test, [step], [])
        step = ast.For(loop.target, loop.iter, [step], [])
    nothing = ast.Constant(0) if summed else ast.List([], ast.Load())
    definition = ast.parse("def items(): pass").body[0]
    assert isinstance(definition, ast.FunctionDef)
    start = ast.Assign([collected(ast.Store())], nothing)
    definition.body = [start, step, ast.Return(collected(ast.Load()))]
    return located(definition, node)

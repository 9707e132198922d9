"""Every rule for a library's function, against that library, on the fuzzer's inputs."""

import ast
import cmath
import copy
import dataclasses
import functools
import importlib.util
import itertools
import math
import re
import typing

import numpy as np
import pytest

from lower.fuzz.inputs import Call
from lower.fuzz.judging import judge
from lower.operators import OF_NUMPY
from warp_eval.lower.front import rules
from warp_eval.lower.front.rules import arithmetic

CALLS = [Call(1), Call(2), Call(3, "special"), Call(4, "short"), Call(5, "stray")]

# A line is a program, or the results of one. `<a b>` stands for each of its words in turn.
ELEMENTS = """
np.<add subtract multiply divide true_divide floor_divide remainder fmod>(x, y)
np.<minimum maximum fmin fmax arctan2 hypot copysign power>(x, y)
np.<add multiply floor_divide remainder fmod minimum fmax>(p, q), p ** (q % 3), q * q // -3
np.<negative positive absolute fabs sign square sqrt cbrt reciprocal exp expm1 log log1p>(x)
np.<log2 log10 sin cos tan arcsin arccos arctan sinh cosh tanh floor ceil trunc rint>(x)
np.<deg2rad radians rad2deg degrees conjugate isnan isinf isfinite logical_not>(x)
np.<sqrt exp sign absolute floor log1p expm1 square>(h), np.<negative sign absolute invert>(q)
np.<less less_equal greater greater_equal equal not_equal>(x, y), keep < (x > 0), q <= p
np.<logical_and logical_or logical_xor>(x, keep), np.<bitwise_and bitwise_or bitwise_xor>(p, q)
np.<left_shift right_shift>(p, q % 5), x ** <2 3 -1 0.5 0>, keep + keep, ~keep, p / q
np.<absolute conjugate exp square isnan angle>(z), z / (x + 1j), z ** -2, z == x, z.conj()
z.conjugate(), np.<real imag>(z) * 2, z.<real imag> + x, x.imag + 1, z.astype(np.complex64) * h
np.where(keep, h, 0.5), np.where(z, p, x), np.clip(p, 0.5, s), x.clip(None, y), np.nan_to_num(h)
np.<round around>(x, 1), h.round(), np.isclose(x, y, atol=0.3), np.allclose(x, y), np.sinc(x)
np.select([x > 1, y > 0], [x, p], -1), np.heaviside(x, 0.5), x.astype(bool), p.astype(np.uint8)
math.<sqrt cbrt exp expm1 log log1p log2 log10 sin cos tan sinh cosh tanh>(abs(y.min()) + 1)
math.<fabs erf erfc radians degrees asin acos atan>(np.tanh(y.min()))
math.<hypot copysign fmod atan2 pow>(abs(y.min()) + 1, 1.5), math.<isnan isinf isfinite>(x.max())
math.<floor ceil trunc>(p.sum() / 4), <int round abs float complex bool>(p.sum() / 4), pow(x, 2)
<min max>(y.min(), x.max()), <min max sum any all>(p), divmod(x, 0.75), np.<float32 int32>(p.sum())
"""
SPELLED = 10
"""So many of those lines hold all that a kernel can spell. The others are made of it."""
ARRAYS = """
np.<sum prod max amax min amin any all argmin argmax mean var std nansum nanmean ptp>(A, 1)
A.<sum prod max min any all argmin argmax mean var std>(), G.<sum mean max argmin>(axis=0)
H.sum(), q.sum(), keep.sum(), z.sum(), A.sum(0, keepdims=True), x.std(ddof=1), x[keep].mean()
np.average(A, 0, abs(B) + 1), np.linalg.norm(P, <None 1 np.inf>, 1), np.linalg.norm(A)
np.count_nonzero(G, <None 0>), np.trace(S), S.trace(), np.<add maximum logical_or>.reduce(A)
np.<nonzero where flatnonzero argwhere>(G), keep.nonzero(), np.bincount(some % n, v, minlength=n)
np.<zeros ones>((n, 3), int), np.<zeros_like ones_like>(h), np.full(n, s), np.full_like(p, 2.5)
np.<empty ndarray>((n, m)).shape, np.empty_like(A).size, np.<shape size ndim>(A), A.ndim
np.<array copy asarray asanyarray>(A), A.copy(), np.<ascontiguousarray asfortranarray>(A.T) + 1
np.arange(t, n, 2), np.arange(s, 9, 0.25), np.linspace(0, s, n + 2, <True False>), np.eye(n, m, 1)
np.identity(n), np.<triu tril>(A, 1), np.<triu_indices tril_indices>(n), x.sum().item()
np.meshgrid(x, w, indexing=<'xy' 'ij'>), np.<mgrid ogrid>[0:n, 1:m:2], np.indices((n, 2))
np.<transpose flip flipud fliplr atleast_1d atleast_2d squeeze>(A), A.T, A.transpose(1, 0)
np.<swapaxes moveaxis>(A, 0, 1), A.swapaxes(0, -1), np.expand_dims(x, 0), A.squeeze()
np.reshape(A, (m, n)), A.reshape(-1, 1), np.ravel(A.T) + 1, A.ravel() + 1, A.flatten()
np.broadcast_to(w, (n, m)) + 1, np.tile(A, (t, 2)), np.take_along_axis(A, G % m, 1)
np.roll(A, <1 -11 t>), np.roll(A, (1, t), (0, 1)), np.repeat(A, t, 1), x.repeat(2)
np.<concatenate stack vstack hstack dstack column_stack>((A, G)), np.c_[x, A], np.append(x, s)
np.take(A, some, 0), x.take(some), np.diff(A, 2), np.gradient(A, 0.5)
np.pad(A, ((1, 2), (0, 1)), <'constant' 'edge' 'wrap' 'reflect' 'symmetric'>)
np.<diag diagonal>(A), np.linalg.det(P[:, None] + 20 * np.eye(3))
np.diag(x), A.diagonal(), np.array_equal(x, y), np.<split vsplit hsplit>(np.tile(A, (2, 2)), 2)
np.<matmul dot inner>(A, w), A.dot(w), np.vdot(z, z), np.outer(x, w), np.add.outer(x, q), P.T @ P
np.tensordot(A, x, (0, 0)), np.einsum('ij,i->j', A, x), np.cross(P, P[0])
np.<trapezoid trapz>(A, w), np.lib.stride_tricks.sliding_window_view(x, 3).max(axis=1)
np.copyto(x, p); y.fill(s); np.fill_diagonal(A, s); np.putmask(h, keep, 2); return s
np.<add subtract>.at(x, some, v); np.add(x, p, out=y, where=keep); return s
<list tuple>(<range(2) reversed((s,t)) zip((s,),(t,)) enumerate((s,))>), x[slice(1, t)], len(x)
list(np.ndindex(2, 2)), list(itertools.product((1, 2), (s, t))), x.dtype == np.float64
isinstance(s, float), np.<isscalar iscomplexobj>(z), np.finfo(h.dtype).eps, np.iinfo(q.dtype).max
hasattr(self, 'u'), getattr(self, 'total', 1.0), copy.<copy deepcopy>(x), cmath.exp(z.sum())
np.<sqrt log sin cos>(z + 0.25j), (z + 1j) ** <t 2.5 1j>, np.nan_to_num(z, nan=2), math.dist(x, y)
math.log(abs(y.min()) + 1, 3), t in {1, 2}, s not in {t}, [s, 2.5, s].index(2.5)
cmath.<log sqrt sin cos phase>(z.sum() + 1j), np.vectorize(lambda u, v: u * v + 1)(x, y)
next(iter((s, t))), list(range(1, 6, 2)[::-1])
list(map(abs, (s, t))), dict(a=s)['a'], np.<mgrid ogrid>[0:s:5j, -1:1:n*1j]
np.nan_to_num(x, copy=False, posinf=9); return s
type(x) is np.ndarray, callable(s), issubclass(bool, int), str(2) + 'a'.upper(), int('3'), f'{"a"}b'
np.dtype('f4') == h.dtype, np.issubdtype(q.dtype, np.integer), np.can_cast(h.dtype, x.dtype)
np.<result_type promote_types>(h.dtype, q.dtype) == x.dtype, functools.partial(np.add, s)(x)
x.view(np.ndarray) + 1, np.array(x, copy=False) + 1, np.result_type(h, q) == h.dtype
a, *rest = s, t; rest.extend([s]); rest.insert(0, 1); rest.reverse(); return rest.pop(), rest, y + a
np.<arcsinh arccosh arctanh exp2 isposinf isneginf isrealobj>(x), np.logaddexp(x, h), np.arcsinh(s)
np.<nanmax nanmin nanvar nanstd>(A, <None 1>), np.nanvar(H, 0, ddof=1, keepdims=True), np.nanmax(h)
np.<cov corrcoef>(P, rowvar=False), np.cov(P.T, bias=True), np.kron(A, G), np.kron(x, w)
np.polyval(<(1,s,2) P[0]>, x), np.unravel_index(<A.argmax() some%n>, (n, m)), np.ediff1d(A)
np.ravel_multi_index((some % n, some % m), A.shape), np.tri(n), np.tri(n, m, -1, bool)
np.rollaxis(A[None], <2 0>, <0 2>) + 1, np.rot90(A, <1 2 -1>) + 1, np.atleast_3d(<x A>) + 1
np.vecdot(A, w), np.linalg.vecdot(A, B), np.linalg.vector_norm(P, axis=1)
np.r_[x, s, p], A[np.ix_(some % n, [0, 1])], np.<nanargmax nanargmin>(A, 0), math.prod(A.shape)
x.clip(min=0, max=s), sum([x, y], p), sum(([s], [t]), [])
np.minimum.at(x, some, v); np.minimum.at(p, some, some); np.maximum.at(y, some, v); return s
np.delete(A, t, 1), np.delete(x, -1), list(np.ndenumerate(P[0]))
"""
OF_SCIPY = """
scipy.special.<expit logit entr>(<x h>), scipy.special.xlogy(x, y)
scipy.special.<softmax logsumexp>(A, <None 1>), scipy.special.logsumexp(H, 0, keepdims=True)
scipy.linalg.norm(P, <None 1>, 1)
scipy.special.<erf erfc>(x), scipy.spatial.distance_matrix(P, P[::2])
scipy.spatial.distance.cdist(P, P[::2], <'euclidean' 'sqeuclidean' 'cityblock'>)
"""
# These need a class or a loop: see test_programs.py and test_idioms.py.
TRIED_ELSEWHERE = [super, itertools.combinations, np.linalg.inv, np.linalg.solve]
TRIED_ELSEWHERE += [sorted, dataclasses.astuple, typing.cast]


def spelled_out(text):
    choice = re.search(r"<(\S[^<>]*\S)>", text)
    if not choice:
        return [text]
    before, after = text[: choice.start()], text[choice.end() :]
    return [each for word in choice[1].split() for each in spelled_out(before + word + after)]


def program(line):
    """Functions that this Python or NumPy lacks are left out."""
    if "return " in line:
        return "\n".join(each for part in line.split("; ") for each in spelled_out(part))
    results = [each for part in _parts(line) for each in spelled_out(part) if _exists(each)]
    return f"return {', '.join(results)}, y + 1"


def _parts(line):
    depths = itertools.accumulate((each in "([") - (each in ")]") for each in line)
    cuts = [k for k, depth in enumerate(depths) if not depth and line.startswith(", ", k)]
    return [line[start + 2 : end] for start, end in zip([-2, *cuts], [*cuts, len(line)])]


def _exists(text):
    called = re.match(r"(np\.linalg|np|math)\.(\w+)", text)
    homes = {"np": np, "np.linalg": np.linalg, "math": math}
    return not called or hasattr(homes[called[1]], called[2])


def lines(table):
    return table.strip().splitlines()


def assert_served(folder, body, back_ends, calls=CALLS):
    verdict = judge(folder, body, calls, back_ends)
    assert not verdict.sort, verdict.details
    assert verdict.counts["served"] >= 2 and not verdict.counts["partly on the host"]


@pytest.mark.parametrize("line", lines(ELEMENTS) + lines(ARRAYS))
def test_a_rule_gives_what_the_library_gives(tmp_path, line):
    assert_served(
        tmp_path,
        f"import cmath, copy, functools, itertools\n{program(line)}",
        ["shuffled", "numpy"],
    )


@pytest.mark.skipif(not importlib.util.find_spec("scipy"), reason="needs SciPy")
@pytest.mark.parametrize("line", lines(OF_SCIPY))
def test_a_rule_gives_what_scipy_gives(tmp_path, line):
    assert_served(
        tmp_path,
        f"import scipy.linalg, scipy.spatial, scipy.special\n{program(line)}",
        ["shuffled"],
    )


@pytest.mark.parametrize("back_end", ["warp", pytest.param("numba", marks=pytest.mark.heavy)])
def test_a_compiled_back_end_spells_every_operation(tmp_path, back_end):
    results = [program(line).removeprefix("return ") for line in lines(ELEMENTS)[:SPELLED]]
    assert_served(tmp_path, f"return {', '.join(results)}", [back_end], CALLS[:3])


def test_the_tables_leave_out_no_rule():
    trees = [ast.parse(program(line)) for line in lines(ELEMENTS) + lines(ARRAYS) + lines(OF_NUMPY)]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    members = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    homes = {"np": np, "math": math, "cmath": cmath, "copy": copy, "itertools": itertools}
    homes["functools"] = functools
    used = [*TRIED_ELSEWHERE]
    for node in nodes:
        text = ast.unparse(node) if isinstance(node, (ast.Name, ast.Attribute)) else ""
        if re.fullmatch(rf"({'|'.join(homes)})(\.\w+)+", text) or text in __builtins__:
            used.append(eval(text, homes))
    functions = {**rules.FUNCTIONS, **rules.SUBSCRIPTED}
    assert [functions[key] for key in functions.keys() - set(map(id, used))] == []
    named = {*rules.METHODS, *rules.ATTRIBUTES, *arithmetic.UFUNCS, *arithmetic.UFUNC_METHODS}
    assert named <= members

"""Finds out what rounding leaves open, by running today's code with its last bits shaken."""

import ast

import numpy as np


class _Shaking(ast.NodeTransformer):
    def visit(self, node):
        self.generic_visit(node)
        if isinstance(node, ast.FunctionDef):
            node.decorator_list = []
        if not isinstance(node, (ast.BinOp, ast.Call)):
            return node
        return ast.Call(ast.Name("shaken", ast.Load()), [node], [])


def is_tensor(value):
    return type(value).__name__ == "Tensor"


def shaken_function(module, source, seed):
    """A number with few digits was computed exactly in any order, and stays as it is."""
    chance = np.random.RandomState(seed)

    def shaken_real(values):
        limits = np.finfo(values.dtype)
        digits = np.frexp(values)[0] * 2.0 ** (limits.nmant - 6)
        noise = chance.randint(-8, 9, values.shape) * limits.eps
        values[...] = np.where(digits == np.floor(digits), values, values * (1 + noise))

    def shaken(value):
        if is_tensor(value) and value._base is None and value.is_floating_point():
            shaken_real(value.numpy())
        is_fresh = isinstance(value, np.ndarray) and value.base is None
        if not is_fresh and not isinstance(value, (float, complex, np.inexact)):
            return value
        values = np.asarray(value)
        for part in {"f": [values], "c": [values.real, values.imag]}.get(values.dtype.kind, ()):
            shaken_real(part)
        return value if is_fresh else type(value)(values[()])

    names = {**vars(module), "shaken": shaken}
    tree = ast.fix_missing_locations(_Shaking().visit(ast.parse(source)))
    exec(compile(tree, "<shaken>", "exec"), names)
    return names["f"]

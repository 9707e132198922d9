"""Every single fault of six kinds that can be put into a route's source."""

import ast
import copy

KINDS = (
    "a dropped step",
    "an off-by-one",
    "swapped axes",
    "a lost channel",
    "another order",
    "an ignored setting",
)
HELPERS = """
def swapped(x):
    return x.T.copy() if x.shape[0] == x.shape[1] else np.roll(x, 1, -1)

def lost(x):
    x = x.copy()
    x[..., -1:] = 0
    return x

def reordered(x):
    return np.roll(x, 1, 0)
"""
WRAPPERS = {"swapped axes": "swapped", "a lost channel": "lost", "another order": "reordered"}


def faults(source, settings):
    """Pairs of a kind and the source with one fault of it."""
    tree = ast.parse(source)
    for position, node in enumerate(ast.walk(tree)):
        for kind, other in _replacements(node, settings):
            changed = copy.deepcopy(tree)
            target = list(ast.walk(changed))[position]
            target.__class__, target.__dict__ = type(other), vars(other)
            yield kind, ast.unparse(ast.fix_missing_locations(changed))


def _replacements(node, settings):
    if isinstance(node, (ast.AugAssign, ast.Expr, ast.If)):
        yield "a dropped step", ast.Pass()
    if isinstance(node, ast.Constant) and type(node.value) is int:
        yield from (("an off-by-one", ast.Constant(node.value + by)) for by in (1, -1))
    if isinstance(node, ast.keyword) and node.arg == "axis":
        yield "swapped axes", ast.keyword("axis", ast.Constant(int(not node.value.value)))
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in settings:
        yield "an ignored setting", ast.Constant(settings[node.id])
    if isinstance(node, (ast.Assign, ast.AugAssign)):
        for kind, wrapper in WRAPPERS.items():
            wrapped = copy.deepcopy(node)
            wrapped.value = ast.Call(ast.Name(wrapper), [wrapped.value], [])
            yield kind, wrapped

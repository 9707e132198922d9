"""Writes a script that calls one function at both sizes, and needs only the packages."""

import ast

from reach.catalogue import CALLS

MAIN = """
if __name__ == "__main__":
    # The smaller call comes first, since a capture keeps the first call whatever it costs.
    with inference():
        for scale, calls in zip(SCALES, CALLS_AT_SCALE):
            for seed in range(calls):
                call({name!r}, scale, seed)
"""


def script(seam):
    shared, own = (
        ast.parse((CALLS / f"{each}.py").read_text()) for each in ("common", seam.package)
    )
    kept = [each for each in own.body if _is_needed(each, seam)]
    text = "\n\n".join(map(ast.unparse, [*shared.body[1:], *kept]))
    return f'"""Calls {seam.name} at two sizes."""\n\n{text}\n{MAIN.format(name=seam.name)}'


def _is_needed(statement, seam):
    if isinstance(statement, ast.ImportFrom):
        return statement.module != "reach.calls.common"
    return all(each.args[0].value == seam.name for each in getattr(statement, "decorator_list", []))

"""Writes a script that calls one function at both sizes, and needs only the packages."""

import ast

from reach.calls.common import CALLS_AT_SCALE
from reach.catalogue import CALLS

MAIN = """
if __name__ == "__main__":
    # The smaller call comes first, since a capture keeps the first call whatever it costs.
    with inference():
        for scale, calls in zip(SCALES, {calls}):
            for seed in range(calls):
                call({name!r}, scale, seed)
"""


def script(seam, calls=CALLS_AT_SCALE):
    shared, own = (
        ast.parse((CALLS / f"{each}.py").read_text()) for each in ("common", seam.package)
    )
    kept = [each for each in own.body if _is_needed(each, seam)]
    text = "\n\n".join(map(ast.unparse, [*shared.body[1:], *kept]))
    main = MAIN.format(name=seam.name, calls=calls)
    return f'"""Calls {seam.name} at two sizes."""\n\n{text}\n{main}'


def _is_needed(statement, seam):
    if isinstance(statement, ast.ImportFrom):
        return statement.module != "reach.calls.common"
    return all(each.args[0].value == seam.name for each in getattr(statement, "decorator_list", []))

"""The compiler: from a seam's source and its captured calls to a module of kernels.

`front` evaluates the source into the `ir`, with the help of `analyses`. `passes` rewrite it, and
`back` prints it. references/maintainers.md gives the design.
"""

from warp_eval.lower.lowered import Lowered
from warp_eval.lower.notes import Refusal
from warp_eval.lower.seam import lower

__all__ = ["Lowered", "Refusal", "lower"]

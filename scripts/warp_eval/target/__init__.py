"""Loading and calling the target's code."""

from warp_eval.harness.loaded import namespace_of
from warp_eval.target.calling import (
    ArgumentBinder,
    Arguments,
    Function,
    plain_function,
    prepare_call,
    source_function,
)
from warp_eval.target.loading import Origin, import_file, load_function, load_seam
from warp_eval.target.privacy import describe_error
from warp_eval.target.route_watch import RouteWatch

__all__ = [
    "ArgumentBinder",
    "Arguments",
    "Function",
    "Origin",
    "RouteWatch",
    "describe_error",
    "import_file",
    "load_function",
    "load_seam",
    "namespace_of",
    "plain_function",
    "prepare_call",
    "source_function",
]

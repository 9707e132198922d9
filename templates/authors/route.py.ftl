<#-- The helpers that switch a seam to a route which fits any seam. They go in the seam's own file. -->
<#if route == "threads" && !decorated>
def ${helper}(today, parallel):
    """Every core when ${switch}=threads is set, and else what the code asked for."""
    import os

    if os.environ.get("${switch}") == "threads":
        return parallel(os.cpu_count() or 1)
    return today
<#else>
def ${helper}(present):
    """Off unless ${switch}=${route} is set: ${title}."""
    import functools
    import os

    if os.environ.get("${switch}") != "${route}":
        return present
<#if route == "threads">
    import inspect

    signature = inspect.signature(present)

    @functools.wraps(present)
    def routed(*args, **kwargs):
        call = signature.bind(*args, **kwargs)
        call.apply_defaults()
        if call.arguments["${parameter}"] == ${serial}:
            call.arguments["${parameter}"] = ${(serial == "False")?then("True", "os.cpu_count() or 1")}
        return present(*call.args, **call.kwargs)
<#elseif route == "jax-jit">
    import jax

    def is_static(value):
        leaves = jax.tree_util.tree_leaves(value)
        return not all(hasattr(leaf, "dtype") or isinstance(leaf, float) for leaf in leaves)

    @functools.lru_cache(maxsize=None)
    def compiled(positions, names):
        return jax.jit(present, static_argnums=positions, static_argnames=names)

    @functools.wraps(present)
    def routed(*args, **kwargs):
        positions = tuple(at for at, value in enumerate(args) if is_static(value))
        names = tuple(name for name, value in kwargs.items() if is_static(value))
        return compiled(positions, names)(*args, **kwargs)
<#elseif route == "numba">
    import numba
    import numpy as np

    compiled = numba.njit(present)

    def is_proven(value):
        # Numba promotes types and fails on odd arrays in ways of its own.
        if not isinstance(value, np.ndarray):
            return True
        return value.size and value.flags.forc and value.dtype.name in [${dtypes?map(name -> '"' + name + '"')?join(", ")}]

    @functools.wraps(present)
    def routed(*args, **kwargs):
        proven = all(map(is_proven, [*args, *kwargs.values()]))
        return (compiled if proven else present)(*args, **kwargs)
<#else>
    import torch

    compiled = torch.compile(present)

    @functools.wraps(present)
    def routed(*args, **kwargs):
        return compiled(*args, **kwargs)
</#if>

    return routed
</#if>

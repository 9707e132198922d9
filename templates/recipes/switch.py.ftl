<#-- The module that switches a seam to one route. It needs only the standard library. -->
"""Optional route for `${symbol}`: ${title}.

It is off unless ${switch}=${route} is set.
<#if warp>
${switch}_DEVICE names the device for host data, and is cuda:0 by default.
</#if>
"""

import functools
import inspect
import os
import sys
import warnings

SWITCH = "${switch}"


def with_${routeIdentifier}(present):
    if os.environ.get(SWITCH) != "${route}":
        return present
    try:
<#if warp>
        import warp as wp

</#if>
        ${site.in_package?then("from . import ", "import ")}${routeModule} as route
<#if warp>

        device = wp.get_device(os.environ.get(f"{SWITCH}_DEVICE", "cuda:0"))
        if not device.is_cuda:
            raise RuntimeError(f"{device} is not a CUDA device")
    except (ImportError, RuntimeError, ValueError) as error:
<#else>
    except ImportError as error:
</#if>
        warnings.warn(f"{SWITCH}=${route} is ignored: {error}", stacklevel=2)
        return present

    signature = inspect.signature(present)

    @functools.wraps(present)
    def routed(*args, **kwargs):
        call = signature.bind(*args, **kwargs)
        call.apply_defaults()
        result = route.serve(call.arguments, sys.modules[present.__module__]<#if warp>, device</#if>)
        return present(*args, **kwargs) if result is None else result

    return routed

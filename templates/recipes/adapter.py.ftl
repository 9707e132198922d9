<#-- The module that switches a seam to one route. A recipe's call.py.ftl fills in `body`. -->
<#macro value access>${(access?first == "<module>")?then("sys.modules[present.__module__]", 'call["' + access?first + '"]')}<#list access[1..] as name>.${name}</#list></#macro>
<#assign readsModule = (settings?keys + roles?values?map(role -> role.access?first))?filter(name -> name?starts_with("<module>"))?has_content>
<#import recipe + "/call.py.ftl" as operation>
"""Optional route for `${symbol}`: ${title}.

It is off unless ${switch}=${route} is set.
<#if warp>
${switch}_DEVICE names the device, and is cuda:0 by default.
</#if>
A call goes to the present code if its types or settings differ from those that `attempt` lists.
"""

import functools
import inspect
import os
<#if readsModule>
import sys
</#if>
import warnings

SWITCH = "${switch}"


def with_${routeIdentifier}(present):
    if os.environ.get(SWITCH) != "${route}":
        return present
    try:
        import numpy as np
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

    def as_array(value, container, dtype):
        if isinstance(value, container) and not hasattr(value, "mask"):
            try:
                array = np.asarray(value)
            except ValueError:
                return None
            if array.dtype == dtype and array.ndim == 2 and len(array):
                return array
        return None

    def attempt(call):
<#list settings as name, values>
        if not any(_same(<@value name?split(".")/>, seen) for seen in [${values?join(", ")}]):
            return None
</#list>
<#list roles as name, role>
<#if role.container == "number">
        ${name} = <@value role.access/>
        if not isinstance(${name}, (int, float, np.number)):
<#else>
        ${name} = as_array(<@value role.access/>, ${(role.container == "array")?then("np.ndarray", "(list, tuple)")}, np.${role.dtype})
        if ${name} is None:
</#if>
            return None
</#list>
<@operation.body options=options roles=roles device=warp?then(", device", "")/>

    signature = inspect.signature(present)

    @functools.wraps(present)
    def routed(*args, **kwargs):
        call = signature.bind(*args, **kwargs)
        call.apply_defaults()
        result = attempt(call.arguments)
        return present(*args, **kwargs) if result is None else result

    return routed
<#if settings?has_content>


def _same(value, seen):
    return type(value) is type(seen) and value == seen
</#if>
